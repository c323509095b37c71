"""Cut a table into named segments, and write each row's."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.arrays import FloatArray
from catlab.cli.console import progress, tell
from catlab.cli.flags import add_output, add_table, check_files
from catlab.cli.models import applied, table_for_model, trained
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.maps.settings import TSNESettings
from catlab.table.export import check_output, write_table
from catlab.vae.settings import VAESettings
from catlab.wording import count

MAP_POINTS = 5_000


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_output(parser)
    parser.add_argument("--segments", type=int, metavar="K", help="Default: as many as suggested.")
    parser.add_argument("--model", type=Path, help="Apply a saved model instead of training.")
    parser.add_argument("--report", type=Path, help="Write an HTML report that needs no network.")


def run(options: Namespace) -> None:
    from catlab.maps.exports import segment_report
    from catlab.maps.segments import check_wanted, find_segments

    check_wanted(options.segments)
    check_output(options.output)
    check_files([options.file, options.model], [options.output, options.report])
    table = table_for_model(options)
    if options.model:
        model, table = applied(options.model, table)
    else:
        model, _ = trained(table, VAESettings())
    vectors = model.embed(table)
    found = find_segments(table, vectors, options.segments)

    write_table(found.to_frame(table), options.output)
    if options.report:
        report = segment_report(table, found, _places(vectors), options.file.name)
        write_bytes(options.report, report.encode())
    print(found.verdict)
    for each in found.segments:
        size = f"{count(each.size, 'row')}, {each.share:.1%}"
        print(f"{each.number:>2}. {each.name} ({size}; stability {each.stability:.2f})")
    if len(found.segments) < (options.segments or 0):
        tell([f"Too few rows differ to make {options.segments} segments."])
    tell([f"Wrote {count(len(table), 'row')} to {options.output}."])


def _places(vectors: FloatArray) -> FloatArray:
    from catlab.maps.projections import pca_map
    from catlab.maps.tsne import fit_tsne, place_all, plan_tsne

    try:
        plan = plan_tsne(vectors, TSNESettings(points=MAP_POINTS))
    except CatlabError:  # too few rows differ
        return pca_map(vectors).places
    with progress("t-SNE") as show:
        return place_all(vectors, plan, fit_tsne(vectors, plan, lambda done, _: show(done)))
