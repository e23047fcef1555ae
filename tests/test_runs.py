"""`harl run` and its directory, as a user meets them."""

import csv
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import CONFIGS, HARL, not_on_windows, only_on_linux
from results import contents
from scipy import stats

import harlcli
from harlcli.errors import InputError
from harlcli.features.tiles import TileCoder
from harlcli.runner.replay import Replay
from harlcli.store.files import new_directory

BACKWARD = CONFIGS / "mcar_backward.yaml"
MAZE = CONFIGS / "maze_sarsa.yaml"
SMALL = ["trials=6", "episodes=30"]
SAVED = [*SMALL, "heuristic.name=saved"]


def only_run(folder):
    (directory,) = (folder / "runs").iterdir()
    return directory


def test_a_run_from_init_to_summary(harl, tmp_path):
    harl("init")
    done = harl("run", "configs/mcar_backward.yaml", *SMALL)
    directory = only_run(tmp_path)
    assert all(
        word in done.stdout for word in ("ABS", "ATBS", "AIBS", "ATST", "final", "by episode")
    )
    assert directory.name in done.stderr and "\x1b" not in done.stdout + done.stderr
    assert json.loads((directory / "run.json").read_text())["status"] == "complete"

    lines = (directory / "episodes.csv").read_text().splitlines()
    assert lines[0] == "trial,episode,steps,return,success,seconds"
    trial, episode, steps, returns, success, seconds = np.loadtxt(
        lines[1:], delimiter=","
    ).T.reshape(6, 6, 30)
    assert (
        (range(1, 7) == trial.T).all()
        and (episode == range(1, 31)).all()
        and (returns == -steps).all()
    )
    assert (seconds > 0).all() and len(
        np.unique(seconds / steps)
    ) > 100  # measured, not apportioned
    best = steps.argmin(axis=1)
    expected = {
        "ABS": steps.min(axis=1),
        "AIBS": best + 1,
        "ATBS": seconds.cumsum(axis=1)[range(6), best],
        "ATST": seconds.sum(axis=1),
        "mean": steps.mean(axis=1),
        "final": steps[:, -3:].mean(axis=1),
        "success_rate": success.mean(axis=1),
        "excess": steps.mean(axis=1) - 97.7,
    }
    summary = {
        row["metric"]: row
        for row in csv.DictReader((directory / "summary.csv").read_text().splitlines())
    }
    for metric, values in expected.items():
        low = stats.t.interval(0.95, 5, values.mean(), stats.sem(values))[0]
        found = [float(summary[metric][column]) for column in ("mean", "ci_low", "n")]
        assert found == pytest.approx([values.mean(), low, 6], rel=1e-4)


def test_init_keeps_what_exists(harl, tmp_path):
    harl("init", "here")
    (tmp_path / "here/configs/mcar_sarsa.yaml").write_text("mine")
    harl("init", "here")
    assert (tmp_path / "here/configs/mcar_sarsa.yaml").read_text() == "mine"


def test_check_prints_a_config_that_checks(harl, tmp_path):
    printed = harl("check", BACKWARD, "heuristic.psi=0.2").stdout
    assert "psi: 0.2" in printed and "100 trials, 20,000 episodes" in printed
    (tmp_path / "again.yaml").write_text(printed)
    assert harlcli.check(tmp_path / "again.yaml").config["heuristic"]["psi"] == 0.2


def test_schema_describes_the_settings(harl):
    schema = json.loads(harl("schema").stdout)
    assert schema["$defs"]["Pheromone"]["properties"]["rho"]["maximum"] == 1
    assert {"extends", "sweep"} <= schema["properties"].keys()


