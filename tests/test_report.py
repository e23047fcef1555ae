import csv
import io
import json
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import CONFIGS
from matplotlib.figure import Figure
from scipy import stats

import harlcli
from harlcli.analysis.curves import History
from harlcli.analysis.figures.learning import draw_curves
from harlcli.analysis.formats.latex import escaped
from harlcli.analysis.labels import labels
from harlcli.analysis.samples import Sample

FORMATS = ["table", "csv", "json", "markdown", "latex"]
HOSTILE = "=[red]<b>a_b%|$x^$\\input{/x}&#~ ψ=½ é 迷 \x1b[2J*"
SMALL = {"trials": 6, "episodes": 12}


@pytest.fixture
def run(tmp_path):
    def play(config="mcar_sarsa", **overrides):
        changes = SMALL | {key.replace("__", "."): value for key, value in overrides.items()}
        return harlcli.run(CONFIGS / f"{config}.yaml", changes, out=tmp_path / "runs", workers=1)

    return play


@pytest.fixture
def sweep(tmp_path):
    config = {
        "extends": str(CONFIGS / "mcar_sarsa.yaml"),
        "name": "search",
        "sweep": {"grid": {"algorithm.alpha": [0.5, 0.1, 50], "algorithm.lambda": [0.5, 0.9]}},
    }
    (tmp_path / "search.yaml").write_text(json.dumps(config | SMALL))
    return harlcli.sweep(tmp_path / "search.yaml", out=tmp_path / "runs", workers=1)


def data(*results, **options):
    report = harlcli.report([result.path for result in results], **options)
    return json.loads(report.text("json"), parse_constant=pytest.fail)


def edit_manifest(result, **changes):
    file = result.path / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def keep_lines(file, count):
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:count]))


def interval_of(found):
    return found["ci_low"], found["ci_high"]


def test_the_numbers_are_those_of_the_episodes(harl, run):
    result = run()
    steps, seconds = result.matrix("steps"), result.matrix("seconds")
    best = steps.argmin(axis=1)
    truth = {
        "ABS": steps.min(axis=1),
        "AIBS": best + 1,
        "ATBS": seconds.cumsum(axis=1)[range(6), best],
        "ATST": seconds.sum(axis=1),
        "mean": steps.mean(axis=1),
        "final": steps[:, -1],
    }
    [line] = csv.DictReader(io.StringIO(harl("report", "runs", "--format", "csv").stdout))
    [row] = json.loads(harl("report", "runs", "--format", "json").stdout)["rows"]
    for metric, values in truth.items():
        expected = values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()
        in_csv = [float(line[metric + part]) for part in ("", "_ci_low", "_ci_high")]
        assert in_csv == list(row["metrics"][metric].values())
        assert in_csv == pytest.approx(expected, rel=1e-12, abs=1e-7)


def test_seeds_pool_and_each_trial_counts_once(run):
    first, longer, other = run(), run(trials=8, save_agents=0), run(seed=1)
    [row] = data(first, longer, other, first)["rows"]
    assert (row["n"], row["repeats"]) == (14, 6)
    pooled = np.concatenate([longer.matrix(), other.matrix()])
    assert row["metrics"]["mean"]["mean"] == pytest.approx(pooled.mean())


def test_other_settings_code_and_budgets_stay_apart(run):
    results = [run(), run(algorithm__alpha=0.25), run(seed=1), run(episodes=5)]
    results.append(run(scenario__max_steps=300))
    edit_manifest(results[2], engine="older")
    engine = results[0].directory.manifest["engine"]
    assert [(row["task"], row["label"], row["n"]) for row in data(*results)["rows"]] == [
        ("mountain_car, 12 episodes max_steps=1000", f"mcar_sarsa alpha=0.5 engine={engine}", 6),
        ("mountain_car, 12 episodes max_steps=1000", f"mcar_sarsa alpha=0.25 engine={engine}", 6),
        ("mountain_car, 12 episodes max_steps=1000", "mcar_sarsa alpha=0.5 engine=older", 6),
        ("mountain_car, 5 episodes", "mcar_sarsa", 6),
        ("mountain_car, 12 episodes max_steps=300", "mcar_sarsa", 6),
    ]


