from functools import partial

from catlab.ui.decode import follow_tab_link, show_interpolation, show_samples, show_steps
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

follow_tab_link(workspace)
tabs = {
    "Step by step": partial(show_steps, workspace),
    "Interpolation": partial(show_interpolation, workspace),
    "Samples": partial(show_samples, workspace),
}
Form(workspace, "decode").tabs("tab", tabs)
