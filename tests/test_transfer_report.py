"""The measures of transfer, against plain loops over episodes.csv."""

import csv
import io
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytest
from conftest import CONFIGS
from scipy import stats

import harlcli

MEASURES = ("jumpstart", "total_reward", "learning_steps")
DATA = Path(__file__).parent / "data"
CAR = {"extends": str(CONFIGS / "mcar_sarsa.yaml"), "trials": 5, "episodes": 40}
ANT = CAR | {"extends": str(CONFIGS / "mcar_backward.yaml")}
WALK = {
    "scenario": {"name": "gymnasium", "file": DATA / "reported.py", "max_steps": 9},
    "trials": 5,
    "episodes": 25,
}


@pytest.fixture
def run(tmp_path):
    def play(name, config=CAR, overrides=()):
        named = config | {"name": name}
        return harlcli.run(named, overrides, out=tmp_path / "runs", workers=1).path

    return play


def trials_of(path):
    """The steps, return and score of each episode of each trial."""
    manifest = json.loads((path / "run.json").read_text())
    trials = defaultdict(list)
    for row in csv.DictReader((path / "episodes.csv").read_text().splitlines()):
        steps, reward = int(row["steps"]), float(row["return"])
        to_goal = steps if row["success"] == "1" else manifest["settings"]["scenario"]["max_steps"]
        score = to_goal if manifest["score"] == "steps" else reward
        trials[int(row["trial"])].append((steps, reward, score))
    return [trials[number] for number in sorted(trials)]


def final(trials):
    return fmean(fmean(score for *_, score in t[-max(1, len(t) // 10) :]) for t in trials)


def expected(trials, threshold, lower_is_better):
    found = defaultdict(list)
    for trial in trials:
        steps, rewards, scores = zip(*trial, strict=True)
        window, reached = min(10, len(trial)), False
        for end in range(window, len(trial) + 1):
            mean = fmean(scores[end - window : end])
            if reached := mean <= threshold if lower_is_better else mean >= threshold:
                break
        found["jumpstart"].append(scores[0])
        found["total_reward"].append(sum(rewards))
        found["learning_steps"].append(sum(steps[:end]))
        found["reached"].append(reached)
    return found


def check(folder, base, other, threshold=None, paired=True):
    """Of the rows named `base` and `other`, whose trials these are."""
    [task] = harlcli.report(folder, baseline="base", threshold=threshold).tasks
    level = final(base) if threshold is None else threshold
    theirs, ours = (expected(trials, level, task.score == "steps") for trials in (base, other))
    for label, truth in ("base", theirs), ("other", ours):
        transfer = task.transfer[label]
        assert transfer.threshold == pytest.approx(level)
        assert sorted(transfer.learning_steps) == sorted(truth["learning_steps"])
        assert transfer.reached.sum() == sum(truth["reached"])
    for measure in MEASURES:
        found, values = task.differences["other"][measure], (ours[measure], theirs[measure])
        assert found.paired == paired
        assert found.estimate.mean == pytest.approx(fmean(values[0]) - fmean(values[1]))
        if found.estimate.low < found.estimate.high:
            test = stats.ttest_rel(*values) if paired else stats.ttest_ind(*values, equal_var=False)
            assert found.estimate[1:3] == pytest.approx(test.confidence_interval())
            assert found.p == pytest.approx(test.pvalue)
    return theirs["reached"] + ours["reached"]


@pytest.mark.parametrize("chunk_rows", [1, 7, 70, 20_000])
def test_measures_do_not_depend_on_how_episodes_are_read(run, monkeypatch, chunk_rows):
    base, other = run("base"), run("other", ANT)
    monkeypatch.setattr("harlcli.store.run.CHUNK_ROWS", chunk_rows)
    trials = trials_of(base), trials_of(other)
    assert set(check(base.parent, *trials)) == {True, False}
    assert not any(check(base.parent, *trials, threshold=0))
    assert all(check(base.parent, *trials, threshold=1e6))


@pytest.mark.parametrize(
    "overrides",
    [["episodes=4"], ["episodes=null", "steps=5000"], ["scenario.max_steps=250"]],
    ids=["short", "step budget", "missed goals"],
)
def test_trials_of_other_lengths(run, overrides):
    base, other = run("base", CAR, overrides), run("other", ANT, overrides)
    for threshold in (None, 240, 600):
        check(base.parent, trials_of(base), trials_of(other), threshold)


def test_a_return_reaches_the_threshold_from_below(run):
    base, other = run("base", WALK), run("other", WALK, ["algorithm.epsilon=1"])
    assert set(check(base.parent, trials_of(base), trials_of(other), -4)) == {True, False}
    text = harlcli.report(base.parent, baseline="base", threshold=-4).text()
    assert "score; positive is better" in text and "a score of -4 or more." in text


@pytest.mark.parametrize("cost", ["0.1", "0.3", "0.7"])
def test_a_constant_score_reaches_its_own_mean(run, monkeypatch, cost):
    monkeypatch.setenv("WALK_COST", cost)
    base, _ = (run(name, WALK, ["scenario.max_steps=1"]) for name in ("base", "other"))
    [task] = harlcli.report(base.parent, baseline="base").tasks
    assert list(task.transfer["base"].learning_steps) == [10] * 5


def test_pooled_and_partial_runs(run):
    base, more, _ = run("base"), run("base", CAR, ["seed=1"]), run("base", CAR, ["trials=2"])
    other, cut = run("other", ANT), run("other", ANT, ["seed=1"])
    theirs, ours = trials_of(base) + trials_of(more), trials_of(other) + trials_of(cut)
    check(base.parent, theirs, ours)
    manifest, journal = cut / "run.json", cut / "trials.csv"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"status": "interrupted"}))
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[: 1 + 2]))
    check(base.parent, theirs, ours[:7], paired=False)
    table = harlcli.report(base.parent, baseline="base").tables[-2]
    assert table.rows[0][0] == "other *" and "other: unpaired" in table.notes[-1]


