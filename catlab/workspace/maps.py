"""A run's maps, cached within bounds."""

from dataclasses import replace
from zlib import crc32

from catlab.arrays import IntArray
from catlab.cache import MB, bounded_cache
from catlab.errors import CatlabError
from catlab.maps import projections, tsne
from catlab.maps.columns import nearest_points, what_it_shows
from catlab.maps.jobs import LAYOUT, PLACES, ROWS, TSNEJob
from catlab.maps.levels import LevelMap
from catlab.maps.projections import Map, Plane, latent_plane
from catlab.maps.settings import TSNESettings
from catlab.neighbours import NEIGHBOURS, neighbours_kept
from catlab.server.progress import load_array
from catlab.table.columns.colours import Colours
from catlab.table.columns.facets import Facet
from catlab.workspace.record import Entry
from catlab.workspace.runs import Run
from catlab.workspace.workspace import Workspace


def ready_map(workspace: Workspace, run: Run) -> Map:
    """The run's latent plane, or else its latest finished t-SNE, or its PCA. It starts no job."""
    if run.has_plane:
        return plane_map(run)
    for entry in _layouts(workspace, run):
        if workspace.status(entry).state == "done":
            return tsne_map(run, entry.job)
    return pca_map(run, 2)


def tsne_job(workspace: Workspace, entry: Entry, settings: TSNESettings) -> Entry:
    """The job for these settings. A new one takes the place of any that is still under way."""
    run, spec = Run(workspace.store, entry.job), TSNEJob(run=entry.job, settings=settings)
    if refusal := _refusal(run, settings):
        raise CatlabError(refusal)
    if job := workspace.find(spec):
        return job
    for outdated in _layouts(workspace, run):
        if workspace.status(outdated).is_live:
            workspace.delete(outdated)
    return workspace.start(spec, entry.table_name, entry.synthetic)


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def plane_map(run: Run) -> Plane:
    return latent_plane(run.embedding().vectors, run.model().arrays["axis_scale"])


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def pca_map(run: Run, dimensions: int) -> Map:
    return projections.pca_map(run.embedding().vectors, dimensions, run.columns())


@bounded_cache(100 * MB, lambda found: found.places.nbytes + MB)
def tsne_map(run: Run, job: str) -> Map:
    """The map of a t-SNE job that has ended. A stopped one has only its sample's layout."""
    folder, vectors = run.store.job_folder(job), run.embedding().vectors
    plan = tsne.plan_tsne(vectors, TSNEJob.load(run.store, job).settings)
    if (folder / ROWS).exists():  # the worker's own, whose vectors may be rounded otherwise
        plan = replace(plan, rows=load_array(folder / ROWS))
    if (folder / PLACES).exists():
        return tsne.tsne_map(vectors, plan, load_array(folder / PLACES))
    return tsne.tsne_map(vectors, plan, tsne.place_all(vectors, plan, load_array(folder / LAYOUT)))


@bounded_cache(
    50 * MB,
    lambda found: found.places.nbytes + MB,
    key=lambda run, colours: (run, colours.title, crc32(colours.codes.tobytes())),
)
def lda_map(run: Run, colours: Colours) -> Map:
    return projections.lda_map(run.embedding().vectors, colours)


@bounded_cache(256, key=lambda run, found: (run, found.key))
def kept(run: Run, found: Map) -> float:
    """The share of each row's true neighbours that the map keeps, among a sample of the rows."""
    rows = run.columns().rows
    return neighbours_kept(run.embedding().vectors[rows], found.places[rows], queries=500)


@bounded_cache(64, key=lambda run, found: (run, found.key))
def best_columns(run: Run, found: Map) -> list[str]:
    """The columns, from the one that the map shows best."""
    return run.columns().best_shown(found.places[run.columns().rows])


def what_map_shows(run: Run, found: Map, column: str, facet: Facet) -> str:
    if len(found.places) <= NEIGHBOURS:
        return "There are too few rows to measure what the map shows."
    return what_it_shows(column, facet, run.columns().rows, *_nearest_points(run, found))


@bounded_cache(16)
def level_map(run: Run, column: str) -> LevelMap:
    return LevelMap.of(run.table(), column, run.embedding().vectors)


@bounded_cache(32, key=lambda run, found: (run, found.key))
def _nearest_points(run: Run, found: Map) -> tuple[IntArray, IntArray]:
    return nearest_points(found.places[run.columns().rows])


def _layouts(workspace: Workspace, run: Run) -> list[Entry]:
    entries = workspace.entries("tsne")
    return [entry for entry in entries if workspace.spec(entry, TSNEJob).run == run.job]


@bounded_cache(256)
def _refusal(run: Run, settings: TSNESettings) -> str:
    try:
        tsne.plan_tsne(run.embedding().vectors, settings)
    except CatlabError as error:
        return str(error)
    return ""
