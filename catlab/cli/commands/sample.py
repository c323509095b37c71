"""Write the built-in synthetic merchants, or new rows drawn from a saved model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import tell
from catlab.cli.flags import add_output, check_files
from catlab.errors import CatlabError
from catlab.settings import specs
from catlab.table.export import check_output, write_table
from catlab.table.synthetic import EXAMPLE_ROWS, synthetic_merchants, synthetic_transactions
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.sampler import ONLY_THE_PRIOR, SampleSettings, sample
from catlab.vae.saving import load_model
from catlab.wording import count


def add_flags(parser: ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--rows", type=int, default=EXAMPLE_ROWS, help="How many rows.")
    parser.add_argument("--seed", type=int, default=0)
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--transactions", type=Path, metavar="FILE", help="Also write the merchants' purchases."
    )
    either.add_argument("--model", type=Path, help="Draw from a model that `embed --save` wrote.")
    source = specs(SampleSettings)["source"]
    parser.add_argument(
        "--source", choices=source.choices, help=f"With --model, where z is drawn. {source.help}"
    )


def run(options: Namespace) -> None:
    if options.source and not options.model:
        raise CatlabError("--source says how to draw from a model, so it needs --model.")
    specs(SampleSettings)["seed"].check(options.seed)
    check_files([options.model], [options.output, options.transactions])
    for path in filter(None, [options.output, options.transactions]):
        check_output(path)
    (_write_samples if options.model else _write_merchants)(options)


def _write_merchants(options: Namespace) -> None:
    merchants = synthetic_merchants(options.rows, options.seed)
    write_table(merchants, options.output)
    if options.transactions:
        write_table(synthetic_transactions(merchants, seed=options.seed), options.transactions)
    tell([f"Wrote {count(len(merchants), 'synthetic merchant')} to {options.output}."])


def _write_samples(options: Namespace) -> None:
    settings = SampleSettings(options.rows, options.seed, options.source or SampleSettings.source)
    decoder = Decoder(load_model(options.model))
    if not decoder.model.population:
        tell([ONLY_THE_PRIOR])
    samples = sample(decoder, settings)
    keeps_types = options.output.suffix.lower() == ".parquet"
    write_table(samples.typed if keeps_types else samples.written, options.output)
    tell([f"Wrote {count(settings.rows, 'sample')} to {options.output}."])
