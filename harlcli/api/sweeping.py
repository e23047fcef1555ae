"""Carries a sweep from wherever it has got to: its search, its race, and its winners' reruns.

What each round decides is written to the manifest before it is played, so any round can resume.
"""

import math
from dataclasses import replace
from pathlib import Path

from harlcli.analysis.metrics import summary_rows
from harlcli.analysis.racing import FIRST_TRIALS, losers, reserves
from harlcli.analysis.ranking import RankedCell, best_of_each_task, rank, ranking_rows
from harlcli.analysis.tuning import shared_winners
from harlcli.api.checking import Checked, check_tree
from harlcli.api.results import Sweep
from harlcli.config.search import next_round
from harlcli.config.sweeps import Proposal
from harlcli.runner.plan import Plan
from harlcli.runner.pools import Pool
from harlcli.runner.recording import carry_out
from harlcli.runner.scheduling import Progress
from harlcli.store.packs import Packs
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import SweepDirectory


class Sweeper:
    def __init__(
        self, directory: SweepDirectory, checked: Checked, pool: Pool, progress: Progress | None
    ) -> None:
        assert checked.sweep
        self.directory, self.checked, self.settings = directory, checked, checked.sweep
        self.pool, self.progress = pool, progress
        self.ranking: list[RankedCell] = []  # as far as no round has changed its cells since

    def finish(self, is_resumed: bool = False) -> Sweep:
        directory = self.directory
        try:
            directory.update(status="running", ended=None, winners=[], shared=[])
            self._add([])
            self._play()
            while proposals := self._proposals():
                self._add(proposals)
                self._play()
            while self._raced < max(plan.config.trials for plan in self.checked.plans.values()):
                dropped = sorted(directory.dropped | losers(self._rank()))
                directory.update(dropped=dropped, raced=2 * self._raced)
                self._play()
            while recalled := reserves(ranking := self._rank(verified=is_resumed)):
                directory.update(dropped=sorted(directory.dropped - recalled))
                self._play()
            self._close(ranking, self._confirm(ranking))
        except BaseException:
            directory.interrupt()
            raise
        return Sweep(directory.path, ranking)

    @property
    def _raced(self) -> float:
        """The trials that the cells still in the race are to have by now."""
        if not self.settings.race:
            return math.inf
        return int(self.directory.manifest.get("raced", FIRST_TRIALS))

    def _rank(self, verified: bool = False) -> list[RankedCell]:
        self.ranking = rank(self.directory, verified, self.ranking)
        return self.ranking

    def _play(self) -> None:
        directory, dropped = self.directory, self.directory.dropped
        self.ranking = [cell for cell in self.ranking if cell.entry.directory in dropped]
        plans = {}
        for cell in directory.cells:
            if cell.directory not in dropped:
                plan = self.checked.plans[cell.directory]
                is_cut = self._raced < plan.config.trials
                plans[directory.cell_path(cell)] = (
                    plan.changed(trials=self._raced) if is_cut else plan
                )
        self._carry_out(plans, directory.packs if directory.packs_cells else None)

    def _carry_out(self, plans: dict[Path, Plan], packs: Packs | None = None) -> None:
        carry_out(plans, self.directory.path, self.pool, summary_rows, self.progress, packs)

    def _proposals(self) -> list[Proposal]:
        """TPE's next round, if it has budget left. A cell without a rank is as bad as can be."""
        samples = self.settings.samples or 0
        searches = {s: tried for s, tried in self.checked.searched.items() if len(tried) < samples}
        if not searches:
            return []
        places = {cell.entry.directory: cell.rank or math.inf for cell in self._rank()}
        seed = self.checked.plan.config.seed
        return [
            (search.number, point)
            for search, tried in searches.items()
            for point in next_round(
                search.arm.ranges, [(p, places[name]) for p, name in tried], samples, str(seed)
            )
        ]

    def _add(self, proposals: list[Proposal]) -> None:
        directory = self.directory
        if proposals := [*directory.manifest.get("proposals", ()), *proposals]:
            self.checked = check_tree(self.checked.tree, proposals=proposals)
            directory.cells = self.checked.cells
            directory.update(
                cells=[cell._asdict() for cell in directory.cells], proposals=proposals
            )

    def _confirm(self, ranking: list[RankedCell]) -> list[Plan]:
        """Rerun the winners on fresh seeds, and return their plans."""
        directory, shared = self.directory, shared_winners(ranking)
        winners = [cell for cell in ranking if cell.wins]
        plans = {
            directory.winner_path(cell.entry): self._confirmation(cell)
            for cell in (*winners, *shared)
        }
        directory.update(
            winners=[cell.entry.directory for cell in winners],
            shared=[(cell.entry.case, cell.entry.directory) for cell in shared],
        )
        self._carry_out(plans)
        for cell in shared:
            cell.is_shared = True
        for cell in (*winners, *shared):
            cell.rerun = directory.winner_run(cell.entry)
        return list(plans.values())

    def _confirmation(self, cell: RankedCell) -> Plan:
        """Saved agents know only their own mazes, so those stay."""
        plan, tree = self.checked.plans[cell.entry.directory], self.checked.tree
        has_agents = any(isinstance(r, RunDirectory) for r in (*plan.sources.values(), plan.start))
        config = plan.config.reseeded("confirmation", same_mazes=has_agents)
        trials = self.settings.confirm_trials or config.trials
        if has_agents and plan.draws_worlds:
            trials = min(trials, config.trials)
        kept = tree.value["save_agents"].value if "save_agents" in tree.value else None
        plan = replace(plan, job=replace(plan.job, config=config))
        return plan.changed(trials=trials, save_agents=None if kept is None else config.save_agents)

    def _close(self, ranking: list[RankedCell], reruns: list[Plan]) -> None:
        best = None
        if reruns and len(best_of_each_task(ranking)) == 1:
            best = reruns[0].changed(name=f"{self.checked.name[:195]}_best").config.data()
        failed = any(
            cell.status in ("failed", "damaged") or (cell.rerun and cell.rerun.shortfall)
            for cell in ranking
        )
        self.directory.close(ranking_rows(ranking, self.directory.metric), best, failed)
