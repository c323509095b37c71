from functools import partial

import streamlit as st

from catlab.ui.decode import interpolation, kl_weight, samples
from catlab.ui.decode.choosing import follow_tab_link
from catlab.ui.form import Form
from catlab.ui.frame import open_page
from catlab.ui.terms import show_terms

workspace = open_page(__file__)

follow_tab_link(workspace)
tabs = {
    "Interpolation": partial(interpolation.show, workspace),
    "Samples": partial(samples.show, workspace),
    "The KL weight": partial(kl_weight.show, workspace),
}
body = st.container()
show_terms("interpolation", "sample", "level", "prior", "KL", "KL weight")
with body:  # last, as a tab with no run to show ends the page
    Form(workspace, "decode").tabs("tab", tabs)
