"""Keeps the record of what a run's own code depends on, and refuses to go on once that changes."""

from collections.abc import Mapping
from typing import Any

from harlcli.errors import InputError
from harlcli.store.configs import DEPENDENCIES
from harlcli.store.run import RunDirectory
from harlcli.usercode.dependencies import Dependencies
from harlcli.usercode.sources import Sources


def recorded(manifest: Mapping[str, Any]) -> Dependencies:
    return Dependencies(manifest.get(DEPENDENCIES, {}))


def facts(settings: Mapping[str, Any], dependencies: Dependencies) -> dict[str, Any]:
    """The entries of a manifest that record them: by where they were found, and among its
    settings by names that hold on any machine."""
    plain = {key: value for key, value in settings.items() if key != DEPENDENCIES}
    if not dependencies:
        return {"settings": plain}
    portable = dependencies.portable()
    return {
        "settings": plain | ({DEPENDENCIES: portable} if portable else {}),
        DEPENDENCIES: dict(dependencies),
    }


def require_same_dependencies(run: RunDirectory, sources: Sources) -> None:
    if changed := recorded(run.manifest).outdated(sources.dependencies, sources.roots):
        raise InputError(
            f"{run.path}: was made with {', '.join(changed)}, which has since changed or gone; "
            "restore it, or run its config.yaml afresh"
        )
