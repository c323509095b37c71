import streamlit as st

from catlab.ui.data import merging, reading, table
from catlab.ui.frame import open_page

workspace = open_page(__file__)
table.uploader(workspace, "main", "Upload merchants.csv, or any other table")
ref = workspace.table_ref()

table.heading(workspace)
reading.reading_options(workspace, "main")
table.notes(workspace, ref)
table.preview(workspace, ref)

st.subheader("Missing values")
table.missing_values(workspace, ref)

st.subheader("Column roles")
table.role_editor(workspace, "main")

st.subheader("Merge look-alikes")
merging.look_alikes(workspace, "main")
st.page_link("pages/train.py", label="Next: train a VAE on it", icon=":material/arrow_forward:")
