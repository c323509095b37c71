"""Give every row of an embedding a place in two dimensions."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import progress, tell
from catlab.cli.flags import (
    add_output,
    add_settings,
    add_table,
    check_files,
    roles_from,
    settings_from,
)
from catlab.maps.settings import TSNESettings
from catlab.table.export import check_output, write_table
from catlab.table.formats.text import ReadOptions
from catlab.vae.vectors import load_embedding


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_output(parser)
    parser.add_argument("--method", choices=["pca", "tsne"], default="pca")
    add_settings(parser, TSNESettings)


def run(options: Namespace) -> None:
    from catlab.maps.projections import fit_pca, with_places
    from catlab.maps.tsne import fit_tsne, place_all, plan_tsne

    settings = settings_from(TSNESettings, options)
    check_output(options.output)
    check_files([options.file], [options.output])
    ids = [name for name, role in roles_from(options).items() if role == "id"]
    embedding = load_embedding(options.file, settings_from(ReadOptions, options), *ids[:1])
    vectors = embedding.vectors
    if options.method == "pca":
        places = fit_pca(vectors)(vectors)[:, :2]
    else:
        plan = plan_tsne(vectors, settings)
        tell([*plan.notes, f"t-SNE is fitted on {len(plan.rows):,} of {len(vectors):,} rows."])
        with progress("t-SNE") as show:
            places = place_all(vectors, plan, fit_tsne(vectors, plan, lambda done, _: show(done)))
    write_table(with_places(embedding.ids.to_frame(), places), options.output)
