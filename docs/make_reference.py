"""Writes config-reference.md from the schema. A test fails if the page differs from it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harlcli.agents import ALGORITHMS
from harlcli.agents.ahc.settings import Wheel
from harlcli.config.json_schema import ConfigFile, json_schema
from harlcli.config.schema import EvaluationSettings, Sweep
from harlcli.config.search import Range
from harlcli.features import REPRESENTATIONS
from harlcli.heuristics import HEURISTICS
from harlcli.heuristics.mapping import View
from harlcli.heuristics.settings import Budget
from harlcli.rates import Schedule
from harlcli.scenarios import SCENARIOS
from harlcli.scenarios.grid import Goal
from harlcli.scenarios.maze_files import Legend
from harlcli.scenarios.maze_variant import Rewards
from harlcli.settings import Settings

PAGE = Path(__file__).with_name("config-reference.md")
SCHEMA = json_schema()
BLOCKS = {
    "scenario": (SCENARIOS, "mountain_car", [Goal, Legend, Rewards]),
    "algorithm": (ALGORITHMS, "sarsa", [Schedule, Wheel]),
    "tiling": (REPRESENTATIONS, "tiles", []),
    "heuristic": (HEURISTICS, "static", [Budget, View]),
}
KINDS = {"number": "number", "integer": "whole number", "boolean": "true, false", "object": "block"}


def allowed(field: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name.lower()}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(allowed(one) for one in field["anyOf"] if one.get("type") != "null")
    if "enum" in field:
        return ", ".join(f"`{word}`" for word in field["enum"])
    if field["type"] == "array":
        return "pair" if "prefixItems" in field else f"list, each a {allowed(field['items'])}"
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤"}
    limits = (
        f"{sign} {field[key]:,.10g}"
        for key, sign in signs.items()
        if abs(field.get(key, 1e99)) < 1e9
    )
    return f"{KINDS.get(field['type'], field.get('format', 'text'))} {', '.join(limits)}".strip()


def properties(model: type[Settings]) -> dict[str, Any]:
    return SCHEMA["$defs"].get(model.__name__.removesuffix("Settings"), SCHEMA)


def section(
    title: str, model: type[Settings], usual: type[Settings] | None = None
) -> Iterator[str]:
    """The keys that it shares with the `usual` kind of its block are only named."""
    described, is_top = properties(model), model is ConfigFile
    theirs = properties(usual)["properties"] if usual and usual is not model else {}
    own = {key: field for key, field in described["properties"].items() if is_top or key != "name"}
    fields = {key: field for key, field in own.items() if field != theirs.get(key)}
    also = ""
    if shared := [f"`{key}`" for key in own if key not in fields]:
        name = theirs["name"].get("const") or theirs["name"]["enum"][0]
        also = f" It takes {', '.join(shared)} as `{name}` does."
    yield from (title, "", described["description"] + also, "")
    if fields:
        yield from ("| Key | Default | Allowed | Meaning |", "|---|---|---|---|")
        for key, field in fields.items():
            default = field.get("default")
            is_plain = default not in (None, {}) and not (is_top and key in (*BLOCKS, "name"))
            shown = "`{}`".format(json.dumps(default).strip('"')) if is_plain else ""
            values = f"[{key}](#{key})" if is_top and key in BLOCKS else allowed(field)
            yield f"| `{key}` | {shown} | {values} | {field['description']} |"
        yield ""


def page() -> Iterator[str]:
    yield from ("# Config reference", "", "Written from the schema by `make reference`.", "")
    yield from section("## Top level", ConfigFile)
    for block, (registry, usual, parts) in BLOCKS.items():
        yield from (f"## {block}", "")
        for model in registry.models:
            names = (name for name in registry.entries if registry[name] is model)
            yield from section(f"### `name: {'`, `'.join(names)}`", model, registry[usual])
        for part in parts:
            yield from section(f"### {part.__name__}", part)
    yield from section("## evaluation", EvaluationSettings)
    yield from section("## sweep", Sweep)
    yield from section("### Range", Range)


if __name__ == "__main__":
    PAGE.write_text("\n".join(page()), encoding="utf-8")
