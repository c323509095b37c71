"""Whatever an earlier release stored, as the newest format would have it. See docs/formats.md.

Everything here works on plain JSON, before any record is built from it, and no other module knows
of an earlier format. What an old file never held is left absent, and so takes its field's default.
"""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from catlab.errors import CatlabError
from catlab.files import read_json, write_bytes, write_json

Saved = dict[str, Any]

FORMAT = 4  # of saved models, saved encoders and the runs folder
FORMAT_1_ARRAYS = ["hidden_kernel", "hidden_bias", "mean_kernel", "mean_bias", "axis_scale"]
FORMAT_1_NULLS = ["", "#n/a", "-", "--", "<na>", "?", "n/a", "na", "nan", "none", "null"]


def known_format(saved: Saved, what: str) -> int:
    if saved["format"] > FORMAT:
        raise CatlabError(
            f"This {what} has format {saved['format']}, from a newer catlab; this one reads up to "
            f"format {FORMAT}. Upgrade catlab to open it."
        )
    return int(saved["format"])


def archive(saved: Saved, noun: str) -> Saved:
    """The description in a saved "model", "encoder" or "table encoder"."""
    version = known_format(saved, noun)
    if noun == "model":
        return _model(saved, version)
    return saved | {"encoder": _unwrapped(saved["encoder"])} if version == 2 else saved


def _model(saved: Saved, version: int) -> Saved:
    if version == 1:
        saved |= {"inputs": _inputs_of_format_1(saved["inputs"]), "arrays": FORMAT_1_ARRAYS}
    if version <= 2:
        saved["inputs"] = [each | {"type": each["role"]} for each in saved["inputs"]]
    if version <= 3:
        saved["bounds_variance"] = saved["settings"]["preset"] == "deep"
        saved["inputs"] = [each | {"likeness": 76} for each in saved["inputs"]]
    return saved


def _inputs_of_format_1(saved: dict[str, list[Saved]]) -> list[Saved]:
    """It listed categories and numbers apart, and its levels show its missing tokens."""
    found: dict[str, Saved] = {}
    parts: dict[str, Saved] = {}
    for each in saved["categories"]:
        name, levels = each["column"], {"names": each["levels"], "shares": each["shares"]}
        if each["date_part"]:
            parts.setdefault(name, {})[each["date_part"]] = levels
            continue
        filled = list(filter(None, each["levels"]))
        are_codes = filled and all(re.fullmatch(r"-?[0-9.,]+", level) for level in filled)
        conventions = {"missing": FORMAT_1_NULLS if are_codes else ["?"]}
        found[name] = {"role": "categorical", "conventions": conventions, "levels": levels}
    for each in saved["numbers"]:
        found[each["column"]] = {
            "role": "date" if each["is_date"] else "numeric",
            "conventions": {"missing": ["?"]}
            | {key: each[key] for key in ("thousands", "day_first")},
            "scale": {key: each[key] for key in ("knots", "scaled", "fill", "inf_is_zero")},
            "parts": parts.get(each["column"], {}),
        }

    # The kernel's rows follow both lists, and a date stands in both: find an order that keeps each.
    order = TopologicalSorter[str]({name: [] for name in found})
    for listed in (saved["categories"], saved["numbers"]):
        for earlier, later in pairwise(dict.fromkeys(each["column"] for each in listed)):
            order.add(later, earlier)
    return [found[name] | {"column": name} for name in order.static_order()]


def _unwrapped(saved: Any) -> Any:
    """Format 2 wrapped each record in an object with its type as the one key, and listed dicts."""
    match saved:
        case list():
            return [_unwrapped(each) for each in saved]
        case {"mapping": items}:
            return {key: _unwrapped(each) for key, each in items}
        case {"array": _} | {"labels": _} | {"frame": _}:
            return saved
        case dict():
            [(name, record)] = saved.items()
            return {"type": name} | {key: _unwrapped(each) for key, each in record.items()}
    return saved


def job(saved: Saved, jobs: Path) -> Saved:
    """A job's description. `jobs` is the folder of all jobs."""
    if known_format(saved, "run") <= 3 and saved["kind"] == "share":
        _number_segment_names(saved["spec"], jobs)
        _make_runs_of_kl_weights(saved["spec"], jobs)
    if saved["format"] <= 3 and saved["kind"] == "compare":
        question = saved["spec"]["question"]  # in which 10 stood for an M that was not given
        if question.get("smoothing", 10) == 10 and not question.get("chose_smoothing"):
            question["smoothing"] = None
    return saved


def suspects(found: pd.DataFrame) -> pd.DataFrame:
    """Format 2 had only the VAE's evidence, and named the columns that spoke `against` a cell."""
    if "against" not in found:
        return found
    against = found["against"].fillna("").replace("", "the rest of the row")
    reasons = "the VAE finds it unlikely beside " + against
    return found.drop(columns="against").assign(kind="unlikely", reason=reasons)


