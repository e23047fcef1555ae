"""The scenarios of the comparison, each with its tiling and discount."""

from typing import Any, NamedTuple


class Task(NamedTuple):
    title: str
    scenario: dict[str, Any]
    tiling: dict[str, Any] | str = "tabular"
    gamma: float = 0.99
    optimum: float | None = None  # where the scenario does not know its own; see optima.py
    in_full: bool = False  # compare every heuristic, not only tabu and trail
    tuned: bool = True

    @property
    def settings(self) -> dict[str, Any]:
        return {"scenario": self.scenario, "tiling": self.tiling, "algorithm.gamma": self.gamma}


def tiles(count: int, layers: int, **more: Any) -> dict[str, Any]:
    return {"name": "tiles", "tiles": count, "layers": layers, **more}


def maze(size: int, density: float, in_full: bool = False) -> Task:
    scenario = {"name": "maze", "size": size, "density": density}
    title = f"Maze {size}×{size}, {density:.0%} walls"
    return Task(title, scenario, tiles(size * 2 // 3, 10), in_full=in_full)


def table(name: str, **kwargs: Any) -> dict[str, Any]:
    return {"name": "transition_table", "id": name, "kwargs": kwargs}


CAR_3D = {"name": "mountain_car_3d"}
LANDER_BOUNDS = [[-1, 1], [0, 1.6], [-1.5, 1.5], [-2, 1], [-1, 1], [-1.5, 1.5], [0, 1], [0, 1]]

TASKS = {
    "car": Task("Mountain Car", {"name": "mountain_car"}, tiles(10, 10), 1.0, in_full=True),
    "maze": maze(30, 0.25, in_full=True),
    "car3d": Task("Mountain Car 3D", CAR_3D, tiles(4, 5), 1.0, optimum=150, in_full=True),
    "acrobot": Task("Acrobot", {"name": "acrobot"}, tiles(6, 10), 1.0, optimum=61),
    "maze_small": maze(15, 0.25),
    "maze_large": maze(50, 0.25),
    "maze_open": maze(30, 0.1),
    "maze_dense": maze(30, 0.35),
    "grid": Task("Grid 16×16", {"name": "grid"}),
    "cliff": Task("CliffWalking", table("CliffWalking-v1")),
    "taxi": Task("Taxi", table("Taxi-v4")),
    "cliff_slippery": Task("CliffWalking, slippery", table("CliffWalking-v1", is_slippery=True)),
    "lake": Task("FrozenLake", table("FrozenLake-v1")),
    "cartpole": Task("CartPole", {"name": "cartpole"}, tiles(6, 8)),
    "car3d_pushed": Task(
        "Mountain Car 3D, pushed axis", CAR_3D | {"gravity": "pushed_axis"}, tiles(4, 5), 1.0
    ),
    "lander": Task(
        "LunarLander",
        {"name": "gymnasium", "id": "LunarLander-v3"},
        tiles(4, 8, bounds=LANDER_BOUNDS, hash_size=4096),
        tuned=False,
    ),
}
