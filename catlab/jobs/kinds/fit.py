"""Fitting one of a comparison's encodings on all rows, as an encoder for other tables."""

from dataclasses import dataclass
from pathlib import Path

from catlab.cache import bounded_cache
from catlab.comparison.export import fit_encoder
from catlab.encoders.fitted_encoder import FittedEncoder
from catlab.encoders.saving import dump_encoder, load_encoder
from catlab.files import write_bytes
from catlab.jobs.kinds.compare import CompareJob, reporting_names
from catlab.jobs.progress import report
from catlab.jobs.spec import Job
from catlab.jobs.store import Store
from catlab.stored import stored

ENCODER = "encoder.catenc"


@stored("fit", encoding="arm")
@dataclass(frozen=True, kw_only=True)
class FitJob(Job):
    doing = "Fitting the encoder on all rows"

    comparison: str
    encoding: str

    def work(self, store: Store, folder: Path) -> None:
        problem = CompareJob.load(store, self.comparison).problem(store)
        with reporting_names(folder):
            encoder = fit_encoder(problem, self.encoding)
        write_bytes(folder / ENCODER, dump_encoder(encoder))
        report(folder, {"width": len(encoder.names), "class_key": encoder.class_key})


@bounded_cache(8)
def fitted_encoder(store: Store, job: str) -> FittedEncoder:
    """The encoder of a job that is done."""
    return load_encoder(store.job_folder(job) / ENCODER)
