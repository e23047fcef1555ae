"""What harl must know of an environment before any trial. A user's is looked at in a worker
process, where it can crash safely, and what is found there travels with the job."""

import importlib
import inspect
import logging
import pickle
import re
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache, lru_cache
from typing import Any, NamedTuple

import cloudpickle
import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from harlcli.core.scenario import Hosting
from harlcli.errors import SettingError
from harlcli.scenarios import cartpole
from harlcli.scenarios.gym.actions import Actions, finite_actions
from harlcli.scenarios.gym.making import Env, Factory, factory
from harlcli.scenarios.gym.observations import Observations
from harlcli.scenarios.gym.registration import Registration, is_built_in, package_of
from harlcli.scenarios.gym.settings import GymnasiumSettings
from harlcli.usercode import libraries, processes
from harlcli.usercode.sources import Sources
from harlcli.usercode.state import state_digest

log = logging.getLogger(__name__)

NEUTRAL_WRAPPERS = (TimeLimit, OrderEnforcing, PassiveEnvChecker)
SUCCESS_KEY = re.compile(rb"""["']is_success["']|\bis_success=""")


class Description(NamedTuple):
    id: str  # with its version
    packages: list[str]  # the installed ones that define it
    known_as: str  # such as "cartpole", if it is one of Gymnasium's own and nothing alters it
    actions: Actions
    observations: Observations
    time_limit: int
    reward_threshold: float | None
    draws_worlds: bool
    names_success: bool  # whether its code has the key `is_success`
    goals: list[int]  # FrozenLake's states that are marked G
    render_modes: list[str]
    extra: Any  # whatever the scenario has asked for


Examiner = Callable[[Env, int], Any]
"""Finds `Description.extra`, given the environment and its time limit."""


def describe(
    given: GymnasiumSettings, sources: Sources, examine: Examiner | None = None
) -> Description:
    if not sources.description:
        sources.registration = Registration.of(given)
        if sources.registration.hosting is Hosting.HOLDS_GIL:
            found = _described_once(cloudpickle.dumps((given, sources)), examine)
        else:
            found = _described_afresh(given, sources, examine)
        sources.take(found)
        if left_out := found.description.observations.left_out:
            _warn_once(f"Left out of the observations, as not numbers: {', '.join(left_out)}.")
    description: Description = sources.description
    return description


_warn_once = cache(log.warning)  # every cell of a sweep would repeat it


@lru_cache(maxsize=8)  # every cell of a sweep asks again, and settings cannot be hashed
def _described_once(pickled: bytes, examine: Examiner | None) -> Sources:
    given, sources = pickle.loads(pickled)
    return _described(given, sources, examine)


_package_digests: dict[str, str] = {}


def _described_afresh(
    given: GymnasiumSettings, sources: Sources, examine: Examiner | None
) -> Sources:
    """By new workers, if the present ones may have imported a package that has since changed."""
    found = where_safe(_described, given, sources, examine)
    digests = {name: found.dependencies[name] for name in found.description.packages}
    is_stale = any(_package_digests.get(name, new) != new for name, new in digests.items())
    _package_digests.update(digests)
    if is_stale:
        processes.stop()
        return where_safe(_described, given, sources, examine)
    return found


def where_safe[T](
    function: Callable[..., T], given: GymnasiumSettings, sources: Sources, *arguments: Any
) -> T:
    """The result of a function that makes the environment, in a worker process if it needs one."""
    sources.registration = sources.registration or Registration.of(given)
    if sources.registration.hosting is not Hosting.OWN_PROCESS:
        return function(given, sources, *arguments)
    try:
        return processes.call(function, given, sources, *arguments)
    except BrokenExecutor as error:
        cause = processes.cause_of_loss(error)
        raise SettingError(
            "scenario", f"the environment ended its process as it was made ({cause})"
        ) from None


