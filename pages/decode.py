from functools import partial

import streamlit as st

from catlab.ui.decode import follow_tab_link, show_interpolation, show_kl_weights, show_samples
from catlab.ui.form import Form
from catlab.ui.frame import open_page
from catlab.ui.terms import show_terms

workspace = open_page(__file__)

follow_tab_link(workspace)
tabs = {
    "Interpolation": partial(show_interpolation, workspace),
    "Samples": partial(show_samples, workspace),
    "The KL weight": partial(show_kl_weights, workspace),
}
body = st.container()
show_terms("interpolation", "sample", "level", "prior", "KL", "KL weight")
with body:  # last, as a tab with no run to show ends the page
    Form(workspace, "decode").tabs("tab", tabs)
