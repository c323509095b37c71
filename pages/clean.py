from functools import partial

from catlab.ui.clean import check, fill
from catlab.ui.form import Form
from catlab.ui.frame import open_page

workspace = open_page(__file__)

form = Form(workspace, "clean")
tabs = {"Check": check.show, "Fill": fill.show}
form.tabs("tab", {name: partial(show, workspace) for name, show in tabs.items()})
