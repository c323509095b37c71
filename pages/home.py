import streamlit as st

from catlab.ui.frame import open_page
from catlab.ui.pages import PAGES

open_page(__file__, "catlab")
st.markdown(
    "A category column is hard to learn from, and hardest when a category is **new**. "
    "Counting and averaging know nothing about a merchant they have never met. "
    "Its name and its attributes do.\n\n"
    "Try it on the built-in synthetic merchants, or on any table of your own."
)
with st.grid(3):
    for step, (name, page) in enumerate(list(PAGES.items())[1:], start=1):
        with st.container(border=True, height="stretch"):
            st.page_link(f"pages/{name}.py", label=f"**{step}. {name.title()}**", icon=page.icon)
            st.markdown(page.question)
            st.caption(page.about)