def test_labels_leave_out_what_a_blocks_name_implies():
    plain, advised = {"heuristic": {"name": "none"}}, {"heuristic": {"psi": 1, "name": "static"}}
    assert labels(["a", "a", "b"], [advised, plain, plain]) == [
        "a heuristic=static",
        "a heuristic=none",
        "b",
    ]
    assert labels(["a", "a", "a x=1"], [{"x": 1}, {"x": 2}, {}]) == ["a x=1", "a x=2", "a x=1 #2"]


def test_differences_are_paired_where_they_can_be_and_adjusted(run):
    base, paired, apart = run(), run("mcar_backward"), run(name="apart", seed=1)
    means = [result.matrix().mean(axis=1) for result in (base, paired, apart)]
    truths = (
        stats.ttest_rel(means[1], means[0]),
        stats.ttest_ind(means[2], means[0], equal_var=False),
    )
    least = min(truth.pvalue for truth in truths)
    _, *rows = data(base, paired, apart, baseline="mcar_sarsa")["rows"]
    assert [row["paired"] for row in rows] == [True, False]
    for row, truth in zip(rows, truths, strict=True):
        found = row["differences"]["mean"]
        assert interval_of(found) == pytest.approx(truth.confidence_interval())
        assert found["p_holm"] == pytest.approx(min(1, max(2 * least, truth.pvalue)))
    assert "apart: unpaired" in harlcli.report(base.path.parent, baseline="mcar_sarsa").text()


def test_mistakes_are_explained(harl, run, tmp_path):
    result = run()
    run(algorithm__alpha=0.25)
    (tmp_path / "empty").mkdir()
    config = (result.path / "config.yaml").read_text()
    mistyped = harl("report", result.path, "--baseline", "mcar_sarsaa", code=2)
    assert "did you mean 'mcar_sarsa'?" in mistyped.stderr
    report = harlcli.report(runs := tmp_path / "runs")
    both = [sample.label for sample in report.tasks[0].samples]
    for message, mistake in {
        "does not exist": lambda: harlcli.report(tmp_path / "nowhere"),
        "has no runs or sweeps": lambda: harlcli.report(tmp_path / "empty"),
        "could be any of": lambda: harlcli.report(runs, baseline="mcar_sarsa"),
        "has two baselines": lambda: harlcli.report(runs, baseline=both),
        "must be one of table": lambda: report.text("xml"),
        "is not replaced": lambda: report.write_html(result.path / "config.yaml"),
        "cannot write here": lambda: report.write_figures(result.path / "config.yaml"),
    }.items():
        with pytest.raises(harlcli.InputError, match=message):
            mistake()
    assert (result.path / "config.yaml").read_text() == config


@pytest.mark.slow
def test_every_format_says_what_is_missing_and_why(harl, run, tmp_path):
    names = ("whole", "cut", "newer", "paused", "broken", "blank")
    _, cut, newer, paused, broken, blank = (run(name=name, save_agents=0) for name in names)
    keep_lines(cut.path / "episodes.csv", 50)
    edit_manifest(newer, format=99)
    edit_manifest(paused, status="interrupted")
    keep_lines(paused.path / "trials.csv", 1 + 4)
    edit_manifest(broken, status="failed", failures=[{"message": "a NaN reward", "trials": 6}])
    keep_lines(broken.path / "trials.csv", 1)
    edit_manifest(blank, settings={})
    report = harlcli.report(tmp_path / "runs")
    texts = [*map(report.text, FORMATS), report.write_html(tmp_path / "page.html").read_text()]
    reasons = ["do not add up", "has format 99", "4 of 6 trials", "a NaN reward", "cannot be read"]
    for text in texts:
        assert all(word in text for word in (*names, *reasons))
    done = harl("report", "runs", "--format", "json", code=1)
    rows = [(row["label"], row["n"], row["status"]) for row in json.loads(done.stdout)["rows"]]
    assert rows == [("paused", 4, "incomplete"), ("whole", 6, "complete")]
    assert all(reason in done.stderr for reason in reasons)
    assert "upgrade harl" in harl("report", newer.path, code=2).stderr


@pytest.mark.slow
def test_bad_trials_and_the_cost_of_saved_pheromone_are_shown(run):
    wild, hopeless = run(algorithm__alpha=50), run(scenario__max_steps=20)
    source = run("mcar_backward", episodes=30)
    saved = run(heuristic={"name": "saved", "source": str(source.path)})
    rows = data(wild, saved, hopeless)["rows"]
    assert (rows[0]["diverged"], rows[0]["n"], rows[2]["never_succeeded"]) == (6, 6, 6)
    assert rows[1]["source_cost"]["steps"] == pytest.approx(source.matrix().sum(axis=1).mean())
    text = harlcli.report(wild.path.parent).text()
    for remark in ("6 of 6 trials diverged", "6 of 6 trials never", "source took 30 episodes"):
        assert remark in text


