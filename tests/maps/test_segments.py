"""Segments are found where they were planted, and nowhere else."""

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import planted, shuffled
from catlab.charts.segment_report import segment_report
from catlab.cli import main
from catlab.embedding.saving import dump_model
from catlab.errors import CatlabError
from catlab.maps.segment_names import NAME_LENGTH, name_segments
from catlab.maps.segments import find_segments
from catlab.maps.traits import Trait
from catlab.tables.reading import load_table
from tests.maps.test_traits import holds


def segments_of(frame, wanted=None):
    """On one-hot vectors, in which the columns of noise make the tightest clusters of all."""
    vectors = pd.get_dummies(frame).astype(float)
    return find_segments(load_table(frame), (vectors / vectors.std()).to_numpy(), wanted)


@pytest.mark.parametrize("count", [2, 6])
def test_planted_segments_are_found_and_stable(count):
    frame, truth = planted(900, count, seed=count)
    found = segments_of(frame)
    assert found.suggested == count
    assert adjusted_rand_score(truth, found.numbers) >= 0.9
    assert min(each.stability for each in found.segments) > 0.9
    assert [each.size for each in found.segments] == sorted(np.bincount(found.numbers)[1:])[::-1]
    for each in found.segments:
        assert set(found.numbers[each.typical]) == {each.number}
        assert (
            each.profile[0].inside
            == holds(frame, each.profile[0])[found.numbers == each.number].mean()
        )


@pytest.mark.parametrize("rows", [40, 900])
def test_shuffled_columns_have_no_structure(rows):
    found = segments_of(shuffled(planted(rows, 4, seed=0)[0]))
    assert (found.has_structure, set(found.numbers)) == (False, {1})
    assert found.verdict.startswith("No structure")


def test_more_segments_than_there_are_get_distinct_names_and_low_stability():
    found = segments_of(planted(600, 2, seed=0)[0], 12)
    assert len({each.name for each in found.segments}) == 12
    assert np.mean([each.stability for each in found.segments]) < 0.6
    assert "suggests 2 segments; here are 12" in found.verdict


@pytest.mark.parametrize("kinds", ["ab", "a" * 10 + "b" * 30])
def test_there_are_no_more_segments_than_different_rows(kinds):
    found = segments_of(pd.DataFrame({"kind": list(kinds)}), 6)
    assert {each.name for each in found.segments} == {"kind = a", "kind = b"}
    assert not found.has_structure


def test_names_are_short_and_differ_even_if_the_profiles_do_not():
    columns = [f"Do_you_count_{state}_as_part_of_the_Midwest" for state in ("Ohio", "Iowa", "Utah")]
    profile = [Trait(column, "= Yes", 0.9, 0.1) for column in columns]
    names = name_segments([profile] * 5 + [[]], columns)
    assert names[0] == "Ohio = Yes, Iowa = Yes"
    assert len(set(names)) == 6
    assert max(map(len, names)) <= NAME_LENGTH


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.text += text * (self.lasttag != "script")


def test_the_report_stands_alone_and_keeps_text_as_text():
    markup = "</script><img src=x>"
    frame = pd.DataFrame({f"{markup}{n}": [markup, "plain"] * 30 for n in range(2)})
    found = segments_of(frame).renamed({1: f"<b>{markup}"})
    page = Page(segment_report(load_table(frame), found, np.eye(60)[:, :2], markup))
    assert "img" not in page.tags
    assert page.addresses == ["#segment-1", "#segment-2"]
    assert f"1. <b>{markup}" in page.text
    assert f"{markup}0 = {markup}" in page.text
    with pytest.raises(CatlabError, match="Another segment"):
        found.renamed({2: f"<b>{markup}"})


def test_the_command_trains_and_finds_what_was_planted(tmp_path):
    frame, truth = planted(600, 3, seed=1)
    frame.to_csv(tmp_path / "in.csv", index=False)
    assert main(["segment", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]) == 0
    written = pd.read_csv(tmp_path / "out.csv")
    assert (list(written), written["segment"].nunique()) == (["row", "segment", "name"], 3)
    assert adjusted_rand_score(truth, written["segment"]) >= 0.9


def test_the_command_with_a_model_and_a_report(tmp_path, monkeypatch, capsys, model, merchants):
    monkeypatch.chdir(tmp_path)
    merchants.cells.head(150).to_csv("in.csv", index=False)
    (tmp_path / "m").write_bytes(dump_model(model))
    command = ["segment", "in.csv", "--model", "m", "-o", "out.csv"]
    assert main([*command, "--segments", "4", "--report", "r.html"]) == 0
    written = pd.read_csv("out.csv")
    assert list(written["merchant_id"]) == list(merchants.ids[:150])
    sizes = re.findall(r"(\d+) rows?, [\d.]+% of", Page((tmp_path / "r.html").read_text()).text)
    assert list(map(int, sizes)) == written["segment"].value_counts().sort_index().tolist()
    for wrong, cause in [(["--segments", "0"], "1 to 20"), (["--report", "in.csv"], "an input")]:
        assert main(command + wrong) == 2
        assert cause in capsys.readouterr().err
