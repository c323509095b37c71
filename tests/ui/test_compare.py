import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.server import wait_for
from catlab import CatlabError
from catlab.comparison.jobs import ENCODED, CompareJob, FitJob
from catlab.comparison.question import COMPARE_ENCODINGS
from tests.support import FIXTURES

STALE = "The controls now ask something else"


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


@pytest.fixture
def page(workspace, open_page):
    """Shops on the Data page, and their sales on this one. Few encodings and folds, to be quick."""
    rng = np.random.default_rng(0)
    trades = ["Bakery", "Garage"]
    names = np.array([f"{a}{b}ton {trades[b == 'x']}" for a in "ABCDEFGHIJ" for b in "lmnx"])
    shop = rng.integers(0, 40, 400)
    paid = rng.random(400) < np.where(shop % 4 == 3, 0.9, 0.2)
    sales = csv(
        shop=names[shop],
        town=rng.choice(["Bath", "Hull", "York"], 400),
        price=rng.random(400).round(2),
        paid=np.where(paid, "yes", "no"),
    )
    workspace.upload("main", "shops.csv", csv(shop=names, floor=rng.random(40), big=[0, 1] * 20))
    workspace.set_roles("main", {"shop": "id"})
    workspace.upload("second", "sales.csv", sales)
    encodings = {
        encoding: encoding in ("target", "informed", "attributes") for encoding in COMPARE_ENCODINGS
    }
    workspace.remember("compare.settings", {"arms": encodings, "folds": 2})
    return open_page("compare")


def widget(app, kind, label):
    [found] = [each for each in getattr(app, kind) if each.label.startswith(label)]
    return found


def text(app):
    elements = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error]
    shown = re.sub(
        r"\[([^][]*)\]\(#term-[a-z-]+\)", r"\1", " ".join(each.value for each in elements)
    )
    return shown.replace("\\", "").replace("\u2060", "")


def settle(app, workspace):
    wait_for(lambda: not any(workspace.status(each).is_live for each in workspace.record.entries))
    assert not app.run().exception
    return app


def compare(app, workspace):
    widget(app, "button", "Compare").click().run()
    return settle(app, workspace)


def open_tab(app, workspace, name):
    workspace.remember(f"comparison.{workspace.entries('compare')[0].job}", {"tab": name})
    for _ in range(3):  # each job that ends may start another
        settle(app, workspace)
    return app


def encode(app, workspace):
    widget(open_tab(app, workspace, "Export"), "button", "Encode this table").click().run()
    return settle(app, workspace)


def test_a_visit_stores_nothing_and_reads_in_the_order_of_the_decision(workspace, open_page):
    app = open_page("compare")
    kinds = ("selectbox", "multiselect", "button")
    labels = [each.label for each in app.main if each.type in kinds]
    assert labels[:5] == ["Table", "Target", "Category columns", "Other features (4)", "Split"]
    assert labels[-1] == "Compare"
    assert widget(app, "selectbox", "Target").value == "body_mass_g"
    assert widget(app, "multiselect", "Category columns").value == ["species", "island", "sex"]
    assert "flipper_length_mm" in widget(app, "multiselect", "Other features").value
    assert len(widget(app, "button_group", "Encodings to compare").value) == 5
    assert 'Mean "body_mass_g", for each level of "species"' in text(app)
    assert "merchant" not in text(app)
    assert not workspace.is_stored


def test_nothing_is_joined_unasked_and_a_result_names_its_sources(workspace, page):
    compare(page, workspace)
    assert workspace.spec(workspace.entries("compare")[0], CompareJob).sides == []
    assert 'Predicting "paid" in sales.csv from "shop" and "town"' in text(page)
    assert "On all test rows" in text(page)
    assert STALE not in text(page)

    widget(page, "selectbox", "Attributes").select(workspace.table_ref().id).run()
    assert f"{STALE} (key, encodings and attributes)" in text(page)
    assert 'Joined on "shop": the attributes (shops.csv)' in text(compare(page, workspace))
    assert STALE not in text(page)

    workspace.set_roles("main", {"floor": "ignored"})
    assert f"{STALE} (attributes)" in text(page.run())
    workspace.set_roles("main", {"floor": "numeric"})
    workspace.set_roles("second", {"price": "ignored"})
    assert f"{STALE} (other features and roles)" in text(page.run())
    assert 'Roles as corrected: "price" ignored' in text(compare(page, workspace))


def test_another_embedding_is_noticed(workspace, page):
    shops = workspace.table(workspace.table_ref()).ids
    workspace.upload_embedding("one.csv", csv(shop=shops, z0=range(40)))
    widget(page, "selectbox", "Embedding").select("file").run()
    assert "the embedding (one.csv)" in text(compare(page, workspace))
    assert 'Joined on "shop"' in text(page) and not page.error
    workspace.upload_embedding("two.csv", csv(shop=shops, z0=range(40, 0, -1)))
    assert f"{STALE} (embedding)" in text(page.run())


