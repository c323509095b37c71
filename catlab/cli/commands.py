"""What each command does. Slow libraries are imported by the commands that need them."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypeVar

import pandas as pd
from tqdm import tqdm

from catlab.embedding.history import History, diagnose
from catlab.embedding.model import Model
from catlab.embedding.saving import dump_model, load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding, load_embedding
from catlab.encodings.question import Question
from catlab.encodings.scenario import Scenario, WorldSettings
from catlab.errors import CatlabError
from catlab.files import check_writable, write_bytes, write_json
from catlab.maps.settings import TSNESettings
from catlab.settings import Settings, specs
from catlab.tables.example import synthetic_merchants, synthetic_transactions
from catlab.tables.export import check_output, side_by_side, write_table
from catlab.tables.reading import load_table
from catlab.tables.review import review, summarise
from catlab.tables.sources import ReadOptions
from catlab.tables.table import Table
from catlab.wording import count, quote

S = TypeVar("S", bound=Settings)


def sample(options: Namespace) -> None:
    """Write the built-in synthetic merchants."""
    for path in filter(None, [options.output, options.transactions]):
        check_output(path)
    merchants = synthetic_merchants(options.rows, options.seed)
    write_table(merchants, options.output)
    if options.transactions:
        write_table(synthetic_transactions(merchants, seed=options.seed), options.transactions)
    _tell([f"Wrote {count(len(merchants), 'synthetic merchant')} to {options.output}."])


def inspect(options: Namespace) -> None:
    """Show how a table is read, and each column's role."""
    table = _table(options)
    table.check_usable()
    columns, notes = [asdict(summary) for summary in summarise(table)], review(table)
    _tell(notes)
    if options.json:
        print(json.dumps({"rows": len(table), "columns": columns}))
    else:
        facts = "; ".join(f"{name}: {value}" for name, value in table.facts.items())
        print(
            f"{count(len(table), 'row')}; {facts}\n{pd.DataFrame(columns).to_string(index=False)}"
        )


def embed(options: Namespace) -> None:
    """Train a VAE on a table, or apply a saved one, and write each row's vector."""
    settings = _settings(VAESettings, options)
    if options.model and (given := [name for name in specs(VAESettings) if name in options]):
        raise CatlabError(f"--model does not train, so --{given[0].replace('_', '-')} has no use.")
    check_output(options.output)
    for path in filter(None, [options.report, options.save]):
        check_writable(path)

    table = _table(options)
    if options.model:
        model, history = load_model(options.model), History(0)
        table = model.adopt(table)
        _tell(model.inputs.surprises(table) + review(table))
    else:
        model, history = _train(table, settings)
    embedding = Embedding.of(model, table)
    if options.report:
        write_json(options.report, _report(model, history, table, embedding))
    if options.save:
        write_bytes(options.save, dump_model(model))
    write_table(embedding.to_frame(), options.output, embedding.metadata)
    _tell([f"Wrote {count(len(table), 'vector')} to {options.output}."])


def map_embedding(options: Namespace) -> None:
    """Give every row of an embedding a place in two dimensions."""
    from catlab.maps.pca import fit_pca
    from catlab.maps.tsne import fit_tsne, place_all, plan_tsne

    settings = _settings(TSNESettings, options)
    check_output(options.output)
    ids = [name for name, role in _roles(options).items() if role == "id"]
    embedding = load_embedding(options.file, _settings(ReadOptions, options), *ids[:1])
    vectors = embedding.vectors
    if options.method == "pca":
        places = fit_pca(vectors)(vectors)[:, :2]
    else:
        plan = plan_tsne(vectors, settings)
        _tell([*plan.notes, f"t-SNE is fitted on {len(plan.rows):,} of {len(vectors):,} rows."])
        with _progress("t-SNE") as show:
            places = place_all(vectors, plan, fit_tsne(vectors, plan, lambda done, _: show(done)))
    frame = side_by_side(embedding.ids, pd.DataFrame(places, columns=["x", "y"]))
    write_table(frame, options.output)


