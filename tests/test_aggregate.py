"""The statistics over several tasks, and the report that leads with them."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import stats

import harlcli
from harlcli import InputError
from harlcli.analysis import bootstrap
from harlcli.analysis.aggregate import strata

RNG = np.random.default_rng(7)
OURS, THEIRS = (RNG.gamma(shape, 0.2, (5, 14)).round(1) for shape in (3, 2))  # with ties
RLIABLE = [[0.5028, 0.4333, 0.575], [0.5429, 0.4757, 0.6157], [0.7071, 0.6184, 0.7903]]


def test_the_statistics_are_scipys():
    iqm, mean, profile = bootstrap.summarise(list(OURS), np.array([0.2, 0.5]))
    assert iqm.mean == pytest.approx(stats.trim_mean(OURS, 0.25, axis=None))
    assert mean.mean == pytest.approx(OURS.mean())
    assert [share.mean for share in profile] == pytest.approx(
        [(t < OURS).mean() for t in (0.2, 0.5)]
    )
    chance = stats.mannwhitneyu(OURS, THEIRS, axis=1).statistic.mean() / 14**2
    assert bootstrap.improvement(list(OURS), list(THEIRS)).mean == pytest.approx(chance)


def test_the_intervals_are_those_that_rliable_gives():
    """Its figures for these data, from 50,000 resamples."""
    iqm, mean, _ = bootstrap.summarise(list(OURS), np.zeros(0))
    found = [iqm, mean, bootstrap.improvement(list(OURS), list(THEIRS))]
    assert np.allclose([each[:3] for each in found], RLIABLE, atol=0.004)


def test_each_task_weighs_the_same_however_many_trials_it_has():
    iqm, mean, _ = bootstrap.summarise([np.zeros(4), np.ones(40)], np.zeros(0))
    assert (iqm.mean, mean.mean) == pytest.approx((0.5, 0.5))


def coverage(trials, repeats):
    """Of the IQM, the mean and the chance of improvement, on skewed scores."""
    rng, scales = np.random.default_rng(trials), np.arange(1, 7)[:, None]
    many, others = (rng.gamma(shape, scales, (6, 400_000)) for shape in (2.5, 2))
    truths = stats.trim_mean(many, 0.25, axis=None), many.mean(), (many > others).mean()
    hits = []
    for _ in range(repeats):
        ours, theirs = (list(rng.gamma(shape, scales, (6, trials))) for shape in (2.5, 2))
        found = *bootstrap.summarise(ours, np.zeros(0))[:2], bootstrap.improvement(ours, theirs)
        hits.append([e.low <= truth <= e.high for e, truth in zip(found, truths, strict=True)])
    return np.mean(hits, axis=0)


def test_the_intervals_cover(monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 500)
    assert coverage(20, 400) == pytest.approx([0.945] * 3, abs=0.03)


def test_tasks_whose_trials_go_together_are_redrawn_together():
    alone, twice = bootstrap.mean([OURS[0]]), bootstrap.mean([OURS[0], OURS[0]], strata=[0, 0])
    assert twice[:3] == pytest.approx(alone[:3])


@pytest.mark.slow
def test_a_method_that_diverges_is_named(tmp_path):
    cases = {
        "safe": {},
        "w/ fire": {"algorithm": {"alpha": 1.9, "traces": "accumulating", "lambda": 1}},
    }
    tasks = [{"name": "maze", "size": 9, "max_steps": steps} for steps in (1, 2, 5000)]
    config = {"trials": 3, "episodes": 2, "sweep": {"cases": cases, "grid": {"scenario": tasks}}}
    harlcli.sweep(config, out=tmp_path, workers=1)
    report = harlcli.report(tmp_path)
    samples = report.aggregate.methods[0].samples
    assert len(set(strata(samples))) == 1
    for format in ("markdown", "csv"):
        text = report.text(format)
        assert "w/ fire: every setting diverged" in text and "no result of w/ fire" in text


def test_win_shares_are_the_chances_of_the_least_mean():
    costs = [np.array([0.0, 2.0]), np.array([0.9, 0.9]), np.array([5.0, 5.0, 5.0])]
    assert bootstrap.win_shares(costs) == pytest.approx([0.25, 0.75, 0], abs=0.04)
    assert bootstrap.win_shares([np.ones(3)] * 2) == [0.5, 0.5]


TASKS = {"small": {"name": "maze", "size": 5}, "river": {"name": "river_swim"}}
METHODS = {"plain": {}, "slow": {"alpha": 0.02}, "wild": {"epsilon": 0.9}}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    out, runs = tmp_path_factory.mktemp("study"), {}
    for task, scenario in TASKS.items():
        for name, algorithm in METHODS.items():
            config = {"name": name, "scenario": scenario, "algorithm": algorithm}
            runs[name, task] = harlcli.run(config, ["trials=12", "episodes=20"], out=out, workers=1)
    return out, runs


def test_scores_go_from_the_worst_trial_to_the_best_whichever_way_is_better(study):
    out, runs = study
    found = harlcli.report(out, baseline="plain").aggregate
    for method in found.methods:
        for task, name, sign in (("small", "maze", -1), ("river", "river_swim", 1)):
            every = sign * np.array([runs[m, task].trials["mean"] for m in METHODS])
            own = (sign * runs[method.label, task].trials["mean"] - every.min()) / np.ptp(every)
            assert method.scores[found.names.index(name)] == pytest.approx(own)
    assert [m.improvement is None for m in found.methods] == [
        m.label == "plain" for m in found.methods
    ]


@pytest.mark.slow
def test_every_format_leads_with_it(harl, study, tmp_path):
    def report(*options):
        return harl("report", study[0], "--baseline", "plain", *options).stdout

    data = json.loads(report("--format=json"))["aggregate"]
    best = data["methods"][0]
    line = next(csv.DictReader(io.StringIO(report("--format=csv"))))
    assert (line["kind"], line["label"], float(line["iqm"])) == (
        "aggregate",
        best["label"],
        best["iqm"]["mean"],
    )
    assert report("--format=markdown").startswith("### Aggregate: 3 methods on 2 tasks")
    latex = report("--format=latex", "--table=aggregate", "--html=page.html", "--plot=aggregate")
    assert latex.count(r"\begin{table}") == 1 and f"{best['iqm']['mean']:.2f}" in latex
    assert "0 is the worst and 1 the best trial" in latex
    page = (tmp_path / "page.html").read_text()
    assert page.index("Aggregate:") < page.index("the best episode") and page.count("<img") == 1
    assert "its number" in harl("report", study[0], "--table=episode", code=2).stderr


def test_tasks_can_be_given_titles(study, harl, tmp_path):
    titles = "maze: Small & walled\nriver_swim, 20 episodes: River, λ=0.9\n"
    (file := tmp_path / "titles.yaml").write_text(titles, encoding="utf-8-sig")
    text = harl("report", study[0], "--titles", file, "--format=latex").stdout
    assert r"Small \& walled: all episodes" in text and "river\\_swim" not in text
    anchors = {"Small & walled": (100, 8), "River, λ=0.9": (0, 4)}
    assert harlcli.report(study[0], titles=file, anchors=anchors).aggregate.names == [*anchors]


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        ({"mase": "A"}, "must name one of these tasks:\n  maze, 20 episodes"),
        ({"maze": None}, "as text"),
        ({"maze": "A", "river_swim": "A"}, "2 tasks would be called 'A'"),
    ],
)
def test_bad_titles_are_refused(study, titles, message):
    with pytest.raises(InputError, match=message):
        harlcli.report(study[0], titles=titles)


def test_anchors_and_the_metric_can_be_chosen(study, tmp_path):
    out, runs = study
    (file := tmp_path / "anchors.yaml").write_text("maze: [100, 8]\nriver_swim: [0, 4]")
    found = harlcli.report(out, metric="final", anchors=file).aggregate
    plain = next(method for method in found.methods if method.label == "plain")
    finals = [runs["plain", task].summary["final"].mean for task in TASKS]
    assert plain.mean.mean == pytest.approx(((100 - finals[0]) / 92 + finals[1] / 4) / 2)
    with pytest.raises(InputError, match="none for 'river_swim'"):
        harlcli.report(out, anchors={"maze": (100, 8)})
    with pytest.raises(InputError, match="lower is better"):
        harlcli.report(out, anchors={"maze": (8, 100), "river_swim": (0, 4)})
    with pytest.raises(InputError, match="nothing to aggregate"):
        harlcli.report(out, metric="greedy")


@pytest.mark.slow
def test_what_is_not_shared_is_named_and_names_need_not_match(tmp_path):
    def run(name, size, heuristic="none"):
        config = {"name": name, "scenario": {"name": "maze", "size": size}, "heuristic": heuristic}
        harlcli.run(config, ["trials=3", "episodes=3"], out=tmp_path, workers=1)

    for size in (5, 6):
        run(f"plain{size}", size)
        assert harlcli.report(tmp_path).aggregate is None or size == 6
        run(f"advised{size}", size, {"name": "static", "psi": size / 10})
    run("extra", 5, "tabu"), run("plain7", 7)
    found = harlcli.report(tmp_path).aggregate
    assert {method.label for method in found.methods} == {"plain5 | plain6", "advised5 | advised6"}
    assert found.left_out == ["maze, 3 episodes size=7", "extra"]
