"""Evaluation during training: how it is stored, reported and ranked by."""

import json
import shutil

import numpy as np
import pytest
from conftest import CONFIGS
from results import contents
from scipy import stats

import harlcli
from harlcli import InputError
from harlcli.analysis.curves import evaluation_curves
from harlcli.analysis.metrics import summary_rows
from harlcli.analysis.ranking import rank
from harlcli.runner import recording
from harlcli.store.folder import Folder
from harlcli.store.records import FinishedTrial, encode_episodes
from harlcli.store.recovery import recover
from harlcli.store.run import RunDirectory
from harlcli.store.scores import TrialScores, score_episodes
from harlcli.store.sweep import CellEntry, SweepDirectory
from harlcli.store.writer import RunWriter

CAR = {"extends": str(CONFIGS / "mcar_sarsa.yaml"), "name": "car", "trials": 5, "episodes": 25}
EVALUATED = CAR | {"evaluation": {"every": 10, "episodes": 3, "threshold": -170}}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return harlcli.run(EVALUATED, out=tmp_path_factory.mktemp("run"), workers=1)


def by_trial(run, column):
    return run.evaluations[column].reshape(len(run.trials), -1)


def steps_to_threshold(run):
    return [
        next((n for n, score in zip(steps, returns, strict=True) if score >= -170), steps[-1])
        for steps, returns in zip(by_trial(run, "steps"), by_trial(run, "return"), strict=True)
    ]


def trial_of(number, length, returns):
    """Episodes of one length, each followed by an evaluation that gives the next return."""
    log = np.tile([length, -length, 1.0, 0.5], (len(returns), 1))
    scores = map(float, score_episodes([log], len(log), "steps", 1000))
    kinds = TrialScores.__annotations__.values()
    row = (kind(value) for kind, value in zip(kinds, (number, 0, *scores, np.nan), strict=True))
    played = np.arange(1, len(log) + 1)
    evaluations = np.column_stack([played, played * length, returns, played * np.nan])
    return FinishedTrial(TrialScores(*row), encode_episodes(number, log), None, evaluations)


def writer_at(path, trials):
    overrides = {"trials": trials, "episodes": 2, "save_agents": 0, "evaluation.every": 1}
    path.mkdir(parents=True, exist_ok=True)
    return recording.create(Folder(path), harlcli.check(EVALUATED, overrides).plan)


def test_the_file_is_there_only_when_asked_for(run, tmp_path):
    assert (
        (run.path / "evaluations.csv")
        .read_text()
        .startswith("trial,episode,steps,return,success\n1,10,")
    )
    plain = harlcli.run(CAR, {"episodes": 1}, out=tmp_path, workers=1)
    assert not (plain.path / "evaluations.csv").exists() and not len(plain.evaluations)
    assert "greedy" not in plain.summary


def test_rows_are_put_in_order_and_unknown_success_is_empty(tmp_path):
    writer = writer_at(tmp_path, 2)
    writer.append([trial_of(2, 7, [-9, -8.5]), trial_of(1, 5, [-300, -200])])
    assert harlcli.load(tmp_path, partial=True).evaluations["trial"].tolist() == [1, 1, 2, 2]
    writer.close(summary_rows)
    lines = (tmp_path / "evaluations.csv").read_text().split()
    assert lines[1:] == ["1,1,5,-300,", "1,2,10,-200,", "2,1,7,-9,", "2,2,14,-8.5,"]


@pytest.mark.parametrize("lost", [0, 1, 12])
def test_a_trial_whose_evaluations_were_cut_off_is_played_again(tmp_path, lost):
    trials = [trial_of(number, 5, [-300, -200]) for number in (1, 2)]
    writer_at(tmp_path, 2).append(trials)
    whole = (file := tmp_path / "evaluations.csv").read_bytes()
    file.write_bytes(whole[:-lost] if lost else whole + b"3,1,")
    recover(RunDirectory(tmp_path))
    writer = RunWriter.reopen(RunDirectory(tmp_path))
    assert writer.finished_before == ({1} if lost else {1, 2})
    writer.append(trials[len(writer.finished_before) :])
    assert file.read_bytes() == whole


def test_a_resumed_run_has_the_same_files(run, tmp_path):
    copy = shutil.copytree(run.path, tmp_path / "copy")
    (copy / "run.json").write_text(json.dumps(run.directory.manifest | {"status": "running"}))
    (copy / "evaluations.csv").write_bytes((copy / "evaluations.csv").read_bytes()[:-150])
    assert contents(harlcli.resume(copy, workers=1).path) == contents(run.path)


@pytest.mark.parametrize("cell", range(5))
def test_an_edited_evaluation_is_reported(run, tmp_path, cell):
    file = shutil.copytree(run.path, tmp_path / "copy") / "evaluations.csv"
    rows = [line.split(",") for line in file.read_text().split()]
    rows[5][cell] = "3"
    file.write_text("\n".join(map(",".join, rows)))
    with pytest.raises(InputError, match=r"has changed.*evaluations\.csv"):
        harlcli.report(file.parent)


