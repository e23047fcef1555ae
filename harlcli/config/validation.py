"""Checks a tree against the schema, and says where in which file a mistake is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from harlcli.config.document import Node
from harlcli.config.schema import Config
from harlcli.errors import InputError, SettingError
from harlcli.settings import Settings

MAX_REPORTED = 10


@dataclass(frozen=True)
class Experiment:
    """A valid config, with the tree that says where each setting came from."""

    config: Config
    tree: Node

    @classmethod
    def of(cls, tree: Node) -> Experiment:
        if "imported" in tree.value:
            raise tree.origin.error("describes another tool's results, which harl cannot play")
        settings = tree.holding({key: node for key, node in tree.value.items() if key != "sweep"})
        return cls(validate(Config, settings), settings)

    @property
    def sources(self) -> dict[str, Experiment]:
        """The configs that train its heuristics' sources, by those heuristics' keys."""
        return {
            key: Experiment.of(node)
            for key, heuristic in self.config.heuristic.members.items()
            if isinstance(heuristic.source_run, dict) and (node := self.tree.find(f"{key}.source"))
        }

    @contextmanager
    def located(self) -> Iterator[None]:
        """Gives any `SettingError` its file and line."""
        try:
            yield
        except SettingError as error:
            raise InputError(_describe(self.tree, _split(error.key), error.problem)) from None


def validate[S: Settings](model: type[S], tree: Node, prefix: str = "") -> S:
    try:
        return model.model_validate(tree.data())
    except ValidationError as failure:
        lines = [
            _describe(tree, _keys(error), _problem(error), prefix) for error in failure.errors()
        ]
        raise InputError("\n".join(list(dict.fromkeys(lines))[:MAX_REPORTED])) from None


def _keys(error: Any) -> list[str | int]:
    keys = [key for key in error["loc"] if not str(key).startswith("<")]  # not a union's tags
    inner = error.get("ctx", {}).get("key")
    return keys + (_split(inner) if inner else [])


def _split(dotted: str) -> list[str | int]:
    first, *rest = dotted.split(".")
    return [first, *(int(key) if key.isdecimal() else key for key in rest)]


def _problem(error: Any) -> str:
    if error["type"] == "missing":
        return "is required"
    if error["type"] == "setting":
        return str(error["msg"])
    if error["type"] in ("model_type", "dict_type"):
        return "must be a block of `key: value` lines"
    given = "nothing" if error["input"] is None else f"{error['input']!r:.60}"
    message = error["msg"].replace("Input should", "must").replace("valid tuple", "list")
    return f"{message.partition(', ')[0] if 'pars' in error['type'] else message}; got {given}"


def _describe(tree: Node, keys: Sequence[str | int], problem: str, prefix: str = "") -> str:
    node = tree
    for key in keys:
        if str(key) not in node.children:
            break
        node = node.children[str(key)]
    dotted = prefix + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
    return f"{node.origin}: {dotted.removeprefix('.') or 'config'}: {problem}"
