"""Downloads of a run's embedding and model."""

from catlab.archive import MODEL_FILE
from catlab.jobs.record import Entry
from catlab.runs.run import Run
from catlab.ui.downloads import download, download_table, run_stem


def embedding_buttons(entry: Entry, run: Run) -> None:
    metadata = {"trained_on": run.model().inputs.columns}
    for label, suffix in [("Embedding as CSV", ".csv"), ("Embedding as Parquet", ".parquet")]:
        name = f"{run_stem(entry)}_embedding{suffix}"
        download_table(label, lambda: run.embedding().to_frame(), name, metadata)


def model_button(entry: Entry, run: Run) -> None:
    help_text = "To embed new rows later. It holds the names of the table's levels, but no rows."
    download("Model", run.model_file, f"{run_stem(entry)}_model{MODEL_FILE.suffix}", help=help_text)
