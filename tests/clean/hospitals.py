"""A synthetic table of hospitals and their measures, with typos where a character became an x."""

import numpy as np
import pandas as pd

TOWNS = """birmingham dothan boaz florence opp luverne gadsden centre montgomery prattville ozark
valley sheffield fayette geneva cullman mobile enterprise elba wedowee huntsville oneonta
hartselle andalusia hamilton winfield anniston decatur sylacauga clanton""".split()  # noqa: SIM905
OWNERS = ["proprietary", "government - state", "government - local", "voluntary non-profit"]
CONDITIONS = {"ami": "heart attack", "hf": "heart failure", "pn": "pneumonia", "scip": "surgery"}
CARE = ["aspirin", "advice", "a beta blocker", "antibiotics", "a vaccination", "an assessment"]


def clean_hospitals() -> pd.DataFrame:
    """42 hospitals by 24 measures. Each settles its own columns, but not the score or sample."""
    rng = np.random.default_rng(0)
    town = np.append(np.arange(len(TOWNS)), rng.integers(8, size=12))
    hospitals = pd.DataFrame(
        {
            "provider": 10_001 + np.arange(42),
            "name": [
                f"{TOWNS[t]} {'medical center' if n < 30 else f'clinic {n}'}"
                for n, t in enumerate(town)
            ],
            "address": [f"{rng.integers(100, 5000)} {rng.choice(TOWNS)} street" for _ in town],
            "address_2": "empty",
            "address_3": "empty",
            "city": np.array(TOWNS)[town],
            "state": np.where(town == 29, "ak", "al"),
            "zip": 35_000 + rng.choice(2_000, 42, replace=False),
            "county": [f"{TOWNS[-1 - t // 2]} county" for t in town],
            "phone": 2_050_000_000 + rng.integers(10**9, size=42),
            "type": "acute care hospitals",
            "owner": rng.choice(OWNERS, 42),
            "emergency": rng.choice(["yes", "no"], 42, p=[0.85, 0.15]),
        }
    )
    measures = pd.DataFrame(
        [
            (condition, f"{code}-{number}", f"{condition} patients given {care} at arrival")
            for code, condition in CONDITIONS.items()
            for number, care in enumerate(CARE, start=1)
        ],
        columns=["condition", "measure_code", "measure"],
    )
    frame = hospitals.merge(measures, how="cross").head(1_000)
    scores = [f"{100 - min(int(each), 99)}%" for each in rng.exponential(12, 1_000)]
    samples = [f"{int(each)} patients" for each in rng.lognormal(3.5, 1.5, 1_000)]
    return frame.assign(
        score=np.where(rng.random(1_000) < 0.16, "empty", scores),
        sample=np.where(rng.random(1_000) < 0.06, "empty", samples),
        state_average=frame["state"] + "_" + frame["measure_code"],
    ).astype("str")


def with_typos(clean: pd.DataFrame, share: float = 0.03) -> pd.DataFrame:
    rng = np.random.default_rng(1)

    def mistype(text: str) -> str:
        if text == "empty" or rng.random() > share:
            return text
        return text.replace(rng.choice(list(text)), "x")

    return clean.map(mistype)
