"""A large sweep packs its cells. It must be the sweep that directories would have held."""

import shutil
import zipfile

import pytest
from conftest import CONFIGS
from results import contents
from test_resume import interrupted

import harlcli
from harlcli.runner.trial_runner import TrialRunner

ROOMS = CONFIGS / "custom/rooms.yaml"  # which names a file
GRID = {"algorithm.alpha": [0.1, 0.2, 0.3, 0.4, 0.5], "algorithm.lambda": [0, 0.3, 0.6, 0.9]}
PLAIN = {"trials": 8, "episodes": 20, "sweep": {"grid": GRID}}
RACE = PLAIN | {"sweep": {"grid": GRID, "race": True}}


@pytest.fixture
def packing(monkeypatch):
    return lambda: monkeypatch.setattr("harlcli.store.sweep.MOST_UNPACKED_CELLS", 5)


def unpacked(sweep):
    for cell in harlcli.load(sweep).cells:
        harlcli.load(cell.run.path).verify()
    return contents(sweep)


@pytest.mark.parametrize("overrides", [PLAIN, RACE])
@pytest.mark.parametrize("how", ["at once", "slowly", "with checkpoints", "interrupted"])
@pytest.mark.slow
def test_it_holds_the_same_files(overrides, how, packing, monkeypatch, tmp_path):
    if how == "with checkpoints":  # a play of the kernel ends after 4,096 episodes
        overrides = overrides | {"trials": 3, "episodes": 4100}
    expected = contents(harlcli.sweep(ROOMS, overrides, out=tmp_path / "plain").path)
    packing()
    if how == "slowly":
        monkeypatch.setattr("harlcli.store.writer.HELD_SECONDS", -1)
    monkeypatch.setattr(TrialRunner, "_checkpoint_is_due", lambda *_: how == "with checkpoints")
    if how == "interrupted":
        sweep = harlcli.resume(interrupted(harlcli.sweep, ROOMS, overrides, tmp_path / "packed"))
    else:
        sweep = harlcli.sweep(ROOMS, overrides, out=tmp_path / "packed")
    assert not list(sweep.path.glob("cells/*"))
    assert unpacked(sweep.path) == expected


@pytest.mark.slow
def test_a_large_sweep_writes_few_files(tmp_path):
    grid = {"algorithm.alpha": [n / 2000 for n in range(1, 1002)]}
    config = {"scenario": "maze", "trials": 1, "episodes": 1, "sweep": {"grid": grid}}
    sweep = harlcli.sweep(config, out=tmp_path)
    assert [cell.status for cell in harlcli.load(sweep.path).cells] == ["ok"] * 1001
    assert len(list(sweep.path.rglob("*"))) < 150


def test_a_cell_is_unpacked_when_it_is_named_and_then_stands_alone(packing, harl, tmp_path):
    packing()
    sweep = harlcli.sweep(ROOMS, PLAIN, out=tmp_path).path
    harl("report", sweep)
    assert not (sweep / "cells").exists()
    assert "alpha=0.1" in harl("report", sweep / "cells/0002").stdout
    assert "does not exist" in harl("report", sweep / "cells/0099", code=2).stderr
    moved = shutil.move(sweep / "cells/0002", tmp_path / "moved")
    shutil.rmtree(sweep)
    assert harlcli.evaluate(moved, 2).summary["steps"].n == 1


def test_damage_to_a_pack_is_reported(packing, tmp_path):
    packing()
    sweep = harlcli.sweep(ROOMS, PLAIN, out=tmp_path).path
    pack = min(sweep.glob("packs/*"))
    pack.write_bytes(pack.read_bytes().replace(b"\n1,1,", b"\n1,2,", 1))
    assert "is corrupt" in harlcli.load(sweep).cells[-1].problem
    pack.write_bytes(pack.read_bytes()[:-50])
    assert "packs/000001.zip cannot be read" in harlcli.load(sweep).cells[-1].problem


def test_a_pack_cannot_write_outside_its_cell(packing, tmp_path):
    packing()
    sweep = harlcli.sweep(ROOMS, PLAIN, out=tmp_path).path
    for pack in sweep.glob("packs/*"):
        with zipfile.ZipFile(pack, "a") as archive:
            archive.writestr("cells/0001/../../../outside", "")
    with pytest.raises(harlcli.InputError, match="outside it"):
        harlcli.load(sweep / "cells/0001")
    assert not (tmp_path / "outside").exists()
