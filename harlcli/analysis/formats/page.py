"""A report as one HTML file that needs nothing else."""

import base64
import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jinja2
from PIL import Image

from harlcli.analysis.aggregate_tables import aggregate_tables
from harlcli.analysis.contents import ReportContents
from harlcli.analysis.figures.options import FigureOptions
from harlcli.analysis.figures.selection import (
    CaptionedFigure,
    aggregate_figures,
    sweep_figures,
    task_figures,
)
from harlcli.analysis.figures.style import pixels
from harlcli.analysis.metrics import METRICS
from harlcli.analysis.report_tables import problem_tables, ranking_tables, task_tables
from harlcli.analysis.tables import Table
from harlcli.config import document
from harlcli.store.manifest import results_version
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import SweepDirectory

DPI, CSS_DPI = 160, 100
RANKING_ROWS = 25


def page(contents: ReportContents, options: FigureOptions) -> str:
    tasks = [
        {
            "title": task.title,
            "tables": task_tables(task, contents),
            "images": _images(task_figures(task, options)),
            "configs": [(s.label, document.dump(s.settings)) for s in task.samples],
            "provenance": _provenance(run for sample in task.samples for run in sample.runs),
        }
        for task in contents.tasks
    ]
    sweeps = [
        {
            "title": f"Sweep {sweep.directory.name}",
            "tables": ranking_tables(sweep, RANKING_ROWS),
            "images": _images(sweep_figures(sweep, options)),
            "configs": [
                (f"Best cell: {cell.short_label}", document.dump(cell.run.settings))
                for cell in sweep.cells
                if cell.wins and cell.run
            ],
            "provenance": _provenance([sweep.directory]),
        }
        for sweep in contents.sweeps
    ]
    overall = [
        {
            "title": "All tasks",
            "tables": aggregate_tables(found, contents.sweeps),
            "images": _images(aggregate_figures(found, options)),
            "provenance": None,
        }
        for found in filter(None, [contents.aggregate])
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        sections=[*overall, *tasks, *sweeps],
        problems=problem_tables(contents.problems),
        metrics=METRICS,
    )


def _images(exhibits: Iterable[CaptionedFigure]) -> list[dict[str, Any]]:
    with ThreadPoolExecutor(1) as compressor:  # it works while the next figure is drawn
        images = [
            (caption, figure.get_figwidth(), compressor.submit(_png, pixels(figure, DPI)))
            for _, caption, figure in exhibits
        ]
    return [
        {"caption": caption, "width": round(inches * CSS_DPI), "png": png.result()}
        for caption, inches, png in images
    ]


def _png(image: Image.Image) -> str:
    image.convert("RGB").save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


def _provenance(directories: Iterable[RunDirectory | SweepDirectory]) -> Table:
    rows = []
    for directory in directories:
        manifest = directory.manifest
        versions = ", ".join(f"{name} {number}" for name, number in manifest["versions"].items())
        machine = ", ".join(f"{key}: {fact}" for key, fact in manifest.get("machine", {}).items())
        facts = [
            directory.shown_path,
            directory.status,
            manifest.get("settings", {}).get("seed"),
            manifest.get("started"),
            f"{versions}; results version {results_version(manifest)}",
            manifest.get("git_commit"),
            machine,
        ]
        rows.append(["–" if fact is None else str(fact) for fact in facts])
    header = ["directory", "status", "seed", "started", "code", "git commit", "machine"]
    return Table("", header, rows, [], len(header))
