"""catlab's entry point: `streamlit run app.py`."""

from pathlib import Path

from catlab.ui.frame import run_app

run_app(Path(__file__).parent / "pages")
