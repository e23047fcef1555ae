"""Every shipped config, shrunk, through the real command."""

import pytest
from conftest import CONFIGS

from harlcli.config.layering import load_tree
from harlcli.config.sweeps import has_sweep

pytestmark = pytest.mark.slow
SHIPPED = sorted(config.relative_to(CONFIGS).as_posix() for config in CONFIGS.rglob("*.yaml"))


@pytest.mark.parametrize("config", SHIPPED)
def test_it_runs(harl, config):
    command = (
        ["sweep", "sweep.samples=1", "sweep.confirm_trials=2"]
        if has_sweep(load_tree(CONFIGS / config))
        else ["run"]
    )
    done = harl(command[0], CONFIGS / config, *command[1:], "trials=2", "episodes=3", "--workers=1")
    assert "mean" in done.stdout


def test_runs_and_sweeps_report(harl):
    harl("run", CONFIGS / "mcar_sarsa.yaml", "trials=2", "episodes=3")
    harl("sweep", CONFIGS / "mcar_sweep.yaml", "trials=2", "episodes=3", "sweep.samples=3")
    report = harl("report", "runs").stdout
    assert "mcar_sarsa" in report and "mcar_sweep" in report
