"""Maze files, as people draw, export and download them."""

import numpy as np
import pytest

import harlcli
from harlcli import InputError

WALLS = [[0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0]]
ENDS = {"start": [2, 1], "goal": [2, 3]}  # eight steps apart, round the top
SAVED = {
    "drawn": ("....\n.##.\n.S#G\n", {}),
    "lower case, indented": ("\n  ....\n  .##. \n  .s#g\n\n", {}),
    "spaced out": (". . . .\n. # # .\n. S # G\n", {}),
    "spaces": (".  .\n ##\n S#G\n", {}),
    "moved ends": ("S...\n.##G\n..#.\n", ENDS),
    "letters": (
        "----\n-ww-\n-awg",
        {"legend": {"wall": "w", "floor": "-", "start": "a", "goal": "g"}},
    ),
    "pacman": (
        "oooo\no%%o\noP%.",
        {"legend": {"wall": "%", "floor": "o", "start": "P", "goal": "."}},
    ),
    "digits": ("0000\n0110\n0010", ENDS),
    "csv": ("0,0,0,0\n0,1,1,0\n0,0,1,0\n", ENDS),
    "csv, 1 is floor": (
        "1,1,1,1\n1,0,0,1\n1,2,0,3",
        {"legend": {"wall": 0, "floor": 1, "start": 2, "goal": 3}},
    ),
    "csv, quoted and spaced": ('"0", "0", "0", "0"\n0, 1, 1, 0\n0, 0, 1, 0\n,,,\n', ENDS),
    "csv.writer on Windows": ("0,0,0,0\n\n0,1,1,0\n\n0,0,1E+00,0\n\n", ENDS),
    "trailing commas": ("0,0,0,0,\n0,1,1,0,\n0,0,1,0,\n", ENDS),
    "semicolons": ("0;0;0;0\n0;1,0;1;0\n0;S;1;G", {}),
    "tabs": ("0\t0\t0\t0\n0\t1\t1\t0\n0\t0\t1\t0", ENDS),
    "empty cells": (",,,\n,#,#,\n,S,#,G", {}),
    "savetxt": ("\n".join(" ".join(f"{n:.18e}" for n in row) for row in WALLS), ENDS),
    "moving ai": ("type octile\nheight 3\nwidth 4\nmap\n.GS.\n.@T.\n..W.\n", ENDS),
}


def maze(tmp_path, text, encoding="utf-8", **settings):
    (tmp_path / "maze.txt").write_bytes(text.encode(encoding))
    scenario = {"name": "maze", "layout": tmp_path / "maze.txt", **settings}
    return {"scenario": scenario, "trials": 1, "episodes": 2}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_each_form_gives_the_same_maze(tmp_path, how, encoding, newline):
    text, settings = SAVED[how]
    config = maze(tmp_path, text.replace("\n", newline), encoding, **settings)
    run = harlcli.run(config, out=tmp_path, workers=1)
    assert np.array_equal(run.agent().arrays["terrain"] < 0, WALLS)
    assert run.trials["optimum"][0] == 8


@pytest.mark.parametrize(
    "text",
    [
        "######\n#S   #\n# ## #\n#  #G#\n######",
        "  ######  \n  #S   # \n  # ## # \n  #  #G# \n  ###### ",
        "# # # # # #\n# S       #\n#   # #   #\n#     # G #\n# # # # # #",
        "######\n#S\n# ## #\n#  #G#\n######",  # an editor has dropped the spaces at an opening
    ],
)
def test_a_space_is_floor(tmp_path, text):
    run = harlcli.run(maze(tmp_path, text), out=tmp_path, workers=1)
    assert (run.agent().arrays["terrain"].shape, run.trials["optimum"][0]) == ((5, 6), 5)


def test_a_start_in_the_corner_survives_the_resolved_config(harl, tmp_path):
    (tmp_path / "m.csv").write_text("0,0\n1,0\n0,0\n")
    (tmp_path / "c.yaml").write_text(
        "scenario: {name: maze, layout: m.csv, start: [0, 0], goal: [2, 0]}\ntrials: 1"
    )
    harl("run", "c.yaml")
    (first,) = (tmp_path / "runs").iterdir()
    assert harlcli.run(first / "config.yaml", out=tmp_path).trials["optimum"][0] == 4
    marked = harlcli.run(maze(tmp_path, ".S\n.G"), out=tmp_path)
    with pytest.raises(InputError, match="marks another start"):
        harlcli.check(marked.path / "config.yaml", ["scenario.start=[0, 0]"])


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("0,0\n0,0", {"goal": [1, 1]}, "has no start; mark it with S, or give `scenario.start`"),
        ("0,1\n0,0", {"start": [0, 1], "goal": [1, 1]}, r"start: \[0, 1\] is a wall in maze.txt"),
        ("0,1\n0,0", {"start": [0, 0], "goal": [1, 2]}, "goal: .* outside the 2 by 2 cells"),
        ("S.\n.G", {"goal": [0, 0]}, "is both start and goal"),
        (".S\n.G", {"start": [0, 0]}, "marks another start"),
        ("0,1,2\n0,0,0", {}, "maze.txt:1: '2' in column 3 .* `scenario.legend`"),
        ("0,0,0\n0,0", {}, "maze.txt:2: has 2 cells"),
        (" S #\n   G", {}, "every row begins with a space, which may be floor or a margin"),
        ("    \nS# G\n####", {}, "maze.txt:1: is all spaces"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", {}, "2 by 2 cells, unlike its header"),
        ("SG", {"legend": {"wall": "x", "goal": "xy"}}, "'x' already stands for the wall"),
        ("SG", {"legend": {"wall": None}}, "put its symbol in quotes"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, settings, message):
    with pytest.raises(InputError, match=message):
        harlcli.check(maze(tmp_path, text, **settings))
