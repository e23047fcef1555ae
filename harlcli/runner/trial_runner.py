"""Plays one trial after another on one set of structs."""

import array
import copy
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harlcli.config.schema import MAX_EPISODES
from harlcli.core.agent import SOURCE_PREFIX, under
from harlcli.core.episode import BROKEN
from harlcli.core.trial import NEVER, RETURN, SUCCESS, Trial
from harlcli.errors import HarlError
from harlcli.jit.compiler import compiled
from harlcli.jit.dependencies import is_users
from harlcli.jit.layout import engine_digest
from harlcli.jit.struct import Arrays, Integers, Struct
from harlcli.runner.assembly import assemble
from harlcli.runner.bounds import require_true_bounds
from harlcli.runner.job import Job
from harlcli.runner.scoring import has_diverged, score_trial
from harlcli.store.records import FinishedTrial, encode_arrays
from harlcli.store.scores import Log
from harlcli.store.spool import EpisodeSpool
from harlcli.usercode.isolation import plugin_modules
from harlcli.usercode.plugins import explaining_failures

CHECKPOINT_SECONDS = 2.0  # between checkpoints, or longer where they are large, up to the next
LONGEST_CHECKPOINT_SECONDS = 40.0
CHECKPOINT_BYTES_PER_SECOND = 10e6
EVALUATIONS, BUILD = "evaluations", "build"  # in a checkpoint


class TrialSpec(NamedTuple):
    """One trial to play."""

    number: int
    source: Arrays | None = None
    start: Arrays | None = None
    checkpoint: Arrays | None = None
    spool: Path | None = None  # where it may keep its episodes, if they are many
    agent_file: str | None = None  # where it may save its agent, to spare the main thread

    @property
    def nbytes(self) -> int:
        parts = filter(None, (self.source, self.start, self.checkpoint))
        return sum(saved.nbytes for arrays in parts for saved in arrays.values())

    @classmethod
    def of_agent(cls, number: int, saved: Arrays) -> TrialSpec:
        """A saved agent, with the source that advised it."""
        return cls(number, under(SOURCE_PREFIX, saved) or None, saved)


class Paused(NamedTuple):
    number: int
    checkpoint: bytes
    fraction_done: float


def kernels_of(trial: Trial) -> list[Callable[[], None]]:
    """`begin`, `play`, and `initialise` if it is needed."""
    initialises = any(part.initialises and part.training for part in trial.agent.parts)
    methods = ["begin", "play", *["initialise"] * initialises]
    explained = explaining_failures(trial, trial.dimensions)
    with plugin_modules(trial):
        return [explained(kernel) for kernel in compiled(trial, *methods)]


class PluginFields:
    """The fields of the plug-ins in a struct, as they are now."""

    def __init__(self, root: Struct) -> None:
        plugins = [struct for struct in root.descendants() if is_users(type(struct))]
        self.saved = [(struct, copy.deepcopy(struct.snapshot())) for struct in plugins]

    def __bool__(self) -> bool:
        return bool(self.saved)

    def restore(self) -> None:
        for struct, snapshot in self.saved:
            struct.restore(snapshot)


