import streamlit as st

from catlab.ui import tables
from catlab.ui.frame import open_page

workspace = open_page(__file__)
tables.uploader(workspace, "main", "Upload merchants.csv, or any other table")
ref = workspace.table_ref()

tables.heading(workspace, ref)
tables.reading_options(workspace, "main")
tables.notes(workspace, ref)
tables.preview(workspace, ref)

st.subheader("Missing values")
tables.missing_values(workspace, ref)

st.subheader("Column roles")
tables.role_editor(workspace, "main")
st.page_link("pages/train.py", label="Next: train a VAE on it", icon=":material/arrow_forward:")
