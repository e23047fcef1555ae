"""Expands a `sweep:` block into its cells."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harlcli.config.document import Node
from harlcli.config.layering import apply, nest, tidy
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
        settings = dict(case.value or {})
        own = settings.pop("grid").value if "grid" in settings else {}
        self.name, self.patch = name, case.holding(settings)
        # A whole block is applied before the keys inside it.
        self.axes: dict[str, Node] = dict(
            sorted((shared | own).items(), key=lambda axis: "." in axis[0])
        )
        self.size = math.prod(len(axis.value) for axis in self.axes.values())
        for key in self.axes:
            if (clash := _setting(self.patch, key)) and not clash.is_block:
                raise clash.origin.error(
                    f"{key}: is set by case {name!r} and varied by the grid; "
                    f"to fix it for this case, put `{key}: [value]` in the case's own grid"
                )

    def cells(self, tree: Node, samples: int | None, rng: random.Random) -> Iterator[Cell]:
        numbers = set(range(self.size) if self.size <= (samples or self.size) else ())
        while len(numbers) < min(self.size, samples or self.size):
            numbers.add(rng.randrange(self.size))
        for number in sorted(numbers):
            chosen = self._point(number)
            patches = [self.patch, *(tidy(nest(key, node)) for key, node in chosen.items())]
            values = {key: node.data() for key, node in chosen.items()}
            yield Cell(self.name, values, Experiment.of(apply(tree, patches)))

    def _point(self, number: int) -> dict[str, Node]:
        chosen = {}
        for key, axis in reversed(self.axes.items()):
            number, index = divmod(number, len(axis.value))
            chosen[key] = axis.value[index]
        return dict(reversed(chosen.items()))


def _setting(tree: Node, dotted: str) -> Node | None:
    for key in dotted.split("."):
        if not tree.is_block or key not in tree.value:
            return None
        tree = tree.value[key]
    return tree
