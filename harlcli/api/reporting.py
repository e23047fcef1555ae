"""Reports over any mix of runs and sweeps."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from harlcli.analysis.aggregate import Anchors, Metric, aggregate
from harlcli.analysis.comparisons import compare_with
from harlcli.analysis.contents import ReportContents, gather, retitle
from harlcli.analysis.curves import Along
from harlcli.analysis.figures.options import FigureOptions, require_choice
from harlcli.analysis.formats.data import report_data
from harlcli.analysis.formats.rendering import Format, render
from harlcli.analysis.labels import unused
from harlcli.analysis.report_tables import report_tables
from harlcli.analysis.tables import Table
from harlcli.config import document
from harlcli.errors import InputError
from harlcli.store.files import slug, write_whole
lazy from harlcli.analysis.figures.selection import (
    CaptionedFigure,
    aggregate_figures,
    line_keys,
    sweep_figures,
    task_figures,
)
lazy from harlcli.analysis.figures.style import encode
lazy from harlcli.analysis.formats.page import page

PathName = str | PathLike[str]
FigureFormat = Literal["png", "pdf", "svg"]


class Report:
    """Look at `problems` before trusting it: they say what is incomplete or was left out."""

    def __init__(self, contents: ReportContents) -> None:
        self._contents = contents
        self.tasks, self.sweeps, self.problems, self.aggregate = contents

    def __str__(self) -> str:
        return self.text()

    @property
    def tables(self) -> list[Table]:
        return report_tables(self._contents)

    def table(self, wanted: int | str) -> Table:
        """By its place from 1, or by a part of its title."""
        tables, text = self.tables, str(wanted).lower()
        numbered = [table for place, table in enumerate(tables, 1) if text == str(place)]
        leading = [table for table in tables if table.title.lower().startswith(text)]
        found = numbered or leading or [t for t in tables if text in t.title.lower()]
        if len(found) != 1:
            shown = [t for t in enumerate(tables, 1) if t[1] in (found or tables)]
            titles = "".join(f"\n  {place}: {table.title}" for place, table in shown)
            raise InputError(f"table {wanted!r}: must name one of these, or its number:{titles}")
        return found[0]

    def text(self, format: Format = "table", table: int | str | None = None) -> str:
        """Everything, or only one `table`."""
        require_choice(format, Format)
        if table is not None and format in ("csv", "json"):
            raise InputError(f"{format} has no separate tables; use table, markdown or latex")
        return render(
            format,
            lambda: self.tables if table is None else [self.table(table)],
            lambda: report_data(self._contents),
        )

    def figures(self, along: Along | None = None, **options: Any) -> Iterator[CaptionedFigure]:
        """Each figure's name, caption and Matplotlib `Figure`, drawn as it is asked for.

        Learning curves go `along` episodes or steps; by default, whichever is the budget. The
        options are `plots`, `lines_by`, `x_limits` and `y_limits`, as in `harl report`.
        """
        checked = self._checked(FigureOptions(along, **options))
        return itertools.chain(
            aggregate_figures(self.aggregate, checked),
            *(task_figures(task, checked) for task in self.tasks),
            *(sweep_figures(sweep, checked) for sweep in self.sweeps),
        )

    def write_figures(
        self,
        directory: PathName,
        format: FigureFormat = "png",
        along: Along | None = None,
        **options: Any,
    ) -> list[Path]:
        """A file for each of `figures(along, **options)`."""
        require_choice(format, FigureFormat)
        figures = self.figures(along, **options)
        files: list[Path] = []
        taken: set[str] = set()
        with _writing_in(folder := Path(directory)):
            for name, _, figure in figures:
                # Some file systems ignore case.
                stem = unused(slug(name.replace("+", " plus")).lower(), taken, "-")
                files.append(folder / f"{stem}.{format}")
                write_whole(files[-1], encode(figure, format))
        return files

    def write_html(self, file: PathName, along: Along | None = None, **options: Any) -> Path:
        """One page with the tables, figures, configs and provenance."""
        checked = self._checked(FigureOptions(along, **options))
        path = Path(file)
        if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
            raise InputError(f"{path}: exists and is not an .html file, so it is not replaced")
        with _writing_in(path.parent):
            write_whole(path, page(self._contents, checked))
        return path

    def _checked(self, options: FigureOptions) -> FigureOptions:
        if not self.sweeps and (options.lines_by or "cells" in options.plots):
            raise InputError("there is no sweep here, so there are no cells to draw")
        if not self.aggregate and "aggregate" in options.plots:
            raise InputError("there is no aggregate; it takes two tasks with the same two methods")
        keys = {name: key for sweep in self.sweeps for name, key in line_keys(sweep.cells).items()}
        if options.lines_by and options.lines_by not in keys:
            varied = ", ".join(dict.fromkeys(keys.values())) or "nothing"
            raise InputError(f"{options.lines_by!r}: no sweep varies it; they vary {varied}")
        return options


def report(
    paths: PathName | Iterable[PathName],
    *,
    baseline: str | Iterable[str] = (),
    threshold: float | None = None,
    metric: Metric | None = None,
    anchors: Mapping[str, Anchors] | PathName | None = None,
    titles: Mapping[str, str] | PathName | None = None,
) -> Report:
    """Aggregate the runs and sweeps under `paths`.

    `baseline` names the row that the others are compared with, or one such row for each scenario.
    `threshold` is the score that `learning_steps` counts up to; by default, the baseline's `final`.
    `metric` is what the aggregate over tasks compares, and `anchors` are each task's scores that
    count as 0 and 1 in it. `titles` renames tasks. Each of those two may be a YAML file.
    """
    baselines = [baseline] if isinstance(baseline, str) else list(baseline)
    if threshold is not None:
        if not baselines:
            raise InputError("threshold: needs a baseline to compare with; give --baseline NAME")
        if (
            isinstance(threshold, bool)
            or not isinstance(threshold, Real)
            or not math.isfinite(threshold)
        ):
            raise InputError(f"threshold: must be a finite number, not {threshold!r}")
        threshold = float(threshold)
    require_choice(metric or "mean", Metric)
    anchors = _by_task(anchors, "[score for 0, score for 1]")
    titles = _by_task(titles, "new title")
    listed = [paths] if isinstance(paths, str | PathLike) else paths
    contents = gather(list(map(Path, listed)))
    if not (contents.tasks or contents.sweeps):
        raise InputError("\n".join(f"{path}: {why}" for path, _, why in contents.problems))
    retitle(contents.tasks, titles)
    compare_with(contents.tasks, baselines, threshold)
    found = aggregate(contents.tasks, contents.sweeps, metric, anchors)
    return Report(contents._replace(aggregate=found))


def _by_task(given: Mapping[str, Any] | PathName | None, value: str) -> Mapping[str, Any]:
    if not isinstance(given, str | PathLike):
        return given or {}
    tree = document.read(Path(given))
    if not tree.is_block:
        raise tree.origin.error(f"must be a block of `task: {value}` lines")
    return dict(tree.data())


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{folder}: cannot write here: {error.strerror}") from None
