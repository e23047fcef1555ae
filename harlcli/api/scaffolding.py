"""What helps users write configs: the shipped examples and the JSON Schema."""

import shutil
from pathlib import Path

from harlcli.errors import InputError


def shipped_configs() -> Path:
    """Inside the package when it is installed from a wheel; beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parent / "configs"


def init(directory: Path) -> tuple[list[Path], list[Path]]:
    """Copy the shipped configs to `directory/configs`. Returns the files written and those kept."""
    written: list[Path] = []
    kept: list[Path] = []
    shipped = shipped_configs()
    for source in sorted(
        file for file in shipped.rglob("*") if file.suffix in (".yaml", ".txt", ".py")
    ):
        target = directory / "configs" / source.relative_to(shipped)
        (kept if target.exists() else written).append(target)
        try:
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
        except OSError as error:
            raise InputError(f"{target}: cannot be written: {error.strerror}") from None
    return written, kept
