"""python -m benchmarks.heuristics [TASK...] [--tune] [--out DIR] [--planner KEY=VALUE]"""

import argparse
from pathlib import Path

from benchmarks.heuristics import every_heuristic, thresholds
from benchmarks.heuristics.contest import Options, contest, report_on
from benchmarks.heuristics.records import TUNED
from benchmarks.heuristics.tables import cuts, excesses
from benchmarks.heuristics.tasks import DEVELOPMENT, HELD_OUT, TASKS
from benchmarks.heuristics.tuning import tune
from harlcli import HarlError, InputError
from harlcli.analysis.formats.markdown import markdown
from harlcli.analysis.tables import Table
from harlcli.cli.terminal import say, show
from harlcli.store.files import new_directory

SETS = {"development": DEVELOPMENT, "held_out": HELD_OUT}
PARTS = {"every_heuristic": every_heuristic.tables, "thresholds": thresholds.tables}
NAMES = [*TASKS, *SETS, *PARTS]
DEFAULT = [*SETS, "thresholds"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.heuristics")
    add = parser.add_argument
    add(
        "names",
        nargs="*",
        metavar="TASK",
        help=f"of {', '.join(NAMES)}; default: {', '.join(DEFAULT)}",
    )
    add("--tune", action="store_true", help=f"only tune the tasks' rivals, into {TUNED.file}")
    add("--out", type=Path, help="runs already in it are kept; default: a new one under runs")
    add("--planner", action="append", default=[], metavar="KEY=VALUE", help="overrides its config")
    add("--workers", type=int, help="default: every core")
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in NAMES]:
        parser.error(f"there is no task {unknown[0]!r}; choose from {', '.join(NAMES)}")
    chosen = {member for name in given.names or DEFAULT for member in SETS.get(name, [name])}
    tasks = [name for name in TASKS if name in chosen]
    try:
        if given.tune:
            for name in tasks:
                say(f"Tuning on {TASKS[name].title}")
                TUNED.update(name, tune(TASKS[name], TUNED.read().get(name, {}), given.workers))
            return
        out = given.out or new_directory(Path("runs"), "heuristics")
        options = Options(out, given.workers, given.planner)
        if tasks:
            compare(tasks, options)
        for part in filter(chosen.__contains__, PARTS):
            publish(PARTS[part](options), out / f"{part}.md")
        say(f"The runs and results are in {out}")
    except HarlError as error:
        parser.exit(2 if isinstance(error, InputError) else 1, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130)


def compare(tasks: list[str], options: Options) -> None:
    results, tables = {}, []
    for name in tasks:
        say(f"Running {TASKS[name].title}")
        results[name] = contest(name, options)
    for part, members in SETS.items():
        title = f"{part.replace('_', '-').capitalize()} tasks"
        if found := {name: runs for name, runs in results.items() if name in members}:
            tables += [excesses(title, found), cuts(title, found)]
            if len(found) > 1:
                report = report_on(found)
                tables.append(report.table("aggregate")._replace(title=f"{title}: aggregate"))
                report.write_figures(options.out / part, plots=["aggregate"])
    publish(tables, options.out / "heuristics.md")


def publish(tables: list[Table], file: Path) -> None:
    for table in tables:
        show(table)
    file.write_text(markdown(tables), encoding="utf-8")


if __name__ == "__main__":
    main()
