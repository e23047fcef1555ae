"""harl and its peers on one core: Mountain Car, true online SARSA(λ), 10 layers of 10×10."""

import json
import subprocess
from statistics import median

from benchmarks.speed.floor import floor_rate
from benchmarks.speed.measuring import REPEATS, ROOT, Rows, one_core, rates, times

WORKLOAD = "tiling.offsets=random"


def peer_rate(name: str) -> float:
    command = [ROOT / f".venv-{name}/bin/python", ROOT / f"benchmarks/peers/{name}_sarsa.py"]
    printed = (subprocess.check_output(command) for _ in range(REPEATS))
    return float(median(json.loads(line)["steps_per_second"] for line in printed))


def against_peers() -> Rows:
    with one_core():
        jax = peer_rate("jax")
        others = {"MushroomRL": peer_rate("mushroom"), "JAX + gymnax": jax}
        others["floor: no learning"] = floor_rate(WORKLOAD)
        ours = {name: rates(f"mcar_{name}", WORKLOAD) for name in ("sarsa", "backward", "forward")}
    yield "", "steps/s", "against JAX", "with saving, against JAX"
    for name, rate in others.items():
        yield name, f"{rate:,.0f}", times(rate / jax), ""
    for name, found in ours.items():
        yield (
            f"harl {name}",
            f"{found.learning:,.0f}",
            times(found.learning / jax),
            times(found.overall / jax),
        )
