"""What the paper printed, and what it calls things."""

from pathlib import Path

import yaml

_DATA = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))

RESULTS: dict[str, dict[str, list[float]]] = _DATA["results"]
PARAMETERS: dict[str, dict[str, float]] = _DATA["parameters"]

SCENARIOS = {"mcar": "Mountain Car", "mcar3d": "Mountain Car 3D", "maze": "Maze"}
METHODS = {
    "sarsa": "SARSA(λ)",
    "static": "HA-SARSA(λ)",
    "backward": "AP-HARL-BACKWARD",
    "forward": "AP-HARL-FORWARD",
    "saved": "HA-SARSA(λ) + Pheromone",
    "shaping": "RS-BACKWARD",
    "shaping_saved": "RS-SARSA(λ) + Pheromone",
}
BASELINE = "sarsa"
ADVISED = ("static", "backward", "forward", "saved")
