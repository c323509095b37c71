"""The download of a run as a notebook."""

from catlab.table.export import file_stem
from catlab.ui.downloads import download, download_table, run_stem
from catlab.vae.take_home import can_have_notebook, vae_notebook
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run


def notebook_button(entry: Entry, run: Run) -> None:
    """A table that came from no file, such as a built-in one, is offered beside it."""
    table = run.table()
    has_file = "format" in table.facts
    file = entry.table_name if has_file else f"{file_stem(entry.table_name)}.csv"
    download(
        "Download notebook",
        lambda: vae_notebook(table, run.settings, file, run.usual_colour),
        f"{run_stem(entry)}.ipynb",
        help="This run in some 150 lines of plain Keras, for Jupyter or Colab. It holds no rows.",
        disabled=not can_have_notebook(table),
    )
    if not has_file:
        download_table("Download its table", lambda: table.cells, file, type="tertiary")
