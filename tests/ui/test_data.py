"""The Data page."""

from contextlib import suppress

from catlab.errors import CatlabError
from catlab.table.formats.text import ReadOptions

BUILT_IN = ["Palmer penguins", "Gapminder", "synthetic merchants"]
TOWNS = "town;n\nŁódź;1\nŁódź;2\nłódź;3\nKraków;4\nKrakow;5\n"


def named(widgets, label):
    return next(each for each in widgets if label in each.label)


def test_the_form_shows_how_the_table_was_read_and_leads_back(workspace, open_page):
    workspace.upload("main", "towns.csv", TOWNS.encode())
    app = open_page("data")
    assert named(app.selectbox, "Separator").options[0] == "Automatic (semicolon)"
    named(app.selectbox, "Encoding").select("cp1251")
    named(app.number_input, "Header row").set_value(0)
    named(app.button, "Read again").click().run()
    table = workspace.table(workspace.table_ref())
    assert (len(table), table.facts["encoding"]) == (6, "cp1251")

    app = open_page("data")
    assert named(app.selectbox, "Encoding").value == "cp1251"
    assert named(app.number_input, "Header row").value == 0
    named(app.button, "Back to automatic").click().run()
    assert workspace.table(workspace.table_ref())["town"].cells[0] == "Łódź"
    assert named(app.selectbox, "Encoding").value is None


def test_the_form_keeps_no_stale_value(workspace, open_page):
    workspace.upload("main", "towns.csv", TOWNS.encode(), ReadOptions(separator="pipe"))
    app = open_page("data")
    named(app.number_input, "Header row").set_value(99)
    named(app.button, "Read again").click().run()
    assert "past the end" in app.error[0].value
    assert named(app.number_input, "Header row").value is None
    assert named(app.selectbox, "Separator").value == "pipe"
    workspace.read_again("main", ReadOptions())
    assert named(app.run().selectbox, "Separator").value is None


def test_a_refused_file_can_be_read_another_way(workspace, open_page):
    workspace.upload("main", "towns.csv", TOWNS.encode())
    with suppress(CatlabError):
        workspace.upload("main", "old.csv", TOWNS.encode("cp1250"), ReadOptions(encoding="utf-8"))
    app = open_page("data")
    assert workspace.table_ref().name == "towns.csv"
    named(app.selectbox, "Encoding").select("cp1250")
    named(app.button, "Read again").click().run()
    assert (workspace.table_ref().name, workspace.record.refused) == ("old.csv", {})


def test_the_visitor_switches_between_tables_and_removing_one_asks_first(workspace, open_page):
    workspace.upload("main", "towns.csv", TOWNS.encode())
    workspace.set_roles("main", {"n": "categorical"})
    workspace.upload("main", "towns.csv", TOWNS.replace("5", "6").encode())
    app = open_page("data")
    tables = named(app.selectbox, "Your tables")
    assert tables.options == [*BUILT_IN, "towns.csv", "towns.csv (version 2)"]
    example, *_, first, _ = workspace.tables_on_offer()

    tables.select(example).run()
    assert workspace.table_ref().name == "Palmer penguins"
    named(app.selectbox, "Your tables").select(first).run()
    table = workspace.table(workspace.table_ref())
    assert (table["n"].cells[-1], table.roles["n"]) == ("5", "categorical")

    app.button(key=f"yes.table.{first}").click().run()
    assert workspace.table_ref().name == "Palmer penguins"
    assert named(app.selectbox, "Your tables").options == [*BUILT_IN, "towns.csv"]
    assert not workspace.store.upload_path(first).exists()


def test_look_alikes_are_merged_only_when_ticked(workspace, open_page):
    workspace.upload("main", "towns.csv", TOWNS.encode())
    app = open_page("data")
    assert ([box.value for box in app.checkbox], workspace.table_ref().merges) == ([False] * 2, {})
    named(app.checkbox, "Łódź").check().run()
    assert workspace.table_ref().merges == {"town": {"łódź": "Łódź"}}

    app = open_page("data")
    assert [box.value for box in app.checkbox] == [True, False]
    named(app.button, "Merge all").click().run()
    assert "**2 levels**, down from 4" in [each.value for each in app.markdown]
    stored = workspace.keep(workspace.table_ref()).open(workspace.store)
    assert list(stored["town"].levels.categories) == ["Łódź", "Kraków"]
    named(app.button, "Keep all apart").click().run()
    assert ([box.value for box in app.checkbox], workspace.table_ref().merges) == ([False] * 2, {})
