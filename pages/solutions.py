from catlab.ui.frame import open_page
from catlab.ui.lessons import overview

open_page(__file__)
overview.solutions()
