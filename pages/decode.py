from functools import partial

from catlab.ui.decode import interpolation, kl_weight, samples
from catlab.ui.decode.choosing import follow_tab_link
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

follow_tab_link(workspace)
tabs = {
    "Interpolation": interpolation.show,
    "Samples": samples.show,
    "The KL weight": kl_weight.show,
}
Form(workspace, "decode").tabs(
    "tab", {name: partial(show, workspace) for name, show in tabs.items()}
)
