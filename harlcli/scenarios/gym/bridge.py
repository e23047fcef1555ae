"""Any Gymnasium environment, stepped by the compiled loop through a callback."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from harlcli.core.episode import BROKEN
from harlcli.core.random import Random
from harlcli.jit.host import Callback, call_back
from harlcli.jit.struct import Arrays, Fixed, Floats, Mask, Vector, zeros
from harlcli.scenarios.gym.description import describe
from harlcli.scenarios.gym.driver import Driver
from harlcli.scenarios.gym.environment import Environment
from harlcli.scenarios.gym.making import Env, Factory, factory
from harlcli.scenarios.gym.observations import require_sizes, writer
from harlcli.scenarios.gym.settings import GymnasiumSettings
from harlcli.usercode.sources import Sources


class Bridge(Environment):
    trusted: Fixed[bool] = False
    size: Fixed[int]
    observed: Floats  # the state, then the reward
    mask: Vector
    world_seed: int  # of what the trial's environment draws as it is imported and made
    reset_address: int
    step_address: int

    def __init__(self, given: GymnasiumSettings, sources: Sources) -> None:
        described = describe(given, sources)
        super().__init__(given, described)
        self.sources = sources
        self.make_env: Callable[[Factory], AbstractContextManager[Env]] = Factory.make
        self.hosting, self.draws_worlds = sources.registration.hosting, described.draws_worlds
        self.has_model = self.resumable = False
        self.no_model = "a Gymnasium environment offers none; a compiled scenario would"
        self.defines_success |= described.names_success
        self.trusts_bounds = bool(described.known_as)
        self.size = len(self.dimensions)
        self.observed, self.mask = zeros(self.size + 1), self.real_actions.copy()

    def begin_trial(self, rng: Random) -> None:
        self.world_seed = rng.bits() >> 21
        self.has_reported = False

    def start(self, state: Floats, rng: Random) -> None:
        broken = call_back(self.reset_address, rng.bits() >> 21) == BROKEN
        self.read(state)
        if broken:
            state[0] = np.nan

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        ending = call_back(self.step_address, action)
        self.read(state)
        return self.observed[self.size], ending

    def read(self, state: Floats) -> None:
        for d in range(self.size):
            state[d] = self.observed[d]

    def allowed(self, state: Floats) -> Mask:
        return self.mask > 0.0

    def state_of(self, observation: Any) -> Floats:
        state = np.empty(self.size)
        require_sizes(self.described.observations.shape, observation)
        writer(self.described.observations.shape, state)(observation)
        return state

    def allowed_by(self, mask: Any) -> Any:
        if isinstance(self.action_choices[0], int):
            return super().allowed_by(mask)
        return self.described.actions.allowed(mask)

    def state_dict(self) -> Arrays:
        return {"masked": np.array(True)} if self.needs_masks else {}

    def load_state_dict(self, saved: Arrays) -> None:
        self.needs_masks = "masked" in saved

    @contextmanager
    def opened(self) -> Iterator[None]:
        with (
            factory(self.given, self.sources, self.world_seed) as source,
            self.make_env(source) as env,
        ):
            driver = Driver(self, env, source)
            callbacks = Callback(driver.reset), Callback(driver.step)
            addresses = (
                ctypes.cast(callback, ctypes.c_void_p).value or 0 for callback in callbacks
            )
            self.reset_address, self.step_address = addresses
            try:
                yield
            finally:
                driver.raise_failure()
