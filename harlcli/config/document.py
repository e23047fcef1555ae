"""YAML as a tree in which every value remembers where it was written."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from harlcli.errors import InputError

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 20

# PyYAML's own rules read 1e-3 as text, 010 as eight, and 1:30 as ninety.
NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?$", re.ASCII)
WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null")),
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
    **{".nan": math.nan, ".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf},
}
PREFIXED_INTEGER = re.compile(r"0(x[\da-fA-F]{1,99}|o[0-7]{1,99})$", re.ASCII)
TAG_PREFIX = "tag:yaml.org,2002:"
TAGS: dict[str, tuple[type, str]] = {
    "!!str": (str, "text"),
    "!!int": (int, "a whole number"),
    "!!float": (float, "a number"),
    "!!bool": (bool, "true or false"),
    "!!null": (type(None), "null"),
    "!!seq": (list, "a list"),
    "!!map": (dict, "a block"),
}


class Origin(NamedTuple):
    source: str
    folder: Path  # what relative paths start from
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self}: {message}")


@dataclass(frozen=True)
class Node:
    value: Any  # a dict or a list of nodes, or a scalar
    origin: Origin
    text: str | None = None  # a scalar as it was spelled
    size: int = 1  # values in and under it, with aliases expanded
    depth: int = 0
    has_text_key: bool = True  # not if its key was a number or the like, before it became text

    @classmethod
    def of(cls, data: Any, origin: Origin) -> Node:
        if hasattr(data, "tolist"):  # NumPy's arrays and numbers
            data = data.tolist()
        if isinstance(data, Mapping):
            children = {
                whole_text(str(key), origin): cls.of(value, origin).under(key)
                for key, value in data.items()
            }
            return cls(children, origin)
        if isinstance(data, list | tuple | range):
            return cls([cls.of(item, origin) for item in data], origin)
        if not isinstance(data, str | int | float | Path | None):
            raise origin.error(f"a {type(data).__name__} cannot be saved in a config")
        return cls(whole_text(data, origin) if isinstance(data, str) else data, origin)

    @property
    def is_block(self) -> bool:
        return isinstance(self.value, dict)

    def holding(self, value: Any) -> Node:
        return replace(self, value=value)

    def under(self, key: Any) -> Node:
        return replace(self, has_text_key=isinstance(key, str))

    def find(self, dotted: str) -> Node | None:
        node = self
        for key in dotted.split("."):
            if key not in (children := node.children):
                return None
            node = children[key]
        return node

    @property
    def children(self) -> dict[str, Node]:
        """A block's by key, or a list's by place from 0."""
        if isinstance(self.value, list):
            return {str(place): item for place, item in enumerate(self.value)}
        return self.value if self.is_block else {}

    def data(self) -> Any:
        if self.is_block:
            return {key: child.data() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [item.data() for item in self.value]
        return self.value


def whole_text(text: str, origin: Origin) -> str:
    """Joins surrogate pairs, as JSON writes them. A lone half could not be saved or printed."""
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise origin.error(f"{text!a:.60} is not Unicode text; write it in UTF-8") from None


def read_limited(path: Path, limit: int) -> bytes:
    """A user's file, unless it is longer than `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(
            f"{path}: {'is a folder, not a file' if path.is_dir() else error.strerror}"
        ) from None
    if len(content) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit // 1024:,} KiB")
    return content


def read(path: Path) -> Node:
    return parse(read_limited(path, MAX_BYTES), Origin(str(path), path.parent, 1))


def parse(content: bytes | str, origin: Origin) -> Node:
    try:
        return _Builder(yaml.parse(content, yaml.SafeLoader), origin).document()
    except yaml.reader.ReaderError as error:
        raise origin._replace(line=None).error(
            f"cannot be read as text ({error.reason} at position {error.position}); "
            "save it as UTF-8"
        ) from None
    except ValueError, OverflowError:  # PyYAML hands escapes to `chr` and `int` unchecked
        raise origin._replace(line=None).error(
            "has a number out of range in an escape such as \\U, or in a directive; "
            "for a plain backslash, use single quotes"
        ) from None
    except yaml.MarkedYAMLError as error:
        problem = str(error.problem)
        if r"'\t'" in problem:
            problem = "YAML does not allow a tab here; use spaces"
        elif ":\xa0" in (text := getattr(error.problem_mark, "buffer", None) or ""):
            line = text.partition(":\xa0")[0].count("\n") + 1
            problem += f" (line {line} has a no-break space after a colon; use a plain space)"
        elif problem.startswith("mapping values are not allowed"):
            problem += "; check the indentation of this line and the one above, or quote the colon"
        elif error.context and error.context_mark and origin.line:
            problem += f" ({error.context} from line {error.context_mark.line + 1})"
        raise _at(origin, error.problem_mark).error(problem) from None


