"""Watches what an environment does with the files that its arguments name."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from harlcli.errors import SettingError
from harlcli.scenarios.gym.making import Env, factory
from harlcli.scenarios.gym.settings import GymnasiumSettings
from harlcli.usercode.auditing import listening
from harlcli.usercode.loading import FAILURES
from harlcli.usercode.sources import Sources

MAX_STEPS = 1000


def file_use(given: GymnasiumSettings, sources: Sources) -> tuple[dict[Path, str | None], bool]:
    """Whether each is "read" or "written" by the end of a first episode, and whether the
    environment works when it is given copies."""
    with factory(given, sources, seed=0, copies=True) as source:
        if not source.isolation:
            return dict.fromkeys(source.paths, "ignored"), True
        uses, works = source.isolation.inputs, False
        source.isolation.protects_inputs = False
        before = {copy: _listing(copy.parent) for copy in uses}
        with suppress(SettingError, OSError), source.make() as env:
            if not all(uses.values()):
                _play(env, source.reset_options)
            works = True
        # Compiled libraries open files unseen.
        uses |= {copy: "written" for copy in uses if _listing(copy.parent) != before[copy]}
        return {path: uses[copy] for path, copy in source.paths.items()}, works


@listening(None)
def _listing(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def _play(env: Env, options: dict[str, Any]) -> None:
    """Only trouble with a file matters here. Any other shows in the trials."""
    try:
        _, info = env.reset(seed=0, **options)
        for _ in range(MAX_STEPS):
            *_, terminated, truncated, info = env.step(
                env.action_space.sample(info.get("action_mask"))
            )
            if terminated or truncated:
                return
    except OSError:
        raise
    except FAILURES:
        return
