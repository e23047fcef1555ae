"""Saved agents as advisers."""

import shutil

import numpy as np
import pytest
from conftest import CONFIGS

import harlcli
from harlcli import InputError
from harlcli.runner.replay import Replay

CAR, CAR_3D = CONFIGS / "mcar_sarsa.yaml", CONFIGS / "mcar3d_sarsa.yaml"
AXES = [
    {"dimensions": [0, 1], "actions": [1, 0, 2, 1, 1]},
    {"dimensions": [2, 3], "actions": [1, 1, 1, 0, 2]},
]
MAZE = {"scenario": {"name": "maze", "size": 8}, "trials": 3, "episodes": 60}
IN_CONTROL = {"name": "teacher", "apply": "control", "psi": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("teachers")
    return lambda config, **changes: harlcli.run(config, changes, out=out, workers=1)


@pytest.fixture(scope="module")
def driver(run):
    return run(CAR, trials=2, episodes=300)


def assert_follows(student, teacher, trial=1):
    """It takes the teacher's action wherever that has only one best."""
    agent, checked = teacher.agent(trial), 0
    for episode in Replay.of_training(student.directory, trial).only([1, 2]):
        for state, action in zip(episode.states, episode.actions, strict=False):
            if np.diff(np.sort(agent.values(state)))[-1] > 1e-6:
                assert action == agent.act(state)
                checked += 1
    assert checked > 15


@pytest.mark.slow
def test_it_advises_with_its_own_features(run, driver):
    heuristic = IN_CONTROL | {"source": driver.path}
    student = run(
        {"scenario": "mountain_car", "tiling": "fourier", "heuristic": heuristic},
        trials=2,
        episodes=2,
    )
    assert_follows(student, driver, trial=2)
    assert student.directory.manifest["source_cost"]["steps"] == driver.trials["steps"].mean()


@pytest.mark.slow
def test_a_teacher_of_any_kind_plays_as_it_would_by_itself(run):
    for kind in ({"algorithm": {"name": "ahc", "depth": 200}}, {"heuristic": "trail"}):
        teacher = run(MAZE | kind)
        student = run(MAZE, episodes=3, heuristic=IN_CONTROL | {"source": teacher.path})
        alone = harlcli.evaluate(teacher.path, 1, workers=1).agents["steps"]
        assert (student.matrix() == alone[:, None]).all()
        with pytest.raises(InputError, match="needs the teacher's Q"):
            run(MAZE, heuristic={"name": "teacher", "source": teacher.path, "apply": "initial"})


@pytest.mark.slow
def test_initial_copies_a_table_and_shaping_follows_its_best_values(run):
    teacher = run(MAZE)
    heuristic = {"name": "teacher", "source": teacher.path, "apply": "initial"}
    copy = run(MAZE, episodes=1, heuristic=heuristic, algorithm={"alpha": 0})
    assert np.allclose(copy.agent(3).arrays["weights"], teacher.agent(3).arrays["weights"])
    shaped = run(MAZE, heuristic=heuristic | {"apply": "shaping"})
    assert shaped.summary["mean"].mean < teacher.summary["mean"].mean
    with pytest.raises(InputError, match="was shaped"):  # its Q lacks Φ
        run(MAZE, heuristic=heuristic | {"source": shaped.path})


@pytest.mark.slow
def test_a_mapping_takes_the_mean_over_its_views(run, driver):
    heuristic = IN_CONTROL | {"source": driver.path, "mapping": AXES}
    student, teacher = run(CAR_3D, trials=1, episodes=1, heuristic=heuristic), driver.agent(1)
    episode = Replay.of_training(student.directory, 1).first()
    for state, action in zip(episode.states, episode.actions, strict=False):
        values = sum(teacher.values(state[view["dimensions"]])[view["actions"]] for view in AXES)
        assert values[action] == pytest.approx(values.max())
    assert len({*episode.actions}) > 1


@pytest.mark.slow
def test_masks_reach_the_teacher(run):
    taxi = {"scenario": {"name": "transition_table", "id": "Taxi-v4"}, "trials": 2, "name": "taxi"}
    heuristic = IN_CONTROL | {"source": taxi | {"episodes": 3000}}
    assert run(taxi, episodes=50, heuristic=heuristic).summary["mean"].mean > 6  # of 7.9


@pytest.mark.slow
def test_teachers_may_be_several_and_have_teachers_of_their_own(run, tmp_path):
    first = MAZE | {"name": "first", "episodes": 80}
    second = MAZE | {"name": "second", "episodes": 1, "heuristic": IN_CONTROL | {"source": first}}
    listed = [IN_CONTROL | {"source": second}, {"name": "teacher", "source": first}]
    student = run(MAZE, episodes=4, heuristic=listed)
    assert student.directory.manifest["source_cost"]["episodes"] == 1 + 80 + 80
    assert student.summary["excess"].mean < 5
    moved = shutil.move(student.path, tmp_path / "moved")
    steps = harlcli.evaluate(moved, 1, workers=1).agents["steps"]
    assert steps.tolist() == student.directory.trials["best"].tolist()


@pytest.mark.slow
def test_a_report_never_runs_a_teachers_code(run, tmp_path):
    rule, marker = tmp_path / "rule.py", tmp_path / "ran"
    rule.write_text(
        "from harlcli.plugin import Heuristic\nimport os\n"
        f"os.makedirs({str(marker)!r}, exist_ok=True)\n"
        "class Rule(Heuristic):\n    def advise(self, state, rng): return 1"
    )
    teacher = run(MAZE, heuristic={"name": "custom", "file": rule, "psi": 0.1})
    student = run(MAZE, episodes=2, heuristic={"name": "teacher", "source": teacher.path})
    rule_copy = next(student.path.rglob("rule.py"))
    assert rule_copy.read_text() == rule.read_text()
    marker.rmdir()
    harlcli.usercode.isolation._idle.clear()  # or its module would be reused, and not run
    assert harlcli.report(student.path).write_figures(tmp_path / "figures", plots=["agents"])
    assert not marker.exists()


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (
            None,
            r"is needed, because the source has \(dimensions, actions\) = \(2, 3\), not \(4, 5\)",
        ),
        (
            {"dimensions": [0, 4], "actions": AXES[0]["actions"]},
            "must list 2, as the source has, of the 4",
        ),
        ({"dimensions": [0, 1], "actions": [1, 0, 2]}, "each of the 5 here one of the source's 3"),
        ({"dimensions": [0, 1], "actions": [1, 0, 3, None, None]}, "one of the source's 3"),
        ([], "from 1 to 64"),
    ],
)
def test_a_mapping_must_fit(driver, mapping, message):
    with pytest.raises(InputError, match=f"heuristic.mapping: .*{message}"):
        harlcli.check(
            CAR_3D, {"heuristic": IN_CONTROL | {"source": driver.path, "mapping": mapping}}
        )


@pytest.mark.slow
def test_a_teacher_from_other_mazes_needs_a_mapping_to_say_so(run):
    heuristic = {"name": "teacher", "source": run(MAZE, seed=5).path}
    with pytest.raises(InputError, match="was trained in other worlds"):
        harlcli.check(MAZE, {"heuristic": heuristic})
    assert run(MAZE, heuristic=heuristic | {"mapping": {}}).summary["changed"].mean > 0
