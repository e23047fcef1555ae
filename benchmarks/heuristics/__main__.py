"""python -m benchmarks.heuristics [TASK...] [--out DIR] [--workers N]"""

import argparse
from pathlib import Path

from benchmarks.heuristics.contest import contest
from benchmarks.heuristics.figure import PANELS, curves
from benchmarks.heuristics.tables import across_tasks, within_task
from benchmarks.heuristics.tasks import TASKS
from harlcli import HarlError, InputError
from harlcli.analysis.figures.style import encode
from harlcli.analysis.formats.markdown import markdown
from harlcli.cli.terminal import say, show
from harlcli.store.files import new_directory


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.heuristics")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"of {', '.join(TASKS)}")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="default: runs")
    parser.add_argument("--workers", type=int, help="default: every core")
    given = parser.parse_args()
    if unknown := [task for task in given.tasks if task not in TASKS]:
        parser.error(f"there is no task {unknown[0]!r}; choose from {', '.join(TASKS)}")
    try:
        compare(given.tasks or list(TASKS), new_directory(given.out, "heuristics"), given.workers)
    except HarlError as error:
        parser.exit(2 if isinstance(error, InputError) else 1, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130)


def compare(tasks: list[str], out: Path, workers: int | None) -> None:
    standings, tables = {}, []
    for task in tasks:
        say(f"Running {TASKS[task].title}")
        standings[task] = contest(TASKS[task], out=out / task, workers=workers)
        if TASKS[task].in_full:
            tables.append(within_task(task, standings[task]))
    tables.append(across_tasks(standings))
    for table in tables:
        show(table)
    (out / "heuristics.md").write_text(markdown(tables), encoding="utf-8")
    if standings.keys() >= set(PANELS):
        (out / "heuristics.png").write_bytes(encode(curves(standings), "png", dpi=90))
    say(f"The runs, tables and figure are in {out}")


if __name__ == "__main__":
    main()