def test_a_run_of_format_1(run):
    old = DATA / "format-1/run"
    new = run("base", {"extends": str(old / "config.yaml")}, ["algorithm.alpha=0.2"])
    [task] = harlcli.report([old, new], baseline="base").tasks
    truth = expected(trials_of(old), final(trials_of(new)), True)
    assert list(task.transfer["run"].first_score) == truth["jumpstart"]
    assert list(task.transfer["run"].learning_steps) == truth["learning_steps"]


@pytest.mark.slow
def test_every_format_of_the_command(harl, run, tmp_path):
    paths = run("base"), run("other", ANT), run("slow", CAR, ["algorithm.alpha=0.05"])
    theirs, ours, slow = (expected(trials_of(path), 170, True) for path in paths)

    def report(*options):
        return harl("report", "runs", "--baseline", "base", "--threshold", 170, *options).stdout

    rows = json.loads(report("--format", "json"))["rows"]
    lines = list(csv.DictReader(io.StringIO(report("--format", "csv"))))
    for row, line, truth in zip(rows, lines, (theirs, ours, slow), strict=True):
        assert row["learning_threshold"] == float(line["learning_threshold"]) == 170
        assert row["learning_reached"] == int(line["learning_reached"]) == sum(truth["reached"])
    for measure in MEASURES:
        mean = fmean(ours[measure]) - fmean(theirs[measure])
        assert float(lines[1][f"{measure}_difference"]) == pytest.approx(mean)
        p, q = (stats.ttest_rel(row[measure], theirs[measure]).pvalue for row in (ours, slow))
        assert rows[1]["differences"][measure]["p_holm"] == pytest.approx(
            min(1, max(2 * min(p, q), p))
        )
    texts = [report("--format", "markdown"), report("--format", "latex")]
    texts += [
        report("--html", "page.html", "--plot", "spread"),
        (tmp_path / "page.html").read_text(),
    ]
    for text in texts:
        assert all(word in text.replace("\\_", "_") for word in (*MEASURES, "170 or less"))
        assert f"{sum(theirs['reached'])}/5" in text and "heuristic.source" not in text
    assert "jumpstart" not in harl("report", "runs").stdout


def test_the_cost_of_a_source_stands_apart(run):
    saved = CAR | {"heuristic": {"name": "saved", "source": str(CONFIGS / "mcar_backward.yaml")}}
    base = run("base")
    others = run("other", saved, ["trials=1"]), run("other", saved, ["trials=2", "seed=1"])
    check(
        base.parent, trials_of(base), [t for path in others for t in trials_of(path)], None, False
    )
    one, two = (json.loads((path / "run.json").read_text())["source_cost"] for path in others)
    steps = (one["steps"] + 2 * two["steps"]) / 3
    assert one["steps"] != two["steps"]
    for baseline in ("base", "other"):
        report = harlcli.report(base.parent, baseline=baseline)
        table = report.tables[-1]
        assert table.header[-1] == "source"
        costs = {row[0]: row[-1] for row in table.rows if row[0]}
        assert costs == {"base": "–", "other": f"{steps:,.0f}"}
    _, row = json.loads(report.text("json"))["rows"]
    assert row["source_cost"]["steps"] == pytest.approx(steps)


def test_bad_thresholds_are_refused(harl, run):
    base = run("base")
    assert "needs a baseline" in harl("report", base, "--threshold", 0, code=2).stderr
    refused = harl("report", base, "--baseline", "base", "--threshold", "nan", code=2)
    assert "must be a finite number, not nan" in refused.stderr
    for threshold in (math.nan, -math.inf, "200", True):
        with pytest.raises(harlcli.InputError, match="must be a finite number"):
            harlcli.report(base, baseline="base", threshold=threshold)