def test_help_imports_nothing_heavy(harl):
    imported = harl("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imported
    assert not any(library in imported for library in ("numba", "numpy", "pydantic"))


def test_bad_input_exits_with_2_and_leaves_nothing(harl, tmp_path):
    assert "did you mean 'psi'" in harl("run", BACKWARD, "heuristic.psy=1", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_divergence_is_shown(harl):
    assert (
        "6 of 6 trials diverged"
        in harl("run", BACKWARD, *SMALL, "algorithm.alpha=50", code=1).stdout
    )


@not_on_windows
def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = os.openpty()
    command = [*HARL, "run", BACKWARD, *SMALL]
    subprocess.run(
        command, cwd=tmp_path, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True
    )
    assert b"trials" in os.read(ours, 65536)


@pytest.mark.parametrize("name", ["../x", "[red]=1+1 <b>\x1b[2J é"])
@pytest.mark.slow
def test_a_name_stays_text(harl, tmp_path, name):
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "c.yaml").write_text(f"extends: {BACKWARD}\nname: {json.dumps(name)}")
    shown = harl("run", "c.yaml", *SMALL, **environment).stdout
    assert name[:13] in shown and "\x1b" not in shown
    assert harlcli.load(only_run(tmp_path)).name == name


def test_launches_in_the_same_second_get_their_own_directories(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: new_directory(tmp_path, "same"), range(40)))) == 40


@pytest.mark.parametrize("config", ["mcar_backward", "maze_backward", "grid_ahc"])
@pytest.mark.slow
def test_workers_do_not_change_results(config, tmp_path):
    runs = [
        harlcli.run(
            CONFIGS / f"{config}.yaml", ["trials=40", "episodes=30"], out=tmp_path, workers=n
        )
        for n in (1, 2, 3)
    ]
    assert contents(runs[0].path) == contents(runs[1].path) == contents(runs[2].path)


def test_a_moved_directory_runs_again_to_the_same_results(tmp_path):
    shutil.copytree(CONFIGS / "custom", tmp_path / "mine")
    first = harlcli.run(tmp_path / "mine/rooms.yaml", SMALL, out=tmp_path)
    shutil.rmtree(tmp_path / "mine")
    moved = first.path.rename(tmp_path / "moved")
    assert contents(harlcli.run(moved / "config.yaml", out=tmp_path).path) == contents(moved)
    assert not any(
        str(tmp_path) in (moved / name).read_text() for name in ("config.yaml", "run.json")
    )


def test_a_budget_of_steps(tmp_path):
    steps = harlcli.run(BACKWARD, ["trials=5", "steps=5e3"], out=tmp_path).matrix("steps")
    for trial in steps:
        played = trial[~np.isnan(trial)]
        assert played[:-1].sum() < 5000 <= played.sum()


def test_a_trial_that_never_succeeds_counts_at_the_cap(tmp_path):
    lake = {
        "name": "transition_table",
        "id": "FrozenLake-v1",
        "kwargs": {"desc": ["SH", "HG"]},
        "score": "steps",
    }
    run = harlcli.run({"scenario": lake}, SMALL, out=tmp_path)
    assert run.summary["ABS"].mean == 100 > run.episodes["steps"].mean()
    assert "never_succeeded,6" in (run.path / "summary.csv").read_text()


def test_an_agent_acts_in_gymnasium_as_in_evaluation(tmp_path):
    import gymnasium

    cliff = {
        "scenario": {"name": "transition_table", "id": "CliffWalking-v1"},
        "algorithm": {"epsilon": 0},
    }
    run = harlcli.run(cliff, ["trials=2", "episodes=400"], out=tmp_path)
    env, agent, total, done = (
        gymnasium.make("CliffWalking-v1", max_episode_steps=99),
        run.agent(2),
        0,
        False,
    )
    observation, _ = env.reset()
    while not done:
        observation, reward, *ended, _ = env.step(agent.act(observation))
        total, done = total + reward, any(ended)
    assert total == harlcli.evaluate(run.path, 3).agents["total_return"][1] / 3 > -20


