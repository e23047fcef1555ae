"""Advice from a file of demonstrations."""

from pathlib import Path

import numpy as np
import pytest
from conftest import CONFIGS
from scipy.spatial import KDTree

import harlcli
from harlcli import InputError
from harlcli.heuristics.cases.reading import read_cases
from harlcli.heuristics.cases.tree import NONE, KdTree
from harlcli.runner.replay import Replay

STATES, ACTIONS = [[-0.5, 0.01], [0.25, -0.0625]], [2, 0]
SAVED = {
    "plain": "x,v,action\n-0.5,0.01,2\n0.25,-0.0625,0\n",
    "no header": "-0.5,0.01,2\n0.25,-0.0625,0",
    "spaced": "x, v, Action\r\n\r\n-0.5, 0.01, 2.0\r\n 0.25 , -0.0625 , 0\r\n,,\r\n",
    "old mac": "x,v,action\r-0.5,0.01,2\r0.25,-0.0625,0\r",
    "action first": "action,x,v\n2,-0.5,0.01\n0,0.25,-0.0625\n",
    "other names": "position,velocity,push\n-0.5,0.01,2\n0.25,-0.0625,0\n",
    "semicolons": "x;v;action\n-0,5;0,01;2\n0,25;-6,25E-02;0\n",
    "excel's hint": "sep=;\nx;v;action\n-0,5;0,01;2\n0,25;-0,0625;0\n",
    "quoted commas": 'x,v,action\n"-0,5","0,01",2\n"0,25","-0,0625",0\n',
    "trailing commas": "x,v,action,\n-0.5,0.01,2,\n0.25,-0.0625,0,\n",
    "trailing, no header": "-0.5,0.01,2,\n0.25,-0.0625,0,\n",
    "a last state": "# x v action\n-0.5 0.01 2\n0.25 -0.0625 0\n0.5 0\n",
    "tabs": "x\tv\taction\n−0.5\t0.01\t2\n0.25\t−0.0625\t0\n",
    "pandas": ",x,v,action\n0,-0.5,0.01,2\n1,0.25,-0.0625,0\n",
    "pandas twice": ",Unnamed: 0,x,v,action\n0,0,-0.5,0.01,2\n1,1,0.25,-0.0625,0\n",
    "pandas, nameless": ",0,1,2\n0,-0.5,0.01,2.0\n1,0.25,-0.0625,0.0\n",
    "pandas, no index": "0,1,2\n-0.5,0.01,2.0\n0.25,-0.0625,0.0\n",
    "R": '"","x","v","action"\n"1",-0.5,0.01,2\n"2",0.25,-0.0625,0\n',
    "savetxt": "-5.0e-01 1.0e-02 2.0e+00\n2.5e-01 -6.25e-02 0.0e+00\n",
    "savetxt header": "# action,x,v\n2,-0.5,0.01\n0,0.25,-0.0625\n",
    "a log": "episode,step,obs_0,obs_1,action,reward,next_obs_0,next_obs_1,done\n"
    "1,0,-0.5,0.01,2,-1,0,0,False\n1,1,0.25,-0.0625,0,-1,0,0,False\n1,2,0.5,0,,,,,True\n",
    "arrays": 'obs,action\n[-0.5   0.01],[2]\n"[ 0.25\n -0.0625]",[0]\n',
    "reprs": 's,a,r\n"array([-0.5, 0.01], dtype=float32)",2,-1\n'
    '"(np.float64(0.25), np.float64(-0.0625))",np.int64(0),-1\n',
}


def read(text, columns=None, action=None, encoding="utf-8"):
    return read_cases(Path("demo.csv"), text.encode(encoding), 2, columns, action)


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(how, encoding):
    cases = read(SAVED[how], encoding=encoding)
    assert (cases.states.tolist(), cases.actions[:, 0].tolist()) == (STATES, ACTIONS)


def test_columns_can_be_chosen_by_name_or_place():
    cases = read("V,who,move,x\n0.01,ann,2,-0.5\n-0.0625,bo; cy,0,0.25", [3, "v"], "move")
    assert (cases.states.tolist(), cases.actions[:, 0].tolist()) == (STATES, ACTIONS)


