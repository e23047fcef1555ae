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
from harlcli.settings import Registry, Settings

Fields = dict[str, dict[str, Any]]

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


def fields_of(model: type[Settings]) -> Fields:
    fields = properties(model)["properties"]
    return {key: field for key, field in fields.items() if key != "name" or model is ConfigFile}


def default_of(field: dict[str, Any]) -> str:
    default = field.get("default")
    return "" if default in (None, {}) else json.dumps(default).strip('"')


def table(fields: Fields, is_top: bool = False) -> Iterator[str]:
    if fields:
        yield from ("| Key | Default | Allowed | Meaning |", "|---|---|---|---|")
        for key, field in fields.items():
            default = "" if is_top and key in (*BLOCKS, "name") else default_of(field)
            values = f"[{key}](#{key})" if is_top and key in BLOCKS else allowed(field)
            yield f"| `{key}` | {default and f'`{default}`'} | {values} | {field['description']} |"
        yield ""


def section(title: str, model: type[Settings]) -> Iterator[str]:
    yield from (title, "", properties(model)["description"], "")
    yield from table(fields_of(model), model is ConfigFile)


def kinds(registry: Registry, usual: str) -> Iterator[str]:
    """The keys of the `usual` kind that most others have too come first, and once."""
    models = [fields_of(model) for model in registry.models]
    common = {
        key: field
        for key, field in fields_of(registry[usual]).items()
        if sum(key in fields for fields in models) > len(models) / 2
    }
    if common:
        yield from ("Each kind takes these keys, unless its section says otherwise.", "")
    yield from table(common)
    for model, fields in zip(registry.models, models, strict=True):
        names = (name for name in registry.entries if registry[name] is model)
        own = {k: f for k, f in fields.items() if not is_alike(f, common.get(k, {}))}
        lacking = [f"`{key}`" for key in common if key not in fields]
        defaults = [
            f"`{key}: {default_of(field)}`"
            for key, field in fields.items()
            if key not in own and field != common[key]
        ]
        text = properties(model)["description"]
        if lacking:
            takes_none = len(lacking) == len(common)
            text += f" It does not take {'those keys' if takes_none else ', '.join(lacking)}."
        if defaults:
            text += f" By default it has {' and '.join(defaults)}."
        yield from (f"### `name: {'`, `'.join(names)}`", "", text, "", *table(own))


def is_alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """But for their defaults."""
    return one | {"default": None} == other | {"default": None}


def page() -> Iterator[str]:
    yield from ("# Config reference", "", "Written from the schema by `make reference`.", "")
    yield from section("## Top level", ConfigFile)
    for block, (registry, usual, parts) in BLOCKS.items():
        yield from (f"## {block}", "")
        yield from kinds(registry, usual)
        for part in parts:
            yield from section(f"### {part.__name__}", part)
    yield from section("## evaluation", EvaluationSettings)
    yield from section("## sweep", Sweep)
    yield from section("### Range", Range)


if __name__ == "__main__":
    PAGE.write_text("\n".join(page()), encoding="utf-8")
