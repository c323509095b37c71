import re

import pytest

from catlab.glossary import GLOSSARY, OTHER_FORMS, TOPICS, docs_page
from catlab.ui.terms import address, explained
from catlab.ui.text import literal
from tests.support import ROOT


def test_the_docs_page_is_the_glossary():
    page = (ROOT / "docs" / "glossary.md").read_text("utf-8")
    assert page == docs_page(), "Run: python -m catlab.glossary"


def test_each_term_has_two_sentences_and_an_address_of_its_own():
    sentences = {term: len(re.findall(r"\.(?: |$)", text)) for term, text in GLOSSARY.items()}
    assert {term for term, number in sentences.items() if number != 2} == set()
    assert len(set(map(address, GLOSSARY))) == sum(map(len, TOPICS.values()))
    assert set(OTHER_FORMS) <= set(GLOSSARY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Epochs, epochs", "[Epochs](#term-epoch), epochs"),
        ("KL weight × KL", "[KL weight](#term-kl-weight) × [KL](#term-kl)"),
        (literal("A t-SNE map"), r"A [t\-SNE](#term-t-sne) map"),
        ("0.7±0.1", "0.7[±](#term-plus-minus)0.1"),
        ("is cross-fitted", "is [cross-fitted](#term-cross-fitting)"),
        ("unfolded `fold` $fold$", "unfolded `fold` $fold$"),
        (literal('"level" or sea_level'), literal('"level" or sea_level')),
    ],
)
def test_the_first_mention_is_explained(text, expected):
    assert explained(text) == expected
