"""What the pages call a run, and how its table has changed since."""

from collections import Counter

from catlab.embedding.settings import VAESettings
from catlab.jobs.kinds.train import TrainJob
from catlab.jobs.record import Entry
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.settings import specs
from catlab.wording import count, listing, quote, shorten

CHANGES_SHOWN = 4  # in a run's label


def changes_since(workspace: Workspace, entry: Entry) -> str:
    """How the Data page's table now differs from a run's, as a sentence; "" if it does not."""
    spec, ref = workspace.spec(entry, TrainJob), workspace.table_ref()
    if ref.id != spec.table:
        if ref.name == entry.table_name:
            return "That file has been replaced or read again since."
        return f"Another table, {ref.name}, has been loaded since."
    if spec.loaded:  # a saved model brings its own roles and merges
        return ""
    now = workspace.table_spec(ref)
    changed = [
        quote(name)
        for name, role in now.roles.items()
        if (role, now.merges.get(name) or {}) != (spec.roles[name], spec.merges.get(name) or {})
    ]
    return f"The role or the merges of {listing(changed)} have changed since." if changed else ""


def run_label(workspace: Workspace, entry: Entry) -> str:
    """The preset, then what the visitor changed, then the table."""
    spec = workspace.spec(entry, TrainJob)
    changes, table = _changes(workspace.store, spec), entry.table_name
    namesakes = [
        workspace.spec(each, TrainJob)
        for each in workspace.entries("train")
        if each.table_name == table and each != entry
    ]
    if len(changes) > CHANGES_SHOWN:  # keep those that tell it from the most others
        shared = Counter(word for each in namesakes for word in _changes(workspace.store, each))
        hidden = len(changes) - CHANGES_SHOWN
        changes = [
            *sorted(changes, key=lambda word: shared[word])[:CHANGES_SHOWN],
            f"{hidden} more",
        ]
    if any(each.table != spec.table for each in namesakes):
        table += f" ({count(spec.rows, 'row')})"
    words = [spec.settings.preset, *changes]
    words = [f"saved model {spec.model_name}".strip()] if spec.loaded else words
    words += ["stopped"] * (workspace.status(entry).state == "stopped")
    return f"Run {entry.number}: {', '.join(words)} on {table}"


def _changes(store: Store, spec: TrainJob) -> list[str]:
    """The settings, weights, roles and merges that are not the defaults."""
    settings = spec.settings
    given = settings.without_defaults(spec.rows, spec.roles)
    changes = [
        f"{each.label} {each.format(getattr(settings, name))}"
        for name, each in specs(settings).items()
        if getattr(given, name) != getattr(VAESettings(settings.preset), name)
    ]
    by_column = [
        *((name, f"×{weight:g}") for name, weight in settings.weights.items()),
        *((name, f"as {role}") for name, role in spec.changed_roles(store).items()),
        *(
            (name, f"with {count(len(each), 'merge')}")
            for name, each in spec.merges.items()
            if each
        ),
    ]
    return changes + [f"{shorten(name, 24)} {change}" for name, change in by_column]
