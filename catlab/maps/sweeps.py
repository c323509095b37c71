"""What if I change this setting? A sweep trains a few values of it, and scores each run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import orthogonal_procrustes

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.maps.charts import small_map
from catlab.maps.colours import legend_entries
from catlab.maps.plane import with_ellipses
from catlab.maps.projections import fit_pca
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.server.job import RunJob
from catlab.server.progress import save_array
from catlab.server.store import Store
from catlab.stored import pack, stored
from catlab.table.columns.colours import Colours, Groups
from catlab.theme.figures import INK, Figure, Trace, figure
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.latent_use import COVERING_ROWS, LatentUse, Posteriors, latent_use
from catlab.vae.jobs import MODEL, TrainJob
from catlab.vae.quality import judge_quality
from catlab.vae.saving import load_model
from catlab.vae.settings import VAESettings
from catlab.wording import listing

SCORES, PLACES = "scores.json", "places.npy"
MAPPED_ROWS = 800
MAP_HEIGHT, CURVE_HEIGHT = 170, 230


@dataclass(frozen=True)
class Scores:
    vae: float  # the quality card's mean, from 0 for chance to 1; 0 if it has too few rows
    pca: float  # the same, for as many components of PCA
    winner: str  # "vae", "pca" or "tie"
    use: LatentUse


class Result(NamedTuple):
    """One value of the setting."""

    value: Any
    scores: Scores
    places: FloatArray  # of `mapped_rows`: (rows, 2)
    sigma: FloatArray  # of each place, where the map is the latent plane itself; else 0


def mapped_rows(rows: int) -> IntArray:
    return sample_rows(rows, MAPPED_ROWS)


@stored("scores")
@dataclass(frozen=True, kw_only=True)
class ScoresJob(RunJob):
    doing = "Scoring and mapping the run"

    def work(self, store: Store, folder: Path) -> None:
        table = TrainJob.load(store, self.run).open(store)
        model = load_model(store.job_folder(self.run) / MODEL)
        vectors = model.embed(table)
        quality = judge_quality(model, table, vectors)
        use = latent_use(Decoder(model), table, Posteriors.of(model, table))
        scores = Scores(0.0, 0.0, "tie", use)
        if not quality.scores.empty:
            scores = Scores(quality.mean("vae"), quality.mean("pca"), quality.winner, use)
        if model.settings.latent_size == 2:
            places = np.hstack(Posteriors.of(model, table, MAPPED_ROWS))
        else:
            places = np.pad(_flattened(vectors[mapped_rows(len(table))]), [(0, 0), (0, 2)])
        save_array(folder / PLACES, places.astype(np.float32))
        write_json(folder / SCORES, pack(scores))


def _flattened(vectors: FloatArray) -> FloatArray:
    try:
        plan = plan_tsne(vectors, TSNESettings())
    except CatlabError:  # too few rows differ
        return fit_pca(vectors)(vectors)[:, :2]
    return place_all(vectors, plan, fit_tsne(vectors, plan))


def aligned(results: list[Result]) -> list[Result]:
    """Each map turned or mirrored to lie like the one before it, which changes no distance.

    A latent plane turns only by right angles, so that its axes stay the VAE's own.
    """
    done = results[:1]
    for each in results[1:]:
        own, before = (one.places - one.places.mean(axis=0) for one in (each, done[-1]))
        turn = orthogonal_procrustes(own, before)[0]
        if each.sigma.any():
            square = product((np.eye(2), np.eye(2)[::-1]), product((1, -1), repeat=2))
            turn = min((axes * signs for axes, signs in square), key=lambda m: abs(m - turn).sum())
        done.append(each._replace(places=each.places @ turn, sigma=each.sigma @ abs(turn)))
    return done


def _by_latent_size(results: list[Result]) -> str:
    first, last = results[0], results[-1]
    said = (
        f"With {first.value} dimensions the VAE scores {first.scores.vae:.2f}, and with "
        f"{last.value} it scores {last.scores.vae:.2f}."
    )
    verdicts = [
        f"{words} at {listing(sizes)}"
        for winner, words in [("vae", "ahead"), ("tie", "tied"), ("pca", "behind")]
        if (sizes := [each.value for each in results if each.scores.winner == winner])
    ]
    return f"{said} Against PCA of the same size, the VAE is {listing(verdicts)}."


def _by_kl_weight(results: list[Result]) -> str:
    def both(each: Result) -> str:
        return (
            f"reconstructions are {_comes_back(each.scores):.0%} right, and "
            f"{each.scores.use.covered:.0%} of samples land near a real row"
        )

    said = [f"At a KL weight of {results[0].value:g}, {both(results[0])}."]
    alive = [each for each in results[1:] if each.scores.use.shape != "collapse"]
    if alive:
        best = max(alive, key=lambda each: min(_comes_back(each.scores), each.scores.use.covered))
        said.append(f"At {best.value:g}, {both(best)}.")
    if collapsed := [each.value for each in results if each.scores.use.shape == "collapse"]:
        said.append(f"At {collapsed[0]:g} comes collapse: every row looks alike to the decoder.")
    return " ".join(said)


def _by_preset(results: list[Result]) -> str:
    best, *others = sorted(results, key=lambda each: -each.scores.vae)
    rivals = [f"{each.scores.vae:.2f} for {each.value}" for each in others]
    return (
        f"In two dimensions, {best.value} keeps the most: {best.scores.vae:.2f}, against "
        f"{listing([*rivals, f'{best.scores.pca:.2f} for PCA'])}."
    )


def _by_seed(results: list[Result]) -> str:
    scores = [each.scores.vae for each in results]
    return (
        f"The seed alone moves the score between {min(scores):.3f} and {max(scores):.3f}. So a gap "
        f"of {np.ptp(scores):.3f} between two runs is only noise, as is whatever these maps do not "
        "share."
    )


def _comes_back(scores: Scores) -> float:
    """The share of levels that are reconstructed right, or else how near the numbers' ranks are."""
    use = scores.use
    return 1 - (use.numbers_off or 0) if use.levels_right is None else use.levels_right


