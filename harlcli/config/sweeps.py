"""Expands a `sweep:` block into its cells."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from harlcli.config.document import Node
from harlcli.config.layering import nest, tidy
from harlcli.config.merging import SOURCE, Keys, apply, displaced_budgets, is_whole_config
from harlcli.config.schema import MAX_CELLS, Sweep
from harlcli.config.search import Point, Range, first_round, quasi_random
from harlcli.config.tasks import is_task_key
from harlcli.config.validation import Experiment, validate
from harlcli.errors import InputError

Proposal = tuple[int, Point]
"""A point that TPE has chosen, after the number of its search."""


@dataclass(frozen=True)
class Cell:
    case: str  # empty where the sweep has no cases
    values: dict[str, Any]  # by dotted key
    experiment: Experiment
    search: Search | None = None


@dataclass(frozen=True, eq=False)
class Search:
    """A case's ranges, at one point of its grid."""

    number: int
    arm: _Arm
    chosen: dict[str, Node]

    def cell(self, point: Point) -> Cell:
        drawn = {key: self.arm.spans[key].holding(point[key]) for key in point}
        return replace(self.arm.cell(self.chosen | drawn), search=self)


def has_sweep(tree: Node) -> bool:
    return "sweep" in tree.value and tree.value["sweep"].value is not None


def expand(tree: Node, proposals: Iterable[Proposal] = ()) -> tuple[Sweep, list[Cell]]:
    """Every cell, validated. Of a search by TPE, those of the first round and then `proposals`."""
    block = tree.value["sweep"]
    sweep = validate(Sweep, block, "sweep")
    if not (sweep.grid or sweep.cases or sweep.search):
        raise block.origin.error("sweep: needs a `grid`, a `search` or `cases`")
    cases = block.value["cases"].value if sweep.cases else {"": block.holding({})}
    arms = [_Arm(tree, name, case) for name, case in cases.items()]
    seed, samples = str(tree.value["seed"].value if "seed" in tree.value else 0), sweep.samples
    if not any(arm.has_search for arm in arms):
        if sweep.sampler == "tpe":
            raise block.value["sampler"].origin.error("sweep.sampler: needs a `search`")
        size = sum(min(arm.size, samples or arm.size) for arm in arms)
        _require_within_limit(block, size, "Set `sweep.samples` to run a random part")
        rng = random.Random(seed)
        return sweep, [arm.cell(chosen) for arm in arms for chosen in arm.grid(samples, rng)]
    if not samples:
        raise block.origin.error("sweep.samples: is needed, as the budget of `search`")
    if sweep.sampler == "tpe" and not find_spec("optuna"):
        raise block.value["sampler"].origin.error(
            "sweep.sampler: `tpe` needs Optuna; install it with `pip install optuna`"
        )
    size = sum(arm.size * (samples if arm.ranges else 1) for arm in arms)
    _require_within_limit(block, size, "Lower `sweep.samples`")
    count = first_round(samples) if sweep.sampler == "tpe" else samples
    cells: list[Cell] = []
    searches: list[Search] = []
    drawn = quasi_random([arm.ranges for arm in arms], count, seed)
    for arm, points in zip(arms, drawn, strict=True):
        for chosen in arm.grid():
            searches.append(Search(len(searches), arm, chosen))
            cells += list(map(searches[-1].cell, points)) or [arm.cell(chosen)]
    return sweep, cells + [searches[number].cell(point) for number, point in proposals]


def _require_within_limit(block: Node, size: int, cure: str) -> None:
    if size > MAX_CELLS:
        count = f"{size:,}" if size < 10**15 else "over 10^15"
        raise block.origin.error(f"sweep: has {count} cells; the limit is {MAX_CELLS:,}. {cure}")


