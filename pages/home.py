import streamlit as st

from catlab.ui import home
from catlab.ui.frame import open_page

workspace = open_page(__file__, "catlab")
home.introduction()
left, right = st.columns(2, gap="medium")
with left:
    home.picture()
with right:
    home.uploader(workspace)
    home.ways_in()
