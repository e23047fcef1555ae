"""Expands a `sweep:` block into its cells."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harlcli.config.document import Node
from harlcli.config.layering import nest, tidy
from harlcli.config.merging import SOURCE, Keys, apply, displaced_budgets, is_whole_config
from harlcli.config.schema import MAX_CELLS, Sweep
from harlcli.config.validation import Experiment, validate


@dataclass(frozen=True)
class Cell:
    case: str  # empty where the sweep has no cases
    values: dict[str, Any]  # by dotted key
    experiment: Experiment


def has_sweep(tree: Node) -> bool:
    return "sweep" in tree.value and tree.value["sweep"].value is not None


def expand(tree: Node) -> tuple[Sweep, list[Cell]]:
    """Every cell, validated."""
    block = tree.value["sweep"]
    sweep = validate(Sweep, block, "sweep")
    if not sweep.grid and not sweep.cases:
        raise block.origin.error("sweep: needs a `grid`, or `cases`")
    shared = block.value["grid"].value if sweep.grid else {}
    cases = block.value["cases"].value if sweep.cases else {"": block.holding({})}
    arms = [_Arm(name, case, shared) for name, case in cases.items()]
    size = sum(min(arm.size, sweep.samples or arm.size) for arm in arms)
    if size > MAX_CELLS:
        count = f"{size:,}" if size < 10**15 else "over 10^15"
        raise block.origin.error(
            f"sweep: has {count} cells; the limit is {MAX_CELLS:,}. "
            "Set `sweep.samples` to run a random part"
        )
    seed = tree.value["seed"].value if "seed" in tree.value else 0
    rng = random.Random(str(seed))
    return sweep, [cell for arm in arms for cell in arm.cells(tree, sweep.samples, rng)]


class _Arm:
    """One case and its grid."""

    def __init__(self, name: str, case: Node, shared: dict[str, Node]) -> None:
        if case.value is None:
            raise case.origin.error(
                f"sweep.cases.{name}: there is no such case to remove; write an empty case as {{}}"
            )
        settings = dict(case.value)
        if "sweep" in settings:
            raise settings["sweep"].origin.error(
                f"sweep.cases.{name}.sweep: a case cannot hold a sweep; it may have a `grid`"
            )
        own = settings.pop("grid").value if "grid" in settings else {}
        self.name, self.patch = name, case.holding(settings)
        self.axes: dict[str, Node] = dict(
            sorted((shared | own).items(), key=lambda axis: "." in axis[0])
        )
        self.size = math.prod(len(axis.value) for axis in self.axes.values())
        for key, axis in self.axes.items():
            patches = [tidy(nest(key, value)) for value in axis.value]
            _require_variable(key, axis, patches)
            for patch in patches:
                self._require_no_clash(key, patch)

    def _require_no_clash(self, key: str, patch: Node) -> None:
        for keys, clash in _overwritten(self.patch, patch, ()):
            raise clash.origin.error(
                f"{'.'.join(keys)}: is set by case {self.name!r} and varied by the grid; "
                f"to fix it for this case, put `{key}: [value]` in the case's own grid"
            )

    def cells(self, tree: Node, samples: int | None, rng: random.Random) -> Iterator[Cell]:
        numbers = set(range(self.size) if self.size <= (samples or self.size) else ())
        while len(numbers) < min(self.size, samples or self.size):
            numbers.add(rng.randrange(self.size))
        for number in sorted(numbers):
            chosen = self._point(number)
            outer_first = sorted(chosen, key=lambda key: key.count("."))
            patches = [self.patch, *(tidy(nest(key, chosen[key])) for key in outer_first)]
            values = {key: node.data() for key, node in chosen.items()}
            yield Cell(self.name, values, Experiment.of(apply(tree, patches)))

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
