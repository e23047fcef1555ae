"""What it means to lay one tree of settings over another."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce

from harlcli.agents import ALGORITHMS
from harlcli.config.document import Node
from harlcli.settings import canonical

BLOCKS = ("scenario", "algorithm", "tiling", "heuristic")
DEFAULT_NAMES = {"algorithm": "sarsa", "tiling": "tiles"}
HEURISTIC = ("heuristic",)
SOURCE = ("heuristic", "source")
OTHER_BUDGET = {"episodes": "steps", "steps": "episodes"}

Keys = tuple[str, ...]


def apply(tree: Node, patches: Iterable[Node]) -> Node:
    return inherit(tree, combine(tree, patches))


def combine(tree: Node, patches: Iterable[Node]) -> Node:
    """Patches apply as one, so that it does not matter which of them changes a block's name."""
    combined = tree.holding({})
    for patch in patches:
        combined = _merge(combined, patch, (), {})
    return combined


def inherit(base: Node, patch: Node) -> Node:
    """`patch` on top of `base`. A case that it sets to null is removed."""
    tree, inherited = _merge(base, patch, (), DEFAULT_NAMES), _children(base, "sweep.cases")
    cases = _children(tree, "sweep.cases")
    removable = {name for name, case in inherited.items() if case.value is not None}
    kept = {name: c for name, c in cases.items() if c.value is not None or name not in removable}
    return _with_children(tree, ("sweep", "cases"), kept) if len(kept) < len(cases) else tree


def _children(tree: Node, dotted: str) -> dict[str, Node]:
    node = tree.find(dotted)
    return node.value if node and node.is_block else {}


def _with_children(tree: Node, keys: Keys, children: dict[str, Node]) -> Node:
    if not keys:
        return tree.holding(children)
    changed = _with_children(tree.value[keys[0]], keys[1:], children)
    return tree.holding(tree.value | {keys[0]: changed})


def pin_grids(tree: Node, overrides: Node) -> Node:
    """A grid or a search would otherwise undo the overrides of the keys that it varies."""
    for place in (("sweep",), *(("sweep", "cases", n) for n in _children(tree, "sweep.cases"))):
        block = reduce(lambda node, key: node.children.get(key, node.holding(None)), place, tree)
        if axes := _children(block, "grid"):
            tree = _with_children(tree, (*place, "grid"), dict(_pinned(axes, overrides)))
        if ranges := _children(block, "search"):
            free = {key: span for key, span in ranges.items() if not overrides.find(key)}
            tree = _with_children(tree, (*place, "search"), free)
    return tree


def _pinned(axes: dict[str, Node], overrides: Node) -> Iterator[tuple[str, Node]]:
    for key, axis in axes.items():
        if key in displaced_budgets(overrides):
            key = OTHER_BUDGET[key]
        given = overrides.find(key)
        if given:
            values = (_merge(v, given, tuple(key.split(".")), DEFAULT_NAMES) for v in axis.value)
            axis = axis.holding(list({repr(value.data()): value for value in values}.values()))
        yield key, axis


def displaced_budgets(patch: Node) -> list[str]:
    """`episodes` if the patch gives a budget of `steps`, and the other way round."""
    given = (key for key, node in patch.value.items() if node.value is not None)
    return [OTHER_BUDGET[key] for key in given if key in OTHER_BUDGET]


def _merge(base: Node, patch: Node, keys: Keys, default_names: Mapping[str, str]) -> Node:
    if keys[-1:] in (("alpha",), ("epsilon",), ("psi",)) and patch.is_block and not base.is_block:
        base = base.holding({"start": base})
    if keys[-1:] == ("budget",) and patch.is_block and isinstance(base.value, int):
        base = base.holding({"size": base})
    if keys == HEURISTIC and patch.is_block and "name" not in patch.value:
        if isinstance(base.value, list):
            return _merge_members(base, patch, default_names)
        if base.is_block and all(key.isdecimal() for key in base.value | patch.value):
            members = (key for key in patch.value if key in base.value)
            both = {k: _merge(base.value[k], patch.value[k], keys, default_names) for k in members}
            return base.holding(base.value | patch.value | both)
    if keys[-2:-1] == ("search",) and patch.children.keys() & {"uniform", "log"}:
        return patch
    if keys == SOURCE:
        if is_whole_config(patch):
            return patch
        keys = ()  # a config of its own
    if not (base.is_block and patch.is_block) or _renames(base, patch, keys, default_names):
        return patch
    replaced = [] if keys else displaced_budgets(patch)
    if keys[-1:] == ("scenario",) and "start" in patch.value and _is_drawn(base):
        replaced = ["size"]  # which marks a resolved config, whose `start` nobody typed
    merged = {key: child for key, child in base.value.items() if key not in replaced}
    for key, child in patch.value.items():
        merged[key] = (
            _merge(merged[key], child, (*keys, key), default_names) if key in merged else child
        )
    return base.holding(merged)


def _is_drawn(scenario: Node) -> bool:
    return "layout" in scenario.value and scenario.value["layout"].value is not None


def _merge_members(base: Node, patch: Node, default_names: Mapping[str, str]) -> Node:
    """A patch reaches a list's members by their places."""
    members = base.children
    for place, child in patch.value.items():
        if place not in members:
            raise child.origin.error(
                f"heuristic.{place}: the heuristic is a list, so name one of its {len(members)} "
                "members by its place from 0, as in heuristic.0.psi"
            )
        members[place] = _merge(members[place], child, HEURISTIC, default_names)
    return base.holding(list(members.values()))


def is_whole_config(source: Node) -> bool:
    """One that was read from a file has a name, and keeps it when it is saved inline."""
    return source.is_block and "name" in source.value and len(source.value) > 1


def _renames(base: Node, patch: Node, keys: Keys, default_names: Mapping[str, str]) -> bool:
    """Whether the patch gives a block a name that takes other settings."""
    if not keys or keys[-1] not in BLOCKS or "name" not in patch.value:
        return False
    old = base.value["name"].value if "name" in base.value else default_names.get(keys[-1])
    both = {canonical(str(name)) for name in (old, patch.value["name"].value)}
    share_settings = len({ALGORITHMS.entries.get(name, name) for name in both}) == 1
    return old is not None and len(both) > 1 and not share_settings