def _described(given: GymnasiumSettings, sources: Sources, examine: Examiner | None) -> Sources:
    importlib.invalidate_caches()  # files may be newer than this process
    with factory(given, sources, seed=0) as source:
        _record_registration(source.spec, sources)
        undisturbed = source.generators.state()
        with source.make() as env:
            drew = source.generators.state() != undisturbed
            drew |= bool(source.isolation and source.isolation.imports.drew)
            spec, layers = source.spec, _layers(env)
            packages = _defining_packages(source, layers)
            sources.dependencies.add({name: libraries.package_digest(name) for name in packages})
            known_as = _known_as(layers)
            lake: Any = np.ravel(env.get_wrapper_attr("desc")) if known_as == "frozenlake" else []
            sources.description = Description(
                spec.id,
                packages,
                known_as,
                finite_actions(env.action_space, given.action_bins),
                Observations.of(_observation_space(env, known_as), given.observe),
                source.time_limit,
                spec.reward_threshold if _keeps_rewards(given, layers) else None,
                drew,
                not known_as and _names_success(sources, packages),
                [state for state, letter in enumerate(lake) if letter == b"G"],
                list(env.metadata.get("render_modes", ())),
                examine and examine(env, given.max_steps or source.time_limit),
            )
            if env.has_wrapper_attr("reward_space"):  # as in MO-Gymnasium
                source.try_step(env)
    return sources


def _layers(env: Env) -> list[Env]:
    return [env, *_layers(env.env)] if isinstance(env, gymnasium.Wrapper) else [env]


def _known_as(layers: list[Env]) -> str:
    *wrappers, core = map(type, layers)
    if package_of(core) != "gymnasium" or not set(wrappers) <= set(NEUTRAL_WRAPPERS):
        return ""
    return core.__name__.removesuffix("Env").removesuffix("Jax").lower()


def _keeps_rewards(given: GymnasiumSettings, layers: list[Env]) -> bool:
    harmless = *NEUTRAL_WRAPPERS, gymnasium.ObservationWrapper, gymnasium.ActionWrapper
    return not given.wrappers or all(isinstance(layer, harmless) for layer in layers[:-1])


def _observation_space(env: Env, known_as: str) -> gymnasium.Space[Any]:
    """CartPole declares twice the positions that it allows, and no bounds on its speeds."""
    if known_as != "cartpole":
        return env.observation_space
    low, high, *_ = np.array(cartpole.DIMENSIONS).T
    return gymnasium.spaces.Box(low, high, dtype=np.float64)


def _defining_packages(source: Factory, layers: list[Env]) -> list[str]:
    """The installed packages, other than Gymnasium, of the environment and its wrappers."""
    parts = [source.spec.entry_point, *(cls for layer in layers for cls in type(layer).__mro__)]
    others = set(map(package_of, parts)) - libraries.ALWAYS_LIBRARIES - sys.stdlib_module_names
    return sorted(filter(libraries.is_library, others))


def _record_registration(spec: EnvSpec, sources: Sources) -> None:
    """One that the calling program has made is in no file, and nor is a notebook's class."""
    if not sources.registration.spec or is_built_in(spec):
        return
    if sources.registration.hosting is Hosting.THIS_PROCESS:  # playing changes its state
        members = inspect.getmembers_static(spec.entry_point, inspect.isfunction)
        digest = state_digest([function.__code__ for _, function in members])
    else:
        wrappers = spec.additional_wrappers
        digest = state_digest([spec.entry_point, spec.kwargs, wrappers])
    sources.dependencies.add({spec.id: digest} if digest else {})


def _names_success(sources: Sources, packages: list[str]) -> bool:
    spec = sources.registration.spec
    if spec and (not isinstance(spec, bytes) or b"is_success" in spec):
        return True
    code = [content for path, content in sources.items() if path.suffix == ".py"]
    code += [module.source for module in sources.modules.values()]
    code += [file.read_bytes() for name in packages for file in libraries.package_sources(name)]
    return any(map(SUCCESS_KEY.search, code))
