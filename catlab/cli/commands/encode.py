"""Apply a saved encoder to a table, and write each row with its encoded columns."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import tell
from catlab.cli.flags import add_output, add_table, check_files, table_from
from catlab.encoders.fitted import load_encoder
from catlab.table.export import check_output, write_batches
from catlab.table.reading import load_table
from catlab.vae.vectors import load_embedding
from catlab.wording import count


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    parser.add_argument(
        "--encoder", type=Path, required=True, metavar="SAVED", help="From compare --save-encoder."
    )
    add_output(parser)
    for side in ("attributes", "embedding"):
        about = f"The {side} of entities that the encoder does not know yet."
        parser.add_argument(f"--{side}", type=Path, metavar="FILE", help=about)
    parser.add_argument(
        "--meaning",
        nargs="?",
        const=True,
        metavar="FOLDER",
        help="Download the sentence model that the encoder names, or read it from this folder.",
    )


def run(options: Namespace) -> None:
    inputs = [options.file, options.encoder, options.attributes, options.embedding]
    check_files(inputs, [options.output])
    check_output(options.output)
    fitted, table = load_encoder(options.encoder), table_from(options)
    fitted.fetch_model(options.meaning)
    key = fitted.encoder.entities.key
    attributes = load_table(options.attributes) if options.attributes else None
    embedding = load_embedding(options.embedding, id_name=key) if options.embedding else None
    encoded, notes = fitted.apply(table, attributes, embedding)
    own = table.typed if options.output.suffix.lower() == ".parquet" else table.cells
    write_batches(encoded.batches_beside(own), options.output)
    rows, columns = count(len(table), "row"), count(encoded.width, "encoded column")
    tell([*table.notes, *notes, f"Wrote {rows}, with {columns}, to {options.output}."])