class TestSavedAgents:
    @pytest.fixture(scope="class")
    @classmethod
    def trained(cls, tmp_path_factory):
        overrides = ["trials=6", "episodes=100", "tiling.offsets=random"]
        return harlcli.run(
            CONFIGS / "maze_backward.yaml", overrides, out=tmp_path_factory.mktemp("trained")
        )

    def test_a_source_config_is_trained_in_the_same_mazes_on_other_seeds(self, tmp_path):
        source = f"heuristic.source={CONFIGS / 'maze_backward.yaml'}"
        run = harlcli.run(MAZE, [*SAVED, source, "heuristic.source.episodes=40"], out=tmp_path)
        trained = harlcli.load(*(run.path / "sources").iterdir())
        assert trained.config["seed"] != run.config["seed"] and trained.config["episodes"] == 40
        for trial in (1, 6):
            assert np.array_equal(*(r.directory.agent(trial)["terrain"] for r in (run, trained)))
        assert run.directory.manifest["source_cost"]["steps"] == trained.trials["steps"].mean()

    def test_a_source_directory_advises_and_is_copied_in(self, trained, tmp_path):
        source = shutil.copytree(trained.path, tmp_path / "source")
        run = harlcli.run(
            MAZE, [*SAVED, f"heuristic.source={source}", "heuristic.psi=0.9"], out=tmp_path
        )
        assert (
            run.summary["mean"].mean < harlcli.run(MAZE, SMALL, out=tmp_path).summary["mean"].mean
        )
        shutil.rmtree(source)
        assert contents(harlcli.run(run.path / "config.yaml", out=tmp_path).path) == contents(
            run.path
        )

    @pytest.mark.parametrize("heuristic", ["pheromone", "saved"])
    def test_agents_are_used_with_their_advice(self, trained, tmp_path, heuristic):
        source = [f"heuristic.source={trained.path}"] * (heuristic == "saved")
        overrides = [
            f"heuristic.name={heuristic}",
            *source,
            "heuristic.psi=1",
            f"start_from={trained.path}",
        ]
        run = harlcli.run(MAZE, [*overrides, "trials=1", "episodes=1"], out=tmp_path)
        advised, alone = run.agent(), run.agent(advice=False)
        coder = TileCoder.from_record(advised.arrays["tiling"])
        pheromone = advised.arrays.get("source_pheromone", advised.arrays.get("pheromone"))
        walk = Replay.of_agent(run.directory, 1).first()
        overruled = 0
        for state, action in zip(walk.states[:40], walk.actions, strict=False):
            strongest = pheromone[coder.encode(state).astype(int)].sum(axis=0).argmax()
            assert action == advised.act(state) == strongest
            assert alone.act(state) == alone.values(state).argmax()
            overruled += action != alone.act(state)
        assert overruled

    def test_start_from_continues_where_the_agents_were(self, trained, tmp_path):
        overrides = [*SMALL, f"start_from={trained.path}", "algorithm.alpha=0", "episodes=1"]
        run = harlcli.run(MAZE, overrides, out=tmp_path)
        for name in ("weights", "tiling"):
            assert (
                run.directory.agent(4)[name].tobytes() == trained.directory.agent(4)[name].tobytes()
            )

    @pytest.mark.parametrize(
        ("config", "overrides", "message"),
        [
            (MAZE, ["seed=1"], "set `scenario.seed: 0`"),
            (MAZE, ["trials=7"], "has 6 agents"),
            (MAZE, ["scenario.size=31"], "its `size` is 30, not 31"),
            (BACKWARD, [], "its `name` is maze, not mountain_car"),
            (MAZE, [f"heuristic.source={MAZE}"], "needs `heuristic: pheromone`"),
            (MAZE, [f"heuristic.source={CONFIGS}"], "is not a run"),
        ],
    )
    def test_a_source_that_does_not_fit(self, trained, config, overrides, message):
        with pytest.raises(InputError, match=f"heuristic.source: .*{message}"):
            harlcli.check(config, [*SAVED, f"heuristic.source={trained.path}", *overrides])

    def test_agents_of_another_tiling_cannot_be_continued(self, trained):
        with pytest.raises(InputError, match="start_from: was trained on another tiling"):
            harlcli.check(MAZE, [*SMALL, f"start_from={trained.path}", "tiling.tiles=19"])


def test_importing_the_package_is_light():
    probe = "import sys, harlcli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "False"


@only_on_linux
def test_tables_that_do_not_fit_in_memory_are_refused(tmp_path):
    import resource

    cap = (resource.RLIMIT_AS, (1900 * 2**20,) * 2)
    command = [*HARL, "run", BACKWARD, "tiling.tiles=1800"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(*cap),
    )
    assert done.returncode == 2 and b"do not fit in memory" in done.stderr
