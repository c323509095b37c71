"""Merging look-alikes on the Data page."""

from tests.ui.test_data import named

CITIES = ["GOIANIA"] * 9 + ["Goiânia", "goiania", "GOIANA", "Gyn"]


def test_a_slip_waits_for_its_own_tick_and_a_group_can_be_edited(workspace, open_page):
    rows = "".join(f"{city},{at % 2}\n" for at, city in enumerate(CITIES))
    workspace.upload("main", "cities.csv", f"city,open\n{rows}".encode())
    app = open_page("data")

    def merged():
        return set(workspace.table_ref().merges["city"])

    named(app.button, "Merge all").click().run()
    assert merged() == {"Goiânia", "goiania"}
    named(app.selectbox, "Add a spelling").select("GOIANIA").run()
    named(app.multiselect, "Spellings").unselect("goiania").select("Gyn").run()
    assert merged() == {"Goiânia", "Gyn"}
    assert "but not goiania" in named(app.checkbox, "Goiânia").label
    named(app.checkbox, "GOIANA").check().run()
    named(app.checkbox, "Gyn").uncheck().run()
    assert merged() == {"Goiânia", "GOIANA"}