Lines = dict[str, Callable[[Scores], float]]
AGAINST_PCA: Lines = {"VAE": lambda each: each.vae, "PCA of the same size": lambda each: each.pca}


@dataclass(frozen=True)
class Variation:
    """A setting that can be swept."""

    label: str
    runs: Callable[[VAESettings], list[VAESettings]]  # given the settings on the page
    sentence: Callable[[list[Result]], str]
    lines: Lines
    axis: str = "Score"
    shows_posteriors: bool = False  # its maps have the prior's scale, and each row's ellipse

    def about_maps(self, largest: VAESettings) -> str:
        if self.shows_posteriors:
            return (
                "The dashed circle is the prior, and the grey ellipses are rows' posteriors, at 2σ."
            )
        by_tsne = " Beyond two dimensions they are drawn by t-SNE." * (largest.latent_size > 2)
        score = "The score is neighbourhood preservation: 0 is chance."
        return f"The maps are turned to lie alike.{by_tsne} {score}"


def _plane(given: VAESettings, preset: str = "deep") -> VAESettings:
    """The page's settings in two dimensions. Another preset keeps only the seed and the weights."""
    own = given if given.preset == preset else VAESettings(preset, seed=given.seed)
    return replace(own, latent_size=2, weights=given.weights)


VARIATIONS = {
    "latent_size": Variation(
        "Latent size",
        lambda given: [replace(given, latent_size=size) for size in (2, 4, 8, 16)],
        _by_latent_size,
        AGAINST_PCA,
    ),
    "kl_weight": Variation(
        "KL weight",
        lambda given: [replace(_plane(given), kl_weight=each) for each in (0.0, 0.3, 1.0, 30.0)],
        _by_kl_weight,
        {
            "Reconstructions that are right": _comes_back,
            "Samples near a real row": lambda each: each.use.covered,
        },
        axis="Share",
        shows_posteriors=True,
    ),
    "preset": Variation(
        "Preset",
        lambda given: [_plane(given, preset) for preset in ("standard", "deep", "classic")],
        _by_preset,
        AGAINST_PCA,
    ),
    "seed": Variation(
        "Seed",
        lambda given: [replace(given, seed=(given.seed + step) % 2**31) for step in range(3)],
        _by_seed,
        AGAINST_PCA,
    ),
}


def value_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def curve(
    variation: Variation, values: list[Any], results: list[Result], key: list[Trace]
) -> Figure:
    """Each value stands under its map, also before its result has come. `key` is their legend."""
    styles = zip(variation.lines.items(), ("solid", "dot"), strict=True)
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": [values.index(each.value) for each in results],
            "y": [score(each.scores) for each in results],
            "line": {"color": INK, "dash": dash},
            "marker": {"size": 9, "symbol": "circle" if dash == "solid" else "diamond-open"},
            "hovertemplate": "%{y:.3f}",
        }
        for (name, score), dash in styles
    ]
    ticks = {"tickvals": list(range(len(values))), "ticktext": list(map(value_text, values))}
    return figure(
        [*traces, *key],
        CURVE_HEIGHT,
        xaxis=ticks | {"range": [-0.5, len(values) - 0.5], "title": {"text": variation.label}},
        yaxis={"title": {"text": variation.axis}},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": -0.3, "yanchor": "top"},
        legend2={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "itemclick": False},
        meta={"title": f"The effect of the {variation.label.lower()}"},
    )


def legend(colours: Colours) -> list[Trace]:
    """The maps' colours, as traces with no point."""
    rows = mapped_rows(len(colours.entries))
    entries = legend_entries(colours, rows) if isinstance(colours, Groups) else []
    empty = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "legend": "legend2"}
    return [
        empty | {"name": each.name, "marker": {"color": each.marker["color"], "size": 9}}
        for each in sorted(entries, key=lambda each: each.rank)
    ]


def sweep_map(variation: Variation, result: Result, colours: Colours) -> Figure:
    base = small_map(result.places, colours, MAP_HEIGHT, mapped_rows(len(colours.entries)))
    if not variation.shows_posteriors:
        return base
    # A small map fills the unit square, so the ellipses and the prior are brought to its scale.
    low, size = result.places.min(axis=0), np.maximum(np.ptp(result.places, axis=0), 1e-12)
    posteriors = Posteriors((result.places - low) / size, result.sigma / size)
    (x0, y0), (x1, y1) = (np.array([[-2, -2], [2, 2]]) - low) / size
    prior = {"type": "circle", "x0": x0, "x1": x1, "y0": y0, "y1": y1}
    prior |= {"line": {"color": INK, "width": 1.2, "dash": "dash"}, "opacity": 0.55}
    reach = 1.05 * max(2.5, float(np.quantile(abs(result.places), 0.995)))
    across, up = ((np.array([[-reach] * 2, [reach] * 2]) - low) / size).T.tolist()
    layout = base["layout"]
    layout["xaxis"] = layout["xaxis"] | {"range": across}
    layout["yaxis"] = layout["yaxis"] | {"range": up, "scaleanchor": "x"}
    layout["yaxis"]["scaleratio"], layout["shapes"] = size[1] / size[0], [prior]
    return with_ellipses(base, posteriors.some(COVERING_ROWS))
