from catlab.ui.frame import open_page
from catlab.ui.lessons import overview

overview.lessons(open_page(__file__))
