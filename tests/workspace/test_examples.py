import pytest

from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.workspace.examples import EXAMPLES, default_preset
from catlab.workspace.workspace import Workspace


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_a_built_in_table_has_its_colour_and_target(store, queue, example):
    workspace = Workspace(store, queue)
    table = workspace.table(workspace.choose_example(example.name))
    assert table.roles[example.colour] == "categorical"
    assert example.target in table.inputs


def test_the_penguins_are_the_published_ones():
    species = EXAMPLES["penguins"].frame["species"].value_counts().to_dict()
    assert species == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}


def test_an_upload_keeps_the_standard_preset_and_gives_way_to_the_last_example(store, queue):
    workspace = Workspace(store, queue)
    assert (workspace.choose_example("penguins").name, workspace.is_stored) == (
        "Palmer penguins",
        False,
    )
    assert default_preset(workspace.choose_example("gapminder").id) == "deep"
    workspace.upload("main", "a.csv", b"a,b\nx,1\ny,2\n")
    assert default_preset(workspace.table_ref().id) == "standard"
    workspace.remove_table(workspace.table_key())
    assert workspace.table_ref().name == "Gapminder"
    with pytest.raises(CatlabError, match='no built-in table "iris"'):
        workspace.choose_example("iris")


def test_a_visitor_of_an_earlier_release_still_has_the_merchants(store, queue):
    store.visitor_path("old").parent.mkdir(parents=True)
    write_json(store.visitor_path("old"), {"format": 2, "tables": {}, "uploads": {}})
    workspace = Workspace(store, queue, "old")
    workspace.remember("page", {"choice": 1})
    assert workspace.table_ref().name == "synthetic merchants"