def test_the_controls_survive_a_refresh(page, open_page):
    widget(page, "selectbox", "Target").select("price").run()
    widget(page, "toggle", "Above").set_value(True).run()
    widget(page, "number_input", "Above").set_value(0.25).run()
    widget(page, "selectbox", "Split").select("group").run()
    widget(page, "selectbox", "Group").select("town").run()
    widget(page, "selectbox", "Model").select("linear").run()
    widget(page, "multiselect", "Other features").select("paid").run()

    def shown(app):
        widgets = [*app.selectbox, *app.multiselect, *app.number_input, *app.toggle]
        return {each.label: each.value for each in widgets}

    assert shown(open_page("compare")) == shown(page)
    assert shown(page)["Above"] == 0.25
    assert shown(page)["Category columns"] == ["shop"]


def test_a_cleared_number_keeps_its_value_and_a_bad_one_starts_nothing(page):
    widget(page, "number_input", "Folds").set_value(7).run()
    widget(page, "number_input", "Folds").set_value(None).run()
    assert widget(page, "number_input", "Folds").value == 7
    widget(page, "number_input", "Folds").set_value(50).run()
    assert "from 2 to 20" in text(page)
    assert widget(page, "button", "Compare").disabled


def test_with_no_category_the_page_asks_for_one(page):
    widget(page, "multiselect", "Category columns").set_value([]).run()
    assert "Choose at least one category column to encode." in text(page)
    assert widget(page, "button", "Compare").disabled
    assert not page.error


def test_an_earlier_comparison_can_be_picked_again(workspace, page, open_page):
    compare(page, workspace)
    widget(page, "selectbox", "Target").select("price").run()
    assert "R²" in text(compare(page, workspace))
    picker = widget(page, "selectbox", "Comparison")
    picker.select(picker.options[1]).run()
    for app in (page, open_page("compare")):
        assert 'Predicting "paid"' in text(app) and "AUC" in text(app) and STALE not in text(app)


def test_numbers_are_numbers_in_the_encoded_parquet(workspace, page):
    encode(compare(page, workspace), workspace)
    [job] = workspace.entries("encode")
    encoded = pd.read_parquet(workspace.store.job_folder(job.job) / ENCODED)
    assert encoded["price"].dtype == float
    assert encoded["paid"].isin(["yes", "no"]).all()


def test_a_comparison_stored_by_the_first_release_opens(workspace, open_page):
    shutil.copytree(FIXTURES / "format-1" / "runs", workspace.store.root)
    workspace.__init__(workspace.store, workspace.queue, "format-1")
    app = open_page("compare")
    assert 'Predicting "busy" in shops.csv from "town"' in text(app)
    assert "Joined: the attributes and the embedding." in text(app)
    assert "and M" not in text(app)
    open_tab(app, workspace, "Details")
    assert re.search("“(Attributes|VAE embedding)” scores .*: too close to call", text(app))
    assert not encode(app, workspace).error
    assert [workspace.status(job).state for job in workspace.entries("encode")] == ["done"]


def test_comparisons_are_labelled_by_what_they_differ_in(workspace, page):
    compare(page, workspace)
    spec = workspace.spec(workspace.entries("compare")[0], CompareJob)
    for change in {"seed": 1}, {"encodings": ("target",), "columns": ("town",)}:
        workspace.start(replace(spec, question=spec.question.changed(change)), "sales.csv", False)
    third, second, first = widget(settle(page, workspace), "selectbox", "Comparison").options
    assert "seed: 1" in second and "seed: 0" in first
    assert "encodings: Informed" in first and "encodings: without Informed" in third
    assert "category columns: without shop" in third


def test_each_comparison_keeps_its_own_new_rows(workspace, page):
    for seed, name in enumerate(["monday.csv", "tuesday.csv"]):
        widget(page, "number_input", "Seed").set_value(seed).run()
        compare(page, workspace)
        slot = f"new_rows.{workspace.entries('compare')[0].job}"
        workspace.upload(slot, name, csv(shop=["New Bakery"] * (2 + seed), town="Bath"))
    assert "**tuesday.csv**: 3 rows" in text(open_tab(page, workspace, "Export"))
    with pytest.raises(CatlabError):
        workspace.upload(slot, "tuesday.csv", b"shop,town\n")
    assert "**tuesday.csv**" not in text(page.run())
    workspace.choose(workspace.entries("compare")[1])
    assert "**monday.csv**: 2 rows" in text(open_tab(page, workspace, "Export"))


def test_the_new_rows_of_format_2_stay_with_their_comparison(workspace, open_page):
    shutil.copytree(FIXTURES / "format-2" / "runs", workspace.store.root)
    workspace.__init__(workspace.store, workspace.queue, "format-2")
    [entry], [fit] = workspace.entries("compare"), workspace.entries("fit")
    workspace.remember(f"take_away.{entry.job}", {"arm": workspace.spec(fit, FitJob).encoding})
    app = open_page("compare")
    assert "**new_rows.csv**" in text(open_tab(app, workspace, "Export"))
    spec = workspace.spec(entry, CompareJob)
    question = spec.question.changed({"encodings": ("target",), "folds": 2})
    workspace.start(replace(spec, question=question), entry.table_name, False)
    shown = text(open_tab(app, workspace, "Export"))
    assert "Apply to new rows" in shown and "**new_rows.csv**" not in shown


