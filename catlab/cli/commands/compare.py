"""Cross-validate encodings of a table's categories."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import print_figures, progress, tell
from catlab.cli.flags import (
    add_json,
    add_settings,
    add_table,
    check_files,
    settings_from,
    table_from,
)
from catlab.comparison.question import Question
from catlab.encoders.encodings import encoding_name
from catlab.encoders.fitted import dump_encoder
from catlab.encoders.sentence_model import DEFAULT_MODEL
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.table.reading import load_table
from catlab.table.review import review
from catlab.vae.vectors import load_embedding


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_settings(parser, Question)
    files = {
        "--embedding": "Vectors, joined on the key.",
        "--attributes": "The entities' own table.",
        "--save-encoder": "Save the winner, fitted on all rows, for catlab encode.",
    }
    for flag, about in files.items():
        parser.add_argument(flag, type=Path, metavar="FILE", help=about)
    parser.add_argument("--save-arm", metavar="ARM", help="Save this encoding, and not the winner.")
    parser.add_argument(
        "--meaning",
        nargs="?",
        const=DEFAULT_MODEL,
        metavar="MODEL",
        help="Let the informed encoding read what names mean, with a model from the Hugging Face "
        f"hub or a folder. Default: {DEFAULT_MODEL}.",
    )
    add_json(parser)


def run(options: Namespace) -> None:
    from catlab.comparison import export
    from catlab.comparison.problem import Problem
    from catlab.comparison.run import run_comparison
    from catlab.comparison.verdict import remarks, summary, verdict

    saved = options.save_encoder
    if options.save_arm and not saved:
        raise CatlabError("--save-arm needs --save-encoder FILE, to say where to save it.")
    check_files([options.file, options.embedding, options.attributes], [saved])
    question = settings_from(Question, options, meaning=options.meaning)
    table = table_from(options)
    embedding = load_embedding(options.embedding) if options.embedding else None
    attributes = load_table(options.attributes) if options.attributes else None
    problem = Problem(table, question, embedding, attributes)
    if saved:
        export.check_savable(problem, options.save_arm)
    tell(review(table))
    with progress("Comparing") as show:
        results = run_comparison(problem, lambda done, _: show(done))
    tell(results.warnings + remarks(results))
    print_figures(options, summary(results), results.to_frame().reset_index(), verdict(results))
    if saved:
        encoding = options.save_arm or export.winner(results)
        encoder = export.fit_encoder(problem, encoding)
        write_bytes(saved, dump_encoder(encoder))
        rows = f"{len(problem.rows):,} rows"
        tell([f"Saved “{encoding_name(encoding)}” ({encoding}), fitted on all {rows}, to {saved}."])
        tell(encoder.class_key)
