"""The pages, in the order of their rank. Each has a script of its name in `pages/`."""

from typing import NamedTuple


class Page(NamedTuple):
    icon: str
    question: str = ""
    menu: str = ""  # of the navigation, for a page that is not in its bar
    is_listed: bool = True  # in the navigation


PAGES = {
    "home": Page(":material/home:"),
    "data": Page(":material/table:", "What is in my table?"),
    "train": Page(":material/model_training:", "Is the VAE learning?"),
    "explore": Page(":material/scatter_plot:", "Who is near whom?"),
    "simulate": Page(":material/tune:", "What do unseen categories and smoothing do?"),
    "compare": Page(":material/leaderboard:", "Which encoding wins on my data?"),
    "lessons": Page(":material/school:", "Which lesson shall I take?", menu="More"),
    "decode": Page(":material/sync_alt:", "What has the VAE understood?", menu="More"),
    "clean": Page(":material/cleaning_services:", "Which cells need mending?", menu="More"),
    "solutions": Page(":material/key:", "What are the solutions?", is_listed=False),
}
