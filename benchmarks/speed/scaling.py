"""How well the work around the kernels keeps up: with more trials, cores, cells and machines."""

import time
from statistics import median

import numpy as np
from distributed import LocalCluster

import harlcli
from benchmarks.speed.measuring import (
    CONFIGS,
    REPEATS,
    Rows,
    nanoseconds,
    one_core,
    rates,
    scratch,
    times,
)

SWEEP = CONFIGS / "mcar_sweep.yaml"


def trial_counts() -> Rows:
    with one_core():
        found = {
            n: rates("mcar_sarsa", f"trials={n}", repeats=1 if n > 1000 else REPEATS)
            for n in (1, 10, 100, 1000, 10_000)
        }
    yield "trials", *(f"{n:,}" for n in found)
    yield "ns/step, whole call", *(nanoseconds(rate.overall) for rate in found.values())
    yield (
        "share spent learning",
        *(f"{rate.overall / rate.learning:.0%}" for rate in found.values()),
    )


def serial_share() -> Rows:
    """The serial part is the processor time of the main thread, which cannot be shared out."""
    config, clocks = CONFIGS / "mcar_sarsa.yaml", (time.thread_time, time.process_time)
    yield "2,000 trials", "share of the call in episodes", "serial share of the work"
    for count in (1, 2):
        found = []
        with scratch() as out:
            harlcli.run(config, ["trials=1"], out=out)
            for _ in range(REPEATS):
                began = [clock() for clock in (time.perf_counter, *clocks)]
                run = harlcli.run(config, ["trials=2000"], out=out, workers=count)
                ended = [clock() for clock in (time.perf_counter, *clocks)]
                wall, serial, work = np.subtract(ended, began)
                found.append((run.trials["seconds"].sum() / (count * wall), serial / work))
        yield f"`--workers {count}`", *(f"{share:.1%}" for share in np.median(found, axis=0))


def workers() -> Rows:
    yield "", "two workers against one"
    jobs = [
        (config, f"trials={n}") for config in ("mcar_sarsa", "mcar_backward") for n in (100, 1000)
    ]
    for config, size in [*jobs, ("custom/corridor", "trials=2000")]:
        one, two = (rates(config, size, workers=n).overall for n in (1, 2))
        yield f"{config}, {size}", times(two / one)


def _sweep(*overrides: str, scheduler: str | None = None) -> tuple[float, float]:
    """The seconds that the call took, and those that its episodes did."""
    with scratch() as out:
        began = time.perf_counter()
        sweep = harlcli.sweep(SWEEP, overrides, out=out, workers=2, scheduler=scheduler)
        seconds = time.perf_counter() - began
        runs = [run for cell in sweep.cells for run in (cell.run, cell.rerun) if run]
        return seconds, sum(run.trials["seconds"].sum() for run in runs)


def sweep_load() -> Rows:
    _sweep("trials=1", "episodes=1")
    found = []
    for _ in range(2 * REPEATS + 1):
        began = time.perf_counter()
        harlcli.check(SWEEP)
        start_up = time.perf_counter() - began
        seconds, learning = _sweep()
        found.append((seconds, learning / (2 * seconds), learning / (2 * (seconds - start_up))))
    seconds, *shares = map(median, zip(*found, strict=True))
    yield "", "seconds", "share of two cores in episodes", "after checking the cells"
    yield "`mcar_sweep.yaml`", f"{seconds:.2f}", *(f"{share:.0%}" for share in shares)


def large_sweep() -> Rows:
    values = np.linspace(0.01, 0.9, 2000).round(6).tolist()
    grid = [f"sweep.grid.heuristic.psi={values}", "sweep.grid.heuristic.eta=[1, 10]"]
    _sweep("trials=1", "episodes=1")
    with scratch() as out:
        began = time.perf_counter()
        sweep = harlcli.sweep(SWEEP, [*grid, "trials=1"], out=out, workers=2)
        seconds, entries = time.perf_counter() - began, len(list(sweep.path.rglob("*")))
    yield "", "seconds", "files and folders"
    yield f"sweep of {len(sweep.cells):,} cells", f"{seconds:.0f}", f"{entries:,}"


def cluster() -> Rows:
    large = ("trials=100", "episodes=200")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": None,
    }
    _sweep("trials=1", "episodes=1")
    local = _sweep(*large)[0]
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as dask:
        _sweep("trials=1", "episodes=1", scheduler=dask.scheduler_address)
        remote = _sweep(*large, scheduler=dask.scheduler_address)[0]
    yield "", "local seconds", "Dask seconds", "Dask's throughput"
    yield (
        "75 cells of 100 trials, 200 episodes",
        f"{local:.1f}",
        f"{remote:.1f}",
        f"{local / remote:.0%}",
    )
