"""Carries out plans into run directories, starting or continuing each as needed."""

import json
from collections.abc import Container, Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from harlcli.errors import InputError
from harlcli.heuristics.lists import source_prefix
from harlcli.jit.struct import Arrays
from harlcli.runner import dependencies
from harlcli.runner.plan import Plan, source_plan
from harlcli.runner.pools import Pool
from harlcli.runner.scheduling import Progress, Scheduler, Work
from harlcli.runner.trial_runner import TrialSpec
from harlcli.runner.worker import Outcome
from harlcli.scenarios.gym.settings import EnvironmentSettings
from harlcli.store.configs import DEPENDENCIES
from harlcli.store.folder import Folder
from harlcli.store.inputs import digest
from harlcli.store.manifest import MANIFEST, RESULTS_VERSION, results_version
from harlcli.store.packs import Packs
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import source_path
from harlcli.store.writer import RunWriter, Summariser, lengthen
from harlcli.usercode.dependencies import Dependencies


def carry_out(
    plans: Mapping[Path, Plan],
    owner: Path,
    pool: Pool,
    summarise: Summariser,
    progress: Progress | None,
    packs: Packs | None = None,
) -> None:
    """Train the plans' sources under `owner`, once each, and then the plans themselves, which end
    in `packs` if there are any."""
    shared = Dependencies()

    def record(plans: Mapping[Path, Plan], packs: Packs | None = None) -> None:
        wanted = (trained_sources(plan, owner).values() for plan in plans.values())
        if training := {path: source for sources in wanted for path, source in sources}:
            record(training)
        works = [Recording(p, plan, owner, summarise, shared, packs) for p, plan in plans.items()]
        Scheduler(works, pool, progress).run()

    record(plans, packs)
    if packs:
        packs.seal()


def trained_sources(plan: Plan, owner: Path) -> dict[str, tuple[Path, Plan]]:
    """Where and how each of a plan's sources that is a config is trained."""
    plans = {k: source_plan(plan, s) for k, s in plan.sources.items() if isinstance(s, Plan)}
    return {key: (source_path(owner, digest(p.settings)), p) for key, p in plans.items()}


def source_runs(plan: Plan, owner: Path) -> dict[str, RunDirectory]:
    """Once they have been trained."""
    trained = trained_sources(plan, owner)
    return {
        key: source if isinstance(source, RunDirectory) else RunDirectory(trained[key][0])
        for key, source in plan.sources.items()
    }


def source_arrays(runs: Mapping[str, RunDirectory], trial: int) -> Arrays | None:
    """The agents that a trial's heuristics are given."""
    agents = {source_prefix(key): agent_for(run, trial) or {} for key, run in runs.items()}
    return {p + name: agent[name] for p, agent in agents.items() for name in agent} or None


def source_cost(runs: Iterable[RunDirectory]) -> dict[str, float]:
    """For each trial, with that of their own sources."""
    distinct = {run.path: run for run in runs}.values()
    return {
        unit: sum(
            float(run.trials[unit].mean()) + (run.manifest.get("source_cost") or {}).get(unit, 0)
            for run in distinct
        )
        for unit in ("episodes", "steps", "seconds")
    }


def create(folder: Folder, plan: Plan) -> RunWriter:
    facts = dependencies.facts(plan.settings, plan.job.files.dependencies)
    facts |= {"score": plan.score, "extra_columns": plan.extra_columns}
    facts["advice_columns"] = plan.advice_columns
    facts |= {"probing_steps": plan.probing_steps} if plan.probing_steps else {}
    return RunWriter.create(folder, plan.config.data(), source_cost=None, **facts)


def require_unchanged(run: RunDirectory, plan: Plan) -> None:
    """Refuse to mix trials of different experiments, or of different code, in one directory."""
    dependencies.require_same_dependencies(run, plan.job.files)
    if changed := _differences(run.settings | {DEPENDENCIES: None}, plan.settings):
        raise InputError(
            f"{run.path}: its config has changed since it started, in: {', '.join(changed)}"
        )
    require_same_engine(run.path, run.manifest, plan)