def simulate(options: Namespace) -> None:
    """Simulate how encodings cope with categories never seen in training."""
    from catlab.encodings.lessons import takeaways, why_undefined
    from catlab.encodings.simulation import Simulation, run_world

    scenario = _settings(Scenario, options, world=_settings(WorldSettings, options))
    worlds = []
    with _progress("Simulating") as show:
        for index in range(scenario.world.worlds):
            worlds.append(run_world(scenario, index))
            show(len(worlds) / scenario.world.worlds)
    result = Simulation(scenario, worlds)
    _tell(why_undefined(result))
    _print(options, result.to_dict(), result.to_frame(), takeaways(result))


def compare(options: Namespace) -> None:
    """Cross-validate encodings of a table's categories."""
    from catlab.encodings.comparison import run_comparison
    from catlab.encodings.problem import Problem
    from catlab.encodings.results import verdict

    question, table = _settings(Question, options), _table(options)
    embedding = load_embedding(options.embedding) if options.embedding else None
    attributes = load_table(options.attributes) if options.attributes else None
    problem = Problem(table, question, embedding, attributes)
    _tell(review(table))
    with _progress("Comparing") as show:
        results = run_comparison(problem, lambda done, _: show(done))
    _tell(results.warnings + results.notes)
    _print(options, results.to_dict(), results.to_frame().reset_index(), verdict(results))


def _train(table: Table, settings: VAESettings) -> tuple[Model, History]:
    from catlab.embedding.architecture import long_run_notice
    from catlab.embedding.inputs import fit_inputs

    table.check_usable()
    inputs = fit_inputs(table, settings.preset)  # refuses before TensorFlow takes its time to load
    _tell(review(table) + long_run_notice(inputs, settings.for_rows(len(table)), len(table)))
    from catlab.embedding.training import train

    with _progress("Training") as show:
        model, history = train(table, settings, lambda history, _: show(history.fraction))
    _tell(diagnose(history, model.active_dimensions))
    return model, history


def _report(model: Model, history: History, table: Table, embedding: Embedding) -> dict[str, Any]:
    from catlab.embedding.quality import judge_quality

    quality = judge_quality(model, table, embedding.vectors)
    _tell([quality.verdict])
    ends = [0.0] + [point.seconds for point in history.epochs]
    return {
        "settings": asdict(model.settings),
        "inputs": model.inputs.columns,
        "width": model.inputs.width,
        "history": [
            asdict(point) | {"epoch": number + 1, "seconds": point.seconds - ends[number]}
            for number, point in enumerate(history.epochs)
        ],
        "best_epoch": int(history.best.epoch) if history.best else None,
        "quality": quality.to_dict(),
        "warnings": diagnose(history, model.active_dimensions),
    }


def _settings(kind: type[S], options: Namespace, **more: Any) -> S:
    given = {name: spec for name, spec in specs(kind).items() if name in options}
    return kind(
        **{name: spec.parse(getattr(options, name)) for name, spec in given.items()}, **more
    )


def _roles(options: Namespace) -> dict[str, str]:
    for text in options.role or []:
        if "=" not in text:
            raise CatlabError(f"--role takes NAME=ROLE, not {quote(text)}.")
    return dict(text.rsplit("=", 1) for text in options.role or [])


def _table(options: Namespace) -> Table:
    return load_table(options.file, _settings(ReadOptions, options), _roles(options))


def _tell(messages: Iterable[str]) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def _print(options: Namespace, as_json: Any, figures: pd.DataFrame, sentences: list[str]) -> None:
    if options.json:
        print(json.dumps(as_json))
    else:
        text = figures.to_string(index=False, float_format="{:.3f}".format, na_rep="undefined")
        print(text, "", *sentences, sep="\n")


@contextmanager
def _progress(label: str) -> Iterator[Callable[[float], object]]:
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}<{remaining}"
    with tqdm(desc=label, total=100, bar_format=layout, mininterval=0.5, leave=False) as bar:
        yield lambda done: bar.update(round(100 * done) - bar.n)
