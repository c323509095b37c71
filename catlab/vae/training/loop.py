"""The training loop: compiled steps, a live curve, frames, and the best epoch's weights."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.kind import Batch
from catlab.table.table import Table
from catlab.vae.history import DIVERGED, History, Point, frame_rows, frame_steps, make_frame
from catlab.vae.inputs import Inputs, fit_inputs
from catlab.vae.model import Model, network_of
from catlab.vae.settings import VAESettings
from catlab.vae.split import RowSplit, split_rows
from catlab.vae.training.adam import Adam
from catlab.vae.training.backend import in_float32, tf
from catlab.vae.training.deep import DeepVAE
from catlab.vae.training.masked import MaskedVAE
from catlab.vae.training.network import VAE, TrainableVAE

POINTS_PER_EPOCH = 10  # at most, and no closer together than…
STEPS_PER_POINT = 50
CURVE_ROWS = 3_000  # the live curve is measured on this many validation rows
VALIDATION_BATCH = 512
ACTIVE_VARIANCE = 0.01  # a dimension whose mean varies less than this over the rows is unused

Step = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]
# Called at each point of the curve, with a model when there is a new best one. Raise to stop.
Watcher = Callable[[History, Model | None], object]
FrameKeeper = Callable[[np.ndarray], object]
KERAS_MODELS: dict[str, Callable[[Inputs, VAESettings], TrainableVAE]] = {
    "plain": VAE,
    "deep": DeepVAE,
    "masked": MaskedVAE,
}


@in_float32()
def train(
    table: Table,
    settings: VAESettings,
    watch: Watcher = lambda history, model: None,
    inputs: Inputs | None = None,
    keep_frame: FrameKeeper | None = None,
    for_samples: bool = True,
) -> tuple[Model, History]:
    """Fit a VAE, and return the weights of the epoch that `History.best` names.

    Only the model that is returned has a `population`, and only if it is `for_samples` too.
    With `keep_frame`, frames are recorded too, which changes nothing in the model.
    """

    def finished(model: Model) -> Model:
        return model.with_population(table) if for_samples else model

    started = time.perf_counter()
    table.check_usable()
    given, settings = settings, settings.for_table(len(table), table.roles)
    inputs = inputs or fit_inputs(table, settings.preset, settings.weights)
    data = inputs.encode(table)
    training_rows, held_out = split_rows(len(table), settings)
    split = RowSplit.of(table, inputs, settings)
    roles = {
        name: role
        for name, role in table.roles.items()
        if table.judgements[name] == Judgement.chosen(role)
    }
    validation_rows = network_of(settings).validation_rows(held_out)
    validation = data.take(validation_rows)
    glimpse = validation.take(slice(CURVE_ROWS))
    trainer = Trainer(inputs, settings, settings.steps_per_epoch(len(table)))
    recorder = keep_frame and Recorder(trainer, data.take(frame_rows(len(table))), keep_frame)
    fit = recorder.fit if recorder else trainer.fit
    shuffler = np.random.default_rng(settings.seed)
    history = History(
        settings.epochs,
        stops_early=settings.recipe.stops_early,
        keeps_last_epoch=settings.recipe.keeps_last_epoch,
    )
    best: Model | None = None

    def point(epoch: float, trained: FloatArray, validated: FloatArray) -> Point:
        loss, val_loss = ([r + settings.kl_weight * kl, r, kl] for r, kl in (trained, validated))
        return Point(epoch, time.perf_counter() - started, *map(float, loss + val_loss))

    for epoch in range(settings.epochs):
        rows_done, loss_sums = 0, np.zeros(2)
        for rows in _stretches(shuffler.permutation(training_rows), settings.batch_size):
            losses, glimpsed = fit(data.take(rows)), trainer.evaluate(glimpse)
            if not np.isfinite([losses, glimpsed]).all():
                if not history.epochs or best is None:
                    raise CatlabError(DIVERGED)
                history.diverged = True
                return finished(best), history
            rows_done, loss_sums = rows_done + len(rows), loss_sums + losses * len(rows)
            history.curve.append(point(epoch + rows_done / len(training_rows), losses, glimpsed))

            improved = not history.epochs  # until an epoch has ended, the latest weights stand in
            if rows_done == len(training_rows):
                whole = (
                    trainer.evaluate(validation) if len(validation_rows) > CURVE_ROWS else glimpsed
                )
                history.epochs.append(point(epoch + 1, loss_sums / rows_done, whole))
                improved = history.best is history.epochs[-1]
            if improved:
                best = trainer.snapshot(data.take(training_rows[:CURVE_ROWS]), table)
                best = replace(best, split=split, given_settings=given, given_roles=roles)
            watch(history, best if improved else None)
        if history.has_stalled:
            break
    if recorder:
        recorder.record()  # where a run that stopped early has ended
    assert best is not None
    return finished(best), history


class Trainer:
    """A VAE with its optimiser. All randomness comes from the seed and the step's number."""

    def __init__(self, inputs: Inputs, settings: VAESettings, steps_per_epoch: int) -> None:
        self.inputs, self.settings, self.steps_per_epoch = inputs, settings, steps_per_epoch
        self.vae = KERAS_MODELS[settings.recipe.network](inputs, settings)
        steps = settings.epochs * steps_per_epoch
        self.optimiser = Adam(self.vae.trainable_variables, settings, steps)
        self._fit = self._over_batches(self._update, settings.batch_size)
        self._evaluate = self._over_batches(self._sums, VALIDATION_BATCH)
        self._encode = self._compiled(self.vae.encode)

    def fit(self, rows: Batch) -> FloatArray:
        """One update per batch. Returns the mean reconstruction loss and KL met on the way."""
        return self._fit(*map(tf.constant, rows)).numpy() / len(rows.codes)

    def evaluate(self, rows: Batch) -> FloatArray:
        return self._evaluate(*map(tf.constant, rows)).numpy() / len(rows.codes)

    def encode(self, rows: Batch) -> tuple[FloatArray, FloatArray]:
        """Each row's mean and log-variance."""
        mean, log_variance = self._encode(*map(tf.constant, rows))
        return mean.numpy(), log_variance.numpy()

    def axis_scale(self, log_variance: FloatArray) -> FloatArray:
        """What the embedding multiplies each axis by.

        The prior gives every axis the same spread, whatever it holds. Stretching an axis by
        1 / √(its posterior sd) lets the axes that the decoder relies on count for more.
        """
        scale = np.exp(-np.clip(log_variance.mean(axis=0), -20, 20) / 4)
        return scale if self.settings.recipe.stretches_axes else np.ones_like(scale)

    def snapshot(self, rows: Batch, table: Table) -> Model:
        """The model as it is now, with its axes measured on `rows`."""
        mean, log_variance = self.encode(rows)
        recipe, arrays = self.settings.recipe, self.vae.arrays()
        arrays["axis_scale"] = self.axis_scale(log_variance)
        active = int((mean.var(axis=0, dtype=float) > ACTIVE_VARIANCE).sum())
        return Model(
            self.inputs,
            self.settings,
            arrays,
            leak=recipe.leak,
            id_name=table.id_name,
            active_dimensions=active,
            headers=tuple(table.columns),
            bounds_variance=recipe.bounds_variance,
        )

    def _update(self, codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        rows = tf.cast(tf.shape(codes)[0], tf.float32)
        with tf.GradientTape() as tape:
            sums = self._sums(codes, numbers, draw=self.optimiser.steps_done + 1)
            reconstruction, kl = tf.unstack(sums / rows, 2)
            loss = reconstruction + self.settings.kl_weight * kl
        self.optimiser.apply(tape.gradient(loss, self.optimiser.weights))
        return sums

    def _sums(self, codes: tf.Tensor, numbers: tf.Tensor, draw: int = 0) -> tf.Tensor:
        """Validation always uses draw 0 of the noise, so that epochs compare fairly."""
        shape = [tf.shape(codes)[0], self.vae.noise_size]
        noise = tf.random.stateless_normal(shape, [self.settings.seed, draw])
        return tf.reduce_sum(self.vae.losses_per_row(codes, numbers, noise), axis=1)

    def _over_batches(self, step: Step, batch_size: int) -> Step:
        """Compile a loop that adds up `step` over batches, without returning to Python between."""

        def loop(codes: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
            def add_batch(start: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
                end = start + batch_size
                sums = step(codes[start:end], numbers[start:end])
                return end, total + tf.cast(sums, tf.float64)

            return tf.while_loop(
                lambda start, total: start < tf.shape(codes)[0],
                add_batch,
                (0, tf.zeros(2, tf.float64)),
                parallel_iterations=1,
            )[1]

        return self._compiled(loop)

    def _compiled(self, function: Step) -> Step:
        """A function of codes and numbers, traced once for any number of rows."""
        signature = [
            tf.TensorSpec([None, len(self.inputs.categories)], tf.int32),
            tf.TensorSpec([None, self.inputs.n_numbers], tf.float32),
        ]
        return tf.function(function, input_signature=signature, autograph=False)


class Recorder:
    """Takes a frame of some rows before the first update, and after each of `frame_steps`."""

    def __init__(self, trainer: Trainer, rows: Batch, keep: FrameKeeper) -> None:
        self.trainer, self.rows, self.keep = trainer, rows, keep
        self.due = frame_steps(trainer.settings.epochs * trainer.steps_per_epoch)
        self.steps_done, self.recorded_at = 0, -1
        self.last: np.ndarray | None = None
        self.record()

    def fit(self, rows: Batch) -> FloatArray:
        """As `Trainer.fit`, with a pause for each frame that falls due."""
        size, total = self.trainer.settings.batch_size, len(rows.codes)
        pauses = [end for end in (self.due - self.steps_done) * size if 0 < end < total]
        losses = np.zeros(2)
        for start, end in pairwise([0, *pauses, total]):
            losses += self.trainer.fit(rows.take(slice(start, end))) * (end - start) / total
            self.steps_done += math.ceil((end - start) / size)
            if self.steps_done in self.due:
                self.record()
        return losses

    def record(self) -> None:
        """A plane shows μ itself, to compare with the prior. More dimensions show the embedding."""
        if self.recorded_at == self.steps_done:
            return
        self.recorded_at = self.steps_done
        mean, log_variance = self.trainer.encode(self.rows)
        if mean.shape[1] > 2:
            mean = mean * self.trainer.axis_scale(log_variance)
        if np.isfinite(mean).all():  # or else it has diverged
            epoch = self.steps_done / self.trainer.steps_per_epoch
            self.last = make_frame(epoch, mean, log_variance, self.last)
            self.keep(self.last)


def _stretches(rows: IntArray, batch_size: int) -> list[IntArray]:
    """Cut an epoch, between batches, into the stretches from one point of the curve to the next."""
    steps = -(-len(rows) // batch_size)
    points = np.clip(steps // STEPS_PER_POINT, 1, POINTS_PER_EPOCH)
    return np.split(rows, np.arange(1, points) * steps // points * batch_size)
