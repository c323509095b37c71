"""Cross-validate encodings of a table's categories."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import print_figures, progress, tell
from catlab.cli.flags import add_json, add_settings, add_table, settings_from, table_from
from catlab.comparison.question import Question
from catlab.embedding.vectors import load_embedding
from catlab.tables.reading import load_table
from catlab.tables.review import review


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_settings(parser, Question)
    parser.add_argument(
        "--embedding", type=Path, metavar="FILE", help="Vectors, joined on the key."
    )
    parser.add_argument("--attributes", type=Path, metavar="FILE", help="The entities' own table.")
    add_json(parser)


def run(options: Namespace) -> None:
    from catlab.comparison.problem import Problem
    from catlab.comparison.run import run_comparison
    from catlab.comparison.verdict import remarks, summary, verdict

    question = settings_from(Question, options, chose_smoothing="smoothing" in options)
    table = table_from(options)
    embedding = load_embedding(options.embedding) if options.embedding else None
    attributes = load_table(options.attributes) if options.attributes else None
    problem = Problem(table, question, embedding, attributes)
    tell(review(table))
    with progress("Comparing") as show:
        results = run_comparison(problem, lambda done, _: show(done))
    tell(results.warnings + remarks(results))
    print_figures(options, summary(results), results.to_frame().reset_index(), verdict(results))
