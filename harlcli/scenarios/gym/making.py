"""Makes an environment such that it depends on nothing but its settings, its files and a seed."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec, load_env_creator

from harlcli.core.scenario import Hosting
from harlcli.errors import SettingError
from harlcli.paths import map_paths
from harlcli.scenarios.gym.arguments import typed, untyped
from harlcli.scenarios.gym.registration import users_spec, wrapper_of
from harlcli.scenarios.gym.settings import GymnasiumSettings, Wrapping
from harlcli.usercode.isolation import Isolation, isolated
from harlcli.usercode.loading import FAILURES, describe_failure
from harlcli.usercode.seeding import Generators, seeded
from harlcli.usercode.sources import Sources

DEFAULT_TIME_LIMIT = 1000

Env = gymnasium.Env[Any, Any]


class Factory(NamedTuple):
    given: GymnasiumSettings
    spec: EnvSpec
    kwargs: dict[str, Any]  # with each data file as a path on this machine
    paths: dict[Path, Path]  # from each data file that the config names to that path
    generators: Generators
    isolation: Isolation | None  # Gymnasium's own environments need none

    @property
    def time_limit(self) -> int:
        """Unless the config gives `max_steps`."""
        wrapped = (each.kwargs.get("max_episode_steps") for each in self.given.wrapping)
        limits = [
            n for n in (self.spec.max_episode_steps, *wrapped) if isinstance(n, int) and n > 0
        ]
        return min(limits, default=DEFAULT_TIME_LIMIT)

    @property
    def reset_options(self) -> dict[str, Any]:
        """Fresh arguments for `reset`, which need not take `options` unless there are some."""
        options = self.given.reset_options
        return {} if options is None else {"options": untyped(options, "reset_options")}

    @contextmanager
    def make(self, **options: Any) -> Iterator[Env]:
        with _reported(self.given, "made"), _warning_once():
            env = self._create(options)
        try:
            for place, wrapping in enumerate(self.given.wrapping):
                env = self._wrapped(env, wrapping, f"wrappers.{place}")
            yield env
        finally:
            with _reported(self.given, "closed"):
                env.close()

    def _create(self, options: dict[str, Any]) -> Env:
        spec, entry_point = self.spec, self.spec.entry_point
        creator: Any = (
            load_env_creator(entry_point) if isinstance(entry_point, str) else entry_point
        )
        kwargs = typed(self.kwargs, creator, spec.kwargs, "kwargs") | options
        lake = {"map_name": "4x4", "desc": None} | spec.kwargs | kwargs
        if "frozen_lake" in str(creator) and lake["map_name"] is lake["desc"] is None:
            raise SettingError(
                "scenario.kwargs.map_name",
                "null draws a random map that no seed fixes; give its rows as `desc`, "
                "such as those of Gymnasium's `generate_random_map(seed=0)`",
            )
        limit = self.given.max_steps or self.time_limit
        if self.given.wrappers and (limit == self.time_limit or not spec.max_episode_steps):
            limit = spec.max_episode_steps or -1  # a wrapper may count steps differently
        return gymnasium.make(spec, limit, disable_env_checker=True, **kwargs)

    def _wrapped(self, env: Env, wrapping: Wrapping, key: str) -> Env:
        with _reported(self.given, "wrapped", f"scenario.{key}"):
            wrapper = wrapper_of(wrapping, self.given, f"scenario.{key}")
            wrapped = wrapper(env, **typed(wrapping.kwargs, wrapper, {}, key))
        if not isinstance(wrapped, gymnasium.Env):
            raise SettingError(f"scenario.{key}", f"{wrapping.name} does not return an environment")
        return wrapped

    def try_step(self, env: Env) -> None:
        with _reported(self.given, "stepped"):
            env.reset(seed=0, **self.reset_options)
            reward = env.step(env.action_space.sample())[1]
        require_one_reward(reward)


def require_one_reward(reward: Any) -> None:
    if np.size(reward) > 1:
        raise SettingError(
            "scenario.wrappers",
            f"the reward is a vector of {np.size(reward)} numbers, and harl needs one; weigh them "
            f"with a wrapper, such as {{mo_gymnasium.wrappers.LinearReward: "
            f"{{weight: {[1] * np.size(reward)}}}}}",
        )


@contextmanager
def factory(
    given: GymnasiumSettings, sources: Sources, seed: int, copies: bool = False
) -> Iterator[Factory]:
    """A block in which the environment can be made and stepped. It is given temporary copies of
    its data files if `copies` is set, or if this machine lacks them."""
    with ExitStack() as stack:
        paths: dict[Path, Path] = {}

        def on_disk(path: Path) -> str:
            if path not in paths:
                paths[path] = path if path.exists() and not copies else _copy(path, sources, stack)
            return str(paths[path])

        kwargs, registration = map_paths(given.kwargs, on_disk), sources.registration
        if registration.hosting is Hosting.HOLDS_GIL:
            generators = stack.enter_context(seeded(seed))
            yield Factory(given, registration.spec, kwargs, paths, generators, None)
            return
        key = given.id, given.file and sources.key(given.file), registration.key
        # Imports may be skipped, so they draw from a stream that the environment does not share.
        isolation = stack.enter_context(isolated(sources, key, seed ^ 1 << 31))
        isolation.inputs = dict.fromkeys(paths.values())
        spec = stack.enter_context(users_spec(given, isolation))
        if isinstance(spec.entry_point, str):
            with _reported(given, "made"):
                load_env_creator(spec.entry_point)
        isolation.generators.seed(seed)
        yield Factory(given, spec, kwargs, paths, isolation.generators, isolation)


def _copy(path: Path, sources: Sources, stack: ExitStack) -> Path:
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
    for file, content in sources.items():
        if file.is_relative_to(path):
            target = copy / file.relative_to(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    return copy


@contextmanager
def _reported(given: GymnasiumSettings, action: str, key: str = "") -> Iterator[None]:
    try:
        yield
    except SettingError:
        raise
    except gymnasium.error.DependencyNotInstalled as error:
        raise SettingError("scenario.id", str(error)) from None
    except FAILURES as error:
        key = key or ("scenario.kwargs" if given.kwargs else "scenario")
        raise SettingError(
            key, f"the environment could not be {action}: {describe_failure(error)}"
        ) from None


@contextmanager
def _warning_once() -> Iterator[None]:
    """Python forgets what it has shown whenever its filters are touched, as for each trial."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    finally:
        for each in caught:
            _show(str(each.message), cast(Any, each.category), each.filename, each.lineno)


@cache
def _show(message: str, category: type[Warning], file: str, line: int) -> None:
    warnings.showwarning(message, category, file, line)
