"""Builds one tree of settings from a file, the files that it extends, and overrides."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from harlcli.config import document
from harlcli.config.document import Node, Origin
from harlcli.config.merging import BLOCKS, HEURISTIC, SOURCE, Keys, combine, inherit, pin_grids
from harlcli.config.search import Range
from harlcli.paths import KEPT_COPY
from harlcli.settings import canonical

MAX_FILES = 20
PATHS = (
    ("scenario", "layout"),
    ("scenario", "later_layout"),
    ("scenario", "file"),
    ("heuristic", "file"),
    ("algorithm", "file"),
    ("start_from",),
)
VERBATIM = {"kwargs", "params", "reset_options"}  # their keys are not harl's
STORED_CONFIGS = ("config.yaml", "best.yaml")

Chain = tuple[Path, ...]
Overrides = Iterable[str] | Mapping[str, Any]


def load_tree(config: Path | Mapping[str, Any], overrides: Overrides = ()) -> Node:
    if isinstance(config, Path):
        tree = _load_file(config, ())
    else:
        tree = _resolve(Node.of(config, Origin("config", Path())), ())
    patch = combine(tree, map(tidy, _override_patches(overrides)))
    return map_arguments(pin_grids(inherit(tree, patch), patch), _with_copy)


def map_arguments(
    node: Node, change: Callable[[str, Node], Node], dotted: str = "", inside: bool = False
) -> Node:
    """The tree, with `change(key, node)` for each text or path in an environment's `kwargs`."""
    if isinstance(node.value, list):
        return node.holding([map_arguments(item, change, dotted, inside) for item in node.value])
    if node.is_block:
        return node.holding(
            {
                key: map_arguments(child, change, key, inside or "kwargs" in key.split("."))
                for key, child in node.value.items()
            }
        )
    return change(dotted, node) if inside and isinstance(node.value, str | Path) else node


def is_stored(node: Node) -> bool:
    """Whether it is from a config that harl wrote, in which every input is already a copy."""
    file = Path(node.origin.source)
    is_stored_config = file.name in STORED_CONFIGS and file.with_name("run.json").is_file()
    return is_stored_config or bool(re.fullmatch(KEPT_COPY, node.text or ""))


def _with_copy(key: str, node: Node) -> Node:
    if not re.fullmatch(KEPT_COPY, node.text or ""):
        return node
    if not (path := _path(key, node).absolute()).exists():
        raise node.origin.error(f"{key}: there is no file {path}")
    return node.holding(path)


def nest(dotted: str, value: Node) -> Node:
    """The block that sets one dotted key."""
    keys = document.whole_text(dotted, value.origin).split(".")
    if len(keys) > document.MAX_DEPTH:
        raise value.origin.error(f"a key is nested more than {document.MAX_DEPTH} deep")
    for key in reversed(keys):
        value = Node({key: value.under(document.scalar(key))}, value.origin)
    return value


def _override_patches(overrides: Overrides) -> Iterable[Node]:
    if isinstance(overrides, Mapping):
        for key, value in overrides.items():
            yield nest(key, Node.of(value, Origin(f"override {key}", Path())))
        return
    for override in [overrides] if isinstance(overrides, str) else overrides:
        override = document.whole_text(override, Origin("override", Path()))
        origin = Origin(f"override {override[:80]}", Path())
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise origin.error("write an override as KEY=VALUE, such as algorithm.alpha=0.1")
        is_name = key.strip() == "name"  # `name=[red]` is a name, not a list
        yield nest(key.strip(), Node(text, origin) if is_name else document.parse(text, origin))


def _load_file(path: Path, chain: Chain) -> Node:
    tree = document.read(path)
    if tree.value is None:
        raise tree.origin.error("is empty; a config needs at least a `scenario`")
    if not tree.is_block:
        raise tree.origin.error("must be a block of `key: value` lines")
    if "name" not in tree.value:
        tree = tree.holding({"name": Node.of(path.stem, tree.origin)} | tree.value)
    return _resolve(tree, (*chain, path.resolve()))


def _load_reference(key: str, node: Node, chain: Chain) -> Node:
    path = _path(key, node)
    if not path.is_file():
        raise node.origin.error(f"{key}: there is no file {path}")
    if path.resolve() in chain:
        circle = " → ".join(file.name for file in (*chain, path))
        raise node.origin.error(f"{key}: goes in a circle: {circle}")
    if len(chain) >= MAX_FILES:
        raise node.origin.error(f"{key}: goes through more than {MAX_FILES} files")
    return _load_file(path, chain)


