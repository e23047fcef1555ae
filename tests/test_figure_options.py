"""The figures that are drawn on request, and the limits of axes."""

import numpy as np
import pytest
from conftest import CONFIGS
from scipy import stats

import harlcli
from harlcli import InputError

CAR = {"extends": str(CONFIGS / "mcar_sarsa.yaml"), "name": "car", "trials": 3, "episodes": 24}
ALPHAS, LAMBDAS = [0.1, 0.2, 0.8], [0.5, 0.9]


def report_of(out, **sweep):
    return harlcli.report(harlcli.sweep(CAR | {"sweep": sweep}, out=out, workers=1).path)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    keys = {"algorithm.alpha": [0.8, 50, 0.1, 0.2], "algorithm.lambda": LAMBDAS}
    return report_of(tmp_path_factory.mktemp("grid"), grid=keys)


def steps_of(report):
    """Each cell's episodes, by its case and values."""
    return {
        (*filter(None, [cell.entry.case]), *cell.entry.values.values()): harlcli.load(
            cell.run.path
        ).matrix()
        for cell in report.sweeps[0].cells
    }


def only(report, plot, **options):
    [found] = report.figures(plots=plot, **options)
    return found.figure


def legend(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def test_cumulative_curves_of_episodes_of_known_length(tmp_path):
    """The car cannot arrive in four steps, so each episode ends then, with a return of −4."""
    changes = {"scenario.max_steps": 4, "episodes": None, "steps": 10}
    report = harlcli.report(harlcli.run(CAR, changes, out=tmp_path, workers=1).path)
    ended = np.array([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2])
    for plot, expected in [("cumulative-episodes", ended), ("cumulative-reward", -4 * ended)]:
        [line] = only(report, plot).axes[0].lines
        assert list(line.get_xdata()) == list(range(11))
        assert list(line.get_ydata()) == list(expected)


def test_cumulative_reward_pools_runs_across_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr("harlcli.store.run.CHUNK_ROWS", 7)
    runs = [harlcli.run(CAR, {"seed": seed}, out=tmp_path, workers=1) for seed in (0, 0, 1)]
    ends = np.concatenate([run.matrix() for run in runs[1:]]).cumsum(axis=1)
    returns = np.concatenate([run.matrix("return") for run in runs[1:]])
    axes = only(harlcli.report(tmp_path), "cumulative-reward").axes[0]
    x, y = axes.lines[0].get_data()
    totals = np.array([(returns * (ends <= step)).sum(axis=1) for step in x])
    assert x[-1] == ends[:, -1].min()
    assert y == pytest.approx(totals.mean(axis=1))
    band = axes.collections[0].get_paths()[0].vertices
    interval = stats.ttest_1samp(totals[-1], 0).confidence_interval()
    assert np.unique(band[band[:, 0] == x[-1], 1]) == pytest.approx(interval)


def test_every_cell_has_a_curve(grid):
    figure, steps = only(grid, "cells"), steps_of(grid)
    lines = dict(zip(legend(figure), figure.axes[0].lines, strict=True))
    assert len(lines) == 8 and "alpha=50 lambda=0.9 (diverged)" in lines
    for alpha in ALPHAS:
        drawn = lines[f"alpha={alpha} lambda=0.5"].get_ydata()
        assert drawn == pytest.approx(steps[alpha, 0.5].mean(axis=0))


def test_cells_have_cumulative_curves_too(grid):
    *_, last = grid.figures(plots=["cells", "cumulative-episodes"])
    assert last.name == "car cells cumulative-episodes" and len(last.figure.axes[0].lines) == 8


@pytest.mark.parametrize("key", ["lambda", "algorithm.lambda"])
def test_sensitivity_has_a_line_for_each_value(grid, key):
    figure, steps = only(grid, "sensitivity", lines_by=key), steps_of(grid)
    assert legend(figure) == ["lambda=0.5", "lambda=0.9"]
    for decay, (line, _, _) in zip(LAMBDAS, figure.axes[0].containers, strict=True):
        assert list(line.get_xdata()) == ALPHAS
        assert list(line.get_ydata()) == pytest.approx([steps[a, decay].mean() for a in ALPHAS])


def test_cases_with_their_own_grids_share_a_figure(tmp_path):
    cases = {
        "plain": {},
        "short": {"algorithm.lambda": 0.2, "grid": {"algorithm.alpha": [0.4, 0.8]}},
        "long": {"algorithm.lambda": 0.8, "grid": {"algorithm.alpha": [0.001, 0.4]}},
    }
    report = report_of(tmp_path, cases=cases)
    means = {cell: steps.mean() for cell, steps in steps_of(report).items()}
    [axes] = only(report, "sensitivity", lines_by="case").axes
    lines = {found.get_label(): dict(found[0].get_xydata()) for found in axes.containers}
    assert lines["short"] == pytest.approx({a: means["short", a] for a in (0.4, 0.8)})
    assert lines["long"] == pytest.approx({a: means["long", a] for a in (0.001, 0.4)})
    [level] = (line for line in axes.lines if line.get_label() == "plain")
    assert level.get_ydata() == pytest.approx([means["plain",]] * 2)
    assert axes.get_xscale() == "log"


@pytest.mark.parametrize("plot", ["curves", "cells", "cumulative-reward", "sensitivity"])
@pytest.mark.parametrize("y", [(0, 800), (100, 1000)])
def test_limits_are_those_of_the_named_figure(grid, plot, y):
    [axes] = only(grid, plot, lines_by="lambda", x_limits=(2, 9), y_limits=y).axes
    assert (axes.get_xlim(), axes.get_ylim()) == ((2, 9), y)


def test_the_y_axis_fits_what_the_x_limits_show(grid):
    whole, late = (only(grid, "curves", x_limits=x).axes[0] for x in [(1, 24), (20, 24)])
    assert late.get_ylim()[1] < whole.lines[0].get_ydata()[0] < whole.get_ylim()[1]


def test_only_the_usual_figures_are_drawn_unasked(grid):
    figures = {found.name.split()[-1]: found.figure for found in grid.figures(y_limits=(1, 2))}
    assert not {"cells", "cumulative-reward", "cumulative-episodes"} & set(figures)
    limited = {name for name, figure in figures.items() if figure.axes[0].get_ylim() == (1, 2)}
    assert limited == {"curves", "sensitivity"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plots": ["curve"]}, "must be one of aggregate, curves"),
        ({"lines_by": "psi"}, "they vary algorithm.alpha, algorithm.lambda"),
        ({"y_limits": (3, 3)}, "the lower first"),
        ({"x_limits": (0, np.inf)}, "the lower first"),
        ({"x_limits": (np.nan, 1)}, "the lower first"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(grid, tmp_path, options, message):
    for write in (grid.write_figures, grid.write_html):
        with pytest.raises(InputError, match=message):
            write(tmp_path / "new" / "out.html", **options)
    assert not (tmp_path / "new").exists()


def test_the_command_draws_what_is_named(harl, grid, tmp_path):
    path = grid.sweeps[0].directory.path
    options = ["--plot", "cells", "--plot", "sensitivity", "--lines-by", "lambda"]
    harl("report", path, "--figures", "f", "--html", "p.html", *options, "--y-limits", -5, 900)
    assert len(list((tmp_path / "f").iterdir())) == 2
    assert (tmp_path / "p.html").read_text(encoding="utf-8").count("<img") == 2
    assert "need --figures" in harl("report", path, *options, code=2).stderr