class TrialRunner:
    def __init__(
        self, job: Job, source: Arrays | None = None, halt: Integers | None = None
    ) -> None:
        if job.engine != engine_digest():
            raise HarlError(
                "a worker runs another version of harl; install the same one everywhere"
            )
        self.job, self.config, self.source = job, job.config, source
        self.trial = assemble(job, source)
        if halt is not None:
            self.trial.halt = halt
        self._begin, self._play, *self._initialise = kernels_of(self.trial)
        self._hosted = [part for part in self.trial.agent.parts if part.hosting]
        self._initial_fields = PluginFields(self.trial)
        self._evaluated_fields: PluginFields | None = None

    @contextmanager
    def begun(self, spec: TrialSpec) -> Iterator[None]:
        """A block in which the trial's agent can play."""
        with ExitStack() as stack:
            for place, part in enumerate(self._hosted):
                seed = zlib.crc32(f"{self.config.seed} {spec.number} {place}".encode())
                stack.enter_context(part.opened(seed))
            self._start(spec)
            yield

    def _start(self, spec: TrialSpec) -> None:
        trial = self.trial
        self._initial_fields.restore()
        trial.number = spec.number
        self._begin()
        if spec.start:
            trial.agent.load_state_dict(spec.start)
        if spec.source:
            trial.agent.load_source(spec.source)
        for initialise in self._initialise:
            initialise()
            trial.agent.keep_initial_values()
        if self.job.frozen and spec.start:
            trial.scenario.load_state_dict(spec.start)
            self._evaluated_fields = (
                PluginFields(trial.agent) if trial.agent.needs_history else None
            )

    def forget_episode(self) -> None:
        """Under evaluation, undo whatever a plug-in has changed in itself."""
        if self._evaluated_fields:
            self._evaluated_fields.restore()

    def advance(self, episodes: int = NEVER, steps: int = NEVER) -> Log:
        """Play for a moment, and not beyond the episode that reaches either count. Returns the log
        of those episodes."""
        trial = self.trial
        self.forget_episode()
        trial.pause_episode = trial.episodes + 1 if self._evaluated_fields else episodes
        trial.pause_step = steps
        self._play()
        if trial.episode.ending == BROKEN:
            is_nan = np.isnan(trial.state).any()
            what = "a NaN observation" if is_nan else "a reward that is not finite"
            raise HarlError("stopped" if trial.halt[0] else f"the scenario gave {what}")
        return trial.log.reshape(-1, trial.log_columns)[: trial.logged].copy()

    def play(self, spec: TrialSpec) -> FinishedTrial | Paused:
        with self.begun(spec):
            return self._continue(spec)

    def _continue(self, spec: TrialSpec) -> FinishedTrial | Paused:
        trial, began = self.trial, time.monotonic()
        log, evaluations = EpisodeSpool(spec.spool, trial.log_columns), array.array("d")
        # Another build's checkpoint may have other fields; the trial then starts again.
        if (
            (saved := spec.checkpoint)
            and saved.get(BUILD) == engine_digest()
            and log.restore(saved)
        ):
            trial.restore({**saved, "halt": trial.halt})
            evaluations.extend(saved[EVALUATIONS])
        with trial.scenario.opened():
            while True:
                log.append(self.advance(**self._next_evaluation()))
                require_true_bounds(trial, self.config)
                if self.config.evaluation and (trial.paused() or trial.finished()):
                    evaluations.extend(self._evaluate())
                if trial.finished():
                    return self._result(log, np.reshape(evaluations, (-1, 4)))
                if self._checkpoint_is_due(time.monotonic() - began, log):
                    more = {EVALUATIONS: np.array(evaluations), BUILD: np.array(engine_digest())}
                    checkpoint = encode_arrays({**trial.snapshot(), **log.snapshot(), **more})
                    done = trial.episodes / trial.episode_budget, trial.steps / trial.step_budget
                    return Paused(spec.number, checkpoint, max(done))

    def _next_evaluation(self) -> dict[str, int]:
        if not self.config.evaluation:
            return {}
        unit, every = "steps" if self.config.steps else "episodes", self.config.evaluation.every
        return {unit: (getattr(self.trial, unit) // every + 1) * every}

    @cached_property
    def _evaluator(self) -> TrialRunner:
        assert self.config.evaluation
        job = self.job.for_evaluation(self.config.evaluation.episodes)
        return TrialRunner(job, self.source, self.trial.halt)

    def _evaluate(self) -> tuple[float, ...]:
        """Play a copy of the agent, as `harl eval` would if training stopped here. Returns a row
        of `evaluations.csv`."""
        trial, evaluator, logs = self.trial, self._evaluator, []
        spec = TrialSpec.of_agent(trial.number, trial.state_dict())
        with evaluator.begun(spec), evaluator.trial.scenario.opened():
            while not evaluator.trial.finished():
                logs.append(evaluator.advance())
        log = np.concatenate(logs)
        is_judged = not np.isnan(log[:, SUCCESS]).all()
        successes = (log[:, SUCCESS] == 1).sum() if is_judged else np.nan
        return trial.episodes, trial.steps, log[:, RETURN].sum() / len(log), successes / len(log)

    def _checkpoint_is_due(self, seconds: float, log: EpisodeSpool) -> bool:
        if seconds < CHECKPOINT_SECONDS or self._hosted or not self.trial.scenario.resumable:
            return False
        size = self.trial.nbytes + log.nbytes
        return seconds > min(size / CHECKPOINT_BYTES_PER_SECOND, LONGEST_CHECKPOINT_SECONDS)

    def _result(self, log: EpisodeSpool, evaluations: Log) -> FinishedTrial:
        config, trial = self.config, self.trial
        if config.steps and trial.steps < config.steps:
            raise HarlError(
                f"`steps` takes more than the limit of {MAX_EPISODES:,} episodes a trial"
            )
        diverged = has_diverged(trial, log.chunks())
        keep_agent = config.save_agents is None or trial.number <= config.save_agents
        return FinishedTrial(
            score_trial(trial, log.chunks(), diverged),
            log.encode(trial.number),
            encode_arrays(trial.state_dict()) if keep_agent else None,
            evaluations,
            trial.agent.advice_counts(),
        )
