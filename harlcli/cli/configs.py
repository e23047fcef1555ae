"""`harl check`, `harl init` and `harl schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import harlcli
from harlcli.analysis.formats.plain import inert
from harlcli.cli.options import Config, Overrides, experiment
from harlcli.cli.terminal import progress_bar, say
lazy from harlcli.api import scaffolding
lazy from harlcli.config.document import dump
lazy from harlcli.config.json_schema import json_schema


def check(config: Config, overrides: Overrides = None) -> None:
    """Validate a config; print it resolved, with the size of the job."""
    with progress_bar("Checking"):
        checked = harlcli.check(*experiment(config, overrides))
    print(dump(checked.config), end="")
    for cell in checked.cells:
        print(f"# cell {cell.directory}: {' '.join(inert(cell.label).splitlines())}")
    configs = [plan.config for plan in checked.plans.values()]
    most_steps = sum(
        c.trials * (c.steps or (c.episodes or 0) * (c.scenario.max_steps or 0)) for c in configs
    )
    sizes = [
        *[f"{len(configs):,} cells"] * bool(checked.sweep),
        f"{checked.trials:,} trials",
        *[f"{checked.episodes:,} episodes"] * bool(checked.episodes),
        f"{'at most ' * bool(checked.episodes)}{most_steps:,} steps",
        f"{max(plan.trial_bytes for plan in checked.plans.values()) / 2**20:,.1f} MiB of tables "
        "per worker",
    ]
    if probing_steps := max(plan.probing_steps for plan in checked.plans.values()):
        print(f"# {probing_steps:,} random steps found `tiling.bounds`")
    if checked.sweep:
        fresh = sum(trials for trials, _ in checked.reruns)
        if later := sum((checked.sweep.samples or 0) - len(s) for s in checked.searched.values()):
            print(f"# TPE will add up to {later:,} cells")
        print(f"# Up to {fresh:,} trials rerun the winners, on top of:")
    print(f"# {', '.join(sizes)}")


def init(
    directory: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Gets a configs/ folder.")
    ] = Path(),
) -> None:
    """Copy the shipped configs. Files that exist are kept."""
    written, kept = scaffolding.init(directory)
    say(
        f"Wrote {len(written)} files to {directory / 'configs'}"
        + f", and kept {len(kept)} that exist" * bool(kept)
    )
    say(f"Try: harl run {directory / 'configs' / 'mcar_backward.yaml'}")


def schema() -> None:
    """Print a JSON Schema of configs, for editors."""
    print(json.dumps(json_schema(), indent=2))
