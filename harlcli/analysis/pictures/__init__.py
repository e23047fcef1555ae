"""Pictures of what a saved agent has learned. Each `draw_` function draws on the Axes given."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harlcli.analysis.pictures.cars import (
    draw_car_pheromone,
    draw_car_policy,
    draw_car_values,
    is_mountain_car,
)
from harlcli.analysis.pictures.grids import (
    draw_path,
    draw_pheromone,
    draw_terrain,
    draw_utilities,
    draw_values,
)
from harlcli.analysis.pictures.paths import FinalPath, advised_agent, final_path
from harlcli.jit.struct import Arrays
from harlcli.store.run import RunDirectory

__all__ = [
    "FinalPath",
    "draw_car_pheromone",
    "draw_car_policy",
    "draw_car_values",
    "draw_path",
    "draw_pheromone",
    "draw_terrain",
    "draw_utilities",
    "draw_values",
    "final_path",
    "pictures",
]

SIZE = (5.0, 4.4)  # inches
PHASE_PLANE = (0.16, 0.11, 0.62, 0.71)  # left, bottom, width and height


def pictures(run: RunDirectory) -> list[tuple[str, Figure]]:
    """Titled figures of the run's first saved agent. None of the run's own code is executed."""
    if not run.agent_trials:
        return []
    trial = run.agent_trials[0]
    agent = run.agent(trial)
    if "binary_inputs" in agent:
        return []
    if "terrain" in agent:
        drawn = _of_grid(run, trial, agent)
    elif is_mountain_car(run.settings["scenario"]):
        drawn = _of_car(run, trial, agent)
    else:
        return []
    diverged = ", which diverged" if run.trials[0]["diverged"] else ""
    return [(f"{title} (trial {trial}{diverged})", figure) for title, figure in drawn.items()]


def _of_grid(run: RunDirectory, trial: int, agent: Arrays) -> dict[str, Figure]:
    drawn: dict[str, Figure] = {}
    route = final_path(run, trial)
    if "levels" in agent:
        axes = _panel(drawn, "Utilities" + (f", and {route.description}" if route else ""))
        draw_utilities(axes, agent, run.settings["algorithm"]["gamma"])
    else:
        axes = _panel(drawn, "Values" + (f", and {route.description}" if route else ""))
        draw_values(axes, agent)
    if route:
        draw_path(axes, route.cells)
    axes.figure.legend(loc="outside lower center", ncols=5, frameon=False, columnspacing=1.0)
    if "pheromone" in agent:
        draw_pheromone(_panel(drawn, "Pheromone"), agent)
    return drawn


def _of_car(run: RunDirectory, trial: int, agent: Arrays) -> dict[str, Figure]:
    drawn: dict[str, Figure] = {}
    draw_car_values(_plane(drawn, "Values"), agent)
    if advised := advised_agent(run, trial):
        draw_car_policy(_plane(drawn, "Greedy actions with advice, as it plays"), advised)
    else:
        draw_car_policy(_plane(drawn, "Greedy policy of Q alone"), agent)
    if "pheromone" in agent:
        draw_car_pheromone(_plane(drawn, "Pheromone"), agent)
    return drawn


def _panel(drawn: dict[str, Figure], title: str) -> Axes:
    drawn[title] = Figure(SIZE, layout="compressed")
    return drawn[title].add_subplot()


def _plane(drawn: dict[str, Figure], title: str) -> Axes:
    """Its ticks are always the same, and laying it out would take as long as drawing it."""
    drawn[title] = Figure(SIZE)
    return drawn[title].add_axes(PHASE_PLANE)
