"""What a report keeps apart, what it owns up to, and what it keeps to itself."""

import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CONFIGS, HARL

import harlcli

FORMATS = ["table", "csv", "json", "markdown", "latex"]
WALK = {
    "scenario": {
        "name": "gymnasium",
        "file": Path(__file__).parent / "data/reported.py",
        "max_steps": 6,
    },
    "trials": 3,
    "episodes": 8,
    "name": "walk",
}
CAR = {"extends": str(CONFIGS / "mcar_sarsa.yaml"), "name": "car", "trials": 3, "episodes": 3}


@pytest.fixture
def run(tmp_path):
    def play(config, overrides=(), command=harlcli.run):
        return command(config, overrides, out=tmp_path / "runs", workers=1)

    return play


def rows_of(folder):
    return json.loads(harlcli.report(folder).text("json"))["rows"]


def everything(folder):
    """Each format, the page, and the names and text of the figures."""
    report, out = harlcli.report(folder), folder.parent / "out"
    figures = report.write_figures(out, "svg")
    files = [report.write_html(out / "page.html"), *figures]
    texts = [file.read_text(encoding="utf-8") for file in files]
    return "\n".join([*map(report.text, FORMATS), *texts, *(file.name for file in figures)])


def column(file, name):
    return [row[name] for row in csv.DictReader(file.read_text().splitlines())]


@pytest.mark.slow
def test_success_that_nothing_judged_is_unknown(harl, run):
    result = run(WALK)
    assert set(column(result.path / "episodes.csv", "success")) == {""}
    assert column(result.path / "trials.csv", "successes") == [""] * 3
    assert str(harlcli.load(result.path).summary["success_rate"]) == (
        "Estimate(mean=nan, low=nan, high=nan, n=0)"
    )
    report = harlcli.report([result.path, run(WALK, ["name=other"]).path], baseline="walk")
    texts = [
        *map(report.text, FORMATS),
        harl("resume", result.path).stdout,
        harl("eval", result.path).stdout,
    ]
    for text in texts:
        assert "unknown" in text and "never succeeded" not in text
    _, row = json.loads(report.text("json"))["rows"]
    assert row["metrics"]["success_rate"]["mean"] is row["never_succeeded"] is None
    assert "success_rate" not in row["differences"]


def test_once_an_episode_is_judged_the_others_have_not_succeeded(run):
    result = run(
        WALK,
        {
            "scenario.kwargs": {"judged": "on arrival", "length": 5},
            "trials": 12,
            "episodes": 3,
            "algorithm.epsilon": 1,
        },
    )
    cells, successes = (
        column(result.path / file, name)
        for file, name in [("episodes.csv", "success"), ("trials.csv", "successes")]
    )
    assert {"", "1"} <= set(cells) and "" in successes
    [row] = rows_of(result.path)
    assert row["metrics"]["success_rate"]["mean"] == pytest.approx(cells.count("1") / 36)
    assert row["never_succeeded"] == successes.count("")


def test_a_sweep_cannot_rank_by_unknown_success(run):
    block = {"grid": {"algorithm.alpha": [0.1, 0.5]}, "metric": "success_rate"}
    sweep = run(WALK | {"sweep": block}, command=harlcli.sweep)
    assert [(cell.status, cell.rank) for cell in sweep.cells] == [("unknown", None)] * 2
    assert not sweep.winners and "scenario.success" in sweep.cells[0].problem


def test_a_folder_without_runs_is_named(harl, run, tmp_path):
    inner = run(CAR).path
    (tmp_path / "other/deeper").mkdir(parents=True)
    done = harl("report", "runs", "other", inner, code=1)
    assert done.stderr == "error: other: has no runs or sweeps\n" and "car" in done.stdout


def test_trials_that_differ_are_not_repeats(run, monkeypatch, tmp_path):
    first = run(WALK)
    run(WALK, ["trials=4"])
    monkeypatch.setenv("WALK_COST", "2")
    costly, other_seed = run(WALK, ["trials=2"]), run(WALK, ["seed=1"])
    rows = rows_of(tmp_path / "runs")
    assert [(row["n"], row["repeats"]) for row in rows] == [(4, 3), (2, 0), (3, 0)]
    assert [row["label"] for row in rows] == [
        f"walk run={r.path.name}" for r in (first, costly, other_seed)
    ]
    assert harlcli.report(tmp_path / "runs").text().count("its trials differ") == 2


def test_labels_show_every_setting_that_differs(run, tmp_path):
    run(CAR)
    run(CAR, ["algorithm.alpha=0.25", "algorithm.lambda=0.5", "heuristic=static"])
    assert [row["label"] for row in rows_of(tmp_path / "runs")] == [
        "car heuristic=none alpha=0.5 lambda=0.9",
        "car heuristic=static alpha=0.25 lambda=0.5",
    ]


def test_a_changed_dependency_is_a_setting_that_differs(run, tmp_path):
    for digest in ("0123456789ab", "ba9876543210"):
        file = run(CAR).path / "run.json"
        manifest = json.loads(file.read_text())
        manifest["settings"]["dependencies"] = {"rig.motor": digest, "rig": "000000000000"}
        file.write_text(json.dumps(manifest))
    labels = [row["label"] for row in rows_of(tmp_path / "runs")]
    assert labels == ["car rig.motor@0123456789ab", "car rig.motor@ba9876543210"]


