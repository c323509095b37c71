from functools import partial

from catlab.ui.clean import show_check, show_fill
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

form = Form(workspace, "clean")
tabs = {"Check": show_check, "Fill": show_fill}
form.tabs("tab", {name: partial(show, workspace) for name, show in tabs.items()})
