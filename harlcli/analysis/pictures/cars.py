"""Mountain Car's phase plane: position across, velocity upward."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from harlcli.analysis.pictures import colours
from harlcli.analysis.pictures.maps import Lattice, value_label
from harlcli.core.drawing import BLUE, ORANGE
from harlcli.jit.struct import Arrays
from harlcli.scenarios.mountain_car import LEFT, RIGHT, TOP_SPEED
lazy from harlcli.runner.saved_agent import SavedAgent

SAMPLES = 100
EPISODES, MOST_DOTS = 20, 4000  # of an advised policy
EXTENT = (LEFT, RIGHT, -TOP_SPEED, TOP_SPEED)
ACTIONS = {"push left": BLUE, "coast": colours.MARK, "push right": ORANGE}


def is_mountain_car(scenario: Mapping[str, Any]) -> bool:
    if scenario.keys() & {"wrappers", "observe"}:
        return False
    return bool(scenario["name"] == "mountain_car" or scenario.get("id") == "MountainCar-v0")


def draw_car_values(axes: Axes, agent: Arrays) -> None:
    values = np.rot90(_lattice(agent).values(agent))
    colours.paint(axes, values, EXTENT, colours.VALUE_COLOURS, value_label(agent))
    _label(axes)


def draw_car_pheromone(axes: Axes, agent: Arrays) -> None:
    pheromone = np.rot90(_lattice(agent).log_pheromone(agent))
    colours.paint(axes, pheromone, EXTENT, colours.PHEROMONE_COLOURS, "pheromone", logs=True)
    _label(axes)


def draw_car_policy(axes: Axes, agent: SavedAgent | Arrays) -> None:
    """The greedy action in every state. Advice may depend on the episode so far, so an advised
    agent's actions are drawn where it takes them. Bare arrays give the policy of Q alone."""
    palette = ListedColormap(list(ACTIONS.values()))
    axes.set_facecolor(colours.BLANK)
    if not isinstance(agent, Mapping) and agent.is_advised:
        episodes = agent.play(EPISODES)
        states = np.concatenate([episode.states[:-1] for episode in episodes])[:MOST_DOTS]
        actions = np.concatenate([episode.actions for episode in episodes])[:MOST_DOTS]
        axes.scatter(states[:, 0], states[:, 1], 6, actions, cmap=palette, vmin=0, vmax=2, lw=0)
        axes.axis(EXTENT)
    else:
        arrays = agent if isinstance(agent, Mapping) else agent.arrays
        q = _lattice(arrays).action_values(arrays)
        policy = np.rot90(np.where(np.isnan(q[..., 0]), np.nan, q.argmax(axis=-1)))
        axes.imshow(policy, palette, vmin=0, vmax=2, extent=EXTENT, interpolation="nearest")
    keys = [Patch(color=colour, label=action) for action, colour in ACTIONS.items()]
    axes.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    _label(axes)


def _lattice(agent: Arrays) -> Lattice:
    centres = (np.arange(SAMPLES) + 0.5) / SAMPLES
    return Lattice(agent, LEFT + (RIGHT - LEFT) * centres, TOP_SPEED * (2 * centres - 1))


def _label(axes: Axes) -> None:
    axes.set(xlabel="position", ylabel="velocity", aspect="auto")
