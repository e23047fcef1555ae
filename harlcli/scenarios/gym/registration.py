"""Finds the registration of the environment that a config names."""

import inspect
import io
import pickle
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module, metadata
from typing import Any

import cloudpickle
import gymnasium
from gymnasium.envs.registration import (
    EnvSpec,
    find_highest_version,
    get_env_id,
    parse_env_id,
)

from harlcli.core.scenario import Hosting
from harlcli.errors import SettingError
from harlcli.scenarios.gym.settings import GymnasiumSettings, Wrapping
from harlcli.settings import suggest
from harlcli.usercode.isolation import Isolation, current
from harlcli.usercode.libraries import is_library
from harlcli.usercode.loading import FAILURES, describe_failure, only_subclass, run_module

# By how their ids begin. Both are extras.
PACKAGES = {"MiniGrid-": "minigrid", "MinAtar/": "minatar"}


@dataclass(frozen=True)
class Registration:
    """Where an environment can run, and its spec if only this process's registry has it."""

    hosting: Hosting
    spec: EnvSpec | bytes | None = None  # pickled, where each trial is to get a copy of its own

    @classmethod
    def of(cls, given: GymnasiumSettings) -> Registration:
        if given.file or ":" in str(given.id) or _unimported_package(str(given.id)):
            return cls(Hosting.OWN_PROCESS)
        spec = _look_up(str(given.id))
        try:
            _Copier(pickled := io.BytesIO()).dump(spec)
        except Exception:  # pickling raises whatever an object's own `__reduce__` does
            return cls(Hosting.THIS_PROCESS, spec)
        wrappers = (wrapper.entry_point for wrapper in spec.additional_wrappers)
        is_own = all(package_of(part) == "gymnasium" for part in (spec.entry_point, *wrappers))
        if is_own and not given.wrappers:
            return cls(Hosting.HOLDS_GIL, spec)
        return cls(Hosting.OWN_PROCESS, pickled.getvalue())

    @property
    def key(self) -> Any:
        """Tells apart what was registered under one id at different times."""
        return self.spec if isinstance(self.spec, bytes | None) else repr(self.spec)


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles a notebook's class so that each load makes a new class, with fresh attributes."""

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2:
            make, (*arguments, _tracking_id, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


def _unimported_package(env_id: str) -> str:
    """The one that has yet to register this id, if its name tells."""
    is_known = any(env_id in (name, name.rpartition("-v")[0]) for name in gymnasium.registry)
    return "" if is_known else next((p for s, p in PACKAGES.items() if env_id.startswith(s)), "")


def is_built_in(spec: EnvSpec) -> bool:
    """Whether Gymnasium itself registers this id."""
    return (
        f'id="{spec.id}"' in _built_in_registrations()
        and package_of(spec.entry_point) == "gymnasium"
    )


@cache
def _built_in_registrations() -> str:
    return inspect.getsource(gymnasium.envs)  # the registry does not say who made an entry


def package_of(entry_point: Any) -> str:
    home = entry_point if isinstance(entry_point, str) else getattr(entry_point, "__module__", "")
    return home.partition(":")[0].partition(".")[0]


@contextmanager
def users_spec(given: GymnasiumSettings, isolation: Isolation) -> Iterator[EnvSpec]:
    """Runs the user's code for an environment. What that registers lasts for the block."""
    registry, registered = gymnasium.registry, isolation.imports.registered
    before = dict(registry)
    registry.update(registered)  # by modules that are not run again
    try:
        with warnings.catch_warnings(action="ignore"):  # about ids that are registered again
            spec = _load(given, isolation, before)
        yield spec
    finally:
        for name in registry.keys() - before.keys():
            if not is_library(package_of(registry[name].entry_point)):
                del registry[name]
        registry.update(before)


def _load(given: GymnasiumSettings, isolation: Isolation, before: dict[str, Any]) -> EnvSpec:
    spec = isolation.sources.registration.spec
    module_name, _, name = str(given.id).rpartition(":")
    module = run_module(given.file, isolation.sources[given.file]) if given.file else None
    package = module_name or _unimported_package(name)
    try:
        if spec:
            spec = pickle.loads(spec) if isinstance(spec, bytes) else spec
        elif package:
            _register(package, name)
    except ImportError as error:
        cure = "install it, add its folder to PYTHONPATH, or name a single file as `scenario.file`"
        if package in PACKAGES.values():
            cure = f"install it with `pip install {package}`"
        raise SettingError("scenario.id", f"{error}; {cure}") from None
    except FAILURES as error:
        raise SettingError("scenario.id", describe_failure(error)) from None
    registered = isolation.imports.registered
    registered.update({k: s for k, s in gymnasium.registry.items() if s is not before.get(k)})
    if not (module and given.file):
        return spec or _look_up(name)
    if not given.id:
        creator: Any = only_subclass(module, gymnasium.Env)
        return EnvSpec("Custom-v0", creator)
    spec = _look_up(name)
    # Otherwise it may come from a package that the file imports, and that was already loaded.
    if (
        spec.id not in registered
        and package_of(spec.entry_point) == "gymnasium"
        and not given.wrappers
    ):
        raise SettingError(
            "scenario.file",
            f"does not register {given.id}; set `scenario.id: null` to use the environment "
            "that it defines, or `scenario.file: null` to do without it",
        )
    home, _, attribute = str(spec.entry_point).partition(":")
    if home == given.file.stem and hasattr(module, attribute):
        spec = replace(spec, entry_point=getattr(module, attribute))
    return spec


def _register(module: str, env_id: str) -> None:
    """Some packages, such as MinAtar, register only through an entry point that Gymnasium no
    longer loads."""
    import_module(module)
    if env_id not in gymnasium.registry:
        for entry in metadata.entry_points(group="gymnasium.envs"):
            if package_of(entry.value) == package_of(module) and entry.attr:
                entry.load()()


def wrapper_of(wrapping: Wrapping, given: GymnasiumSettings, key: str) -> Callable[..., Any]:
    """A name without a module is looked for in its `file`, in `scenario.file`, and then among
    Gymnasium's."""
    home, _, name = wrapping.name.replace(":", ".").rpartition(".")
    file = wrapping.file or (None if home else given.file)
    module: Any = file and run_module(file, current().sources[file])
    if not (wrapping.file or hasattr(module, name)):
        try:
            module = pkgutil.resolve_name(home or "gymnasium.wrappers")
        except (ImportError, AttributeError, ValueError) as error:
            raise SettingError(key, f"{wrapping.name!r} cannot be imported: {error}") from None
    wrapper: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(wrapper):
        classes = (each for each in dir(module) if each[0].isupper())
        raise SettingError(key, f"there is no {wrapping.name!r}; {suggest(name, classes)}")
    return wrapper


def _look_up(env_id: str) -> EnvSpec:
    """As in `gymnasium.make`, an id without a version means the latest."""
    try:
        namespace, name, version = parse_env_id(env_id)
        if version is None:
            env_id = get_env_id(namespace, name, find_highest_version(namespace, name))
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.spec(env_id)
    except gymnasium.error.Error as error:
        raise SettingError("scenario.id", str(error)) from None