def _resolve(tree: Node, chain: Chain) -> Node:
    own = tidy(tree.holding({k: v for k, v in tree.value.items() if k != "extends"}), (), chain)
    if "extends" not in tree.value:
        return own
    parent = _load_reference("extends", tree.value["extends"], chain)
    return inherit(parent, own)


def _path(key: str, node: Node) -> Path:
    if isinstance(node.value, Path):
        return node.origin.folder / node.value
    text = node.value if isinstance(node.value, str) else node.text
    if not text or "\0" in text or len(text) > 250:
        raise node.origin.error(f"{key}: must be one path")
    home = Path.home() if text.startswith("~/") else node.origin.folder
    return home / text.removeprefix("~/").replace("\\", "/")


def tidy(node: Node, keys: Keys = (), chain: Chain = ()) -> Node:
    """Spell out what users may abbreviate: dotted keys, bare names, relative paths."""
    if keys[:1] == HEURISTIC and keys[1:] and keys[1].isdecimal():  # a member of a list
        keys = (*HEURISTIC, *keys[2:])
    if keys == HEURISTIC and isinstance(node.value, list):
        return node.holding([tidy(member, keys, chain) for member in node.value])
    if keys == ("name",) and node.text:
        return node.holding(node.text)
    if keys == ("sweep",):
        return _tidy_sweep(node, chain)
    if keys[-1:] == ("kwargs",) and node.is_block:
        for name, argument in node.value.items():
            _require_text_keys(argument, f"{'.'.join(keys)}.{name}")
    if keys == ("scenario", "reset_options"):
        _require_text_keys(node, ".".join(keys))
    if keys == ("scenario", "wrappers") and node.value is not None:
        listed = node.value if isinstance(node.value, list) else [node]
        return node.holding(list(map(_tidy_wrapper, listed)))
    if VERBATIM.intersection(keys):
        return node
    if keys in PATHS and node.value is not None:
        return node.holding(_path(".".join(keys), node).absolute())
    if keys == SOURCE:
        return _tidy_source(node, chain)
    if len(keys) == 1 and keys[0] in BLOCKS and not isinstance(node.value, dict | list):
        is_off = node.value in (None, False) or canonical(str(node.value)) == "none"
        if is_off and keys[0] == "tiling":
            return node.holding(None)
        return node.holding({"name": node.holding("none") if is_off else node})
    if not node.is_block:
        return node
    block = node.holding({})
    for dotted, child in node.value.items():
        ((key, child),) = nest(dotted, child).value.items()
        block = _join(block, node.holding({key: tidy(child, (*keys, key), chain)}), keys)
    return _with_module_file(block) if keys == ("scenario",) else block


def _require_text_keys(node: Node, dotted: str) -> None:
    """A run records its settings as JSON, where every key is text."""
    for item in node.value if isinstance(node.value, list) else ():
        _require_text_keys(item, dotted)
    for key, child in node.value.items() if node.is_block else ():
        if not child.has_text_key:
            raise child.origin.error(
                f"{dotted}: the key {key} would reach the environment as text; "
                f"write '{key}' in quotes if that is meant, or else give a list of pairs"
            )
        _require_text_keys(child, f"{dotted}.{key}")


def _join(first: Node, second: Node, keys: Keys) -> Node:
    """Two parts of one file, such as a block and a dotted key into it."""
    if not (first.is_block and second.is_block):
        where = f"it is also on line {first.origin.line or 1}"
        raise second.origin.error(f"{'.'.join(keys)}: is given twice; {where}")
    joined = dict(first.value)
    for key, child in second.value.items():
        joined[key] = _join(joined[key], child, (*keys, key)) if key in joined else child
    return first.holding(joined)


def _with_module_file(scenario: Node) -> Node:
    """`id: module:Env-v0` with `module.py` beside the config is the same as naming that file."""
    given = scenario.value.get("id")
    if given and isinstance(given.value, str) and "file" not in scenario.value:
        module, colon, name = given.value.partition(":")
        if colon and (file := _module_beside(given, module)):
            return scenario.holding(scenario.value | {"id": given.holding(name), "file": file})
    return scenario