def advised(tmp_path, text, config=CONFIGS / "mcar_sarsa.yaml", **settings):
    (tmp_path / "demo.csv").write_text(text)
    heuristic = {"name": "cases", "file": tmp_path / "demo.csv", "apply": "control", "psi": 1}
    changes = {"heuristic": heuristic | settings, "trials": 2, "episodes": 3}
    return harlcli.run(config, changes, out=tmp_path, workers=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no cases"),
        ("x,v,action\n", "has no cases"),
        ("x,v,action\n0,0,1\n0,0,1,1\n", "demo.csv:3: has 4 cells, not 3"),
        ("(0.5),0,1\n0,0,1\n", r"demo.csv:1: column '0': '\(0.5\)' is not a number"),
        ("x,v,action\n0,0,1\n#DIV/0!,0,1\n", "demo.csv:3: column 'x': '#DIV/0!' is not a number"),
        ("x,v,action\n0,0,1\n\n0,0,left\n", "demo.csv:4: column 'action': 'left' is not a number"),
        ("x,v,action\n0,,1\n", "demo.csv:2: a number of the state is missing"),
        ("x,v,action\n0,0,1\n0,0,3\n", "demo.csv:3: 3 is not one of the actions, 0 to 2"),
        ("x,v,action\n0,0,0.5\n", "0.5 is not one of the actions"),
        (
            "v,x,action\n0.01,-0.5,1\n",
            r"-0.5 is far outside \[-0.07, 0.07\], the bounds of dimension 1",
        ),
        ("x,v,height,action\n0,0,1,1\n", r"heuristic.columns: .* give 3 \(x, v, height\)"),
        ("-0,5,0,01,2\n", "heuristic.columns: a state has 2 numbers"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        advised(tmp_path, text)


@pytest.mark.parametrize(("count", "size"), [(1, 2), (9, 1), (100, 2), (1001, 5)])
def test_the_tree_finds_what_scipys_does(count, size):
    rng = np.random.default_rng(count)
    points, width = rng.normal(size=(count, size)), 2 if size <= 2 else 8
    tree, theirs = KdTree.over(points, np.arange(count)), KDTree(points)
    for point in rng.normal(0, 2, (30, size)):
        distance, label = theirs.query(point)
        padded = np.pad(point, (0, width - size))
        assert tree.nearest(padded, np.inf) == (label, pytest.approx(distance**2))
        assert tree.nearest(padded, 0.99 * distance**2)[0] == NONE


@pytest.mark.slow
def test_it_takes_the_action_of_the_nearest_case_in_any_view(tmp_path):
    rng = np.random.default_rng(0)
    states = rng.uniform([-1.2, -0.07], [0.6, 0.07], (300, 2))
    actions, spans = np.where(states[:, 1] > 0, 2, 0), np.ptp(states, axis=0)
    text = "\n".join(f"{x},{v},{a}" for (x, v), a in zip(states, actions, strict=True))
    views = [
        {"dimensions": [0, 1], "actions": [1, 0, 2, None, None]},
        {"dimensions": [2, 3], "actions": [1, None, None, 0, 2]},
    ]
    run = advised(tmp_path, text, CONFIGS / "mcar3d_sarsa.yaml", mapping=views)
    episode = Replay.of_training(run.directory, 1).first()
    for state, action in zip(episode.states, episode.actions, strict=False):
        distances, found = KDTree(states / spans).query(state.reshape(2, 2) / spans)
        view = distances.argmin()
        assert views[view]["actions"][action] == actions[found[view]]
    assert episode.success


def test_a_radius_limits_it_and_the_majority_decides(tmp_path):
    maze = {"scenario": {"name": "maze", "size": 5, "density": 0}}
    text = "row,column,action\n0,0,2\n0,0,1\n0,0,2\n4,4,0\n"
    run = advised(tmp_path, text, maze, radius=0)
    episode = Replay.of_training(run.directory, 1).first()
    at_start = (episode.states[:-1] == 0).all(axis=1)
    assert (episode.actions[at_start] == 2).all()
    assert 0 < run.summary["advised"].mean < 0.5


def test_a_radius_holds_in_a_dimension_in_which_the_cases_do_not_vary(tmp_path):
    assert advised(tmp_path, "0.45,0.069,2", radius=0.001).summary["advised"].mean == 0


def test_categories_must_match(tmp_path):
    cliff = {"scenario": {"name": "transition_table", "id": "CliffWalking-v1"}}
    run = advised(tmp_path, "state,action\n36,0\n24,1\n", cliff)
    episodes = list(Replay.of_training(run.directory, 1))
    visits = sum(np.isin(episode.states[:-1], [36, 24]).sum() for episode in episodes)
    assert run.trials["advised"][0] == visits < run.trials["steps"][0]
