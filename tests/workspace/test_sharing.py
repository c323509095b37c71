import pandas as pd
import pytest

from catlab.errors import CatlabError
from catlab.maps.jobs import SegmentJob
from catlab.vae.settings import VAESettings
from catlab.workspace.runs import Run, usable_runs
from catlab.workspace.sharing import make_link, open_link, plan_share
from catlab.workspace.workspace import Workspace
from tests.workspace.support import ended

TABLE = pd.DataFrame({"a": list("xyz") * 20, "b": range(60), "c": list("pq") * 30})


def upload(workspace, name, frame):
    workspace.upload("main", name, frame.to_csv(index=False).encode())


@pytest.fixture
def sharer(store, queue):
    sharer = Workspace(store, queue)
    upload(sharer, "secret.csv", TABLE.assign(salary=range(60)))
    sharer.remember("train.form", {"weights": {"salary": 2}})
    upload(sharer, "class.csv", TABLE)
    sharer.set_roles("main", {"c": "ignored"})
    ended(sharer, sharer.train(sharer.table_ref(), VAESettings(epochs=1)))
    return sharer


def link_of(sharer):
    return make_link(sharer, plan_share(sharer, "explore", usable_runs(sharer)[0]))


def stored_data(store):
    return {path for path in store.root.rglob("*") if "visitors" not in path.parts}


def test_a_copy_has_the_table_the_run_and_the_view_and_nothing_else(sharer, store, queue):
    [run] = usable_runs(sharer)
    segments = sharer.start(SegmentJob(run=run.job, wanted=2), "class.csv", False)
    ended(sharer, segments)
    sharer.remember(f"explore.{run.job}", {"colour": "a"})
    sharer.remember(f"beside.{run.job}", {"other": "0" * 32})
    link, before = link_of(sharer), stored_data(store)
    assert link_of(sharer) == link

    for _ in range(3):
        student = Workspace(store, queue)
        open_link(student, link.job)
    assert stored_data(store) == before
    assert [each.job for each in student.record.entries] == [run.job, segments.job]
    assert student.table_ref() == sharer.table_ref()
    assert student.record.choices == {f"explore.{run.job}": {"colour": "a"}}
    reached = store.reachable([store.visitor_path(student.token)])
    assert reached == {run.job, segments.job, sharer.table_ref().id}


def test_neither_side_can_change_the_others_work(sharer, store, queue):
    link, before = link_of(sharer), sharer.record
    first, second = Workspace(store, queue), Workspace(store, queue)
    for student in (first, second):
        open_link(student, link.job)
    first.set_roles("main", {"a": "ignored"})
    first.delete(usable_runs(first)[0])
    first.delete_everything()
    assert sharer.record == before

    vectors = Run(store, usable_runs(sharer)[0].job).embedding().vectors
    sharer.delete_everything()
    assert (Run(store, usable_runs(second)[0].job).embedding().vectors == vectors).all()


def test_a_later_link_moves_the_view_and_keeps_what_the_student_made(sharer, store, queue):
    key, student = f"explore.{usable_runs(sharer)[0].job}", Workspace(store, queue)
    upload(student, "mine.csv", TABLE.head(9))
    open_link(student, link_of(sharer).job)
    student.remember(key, {"colour": "b", "regions": {"mine": "1", "both": "2"}})
    student.set_roles("main", {"a": "ignored"})
    sharer.remember(key, {"colour": "a", "regions": {"both": "3", "theirs": "4"}})
    open_link(student, link_of(sharer).job)

    regions = {"mine": "1", "both": "2", "theirs": "4"}
    assert student.recall(key) == {"colour": "a", "regions": regions}
    assert student.table_ref().roles == {"a": "ignored", "c": "ignored"}
    names = [kept.table.name for kept in student.tables_on_offer().values()]
    assert names[-2:] == ["mine.csv", "class.csv"]


def test_only_a_live_link_opens(sharer, store, queue):
    [run], withdrawn = usable_runs(sharer), link_of(sharer)
    sharer.delete(withdrawn)
    of_a_deleted_run = link_of(sharer)
    student = Workspace(store, queue)
    for link in (withdrawn.job, run.job, "", "../visitors", of_a_deleted_run.job[:-1]):
        with pytest.raises(CatlabError, match="leads to nothing"):
            open_link(student, link)
    sharer.delete(run)
    with pytest.raises(CatlabError, match="leads to nothing"):
        open_link(student, of_a_deleted_run.job)
    assert not student.is_stored
