"""A real Dask scheduler and worker processes, on loopback."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import bandit
import pytest
from conftest import CONFIGS
from distributed import Client
from results import contents

import harlcli
from harlcli.errors import InputError
from harlcli.runner import cluster

DASK = [sys.executable, "-m", "dask"]
LOCAL = [
    "--host=127.0.0.1",
    "--no-dashboard",
    "--dashboard-address=127.0.0.1:0",
    "--scheduler-file=at.json",
]


@contextmanager
def started(folder, *workers):
    """The scheduler's address, and a worker for each number of threads, all run in `folder`."""
    commands = [
        ["scheduler", "--port=0"],
        *[["worker", "--no-nanny", f"--nthreads={n}"] for n in workers],
    ]
    processes = [
        subprocess.Popen([*DASK, *c, *LOCAL], cwd=folder, stderr=subprocess.DEVNULL)
        for c in commands
    ]
    try:
        with Client(scheduler_file=folder / "at.json", timeout=120) as client:
            if workers:
                client.wait_for_workers(len(workers), timeout=120)
        yield json.loads((folder / "at.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask"), 1, 4) as found:
        yield found


@pytest.mark.slow
def test_an_environment_gives_the_local_result_on_threads_without_its_files(
    dask, tmp_path, monkeypatch
):
    reward = "random.random() + next(COUNT) + money.PRIZE + self.prize"
    config = bandit.config(
        tmp_path,
        reward,
        {"path": "prize.txt"},
        top="COUNT = itertools.count()",
        parameters="path",
        init="self.prize = np.loadtxt(path)",
        step="import money; time.sleep(0.002)",
    )
    (tmp_path / "money.py").write_text("PRIZE = 100")
    (tmp_path / "prize.txt").write_text("1000")
    monkeypatch.syspath_prepend(tmp_path)
    expected = bandit.returns(config, "trials=40")
    submit = cluster.Cluster.submit

    def submit_without_files(self, batches):
        for file in [*tmp_path.glob("money.py"), *tmp_path.glob("remote/*/inputs/*/*")]:
            file.unlink()
        return submit(self, batches)

    monkeypatch.setattr(cluster.Cluster, "submit", submit_without_files)
    run = harlcli.run(config, ["trials=40"], out=tmp_path / "remote", scheduler=dask[0])
    assert run.matrix("return").tolist() == expected


@pytest.mark.slow
def test_workers_get_the_users_files_and_a_lost_ones_trials_rerun(dask, tmp_path, monkeypatch):
    address, workers = dask
    (tmp_path / "c.yaml").write_text(
        "trials: 300\nepisodes: 60\nsweep:\n  grid: {algorithm.alpha: [0.2, 0.4]}\n  cases:\n"
        "    drawn: {scenario: {name: maze, layout: mine/rooms.txt}}\n"
        "    plug-in: {scenario: {name: custom, file: mine/puddle.py}}\n"
    )
    shutil.copytree(CONFIGS / "custom", tmp_path / "mine")
    expected = contents(harlcli.sweep(tmp_path / "c.yaml", out=tmp_path / "local").path)

    def sabotage(done, total):
        if done > 0.2 * total and workers[0].poll() is None:
            workers[0].kill()
            workers[0].wait()

    monkeypatch.setattr(cluster.Cluster, "task_seconds", 0.05)
    sweep = harlcli.sweep(
        tmp_path / "c.yaml", out=tmp_path / "remote", scheduler=address, progress=sabotage
    )
    assert workers[0].poll() is not None
    assert contents(sweep.path) == expected


def test_workers_of_another_version_are_refused(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "engine_digest", lambda: "other")
    with pytest.raises(InputError, match="another version"):
        harlcli.run(CONFIGS / "mcar_sarsa.yaml", out=tmp_path, scheduler=dask[0])
    assert not list(tmp_path.iterdir())


def test_a_search_and_a_race_give_the_local_result(dask, tmp_path):
    search = {"algorithm.alpha": {"log": [0.01, 1]}}
    config = {"scenario": {"name": "maze", "size": 6}, "trials": 6, "episodes": 10}
    config["sweep"] = {"search": search, "samples": 12, "sampler": "tpe", "race": True}
    local, remote = (harlcli.sweep(config, out=tmp_path, scheduler=at) for at in (None, dask[0]))
    for ours, theirs in zip(local.cells, remote.cells, strict=True):
        assert (ours.entry, ours.costs.tolist()) == (theirs.entry, theirs.costs.tolist())


@pytest.mark.slow
def test_a_scheduler_without_harl_is_named(tmp_path):
    (tmp_path / "harlcli.py").write_text("raise ImportError")  # first on the scheduler's path
    with started(tmp_path) as (address, _), pytest.raises(InputError, match=r"it: the scheduler$"):
        cluster.Cluster(address)


@pytest.mark.slow
def test_waiting_for_workers_is_said_once(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(cluster, "RECOUNT_SECONDS", 0)
    with started(tmp_path) as (address, _):
        pool = cluster.Cluster(address)
        assert pool.size() == pool.size() == 1
        pool.close(abandon=False)
    assert caplog.text.count("There are no workers") == 1
