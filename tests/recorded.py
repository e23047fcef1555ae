"""Digests of the episodes and agents of every shipped config, shrunk, and of every default.

`python tests/recorded.py` adds those that are missing to data/recorded.json.
"""

import hashlib
import json
import tempfile
from pathlib import Path

from conftest import CONFIGS

import harlcli

FILE = Path(__file__).parent / "data/recorded.json"
SHRUNK = {"trials": 2, "episodes": 12, "save_agents": 1}
SHRUNK_SWEEP = {"sweep.samples": 2, "sweep.confirm_trials": 1}
DEFAULTS = ("mountain_car", "mountain_car_3d", "maze", "grid", "acrobot", "cartpole")
DEFAULTS += ("pendulum", "puddle_world", "river_swim", "deep_sea")
LEARNERS = ("n_step_sarsa", "double_q", "dyna_q", "prioritized_sweeping", "actor_critic")
SHIPPED = [  # a search's points are SciPy's to change
    file for file in sorted(CONFIGS.rglob("*.yaml")) if "  search:" not in file.read_text("utf-8")
]
CASES = {
    **{file.relative_to(CONFIGS).as_posix(): file for file in SHIPPED},
    **{f"default {name}": {"scenario": name} for name in DEFAULTS},
    **{f"default {name}": {"scenario": "cartpole", "algorithm": name} for name in LEARNERS},
    "default fourier": {"scenario": "cartpole", "tiling": "fourier"},
}


def digest(case, out):
    config = CASES[case]
    if harlcli.check(config, SHRUNK).sweep:
        cells = harlcli.sweep(config, SHRUNK | SHRUNK_SWEEP, out=out, workers=1).cells
        runs = [harlcli.load(path) for path in sorted(cell.run.path for cell in cells)]
    else:
        runs = [harlcli.run(config, SHRUNK, out=out, workers=1)]
    found = hashlib.sha256()
    for run in runs:
        found.update(repr(run.episodes[["trial", "steps", "return"]].tolist()).encode())
        for name, array in sorted(run.directory.agent(1).items()):
            found.update(name.encode() + array.tobytes())
    return found.hexdigest()[:16]


if __name__ == "__main__":
    known = json.loads(FILE.read_text()) if FILE.exists() else {}
    with tempfile.TemporaryDirectory() as out:
        found = {case: known.get(case) or digest(case, out) for case in CASES}
    FILE.write_text(json.dumps(found, indent=2) + "\n")
