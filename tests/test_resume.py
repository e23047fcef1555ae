"""Interruptions of every kind, and resuming after them."""

import json
import os
import shutil
import signal
import tracemalloc

import pytest
import soak
from conftest import CONFIGS, not_on_windows
from results import contents

import harlcli
from harlcli.errors import HarlError, InputError
from harlcli.runner.trial_runner import TrialRunner
from harlcli.store.files import locked
from harlcli.store.writer import RunWriter

BACKWARD = CONFIGS / "mcar_backward.yaml"
RUN = ["run", BACKWARD, "trials=80", "episodes=100"]
SWEEP = ["sweep", CONFIGS / "mcar_sweep.yaml", "trials=3", "sweep.samples=30"]
RUN_FILES = ["config.yaml", "run.json", "episodes.csv", "trials.csv", "summary.csv"]
RUN_FILES += ["agents/trial-0001.npz"]


def interrupted(operation, config, overrides, out, when=0.4):
    """The directory of a job that Ctrl-C hit part-way."""

    def press_ctrl_c(done, total):
        if done >= when * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        operation(config, overrides, out=out, progress=press_ctrl_c, workers=2)
    return next(out.iterdir())


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return harlcli.run(BACKWARD, RUN[2:], out=tmp_path_factory.mktemp("whole")).path


@pytest.fixture
def half(tmp_path):
    return interrupted(harlcli.run, BACKWARD, RUN[2:], tmp_path / "half")


@pytest.mark.parametrize("job", [RUN, SWEEP])
@pytest.mark.slow
def test_sigkill(job, tmp_path):
    expected, seconds = soak.reference(job, tmp_path / "reference")
    directory, hits = soak.killed(job, tmp_path / "killed", [0.2 * seconds])
    assert hits == 1
    assert contents(directory) == expected


@not_on_windows
def test_a_full_disk(whole, tmp_path):
    assert contents(soak.out_of_space(RUN, tmp_path, 100_003)) == contents(whole)


@not_on_windows
def test_a_disk_that_fills_during_a_long_trial(tmp_path):
    job = ["run", CONFIGS / "mcar_sarsa.yaml", "trials=1", "episodes=4e4", "scenario.max_steps=2"]
    assert harlcli.load(soak.out_of_space(job, tmp_path, 200_000)).matrix().shape == (1, 40_000)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@not_on_windows
def test_a_signal_stops_an_endless_episode_and_says_how_to_continue(stop, tmp_path):
    endless = ["run", BACKWARD, "scenario.max_steps=1e6", "algorithm.epsilon=1", "episodes=1e6"]
    process, directory = soak.launched(endless, tmp_path)
    process.send_signal(stop)
    assert f"harl resume {directory}" in process.communicate()[1]
    assert process.returncode == 130


def test_finished_trials_are_kept_and_not_played_again(half, whole):
    kept = harlcli.load(half, partial=True)
    assert kept.status == "interrupted" and 32 <= len(kept.trials) < 80
    with pytest.raises(HarlError, match="of 80 trials finished"):
        _ = harlcli.load(half).summary
    assert set(kept.episodes.tolist()) < set(harlcli.resume(half).episodes.tolist())  # times too
    assert contents(half) == contents(whole)


