"""What differs on other people's machines, as far as this one can stand in for them."""

import contextlib
import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import soak
from conftest import CONFIGS, not_on_windows

import harlcli
from harlcli.runner import machine
from harlcli.store.files import locked
from harlcli.store.writer import RunWriter

TREES = {
    "0::/job/step\n": {
        "job/step/cpu.max": "max 100000",
        "job/cpu.max": "250000 100000",
        "job/step/memory.max": "max",
        "job/memory.max": "6000000000",
    },
    "4:memory:/job\n3:cpu,cpuacct:/docker/abc\n": {
        "cpu/cpu.cfs_quota_us": "250000",
        "cpu/cpu.cfs_period_us": "100000",
        "cpu/docker/cpu.cfs_quota_us": "-1",
        "cpu/docker/cpu.cfs_period_us": "100000",
        "memory/job/memory.limit_in_bytes": "6000000000",
    },
}


@pytest.mark.parametrize("membership", TREES, ids=["version 2", "version 1"])
def test_a_control_groups_limits_hold(tmp_path, monkeypatch, membership):
    for name, text in {"membership": membership, **TREES[membership]}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**12))
    assert machine.available_cores() == 3 and 0 < machine.available_memory() < 6e9


@not_on_windows
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_still_admits_one_writer(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    run = harlcli.run(CONFIGS / "mcar_sarsa.yaml", ["trials=1", "episodes=1"], out=tmp_path)
    with (
        locked(run.path),
        pytest.raises(harlcli.InputError, match=r"delete .*\.lock"),
        locked(run.path),
    ):
        pass


def test_pyyaml_needs_no_libyaml(tmp_path):
    script = "import sys; sys.modules['yaml._yaml'] = None; import harlcli.cli; harlcli.cli.main()"
    size = ["trials=1", "episodes=1", f"--out={tmp_path}"]
    subprocess.run(
        [sys.executable, "-c", script, "run", CONFIGS / "mcar_sarsa.yaml", *size], check=True
    )
    assert not harlcli.report(tmp_path).problems


def test_workers_do_not_outlive_a_killed_parent(tmp_path):
    endless = ["run", CONFIGS / "custom/corridor.yaml", "trials=2", "episodes=1e7", "--workers=2"]
    process, _ = soak.launched(endless, tmp_path)
    workers = psutil.Process(process.pid).children()
    process.kill()
    assert workers and not psutil.wait_procs(workers, timeout=60)[1]


def test_redirected_output_is_utf8(harl):
    harl("run", CONFIGS / "mcar_sarsa.yaml", "trials=2", "episodes=1", "name=SARSA(λ)")
    assert "SARSA(λ)" in harl("report", "runs", "--format=markdown").stdout


def test_a_run_ends_while_another_program_has_its_episodes_open(tmp_path, monkeypatch):
    with contextlib.ExitStack() as stack:
        append = RunWriter.append

        def out_of_order(writer, trials):
            stack.enter_context((writer.path / "episodes.csv").open())
            append(writer, trials[::-1])

        monkeypatch.setattr(RunWriter, "append", out_of_order)
        run = harlcli.run(CONFIGS / "mcar_sarsa.yaml", ["trials=30", "episodes=3"], out=tmp_path)
    assert harlcli.load(run.path).matrix().shape == (30, 3)


def test_a_run_ends_though_its_episodes_cannot_be_replaced(tmp_path, monkeypatch):
    config = CONFIGS / "mcar_sarsa.yaml", ["trials=30", "episodes=3"]
    expected, append, replace = harlcli.run(*config, out=tmp_path), RunWriter.append, Path.replace

    def unless_open(draft, target):
        if target.name == "episodes.csv":
            raise PermissionError
        return replace(draft, target)

    monkeypatch.setattr(RunWriter, "append", lambda self, trials: append(self, trials[::-1]))
    monkeypatch.setattr(Path, "replace", unless_open)
    run = harlcli.load(harlcli.run(*config, out=tmp_path, workers=1).path)
    assert run.directory.journal()["trial"].tolist() != list(range(1, 31))
    assert (
        run.matrix().tolist() == expected.matrix().tolist()
        and not harlcli.report(run.path).problems
    )