def _at(origin: Origin, mark: Any) -> Origin:
    return origin._replace(line=mark.line + 1) if origin.line and mark else origin


class _Builder:
    """Builds nodes from parser events, so that limits apply before anything is expanded."""

    def __init__(self, events: Iterator[Any], origin: Origin) -> None:
        self.events, self.origin = events, origin
        self.anchors: dict[str, Node] = {}

    def document(self) -> Node:
        roots = [self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        roots = [root for root in roots if root.text != ""]
        if len(roots) > 1:
            raise roots[1].origin.error(
                "a second YAML document starts here; a config is one document"
            )
        return roots[0] if roots else Node(None, self.origin)

    def node(self, event: Any, depth: int) -> Node:
        origin = _at(self.origin, event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise origin.error(f"*{event.anchor} is not defined yet, or refers to itself")
            return self.anchors[str(event.anchor)]
        if isinstance(event, yaml.ScalarEvent):
            text = whole_text(event.value, origin)
            node = Node(scalar(text) if event.implicit[0] else text, origin, text)
        else:
            node = self.collection(isinstance(event, yaml.MappingStartEvent), origin, depth)
        if event.tag:
            node = _tagged(node, event.tag.replace(TAG_PREFIX, "!!"))
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def collection(self, is_block: bool, origin: Origin, depth: int) -> Node:
        too_deep = origin.error(f"is nested more than {MAX_DEPTH} deep")
        if depth >= MAX_DEPTH:
            raise too_deep
        children = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(self.node(event, depth + 1))
        size = 1 + sum(child.size for child in children)
        height = 1 + max((child.depth for child in children), default=0)
        if height > MAX_DEPTH:
            raise too_deep
        if size > MAX_VALUES:
            raise origin.error(f"expands to {size:,} values; the limit is {MAX_VALUES:,}")
        return Node(_block(children) if is_block else children, origin, None, size, height)


def _tagged(node: Node, tag: str) -> Node:
    """A node with the type that one of YAML's core tags gives it."""
    if tag not in TAGS:
        raise node.origin.error(f"the YAML tag {tag} is not supported; only {', '.join(TAGS)} are")
    kind, description = TAGS[tag]
    value = node.value if node.text is None else node.text
    if node.text is not None and kind is not str:
        is_prefixed = kind is int and PREFIXED_INTEGER.match(value)
        value = int(value, 0) if is_prefixed else scalar(value)
        value = float(value) if kind is float and type(value) is int else value
    if type(value) is not kind:
        given = "this" if node.text is None else f"{node.text!r:.60}"
        raise node.origin.error(f"{given} is tagged {tag}, but is not {description}")
    return node.holding(value)


def _block(keys_and_values: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
        if key.text is None:
            raise key.origin.error("a key must be a word, not a list or a block")
        if key.text == "<<":
            for source in value.value if isinstance(value.value, list) else [value]:
                if not source.is_block:
                    raise key.origin.error("`<<` merges blocks only")
                merged = source.value | merged
        elif key.text in own:
            first = own[key.text].origin
            raise key.origin.error(
                f"{key.text}: is given twice; it is also on line {first.line or 1}"
            )
        else:
            origin = key.origin._replace(folder=value.origin.folder)
            own[key.text] = replace(value.under(key.value), origin=origin)
    return merged | own


def scalar(text: str) -> Any:
    if len(text) < 100 and NUMBER.match(text):
        return float(text) if set(text) & set(".eE") else int(text)
    return WORDS.get(text.lower(), text)


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    return dumper.represent_scalar(f"{TAG_PREFIX}str", text, None if scalar(text) == text else "'")


def _represent_list(dumper: Any, items: Any) -> Any:
    inline = not any(isinstance(item, dict) for item in items)
    return dumper.represent_sequence(f"{TAG_PREFIX}seq", items, inline)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(list, _represent_list)
_Dumper.add_representer(tuple, _represent_list)
_Dumper.add_multi_representer(Path, lambda dumper, path: _represent_text(dumper, path.as_posix()))


def dump(data: Any) -> str:
    """YAML that `parse` reads back to the same values."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
