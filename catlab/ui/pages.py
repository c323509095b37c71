"""The pages, in the order of their rank. Each has a script of its name in `pages/`."""

from typing import NamedTuple


class Page(NamedTuple):
    icon: str
    question: str = ""
    about: str = ""
    menu: str = ""  # of the navigation, for a page that is not in its bar
    is_listed: bool = True  # in the navigation


PAGES = {
    "home": Page(":material/home:"),
    "data": Page(
        ":material/table:",
        "What is in my table?",
        "Upload a file, and check how each column will be treated.",
    ),
    "train": Page(
        ":material/model_training:",
        "Is the VAE learning?",
        "Watch the loss fall, then see whether the result beats plain PCA.",
    ),
    "explore": Page(
        ":material/scatter_plot:",
        "Who is near whom?",
        "t-SNE and PCA maps, neighbours, regions and segments. Export the embedding.",
    ),
    "simulate": Page(
        ":material/tune:",
        "What do unseen categories do?",
        "Move two sliders and watch label, frequency and target encoding respond.",
    ),
    "compare": Page(
        ":material/leaderboard:",
        "Which encoding wins on my data?",
        "Cross-validate them all, and export an encoder that copes with new categories.",
    ),
    "lessons": Page(
        ":material/school:",
        "Which lesson shall I take?",
        "Two lessons of 50 minutes, which you can follow alone.",
        menu="More",
    ),
    "decode": Page(
        ":material/sync_alt:",
        "What has the VAE understood?",
        "Decode rows, interpolate between them and sample new ones.",
        menu="More",
    ),
    "clean": Page(
        ":material/cleaning_services:",
        "Which cells need mending?",
        "Find the cells that look wrong, fill the blanks, and download the corrected table.",
        menu="More",
    ),
    "solutions": Page(":material/key:", "What are the solutions?", is_listed=False),
}
