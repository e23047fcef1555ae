"""What is slow to find, and so is kept in the repository."""

from typing import Any, NamedTuple

import yaml

from benchmarks.heuristics.tasks import HERE, TASKS


class Record(NamedTuple):
    """A YAML file with an entry for each task."""

    file: str
    command: str  # that writes it

    def read(self) -> dict[str, Any]:
        return yaml.safe_load((HERE / self.file).read_text("utf-8")) or {}

    def update(self, task: str, entry: Any) -> None:
        entries = self.read() | {task: entry}
        ordered = {name: entries[name] for name in TASKS if name in entries}
        text = yaml.safe_dump(ordered, default_flow_style=None, sort_keys=False, width=100)
        (HERE / self.file).write_text(f"# Written by `{self.command}`.\n{text}", "utf-8")


OPTIMA = Record("optima.yaml", "python -m benchmarks.heuristics.optima")
TUNED = Record("tuned.yaml", "python -m benchmarks.heuristics --tune")
