import streamlit as st

from catlab.ui.data import columns, merging, table
from catlab.ui.frame import open_page

workspace = open_page(__file__)
left, right = st.columns(2, gap="large")
with right:
    table.uploader(workspace, "main", "Or upload a table of your own")
ref = workspace.table_ref()
with left:
    table.heading(workspace)
is_refused = "main" in workspace.record.refused
reading = st.container() if is_refused else None  # the way out stands under the message
table.next_step(workspace, ref)
table.role_editor(workspace, "main")
table.notes(workspace, ref)
with reading or st.container():
    table.reading_options(workspace, "main")
table.treatments(workspace, ref)
table.preview(workspace, ref)

columns.related_pairs(workspace, ref)
left, right = st.columns(2, gap="large")
with left:
    columns.one_column(workspace, ref)
with right:
    columns.missing_values(workspace, ref)

merging.look_alikes(workspace, "main")
