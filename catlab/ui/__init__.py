"""The Streamlit front end. Nothing else in the package imports Streamlit."""
