"""The Python side of the bridge, which steps the environment when the compiled loop calls."""

import copy
import traceback
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.wrappers import OrderEnforcing, TimeLimit

from harlcli.core.episode import BROKEN, RUNNING, TERMINATED, TRUNCATED
from harlcli.errors import HarlError, SettingError
from harlcli.scenarios.gym import observations
from harlcli.scenarios.gym.making import Env, Factory, require_one_reward
from harlcli.usercode.loading import describe_failure

if TYPE_CHECKING:
    from harlcli.scenarios.gym.bridge import Bridge

CONTRACT = (
    ". `reset` must return (observation, info), and `step` (observation, reward, terminated, "
    "truncated, info), with observations that fit `observation_space`"
)


class Driver:
    """An exception cannot cross a callback, so it is kept for later."""

    def __init__(self, bridge: Bridge, env: Env, source: Factory) -> None:
        self.bridge, self.env, self.source = bridge, _without_idle_wrappers(env, source), source
        self.failure: BaseException | None = None
        self.choices = bridge.action_choices
        self.reward: Any = bridge.observed[-1:].data
        self.write_state = observations.writer(
            bridge.described.observations.shape, bridge.observed[:-1]
        )
        self.is_discrete = isinstance(self.choices[0], int)
        # An environment may change its action in place.
        self.copy = np.ndarray.copy if isinstance(self.choices[0], np.ndarray) else copy.deepcopy
        self.mask = bridge.mask[: bridge.actions]
        self.flags = self.mask.data  # a memoryview is quicker than NumPy for a few numbers
        space = env.observation_space
        self.mask_in_observation = (
            isinstance(space, gymnasium.spaces.Dict) and "action_mask" in space.spaces
        )
        self.ask_mask = (
            env.get_wrapper_attr("action_masks") if env.has_wrapper_attr("action_masks") else None
        )
        self.may_mask = bool(self.mask_in_observation or self.ask_mask)
        self.mask[:], bridge.needs_masks = 1.0, self.may_mask
        layers = env.unwrapped, env
        tops = (s for layer in layers for s in (layer.action_space, layer.observation_space))
        self.spaces = list({id(s): s for top in tops for s in _with_parts(top)}.values())

    def reset(self, seed: int) -> int:
        try:
            if self.source.isolation:
                self.source.generators.seed(seed)
                for space in self.spaces:  # if it is ever sampled, the generators then seed it
                    space._np_random = None
                gymnasium.Env.reset(self.env.unwrapped, seed=seed)  # in case its own forgets to
            observation, info = self.env.reset(seed=seed, **self.source.reset_options)
            self.write_state(observation)
            self.bridge.reported = False
            self.read_extras(observation, info, RUNNING)
        except BaseException as error:
            self.failure = error
            return BROKEN
        return RUNNING

    def step(self, action: int) -> int:
        try:
            choice = self.choices[action]
            observation, reward, terminated, truncated, info = self.env.step(
                choice if self.is_discrete else self.copy(choice)
            )
            try:
                self.reward[0] = reward
            except TypeError:
                require_one_reward(reward)
                raise
            self.write_state(observation)
            ending = TERMINATED if terminated else TRUNCATED if truncated else RUNNING
            if self.may_mask or (info and ("is_success" in info or "action_mask" in info)):
                self.read_extras(observation, info, ending)
        except BaseException as error:
            self.failure = error
            return BROKEN
        return ending

    def read_extras(self, observation: Any, info: dict[str, Any], ending: int) -> None:
        if "is_success" in info:
            self.bridge.reported, self.bridge.has_reported = info["is_success"], True
        if self.mask_in_observation:
            mask = observation["action_mask"]
        else:
            mask = self.ask_mask() if self.ask_mask else info.get("action_mask")
        if mask is not None:
            self.mask[...] = mask if self.is_discrete else self.bridge.allowed_by(mask)
            if any(self.flags):
                if not self.may_mask:
                    self.may_mask = self.bridge.needs_masks = True
                return
            if ending == RUNNING:
                raise ValueError("its action mask allows no action, but the episode has not ended")
        self.mask[...] = 1.0

    def raise_failure(self) -> None:
        if isinstance(self.failure, KeyboardInterrupt):
            raise self.failure from None
        if isinstance(self.failure, SettingError):
            raise HarlError(f"{self.failure.key}: {self.failure.problem}") from None
        if self.failure:
            last = traceback.extract_tb(self.failure.__traceback__)[-1].filename
            misfit = last in (__file__, observations.__file__, gymnasium.wrappers.common.__file__)
            cause = describe_failure(self.failure) + CONTRACT * misfit
            raise HarlError(f"the environment failed: {cause}") from None


def _with_parts(space: gymnasium.Space[Any]) -> list[Any]:
    parts = getattr(space, "spaces", ())
    parts = parts.values() if isinstance(parts, dict) else parts
    return [space, *(inner for part in parts for inner in _with_parts(part))]


def _without_idle_wrappers(env: Env, source: Factory) -> Env:
    """The loop itself keeps the time limit and resets first. So the two wrappers that Gymnasium
    adds for that only take time, unless others lie outside them."""
    if not (source.given.wrappers or source.spec.additional_wrappers):
        for idle in (TimeLimit, OrderEnforcing):
            env = env.env if isinstance(env, idle) else env
    return env
