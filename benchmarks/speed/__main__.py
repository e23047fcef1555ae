"""`python -m benchmarks.speed [PART...]` prints each part's table as Markdown."""

import os
import sys
import tempfile

from benchmarks.speed import (
    advice,
    commands,
    environments,
    learners,
    matrix,
    peers,
    racing,
    scaling,
)

PARTS = {
    "peers": peers.against_peers,
    "learners": peers.learners_against_peers,
    "planning": learners.planning,
    "n-step": learners.n_steps,
    "variants": matrix.variants,
    "ways": advice.ways,
    "cases": advice.cases,
    "python": advice.python_rule,
    "scenarios": matrix.scenarios,
    "tilings": matrix.tilings,
    "traces": matrix.traces,
    "critic": matrix.critic,
    "gymnasium": environments.against_gymnasium,
    "bridge": environments.bridge_cost,
    "startup": commands.startup,
    "trials": scaling.trial_counts,
    "serial": scaling.serial_share,
    "workers": scaling.workers,
    "sweep": scaling.sweep_load,
    "racing": racing.racing,
    "size": commands.growth,
    "files": scaling.large_sweep,
    "cluster": scaling.cluster,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["HARL_CACHE_DIR"] = cache
        for part in sys.argv[1:] or PARTS:
            header, *rows = PARTS[part]()
            lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
            print(f"\n### {part}\n", *lines, sep="\n", flush=True)