def test_one_trial_is_reported_without_intervals(run, tmp_path):
    results = run(trials=1, episodes=1), run(name="other", trials=1, episodes=1, save_agents=0)
    row = data(*results, baseline="mcar_sarsa")["rows"][1]
    assert interval_of(row["metrics"]["ABS"]) == (None, None)
    assert row["differences"]["ABS"] == {"mean": 0, "ci_low": None, "ci_high": None, "p_holm": None}
    report = harlcli.report(results[1].path)
    assert "nan" not in report.text() + report.text("csv").replace(str(tmp_path), "")
    assert len(report.write_figures(tmp_path / "figures")) == 2


def test_a_sweep_is_quoted_by_its_winner_on_fresh_seeds(sweep, tmp_path):
    best, [winner] = sweep.cells[0].run, sweep.winners
    again = harlcli.run(sweep.best_config, out=tmp_path / "runs", workers=1)
    found = data(again, sweep, best)
    fresh, picked = found["rows"]
    assert (fresh["label"], fresh["kind"], fresh["n"]) == ("search/best", "winner", 6)
    assert fresh["repeats"] == 6
    assert fresh["metrics"]["mean"]["mean"] == pytest.approx(winner.matrix().mean())
    cells = found["sweeps"][0]["cells"]
    assert picked["kind"] == "run"
    assert picked["metrics"] == cells[0]["metrics"] != fresh["metrics"]
    assert [cell["rank"] for cell in cells] == [1, 2, 3, 4, None, None]
    assert not found["problems"]


def test_a_damaged_cell_is_named_and_not_ranked(harl, sweep):
    cell = sweep.cells[1]
    keep_lines(cell.run.path / "episodes.csv", 5)
    lines = csv.DictReader(io.StringIO(harl("report", "runs", "--format", "csv", code=1).stdout))
    [line] = (line for line in lines if line["status"] == "damaged")
    assert (line["label"], line["rank"]) == (cell.short_label, "")
    assert "do not add up" in line["problem"]


def test_sweep_figures_put_each_cell_in_its_place(sweep):
    sensitivity, heat = harlcli.report(sweep.path).figures(plots=["sensitivity", "heat"])
    means = {
        tuple(cell.entry.values.values()): harlcli.load(cell.run.path).matrix().mean()
        for cell in sweep.cells
    }
    grid = np.array([[means[alpha, decay] for alpha in (0.1, 0.5)] for decay in (0.5, 0.9)])
    assert np.asarray(heat.figure.axes[0].images[0].get_array()) == pytest.approx(grid)
    by_alpha = sensitivity.figure.axes[0]
    assert [tick.get_text() for tick in by_alpha.get_xticklabels()] == ["0.1", "0.5"]
    assert list(by_alpha.lines[1].get_ydata()) == pytest.approx(grid.min(axis=0))


def test_curves_by_episode_pool_trials_across_pieces(run, monkeypatch):
    monkeypatch.setattr("harlcli.store.run.CHUNK_ROWS", 7)
    first, longer, other = run(), run(trials=8), run(seed=1)
    [sample] = harlcli.report([first.path, longer.path, other.path]).tasks[0].samples
    steps = np.concatenate([longer.matrix(), other.matrix()])
    for points, values in [(12, steps), (4, steps.reshape(14, 4, 3).mean(axis=2))]:
        curve = History(sample).curve(points=points)
        assert curve.x == pytest.approx(np.arange(1, 13).reshape(points, -1).mean(axis=1))
        assert curve.mean == pytest.approx(values.mean(axis=0))
        band = stats.ttest_1samp(values[:, -1], 0).confidence_interval()
        assert (curve.low[-1], curve.high[-1]) == pytest.approx(band)


