"""Downloads of a run's embedding and model."""

from catlab.archive import MODEL_FILE
from catlab.jobs.runs import Run
from catlab.tables.export import file_stem
from catlab.ui.widgets import download, download_table


def embedding_buttons(run: Run) -> None:
    metadata = {"trained_on": run.model().inputs.columns}
    for label, suffix in [("Embedding as CSV", ".csv"), ("Embedding as Parquet", ".parquet")]:
        name = f"{run_stem(run)}_embedding{suffix}"
        download_table(label, lambda: run.embedding().to_frame(), name, metadata)


def model_button(run: Run) -> None:
    help_text = "To embed new rows later. It holds the names of the table's levels, but no rows."
    download("Model", run.model_file, f"{run_stem(run)}_model{MODEL_FILE.suffix}", help=help_text)


def run_stem(run: Run) -> str:
    return file_stem(run.table().id_name)
