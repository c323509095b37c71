import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.simulate import controls, own_column, results, saving

workspace = open_page(__file__)
screen, stops = controls.follow_link()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if not (table := own_column.choose(workspace, screen)):
        controls.menus(screen)
        saving.menu()
controls.notices(screen)
controls.sliders(screen, stops)

if table:
    own_column.pictures(workspace, table, screen, stops)
else:
    results.pictures(workspace.token, screen, stops)
    controls.pin(screen.pinned)
    results.explanation()
