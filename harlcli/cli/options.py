"""Arguments that several commands take."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Config = Annotated[
    str,
    typer.Argument(metavar="CONFIG", help="A YAML config, or else the first override."),
]
Overrides = Annotated[
    list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Such as heuristic.psi=0.1.")
]
Directory = Annotated[Path, typer.Argument(metavar="DIR", help="A run or sweep directory.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to make the new directory.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Trials played at once.", show_default="all cores")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play the trials on this Dask cluster.")
]
Format = Annotated[
    Literal["table", "csv", "json", "markdown", "latex"],
    typer.Option(metavar="FORMAT", help="table, csv, json, markdown or latex."),
]


def experiment(config: str, overrides: list[str] | None) -> tuple[Path | dict[str, Any], list[str]]:
    """The first argument is an override too, if it looks like one and is no file."""
    if re.fullmatch(r"[\w.]+=.*", config, re.DOTALL) and not os.path.exists(config):  # noqa: PTH110
        return {}, [config, *(overrides or ())]
    return Path(config), overrides or []
