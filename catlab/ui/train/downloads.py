"""The download of a run's model."""

from catlab.archive import MODEL_FILE
from catlab.jobs.record import Entry
from catlab.runs.run import Run
from catlab.ui.downloads import download, run_stem


def model_button(entry: Entry, run: Run) -> None:
    help_text = "To embed new rows later. It holds the names of the table's levels, but no rows."
    download("Model", run.model_file, f"{run_stem(entry)}_model{MODEL_FILE.suffix}", help=help_text)
