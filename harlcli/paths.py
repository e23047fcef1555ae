"""The files that a config names, and where a run keeps its copies of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

INPUTS = "inputs"
DIGEST = "[0-9a-f]{12}"
KEPT_COPY = rf"{INPUTS}/({DIGEST})/([^/\n]+)"  # a pattern; its groups are the digest and the name


def map_paths(data: Any, change: Callable[[Path], Any]) -> Any:
    """Nested data with each path in it replaced by what `change` makes of it."""
    if isinstance(data, dict):
        return {key: map_paths(value, change) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [map_paths(item, change) for item in data]
    return change(data) if isinstance(data, Path) else data
