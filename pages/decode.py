from functools import partial

from catlab.ui.decode import follow_tab_link, show_interpolation, show_kl_weights, show_samples
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

follow_tab_link(workspace)
tabs = {
    "Interpolation": partial(show_interpolation, workspace),
    "Samples": partial(show_samples, workspace),
    "The KL weight": partial(show_kl_weights, workspace),
}
Form(workspace, "decode").tabs("tab", tabs)
