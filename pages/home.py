import streamlit as st

from catlab.ui import home
from catlab.ui.frame import open_page

open_page(__file__, "catlab")
home.introduction()
left, right = st.columns(2, gap="medium")
with left:
    home.picture()
with right:
    home.ways_in()
home.pages()