def test_the_encoded_table_says_its_size_its_blanks_and_its_leak(workspace, page):
    encodings = {encoding: encoding in ("target", "target_naive") for encoding in COMPARE_ENCODINGS}
    workspace.remember("compare.settings", {"arms": encodings, "folds": 2})
    widget(page.run(), "selectbox", "Split").select("time").run()
    open_tab(compare(page, workspace), workspace, "Export")
    assert "400 rows, with 2 encoded columns added: 800 numbers" in text(page)
    shown = text(open_tab(encode(page, workspace), workspace, "Export"))
    assert "blank in the earliest" in shown and "kB as Parquet" in shown
    next(each for each in page.selectbox if "Target mean" in each.options).select(
        "target_naive"
    ).run()
    shown = text(open_tab(page, workspace, "Export"))
    assert "**with** its own label" in shown and "without its label" not in shown


def test_a_target_is_not_assumed_from_its_place(workspace, open_page):
    workspace.upload("second", "birds.csv", csv(kind=list("abc") * 9, year=[2007, 2008, 2009] * 9))
    app = open_page("compare")
    assert widget(app, "selectbox", "Target").value is None
    assert widget(app, "button", "Compare").disabled
    widget(app, "selectbox", "Target").select("year").run()
    assert not widget(app, "button", "Compare").disabled


def test_new_entities_bring_their_attributes_and_an_unknown_id_is_named(workspace, page):
    widget(page, "selectbox", "Attributes").select(workspace.table_ref().id).run()
    compare(page, workspace)
    job = workspace.entries("compare")[0].job
    workspace.remember(f"why.{job}", {"column": "shop", "category.shop": "Newshop"})
    missing = '"Newshop" was not found in the attributes'
    assert missing in text(open_tab(page, workspace, "Explain"))

    workspace.remember(f"take_away.{job}", {"arm": "attributes"})
    workspace.upload(f"new_rows.{job}", "new.csv", csv(shop=["Newshop"], town="Bath"))
    assert "not in the attributes" in text(open_tab(page, workspace, "Export"))
    workspace.upload(f"new_attributes.{job}", "more.csv", csv(shop=["Newshop"], floor=0.25, big=1))
    assert "not in the attributes" not in text(open_tab(page, workspace, "Export"))
    encoded = pd.read_parquet(
        workspace.store.job_folder(workspace.entries("apply")[0].job) / ENCODED
    )
    assert encoded["floor"].tolist() == [0.25]
    assert missing not in text(open_tab(page, workspace, "Explain"))


def test_the_classes_of_a_target_are_named(workspace, page):
    widget(page, "selectbox", "Target").select("town").run()
    assert 'The classes are "Bath", "Hull" and "York"' in text(
        open_tab(compare(page, workspace), workspace, "Details")
    )
    assert '_0 is "Bath", _1 is "Hull", _2 is "York"' in text(open_tab(page, workspace, "Export"))


def test_without_tensorflow_only_what_trains_is_withheld(workspace, page, monkeypatch):
    for module in "comparison.question", "ui.compare.joining":
        monkeypatch.setattr(f"catlab.{module}.has_tensorflow", lambda: False)
    workspace.remember("compare.settings", {"arms": {"entity": True}})
    assert widget(page.run(), "button", "Train one on").disabled
    assert "On all test rows" in text(compare(page, workspace))
    asked = workspace.spec(workspace.entries("compare")[0], CompareJob)
    assert "entity" not in asked.question.encodings
    with pytest.raises(CatlabError, match="needs TensorFlow"):
        replace(asked, question=replace(asked.question, encodings=("entity",))).problem(
            workspace.store
        )


def test_before_a_target_is_chosen_the_page_counts_each_columns_levels(workspace, open_page):
    rows = np.arange(120)
    table = csv(size=np.array(list("SML"))[rows % 3], town=[f"t{each % 7}" for each in rows])
    workspace.upload("main", "shops.csv", table)
    (chart,) = (
        each for each in open_page("compare").get("bidi_component") if "levels" in each.proto.id
    )
    figure = json.loads(json.loads(chart.proto.json)["figure"])
    assert (figure["layout"]["yaxis"]["ticktext"], figure["data"][0]["x"]) == (
        ["town", "size"],
        [7, 3],
    )


def test_few_whole_numbers_are_classes_unless_called_a_quantity(page, workspace):
    workspace.upload("second", "ranks.csv", csv(shop=list("abcd") * 15, y=[1, 2, 3] * 20))
    compare(page.run(), workspace)
    assert "AUC" in text(page)
    widget(page, "toggle", "A quantity").set_value(True).run()
    assert "R²" in text(compare(page, workspace))
    open_tab(page, workspace, "Export")
    assert "gives away the target of every category that has one row" in text(page)
