"""Segments are found where they were planted, and nowhere else."""

import json
import re
from html.parser import HTMLParser
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import planted, shuffled
from catlab.cli import main
from catlab.errors import CatlabError
from catlab.maps.exports import segment_report
from catlab.maps.rules import Rule, Rulebook, name_segments
from catlab.maps.segments import find_segments
from catlab.table.reading import load_table
from catlab.theme.palette import PALE
from catlab.vae.saving import dump_model
from tests.maps.test_rules import holds
from tests.support import shared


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


def names_of(frame, groups):
    table, groups = load_table(frame), np.asarray(groups)
    rulebook = Rulebook(table)
    profiles = [rulebook.profile(groups == at) for at in np.unique(groups)]
    return name_segments(table, rulebook, groups, profiles)


def check_names(frame, found):
    """Each name, read as a person would and applied with pandas, is as true as it claims."""
    for each in found.segments:
        pattern = r"(often |sometimes )?(.*?)(?: \(also in segment (\d+)\))?"
        hedge, text, rival = re.fullmatch(pattern, each.name).groups()
        rules = [Rule(*part.split(" ", 1), 0, 0) for part in text.split(", ")]
        met = pd.Series(np.all([holds(frame, rule) for rule in rules], axis=0))
        fit = met.groupby(found.numbers).agg(["sum", "mean"])
        rivals = fit.index[(fit >= fit.loc[each.number]).any(axis=1)].drop(each.number)
        assert (fit["mean"][each.number] > 0.5) == (not hedge), each.name
        assert int(rival) in rivals if rival else rivals.empty, each.name


@pytest.mark.parametrize("wanted", [5, 20])
def test_a_whole_name_is_true_of_its_segment_or_says_that_it_is_not(wanted):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(400, 5)).round(3), columns=list("abcde"))
    frame["f"] = random.choice(list("xyz"), 400)
    check_names(frame, segments_of(frame, wanted))


def test_names_on_the_real_merchants():
    frame = pd.read_csv(shared("data/elo_merchants_sample.csv")).head(1_000)
    table = load_table(frame)
    ranks = frame[table.inputs].rank(pct=True).fillna(0)
    check_names(frame, find_segments(table, ranks.to_numpy(), 10))


def test_a_name_admits_that_it_is_rare_or_fits_another_segment():
    frame = pd.DataFrame({"kind": list("a" * 30 + "a" * 5 + "bbbbcccddd" + "efghijklmn")})
    assert names_of(frame, [0] * 30 + [1] * 5 + [2] * 10 + [3] * 10) == [
        "kind = a (also in segment 2)",
        "kind = a (also in segment 1)",
        "often kind = b",
        "sometimes kind = e",
    ]


def test_names_are_short_and_differ_even_if_the_rows_do_not():
    columns = [f"Do_you_count_{state}_as_part_of_the_Midwest" for state in ("Ohio", "Iowa", "Utah")]
    frame = pd.DataFrame(list(product(["Yes", "No"], repeat=3)) * 6, columns=columns)
    both = (frame[columns[:2]] == "Yes").all(axis=1)
    assert names_of(frame, np.where(both, 0, 1))[0] == "Ohio = Yes, Iowa = Yes"
    assert names_of(frame, frame.index // 24) == ["Segment 1", "Segment 2"]


def test_a_level_stands_alone_unless_another_column_has_it():
    frame = pd.DataFrame(
        {"born": ["Oslo", "Bergen"] * 20, "lives": ["Oslo", "Oslo", "Molde"] * 13 + ["Oslo"]}
    )
    assert names_of(frame, frame.index % 2) == ["born = Oslo", "Bergen"]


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


def test_the_report_gives_twenty_segments_their_colours_on_the_map():
    frame = pd.DataFrame({"kind": list("abcdefghijklmnopqrst") * 3})
    found = segments_of(frame, 20)
    places = np.c_[found.numbers % 2, found.numbers // 2].astype(float)
    report = segment_report(load_table(frame), found, places, "kinds")
    figure = json.loads(json.loads(re.search(r"^const data = (.*)$", report, re.M)[1])["figure"])
    on_map = {each["text"]: each["bordercolor"] for each in figure["layout"]["annotations"]}
    dots = re.findall(r'<h2><span class="dot" style="background: (#\w+)"></span>(.*?)<', report)
    assert len(set(on_map.values())) == 10
    assert {colour for colour, _ in dots[10:]} == {PALE}
    assert {f"<b>{label}</b>": colour for colour, label in dots[:10]} == on_map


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
    sizes = re.findall(
        r"(\d+) rows?, [\d.]+% of", Page((tmp_path / "r.html").read_text("utf-8")).text
    )
    assert list(map(int, sizes)) == written["segment"].value_counts().sort_index().tolist()
    for wrong, cause in [(["--segments", "0"], "1 to 20"), (["--report", "in.csv"], "an input")]:
        assert main(command + wrong) == 2
        assert cause in capsys.readouterr().err