class _Arm:
    """One case, with its grid and its ranges."""

    def __init__(self, tree: Node, name: str, case: Node) -> None:
        if case.value is None:
            raise case.origin.error(
                f"sweep.cases.{name}: there is no such case to remove; write an empty case as {{}}"
            )
        settings = {k: node for k, node in case.value.items() if k not in ("grid", "search")}
        if "sweep" in settings:
            raise settings["sweep"].origin.error(
                f"sweep.cases.{name}.sweep: a case cannot hold a sweep; it may have a `grid`"
            )
        self.tree, self.name, self.patch = tree, name, case.holding(settings)
        self.has_search = any("search" in part.value for part in (tree.value["sweep"], case))
        axes: dict[str, Node] = {}
        self.spans: dict[str, Node] = {}
        for part in (tree.value["sweep"], case):  # a case's own take the place of the sweep's
            grid, search = (
                part.value.get(k, part.holding({})).children for k in ("grid", "search")
            )
            for key in grid.keys() & search.keys():
                raise search[key].origin.error(f"{key}: is in both `grid` and `search`")
            axes = {key: axes[key] for key in axes if key not in search} | grid
            self.spans = {key: self.spans[key] for key in self.spans if key not in grid} | search
        self.axes = dict(sorted(axes.items(), key=lambda axis: "." in axis[0]))
        self.size = math.prod(len(axis.value) for axis in self.axes.values())
        for key, axis in self.axes.items():
            self._require_free(key, axis)
        self.ranges = self._ranges()

    def _require_free(self, key: str, axis: Node) -> None:
        patches = [tidy(nest(key, value)) for value in axis.value]
        _require_variable(key, axis, patches)
        for patch in patches:
            self._require_no_clash(key, patch)

    def _ranges(self) -> dict[str, Range]:
        """Both ends of each must be values that its key takes."""
        ranges, ends = {}, {}
        for key, node in self.spans.items():
            ranges[key] = validate(Range, node, f"sweep.search.{key}")
            if is_task_key(key):
                raise node.origin.error(f"{key}: would make each point another task; use `grid`")
            ends[key] = [node.holding(end if end % 1 else int(end)) for end in ranges[key].ends]
            self._require_free(key, node.holding(ends[key]))
        low, high = (self._point(0) | {key: ends[key][side] for key in ends} for side in (0, 1))
        for corner in (low, high) if ranges else ():
            self.cell(corner)
        for key, span in ranges.items():
            if span.whole is None and all(isinstance(end.value, int) for end in ends[key]):
                try:
                    self.cell(high | {key: high[key].holding(high[key].value - 0.5)})
                except InputError:
                    ranges[key] = span.model_copy(update={"whole": True})
        return ranges

    def _require_no_clash(self, key: str, patch: Node) -> None:
        for keys, clash in _overwritten(self.patch, patch, ()):
            raise clash.origin.error(
                f"{'.'.join(keys)}: is set by case {self.name!r} and varied by the grid; "
                f"to fix it for this case, put `{key}: [value]` in the case's own grid"
            )

    def grid(
        self, samples: int | None = None, rng: random.Random | None = None
    ) -> Iterator[dict[str, Node]]:
        numbers = set(range(self.size) if self.size <= (samples or self.size) else ())
        while rng and len(numbers) < min(self.size, samples or self.size):
            numbers.add(rng.randrange(self.size))
        return map(self._point, sorted(numbers))

    def cell(self, chosen: dict[str, Node]) -> Cell:
        outer_first = sorted(chosen, key=lambda key: key.count("."))
        patches = [self.patch, *(tidy(nest(key, chosen[key])) for key in outer_first)]
        values = {key: node.data() for key, node in chosen.items()}
        return Cell(self.name, values, Experiment.of(apply(self.tree, patches)))

    def _point(self, number: int) -> dict[str, Node]:
        chosen = {}
        for key, axis in reversed(self.axes.items()):
            number, index = divmod(number, len(axis.value))
            chosen[key] = axis.value[index]
        return dict(reversed(chosen.items()))


def _require_variable(key: str, axis: Node, patches: list[Node]) -> None:
    if "sweep" in patches[0].value:
        raise axis.origin.error(f"{key}: a grid cannot vary the sweep itself")
    for seed in ("seed", "scenario.seed"):
        if len({repr(node.data()) for patch in patches if (node := patch.find(seed))}) > 1:
            raise axis.origin.error(
                f"{seed}: is not a setting to tune, since the luckiest one would win; "
                "for more repetitions, raise `trials`"
            )
    if key == "scenario.id":
        for file in filter(None, (patch.find("scenario.file") for patch in patches)):
            raise axis.origin.error(
                f"{key}: set `scenario.file: {file.value.name}`, so that the file is kept with "
                f"the results, and list the ids without `{file.value.stem}:`"
            )


def _overwritten(case: Node, patch: Node, keys: Keys) -> Iterator[tuple[Keys, Node]]:
    """The settings of a case that a grid's patch would undo."""
    if not patch.is_block or (keys == SOURCE and is_whole_config(patch)):
        yield keys, case
    elif case.is_block:
        for key, child in case.value.items():
            if key in patch.value:
                yield from _overwritten(child, patch.value[key], (*keys, key))
            elif keys in ((), SOURCE) and key in displaced_budgets(patch) and child.value:
                yield (*keys, key), child