def test_reports_give_the_last_evaluation_and_the_curve(harl, run, tmp_path):
    slow = harlcli.run(EVALUATED, ["name=slow", "algorithm.alpha=0.02"], out=tmp_path, workers=1)
    report = harlcli.report([run.path, slow.path], baseline="car")
    _, row = json.loads(report.text("json"))["rows"]
    ours, theirs = by_trial(slow, "return"), by_trial(run, "return")
    found, truth = row["differences"]["greedy"], stats.ttest_rel(ours[:, -1], theirs[:, -1])
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(truth.confidence_interval())
    assert row["never_reached"] == (ours < -170).all(axis=1).sum() > 0
    for result in (run, slow):
        assert result.summary["steps_to_threshold"].mean == np.mean(steps_to_threshold(result))
    assert "never reached the threshold" in report.text()
    assert "last evaluation's return" in harl("resume", run.path).stdout
    figure = next(f.figure for f in report.figures() if "evaluation" in f.name)
    line = figure.axes[0].lines[1]
    assert list(line.get_xdata()) == [10, 20, 25]
    assert line.get_ydata() == pytest.approx(ours.mean(axis=0))


def test_a_curve_under_a_budget_of_steps_has_every_trial_at_every_point(tmp_path):
    overrides = {"steps": 4000, "evaluation.every": 500}
    run = harlcli.run(EVALUATED, overrides, out=tmp_path, workers=1)
    assert len(set(run.trials["evaluations"])) > 1
    rows = run.evaluations
    points = {}
    for mark in range(500, 4001, 500):
        firsts = [rows[(rows["trial"] == t) & (rows["steps"] >= mark)][0] for t in range(1, 6)]
        points[np.mean([r["steps"] for r in firsts])] = np.mean([r["return"] for r in firsts])
    curve = evaluation_curves(harlcli.report(run.path).tasks[0].samples[0])["return"]
    assert dict(zip(curve.x, curve.mean, strict=True)) == pytest.approx(points)


def test_a_sweep_ranks_by_the_last_evaluation(tmp_path):
    block = {"grid": {"algorithm.alpha": [0.02, 0.5]}, "metric": "greedy"}
    sweep = harlcli.sweep(EVALUATED | {"sweep": block}, out=tmp_path, workers=1)
    lasts = [by_trial(harlcli.load(c.run.path), "return")[:, -1].mean() for c in sweep.cells]
    assert lasts[0] > lasts[1]
    assert [cell.summary["greedy"].mean for cell in sweep.cells] == pytest.approx(lasts)


def test_a_cell_cannot_win_by_failing_fast(tmp_path):
    hit, miss = [-300, -100], [-300, -300]
    cells = {
        "all, soon": [(100, hit), (101, hit)],
        "all, late": [(900, hit), (900, hit)],
        "one, soon": [(100, hit), (900, miss)],
        "one, late, and one dies at once": [(200, hit), (1, miss)],
        "none, but close": [(900, [-300, -171]), (900, miss)],
        "none, and all die at once": [(100, miss), (101, miss)],
    }
    entries = [CellEntry(case, {}, str(place)) for place, case in enumerate(reversed(cells))]
    facts = {"metric": "steps_to_threshold", "digest": ""}
    sweep = SweepDirectory.create(tmp_path, {"name": "s"}, entries, **facts)
    for entry in entries:
        writer = writer_at(sweep.cell_path(entry), 2)
        writer.append([trial_of(n, *trial) for n, trial in enumerate(cells[entry.case], 1)])
        writer.close(summary_rows)
    ranked = rank(sweep)
    assert [cell.entry.case for cell in ranked] == list(cells)
    assert ranked[3].summary["steps_to_threshold"].mean == (400 + 2) / 2
    assert not ranked[-1].ties_with_best
    assert "1 of 2" in harlcli.report(tmp_path).text()


@pytest.mark.parametrize(
    ("metric", "more", "message"),
    [
        ("greedy", "", "needs `evaluation`"),
        ("greedy", "  cases: {a: {evaluation.every: 5}, b: {}}", "needs `evaluation`"),
        ("steps_to_threshold", "evaluation: {every: 5}", "needs `evaluation.threshold`"),
        (
            "steps_to_threshold",
            "  cases: {a: {evaluation.threshold: -9}, b: {evaluation.threshold: -8}}",
            "needs one",
        ),
    ],
)
def test_a_metric_that_cannot_be_measured_is_refused(tmp_path, metric, more, message):
    sweep = f"sweep:\n  metric: {metric}\n  grid: {{algorithm.alpha: [0.1]}}"
    (tmp_path / "c.yaml").write_text(f"scenario: maze\n{sweep}\n{more}")
    with pytest.raises(InputError, match=f"c.yaml:3: sweep.metric: {metric} {message}"):
        harlcli.check(tmp_path / "c.yaml")