LOSSES = {
    "shortened": lambda file, content: file.write_bytes(content[: len(content) * 2 // 3]),
    "emptied": lambda file, content: file.write_bytes(b""),
    "zeroed": lambda file, content: file.write_bytes(content[:200] + bytes(90) + content[290:]),
    "missing": lambda file, content: file.unlink(),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("file", ["episodes.csv", "trials.csv", "agents/trial-0007.npz"])
def test_what_a_power_cut_loses_is_played_again(half, whole, file, loss, tmp_path):
    for directory in (half, shutil.copytree(whole, tmp_path / "marked complete")):
        LOSSES[loss](directory / file, (directory / file).read_bytes())
        assert contents(harlcli.resume(directory).path) == contents(whole)


@pytest.mark.parametrize("loss", ["emptied", "zeroed", "missing"])
def test_so_is_a_cell_whichever_of_its_files_it_loses(loss, tmp_path):
    sweep = harlcli.sweep(SWEEP[1], ["trials=3", "sweep.samples=6"], out=tmp_path).path
    expected = contents(sweep)
    for cell, name in zip(sorted(sweep.glob("cells/*")), sorted(RUN_FILES), strict=True):
        LOSSES[loss](cell / name, (cell / name).read_bytes())
    assert harlcli.resume(sweep).status == "complete" and contents(sweep) == expected


def test_what_cannot_be_made_again_is_synced_before_any_trial(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda file: synced.add(os.fstat(file).st_ino))
    directory = interrupted(harlcli.run, CONFIGS / "custom/rooms.yaml", [], tmp_path, when=0)
    for file in (directory / "config.yaml", directory / "run.json", *directory.rglob("rooms.txt")):
        assert file.stat().st_ino in synced


def test_resuming_leaves_a_complete_run_whose_agents_were_deleted(whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy", ignore=shutil.ignore_patterns("agents"))
    assert (harlcli.resume(copy).episodes == harlcli.load(whole).episodes).all()  # times too


@pytest.mark.parametrize("config", ["mcar_backward", "grid_ahc", "custom/puddle"])
@pytest.mark.parametrize("damage", [False, True])
def test_a_long_trial_continues_from_its_checkpoint(config, damage, tmp_path, monkeypatch):
    config, overrides = CONFIGS / f"{config}.yaml", ["trials=1", "episodes=8500"]
    expected = contents(harlcli.run(config, overrides, out=tmp_path / "whole").path)
    monkeypatch.setattr(TrialRunner, "_checkpoint_is_due", lambda *_: True)
    directory = interrupted(harlcli.run, config, overrides, tmp_path / "half", when=1e-9)
    (checkpoint,) = (directory / "checkpoints").glob("*.npz")
    if damage:
        checkpoint.write_bytes(checkpoint.read_bytes()[:-99])
    else:  # it must go on from there, and not start again
        monkeypatch.setattr(TrialRunner, "_start", lambda *_: None)
    assert contents(harlcli.resume(directory).path) == expected


@pytest.mark.parametrize("lost", [False, True])
@pytest.mark.slow
def test_a_trial_whose_episodes_are_in_a_file_resumes(lost, tmp_path, monkeypatch):
    config, overrides = CONFIGS / "grid_ahc.yaml", ["trials=2", "episodes=120000"]
    monkeypatch.setattr(RunWriter, "spool_file", lambda *_: None)
    expected = contents(harlcli.run(config, overrides, out=tmp_path / "whole").path)
    monkeypatch.undo()
    monkeypatch.setattr(TrialRunner, "_checkpoint_is_due", lambda *_: True)
    directory = interrupted(harlcli.run, config, overrides, tmp_path / "half", when=0.5)
    spool = next((directory / "checkpoints").glob("*.log"))
    spool.write_bytes(spool.read_bytes()[:999] if lost else spool.read_bytes() + b"unsaved")
    assert contents(harlcli.resume(directory).path) == expected


@pytest.mark.parametrize("budget", ["episodes=1e6", "steps=2e6"])
def test_memory_does_not_grow_with_a_trials_episodes(budget, tmp_path):
    small = ["trials=1", "scenario.size=3", budget]
    harlcli.run(CONFIGS / "grid_ahc.yaml", small[:2], out=tmp_path)
    tracemalloc.start()
    run = harlcli.run(CONFIGS / "grid_ahc.yaml", small, out=tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert run.trials["episodes"][0] >= 1e6 and peak < 30e6  # the log alone is 40 MB


def test_a_moved_sweep_resumes_from_any_of_its_cells(tmp_path):
    expected = contents(harlcli.sweep(SWEEP[1], SWEEP[2:], out=tmp_path / "whole").path)
    moved = interrupted(harlcli.sweep, SWEEP[1], SWEEP[2:], tmp_path / "half").rename(
        tmp_path / "moved"
    )
    assert "not started" in {cell.status for cell in harlcli.load(moved).cells}
    assert contents(harlcli.resume(moved / "cells/0001").path) == expected


def test_a_directory_in_use_is_refused(half, harl):
    with locked(half):
        assert "in use" in harl("resume", half, code=2).stderr


def test_a_changed_config_is_refused(half):
    (half / "config.yaml").write_text(
        (half / "config.yaml").read_text().replace("psi: 0.3", "psi: 0.4")
    )
    with pytest.raises(InputError, match=r"has changed since it started, in: heuristic\.psi"):
        harlcli.resume(half)


def test_a_changed_input_file_is_refused(tmp_path):
    directory = interrupted(harlcli.run, CONFIGS / "custom/rooms.yaml", [], tmp_path, when=0)
    next(directory.rglob("rooms.txt")).write_text("S.G")
    with pytest.raises(InputError, match=r"scenario\.layout"):
        harlcli.resume(directory)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"engine": "other"}, "other learning code"), ({"format": 99}, "upgrade harl")],
)
def test_another_version_is_refused(half, change, message):
    (half / "run.json").write_text(json.dumps(json.loads((half / "run.json").read_text()) | change))
    with pytest.raises(InputError, match=message):
        harlcli.resume(half)


@pytest.mark.parametrize("file", ["episodes.csv", "trials.csv"])
def test_missing_rows_are_never_a_silently_smaller_sample(whole, tmp_path, file):
    copy = shutil.copytree(whole, tmp_path / "copy")
    (copy / file).write_text("".join((copy / file).read_text().splitlines(True)[:-1]))
    with pytest.raises(InputError, match="is damaged"):
        _ = harlcli.load(copy).episodes


def test_a_spreadsheets_line_endings_change_nothing(whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy")
    for file in copy.glob("*.csv"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert (harlcli.load(copy).episodes == harlcli.load(whole).episodes).all()