def _module_beside(node: Node, module: str) -> Node | None:
    file = node.origin.folder / f"{module}.py"
    is_there = module.isidentifier() and len(module) < 200 and file.is_file()
    return node.holding(file.absolute()) if is_there else None


def _tidy_wrapper(node: Node) -> Node:
    """Likewise, a wrapper `module.Name` gets that `file`."""
    if node.is_block and any(map(str.isdecimal, node.value)):
        raise node.origin.error("scenario.wrappers: is replaced whole; give the full list")
    _require_text_keys(node, "scenario.wrappers")
    block = {node.value: node.holding(None)} if isinstance(node.value, str) else node.children
    if "file" in block:
        path = _path("scenario.wrappers", block["file"]).absolute()
        return node.holding(block | {"file": block["file"].holding(path)})
    module = next(iter(block), "").replace(":", ".").rpartition(".")[0]
    file = _module_beside(node, module)
    return node.holding(block | {"file": file}) if file else node


def _tidy_source(node: Node, chain: Chain) -> Node:
    """A config file is read in, so that the tree stands on its own."""
    if node.is_block:
        return _resolve(node, chain)
    path = _path("heuristic.source", node)
    if path.is_dir():
        return node.holding(path.absolute())
    return node.holding(_load_reference("heuristic.source", node, chain).value)


def _tidy_sweep(sweep: Node, chain: Chain) -> Node:
    if not sweep.is_block:
        return sweep.holding(None) if str(sweep.value).lower() in ("none", "false") else sweep
    parts = dict(_undotted(sweep, ("grid", "search", "cases"), ("sweep",)).value)
    parts |= _tidy_axes(parts, chain)
    if "cases" in parts and parts["cases"].is_block:
        cases = {name: _tidy_case(case, chain) for name, case in parts["cases"].value.items()}
        parts["cases"] = parts["cases"].holding(cases)
    return sweep.holding(parts)


def _undotted(block: Node, heads: Keys, keys: Keys) -> Node:
    """The block, with the dotted keys that start with one of `heads` nested."""
    joined = block.holding({})
    for key, child in block.value.items():
        part = nest(key, child) if key.partition(".")[0] in heads else block.holding({key: child})
        joined = _join(joined, part, keys)
    return joined


def _tidy_case(case: Node, chain: Chain) -> Node:
    if not case.is_block:
        return case
    case = _undotted(case, ("grid", "search"), ())
    axes = _tidy_axes(case.value, chain)
    settings = tidy(case.holding({k: v for k, v in case.value.items() if k not in axes}), (), chain)
    return case.holding(settings.value | axes)


def _tidy_axes(parts: Mapping[str, Node], chain: Chain) -> dict[str, Node]:
    grid = {"grid": _tidy_grid(parts["grid"], chain)} if "grid" in parts else {}
    return grid | ({"search": _tidy_search(parts["search"])} if "search" in parts else {})


def _tidy_search(search: Node) -> Node:
    """Ranges by dotted key, whether they were written dotted or nested."""

    def ranges(node: Node, dotted: str) -> Iterable[tuple[str, Node]]:
        if not node.is_block or (dotted and node.value.keys() & Range.model_fields):
            yield dotted, node
            return
        for key, child in node.value.items():
            yield from ranges(child, f"{dotted}.{key}" if dotted else key)

    return search.holding(dict(ranges(search, ""))) if search.is_block else search


def _tidy_grid(grid: Node, chain: Chain) -> Node:
    """Axes by dotted key, whether they were written dotted or nested."""
    axes: dict[str, Node] = {}

    def collect(node: Node, dotted: str) -> None:
        if node.is_block:
            for key, child in node.value.items():
                collect(child, f"{dotted}.{key}" if dotted else key)
        elif dotted in axes:
            raise node.origin.error(f"{dotted}: is given twice in the grid")
        elif not isinstance(node.value, list) or not node.value:
            raise node.origin.error(
                f"{dotted or 'grid'}: a grid gives each key a list of values, such as [0.1, 0.5]"
            )
        else:
            keys = tuple(dotted.split("."))
            axes[dotted] = node.holding([tidy(item, keys, chain) for item in node.value])

    collect(grid, "")
    return grid.holding(axes)