def workspace(saved: Saved, jobs: Path) -> Saved:
    """A visitor's record. `jobs` is the folder of all jobs."""
    if (version := known_format(saved, "workspace")) == FORMAT:
        return saved
    saved = {"tables": {}, "uploads": {}, "refused": {}, "choices": {}, "entries": []} | saved
    tables, uploads = saved["tables"], saved["uploads"]
    if version == 1:  # it kept a refused file among the others, by a table id
        for slot in [*uploads]:
            if uploads[slot]["table_id"] != tables.get(slot, {}).get("id", ""):
                saved["refused"][slot] = uploads.pop(slot)
    if version <= 2:
        saved["example"] = "merchants"  # the only one there was
        saved["kept"] = {
            uploads.get(slot, table)["id"]: {"table": table, "upload": uploads.get(slot)}
            for slot, table in tables.items()
            if slot in ("main", "second")
        }
    _make_runs_of_kl_weights(saved, jobs)
    # Format 3 went on holding these two as format 2 had written them.
    _number_segment_names(saved, jobs)
    _split_new_rows(saved, jobs)
    return saved


def _make_runs_of_kl_weights(saved: Saved, jobs: Path) -> None:
    """A "contrast" job held a model for each of a few KL weights. Each becomes a run of its own.

    Their folders are made here, under ids that follow from the job's, so only once.
    """
    numbers = count(1 + max((each["number"] for each in saved["entries"]), default=0))
    for entry in [each for each in saved["entries"] if each["kind"] == "contrast"]:
        saved["entries"].remove(entry)
        run = _spec(jobs, _spec(jobs, entry["job"]).get("run", ""))
        for name in ("low", "middling", "high") if run else ():
            path = jobs / entry["job"] / f"{name}.catlab"
            with suppress(OSError, zipfile.BadZipFile):  # it was never trained, or is damaged
                settings = json.loads(zipfile.Path(path, "model.json").read_bytes())["settings"]
                folder = jobs / hashlib.sha256(f"{entry['job']}{name}".encode()).hexdigest()[:32]
                title = f"of KL weight {settings['kl_weight']:g}"
                spec = run | {"settings": settings, "loaded": True, "model_name": title}
                if not (folder / "job.json").exists():
                    folder.mkdir(exist_ok=True)
                    write_bytes(folder / "model.catlab", path.read_bytes())
                    write_json(folder / "outcome.json", {"state": "done"})
                    described = {"kind": "train", "key": "", "spec": spec, "format": FORMAT}
                    write_json(folder / "job.json", described)
                own = {"job": folder.name, "kind": "train", "number": next(numbers)}
                saved["entries"].insert(0, entry | own)


def _number_segment_names(saved: Saved, jobs: Path) -> None:
    """Format 2 named one set of segments only, so segment "2" did not say that it was "2/5"."""
    for key, choices in saved["choices"].items():
        names = choices.get("segment_names", {})
        if key.startswith("explore.") and any(map(str.isdigit, names)):
            wanted = {
                "run": key.removeprefix("explore."),
                "wanted": choices.get("segments") or None,
            }
            found = (job for job, spec in _jobs(saved, "segments", jobs) if spec == wanted)
            described = (read_json(jobs / job / "segments.json") or {} for job in found)
            total = len(next(described, {}).get("segments", []))
            choices["segment_names"] = {f"{number}/{total}": name for number, name in names.items()}


def _split_new_rows(saved: Saved, jobs: Path) -> None:
    """Format 2 had one table of new rows for all comparisons. Each that used it now has its own."""
    if (table := saved["tables"].pop("new_rows", None)) is None:
        return
    upload = saved["uploads"].pop("new_rows", None)
    applied = (spec for _, spec in _jobs(saved, "apply", jobs) if spec.get("table") == table["id"])
    used_in = {_spec(jobs, spec["encoder"]).get("comparison") for spec in applied}
    for comparison, _ in _jobs(saved, "compare", jobs):
        slot, chosen = f"new_rows.{comparison}", saved["choices"].get(f"take_away.{comparison}", {})
        was_used = comparison in used_in or chosen.get("new_rows") == table["name"]
        if was_used and slot not in saved["tables"] | saved["refused"]:
            saved["tables"][slot] = table
            saved["uploads"] |= {slot: upload} if upload else {}


def _jobs(saved: Saved, kind: str, jobs: Path) -> Iterator[tuple[str, Saved]]:
    """The id and the spec of each of a visitor's jobs of one kind."""
    own = (entry["job"] for entry in saved["entries"] if entry["kind"] == kind)
    return ((job, _spec(jobs, job)) for job in own)


def _spec(jobs: Path, job: str) -> Saved:
    return dict((read_json(jobs / job / "job.json") or {}).get("spec", {}))
