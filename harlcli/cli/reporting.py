"""`harl report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import harlcli
from harlcli.cli.exits import fail_on
from harlcli.cli.options import Format
from harlcli.cli.terminal import say, show_report
from harlcli.errors import InputError

Limits = Annotated[
    tuple[float, float] | None,
    typer.Option(
        metavar="LOW HIGH", help="Of the figures that --plot names, or of curves and sensitivity."
    ),
]


def report(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Runs, sweeps, or folders of them.")
    ],
    format: Format = "table",
    baseline: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Compare the other rows with this; one per scenario."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE",
            help="With --baseline, the score that learning_steps counts up to.",
            show_default="the baseline's final",
        ),
    ] = None,
    metric: Annotated[
        Literal["mean", "final", "ABS", "total_reward", "greedy", "success_rate"] | None,
        typer.Option(
            metavar="NAME",
            help="What the aggregate compares: mean, final, ABS, total_reward, greedy or "
            "success_rate.",
            show_default="the sweeps' own, or mean",
        ),
    ] = None,
    anchors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="YAML with each task's scores that count as 0 and 1."),
    ] = None,
    titles: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="YAML with a `task: new title` line for each to rename."),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Print only this table: a part of its title, or a number."
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a self-contained page.")
    ] = None,
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the figures here.")
    ] = None,
    figure_format: Annotated[
        Literal["png", "pdf", "svg"], typer.Option(metavar="FORMAT", help="png, pdf or svg.")
    ] = "png",
    x_axis: Annotated[
        Literal["episodes", "steps"] | None,
        typer.Option(
            metavar="UNIT", help="Learning curves by episodes or steps.", show_default="the budget"
        ),
    ] = None,
    plot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Draw only this; may be repeated. Usually drawn: aggregate, curves, evaluation, "
            "spread, exploration, agents, sensitivity, heat. Only on request: cumulative-reward, "
            "cumulative-episodes, cells.",
        ),
    ] = None,
    lines_by: Annotated[
        str | None,
        typer.Option(
            metavar="KEY", help="In sensitivity, a line for each value of this key, or each `case`."
        ),
    ] = None,
    x_limits: Limits = None,
    y_limits: Limits = None,
) -> None:
    """Aggregate runs and sweeps into tables, figures and a page."""
    options = {
        "plots": plot or (),
        "lines_by": lines_by,
        "x_limits": x_limits,
        "y_limits": y_limits,
    }
    if any(options.values()) and not (html or figures):
        raise InputError("the options for figures need --figures DIR or --html FILE")
    found = harlcli.report(
        paths,
        baseline=baseline or (),
        threshold=threshold,
        metric=metric,
        anchors=anchors,
        titles=titles,
    )
    if table is None:
        show_report(found, format)
    else:
        print(found.text(format, table), end="", flush=True)
    if html:
        say(f"Wrote {found.write_html(html, x_axis, **options)}")
    if figures:
        count = len(found.write_figures(figures, figure_format, x_axis, **options))
        say(f"Wrote {count} figure{'s' * (count != 1)} in {figures}")
    fail_on(found.problems)