@pytest.mark.slow
def test_secrets_are_masked_and_still_tell_runs_apart(run, tmp_path):
    service = {
        "url": "postgres://ann:hunter2x@db.example/x?api_key=opensesame",
        "mirror": "https://db.example/swordfish/x",
        "headers": [["Authorization", "swordfish"]],
        "login": {"dbPassword": 97531864},
        "arguments": ["--auth-token", "mellon99", "--level", "visible"],
        "max_tokens": 4321,
        "secret_door": [2, 3],
    }
    for token in ("xyzzyone", "xyzzytwo"):
        run(WALK, {"scenario.kwargs": {"token": token, "service": service}})
    run(
        WALK, {"scenario.kwargs": {"token": "xyzzyone", "service": service, "complaint": "refused"}}
    )
    text = everything(tmp_path / "runs")
    for secret in ("xyzzy", "hunter2x", "opensesame", "swordfish", "97531864", "mellon99"):
        assert secret not in text
    assert all(kept in text for kept in ("db.example", "visible", "4321", "refused ***"))
    assert "secret_door: [2, 3]" in text
    assert [row["n"] for row in rows_of(tmp_path / "runs")] == [3, 3]


@pytest.mark.slow
def test_the_secrets_of_a_sweep_are_masked(harl, run, tmp_path):
    grid = {"scenario.kwargs.token": ["xyzzyone", "xyzzytwo"], "algorithm.alpha": [0.1, 0.5]}
    sweep = run(WALK | {"sweep": {"grid": grid}}, command=harlcli.sweep)
    evaluated = harl("eval", sweep.path, "--episodes", 1, "--format", "json").stdout
    assert "xyzzy" not in everything(tmp_path / "runs") + evaluated
    assert len(json.loads(evaluated)["rows"]) == 2


@pytest.mark.slow
def test_paths_are_relative_even_after_a_move(run, tmp_path):
    folder = tmp_path / "Ann Lee/data"
    run(WALK, {"scenario.kwargs": {"service": f"{folder}/a/", "token": None}})
    run(
        WALK,
        {
            "scenario.kwargs": {
                "complaint": r"no C:\Users\Ann Lee\x.bin or",
                "service": f"{folder}/y",
            }
        },
    )
    (run(CAR).path / "episodes.csv").unlink()
    moved = Path(shutil.move(tmp_path / "runs", tmp_path / "moved"))
    text = everything(moved)
    assert tmp_path.name not in text and "Ann Lee" not in text
    assert "reported.py:22: ConnectionError: no …/x.bin or" in text and "moved/car-" in text


@pytest.mark.slow
def test_the_steps_really_taken_are_given(harl, tmp_path):
    budget = "trials=2", "steps=10", "scenario.max_steps=60"
    summary = harl("run", CONFIGS / "mcar_sarsa.yaml", *budget).stdout
    assert (
        "Trials took 60 steps" in summary
        and "Trials took 60 steps" in harl("report", "runs").stdout
    )
    assert rows_of(tmp_path / "runs")[0]["steps_taken"] == 60
    grid = "sweep.grid.algorithm.alpha=[0.1, 0.5]"
    assert (
        "\nTrials took 60 steps" in harl("sweep", CONFIGS / "mcar_sarsa.yaml", *budget, grid).stdout
    )


@pytest.mark.slow
def test_a_sweep_over_several_tasks_covers_each_or_asks(harl, tmp_path):
    grid = "sweep.grid={scenario.size: [4, 6], algorithm.depth: [0, 5]}"
    done = harl("sweep", CONFIGS / "grid_ahc.yaml", "trials=2", grid)
    hints = [line.rpartition(" ")[2] for line in done.stderr.splitlines() if "harl run" in line]
    assert [harlcli.check(tmp_path / hint).config["scenario"]["size"] for hint in hints] == [4, 6]
    sweep = harlcli.load(*(tmp_path / "runs").iterdir())
    assert list(sweep.best_configs.values()) == [tmp_path / hint for hint in hints]
    assert not (sweep.path / "best.yaml").exists()
    rows = csv.DictReader(io.StringIO(harl("eval", sweep.path, "--format", "csv").stdout))
    assert [row["task"].split()[-1] for row in rows] == ["size=4", "size=6"]
    for ask in (harlcli.evaluate, harlcli.watch, lambda _: sweep.best_config):
        with pytest.raises(harlcli.InputError, match=r"(?s)covers 2 tasks.*winners.*winners"):
            ask(sweep.path)


def test_a_task_without_a_winner_is_named(harl, run):
    cases = {"wild": {"algorithm.alpha": 50, "episodes": 12}, "tame": {}}
    sweep = run(CAR | {"sweep": {"cases": cases}}, command=harlcli.sweep)
    done = harl("eval", sweep.path, "--episodes", 1, code=1)
    assert "no winner to evaluate for mountain_car, 12 episodes" in done.stderr
    assert "tame on mountain_car, 3 episodes" in done.stdout


@pytest.mark.slow
def test_eval_has_the_formats_of_a_report(harl, run):
    path = run(CAR).path
    expected = harlcli.evaluate(path, 2).summary["return"]
    texts = {
        name: harl("eval", path, "--episodes", 2, "--format", name).stdout for name in FORMATS[1:]
    }
    [row], [line] = json.loads(texts["json"])["rows"], csv.DictReader(io.StringIO(texts["csv"]))
    assert tuple(row["metrics"]["return"].values()) == expected[:3]
    assert float(line["return_ci_low"]) == expected.low
    assert "| return |" in texts["markdown"] and r"success\_rate &" in texts["latex"]


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&- >&- 2>&-"])
@pytest.mark.slow
def test_a_run_needs_no_standard_streams(tmp_path, closing):
    (tmp_path / "c.yaml").write_text(json.dumps(WALK, default=str))
    command = ["sh", "-c", f'"$@" {closing}', "sh", *HARL, "run", "c.yaml", "--workers", "2"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert len(harlcli.load(*(tmp_path / "runs").iterdir()).trials) == 3