def test_curves_by_steps_match_a_step_by_step_count(run, monkeypatch):
    monkeypatch.setattr("harlcli.store.run.CHUNK_ROWS", 7)
    result = run(episodes=None, steps=8000)
    assert len(set(result.trials["episodes"])) > 1
    history = History(Sample.of(result.directory))
    windows = list(zip(history.edges, history.edges[1:], strict=False))
    assert windows[-1][1] == result.trials["steps"].min()
    means = []
    for row in result.matrix():
        steps = row[~np.isnan(row)].astype(int)
        playing = np.repeat(steps, steps)  # at each step, the length of its episode
        means.append([np.average(playing[a:b], weights=1 / playing[a:b]) for a, b in windows])
    assert history.curve().mean == pytest.approx(np.mean(means, axis=0))

    axes = Figure().add_subplot()
    draw_curves(axes, {"ours": result.directory}, "episodes")
    shared = result.matrix()[:, : result.trials["episodes"].min()]
    assert axes.lines[0].get_ydata() == pytest.approx(shared.mean(axis=0))


def test_unexplored_cells_are_drawn_with_the_steps(run):
    result = run("grid_ahc")
    exhibits = harlcli.report(result.path).figures()
    figure = next(found.figure for found in exhibits if found.name.endswith("exploration"))
    for line, column in zip(figure.axes[0].lines, ("unexplored", "steps"), strict=True):
        assert line.get_ydata() == pytest.approx(result.matrix(column).mean(axis=0))


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml")])
@pytest.mark.slow
def test_figures_are_written(harl, run, tmp_path, kind, start):
    run(name=HOSTILE, save_agents=0)
    done = harl("report", "runs", "--figures", "out", "--figure-format", kind, "--x-axis", "steps")
    assert done.stderr == "Wrote 2 figures in out\n"
    assert [file.read_bytes()[: len(start)] for file in (tmp_path / "out").iterdir()] == [start] * 2


@pytest.mark.slow
def test_the_page_stands_alone_and_names_stay_text(harl, run, tmp_path):
    run("mcar_backward", name=HOSTILE)
    harl("report", "runs", "--html", "out/page.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page := (tmp_path / "out/page.html").read_text(encoding="utf-8"))
    assert HOSTILE in texts and not {"b", "script", "link"} & {tag for tag, _ in tags}
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    assert len(sources) > 2 and all(source.startswith("data:image/png") for source in sources)
    assert "Pheromone (trial 1)" in page and "psi: 0.3" in page and "numba" in page
    assert str(tmp_path) not in page


def test_names_stay_text_in_the_terminal_csv_and_markdown(run):
    report = harlcli.report(run(name=HOSTILE).path)
    shown = HOSTILE.replace("\x1b", r"\x1b")
    assert shown in report.text()
    assert next(csv.DictReader(io.StringIO(report.text("csv"))))["label"] == f"'{shown}"
    assert r"| =\[red\]&lt;b&gt;a_b%\|\$x^\$\\input{/x}&amp;\#\~ " in report.text("markdown")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a_b%&#", r"a\_b\%\&\#"),
        (r"\input{x}", r"$\backslash$input$\{$x$\}$"),
        ("[a]--<", "{[}a{]}-{}-$<$"),
        ("-1.5 ± 2", r"$-$1.5 $\pm$ 2"),
        ("ψΩé迷", r"$\psi$$\Omega$\'{e}{[}U+8FF7{]}"),
    ],
)
def test_latex_escapes(text, latex):
    assert escaped(text) == latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_alone_and_inside_a_paper(run, sweep, tmp_path):
    run(name=HOSTILE), run(name="".join(map(chr, [*range(33, 127), *range(0x391, 0x3CF)])))
    report = harlcli.report(tmp_path / "runs", baseline="best")
    (tmp_path / "tables.tex").write_text(report.text("latex"), encoding="ascii")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\input{tables}\typeout{After the tables}\end{document}"
    )
    for name in ("tables", "paper"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0 and f"Output written on {name}.pdf" in done.stdout, done.stdout
    assert "After the tables" in done.stdout


def test_a_plain_report_fits_80_columns_and_imports_nothing_heavy(harl, run):
    folder = run().path.parent
    run("mcar_backward")
    done = harl("report", "runs", "--baseline", "mcar_sarsa", PYTHONPROFILEIMPORTTIME="1")
    assert max(map(len, done.stdout.splitlines())) <= 80
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "numpy" in imported and not imported & {"numba", "matplotlib", "gymnasium"}
    # Typer loads Pydantic for any command, so only the API can be shown to do without it.
    script = "import sys, harlcli; harlcli.report(sys.argv[1]).text(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, folder], text=True).split()
    assert "numpy" in modules and "pydantic" not in modules
