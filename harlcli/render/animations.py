"""The two animations: a trial as it learns its grid, and a saved agent as it plays."""

import logging
from collections.abc import Iterator

import numpy as np
from PIL import Image

from harlcli.errors import InputError
from harlcli.render.drawings import chart, rasterise
from harlcli.render.frames import MAX_FRAMES, Frame, Size, progress, spread
from harlcli.render.grids import GridRenderer
from harlcli.runner.replay import Replay
from harlcli.scenarios.gym.settings import EnvironmentSettings
from harlcli.store.manifest import RESULTS_VERSION, results_version
from harlcli.store.run import RunDirectory
lazy from harlcli.render.environments import record_frames

logger = logging.getLogger(__name__)

SHOWN_EPISODES = 32
FRAMES_PER_EPISODE, FRAMES_OF_LAST_EPISODE = 16, 80
FRAME_SECONDS, SLOWEST_FRAME_SECONDS = 0.05, 0.25
PLAYING_SECONDS = 6.0  # what a short episode is stretched to


def learning(run: RunDirectory, trial: int, room: Size) -> Iterator[Frame]:
    """A grid's trial, replayed. Ever more episodes are skipped, as they change ever less."""
    if trial not in run.trials["trial"]:
        raise InputError(f"{run.path}: has no finished trial {trial}; it has {len(run.trials)}")
    if results_version(run.manifest) != RESULTS_VERSION:
        logger.info("Another version of harl made this run, so the replay may differ from it.")
    episodes = int(run.trials["episodes"][run.trials["trial"] == trial][0])
    shown = set(np.geomspace(1, episodes, SHOWN_EPISODES).round().astype(int).tolist())
    # An episode is walked over what the one before it left.
    trajectories = Replay.of_training(run, trial).only(sorted(shown | {n - 1 for n in shown - {1}}))
    for trajectory in trajectories:
        if trajectory.number == 1:
            renderer = GridRenderer(trajectory.state_dict, room)
            known = renderer.of(trajectory.state_dict, blank=True)
        before, known = known, renderer.of(trajectory.state_dict)
        most = FRAMES_OF_LAST_EPISODE if trajectory.number == episodes else FRAMES_PER_EPISODE
        for step in spread(len(trajectory.actions), most) if trajectory.number in shown else ():
            caption = f"episode {trajectory.number:,} of {episodes:,}, {progress(trajectory, step)}"
            maps = before if step < len(trajectory.actions) else known
            yield renderer.frame(maps, trajectory.states[: step + 1], caption, FRAME_SECONDS)


def playing(run: RunDirectory, trial: int, room: Size) -> Iterator[Frame]:
    """One greedy episode of a saved agent. Only a grid is fitted to `room`."""
    agent, replay = run.agent(trial), Replay.of_agent(run, trial)
    settings = replay.runner.config.scenario
    shots: dict[int, Image.Image] = {}
    if isinstance(settings, EnvironmentSettings):
        trajectory, shots = record_frames(replay)
    else:
        trajectory = replay.first()
    steps = list(shots) or spread(len(trajectory.actions), MAX_FRAMES)
    seconds = float(np.clip(PLAYING_SECONDS / len(steps), FRAME_SECONDS, SLOWEST_FRAME_SECONDS))
    if "terrain" in agent:
        renderer = GridRenderer(agent, room)
        known = renderer.of(agent)
        for step in steps:
            yield renderer.frame(
                known, trajectory.states[: step + 1], progress(trajectory, step), seconds
            )
        return
    for step in steps:
        if drawing := replay.scenario.draw(trajectory.states[step]):
            picture = rasterise(drawing)
        else:
            picture = shots[step] if shots else chart(trajectory.states, step)
        yield Frame(picture, progress(trajectory, step), seconds)
