from functools import partial

from catlab.ui.decode import dream, kl, repair, there_and_back, walk
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

parts = {
    "There and back": there_and_back.show,
    "Walk": walk.show,
    "Dream": dream.show,
    "What KL pays for": kl.show,
    "Fill": repair.fill,
    "Check": repair.check,
}
Form(workspace, "decode").tabs(
    "tab", {name: partial(show, workspace) for name, show in parts.items()}
)