def require_same_engine(path: Path, manifest: Mapping[str, Any], plan: Plan) -> None:
    versions, uses_gymnasium = (
        manifest["versions"],
        isinstance(plan.config.scenario, EnvironmentSettings),
    )
    if results_version(manifest) != RESULTS_VERSION:
        culprit = f"other learning code (harl {versions['harl']})"
    elif uses_gymnasium and versions["gymnasium"] != metadata.version("gymnasium"):
        culprit = f"Gymnasium {versions['gymnasium']}"
    else:
        return
    raise InputError(
        f"{path}: was started with {culprit}; finish it with that, or run its config.yaml afresh"
    )


def _differences(old: Any, new: Any, prefix: str = "") -> list[str]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if json.dumps(old) == json.dumps(new) else [prefix.rstrip(".")]
    return [
        key
        for name in old | new
        for key in _differences(old.get(name), new.get(name), f"{prefix}{name}.")
    ]


class Recording(Work):
    def __init__(
        self,
        path: Path,
        plan: Plan,
        owner: Path,
        summarise: Summariser,
        shared: Dependencies,
        packs: Packs | None,
    ) -> None:
        """`shared` gathers the dependencies of all the runs that are to be compared."""
        super().__init__(plan.job)
        self.shared, self.packs = shared, packs
        self.path, self.plan, self.owner, self.summarise = path, plan, owner, summarise
        self.writer: RunWriter | None = None
        self.sources: dict[str, RunDirectory] = {}

    def open(self) -> Container[int]:
        everything = range(1, self.job.config.trials + 1)
        folder = self.packs.folder(self.path) if self.packs else Folder(self.path)
        if not folder.has(MANIFEST):  # a part, which starts in memory
            self.writer = create(Folder(self.path, {}), self.plan)
        else:
            run = RunDirectory(folder)
            if self.path != self.owner and run.settings["trials"] < len(everything):  # in a race
                run = lengthen(run, self.plan.config.data())
            if run.status == "complete":
                return everything
            require_unchanged(run, self.plan)
            self.writer = RunWriter.reopen(run)
        self.sources = source_runs(self.plan, self.owner)
        for shortfall in filter(None, (source.shortfall for source in self.sources.values())):
            self.writer.fail(f"its source could not be trained: {shortfall}", len(everything))
            return everything
        if self.sources:
            self.writer.note(source_cost=source_cost(self.sources.values()))
        return self.writer.finished_before

    def spec(self, trial: int) -> TrialSpec:
        assert self.writer
        source, start = source_arrays(self.sources, trial), agent_for(self.plan.start, trial)
        files = self.writer.spool_file(trial), self.writer.agent_file(trial)
        return TrialSpec(trial, source, start, self.writer.checkpoint(trial), *files)

    def record(self, outcome: Outcome) -> None:
        assert self.writer
        if changed := self._note_dependencies(outcome.dependencies):
            if outcome.finished:
                problem = f"{', '.join(changed)} changed while the run was going on"
                self.writer.fail(problem, len(outcome.finished))
        elif outcome.finished:
            self.writer.append(outcome.finished)
        for message in outcome.failures:
            self.writer.fail(message)
        if outcome.paused:
            self.writer.save_checkpoint(outcome.paused.number, outcome.paused.checkpoint)

    def _note_dependencies(self, found: Mapping[str, str]) -> list[str]:
        """Record them before the trials that used them, unless any has changed; returns those."""
        assert self.writer
        manifest = self.writer.manifest
        own = dependencies.recorded(manifest)
        if changed := own.conflicts(found) or self.shared.conflicts(found):
            return changed
        own.add(found)
        self.shared.add(found)
        if own != dependencies.recorded(manifest):
            self.writer.note(**dependencies.facts(manifest["settings"], own))
        return []

    def close(self) -> None:
        if self.writer:
            self.writer.close(self.summarise)
            if self.packs:
                self.packs.add(self.writer.folder)
            else:
                self.writer.put_on_disk()
        self.writer, self.sources = None, {}

    def interrupt(self) -> None:
        if self.writer:
            self.writer.interrupt()


def agent_for(run: RunDirectory | None, trial: int) -> Arrays | None:
    """Trial k gets saved agent k, or they take turns if there are fewer."""
    return run.agent(run.agent_trials[(trial - 1) % len(run.agent_trials)]) if run else None
