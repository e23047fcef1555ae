"""Kills runs and sweeps at random moments, fills their disk, and checks what resuming gives.

`python tests/soak.py [KILLS]`. To fill a real disk, set SOAK_DISK to an empty folder on a small
file system of its own, such as a tmpfs of 64 MB; otherwise a limit on file size stands in for it.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from conftest import CONFIGS, HARL
from results import contents

JOBS = {
    "run": ["run", CONFIGS / "mcar_backward.yaml", "trials=300"],
    "sweep": ["sweep", CONFIGS / "mcar_sweep.yaml", "trials=8"],
    "packed": [
        *("sweep", CONFIGS / "maze_sarsa.yaml", "trials=1", "episodes=2", "save_agents=0"),
        f"sweep.grid.algorithm.alpha={[n / 2000 for n in range(1, 1002)]}",
    ],
    "saved": [
        *("run", CONFIGS / "maze_sarsa.yaml", "trials=80", "heuristic.name=saved"),
        f"heuristic.source={CONFIGS / 'maze_backward.yaml'}",
    ],
    "bridge": ["run", CONFIGS / "custom/corridor.yaml", "trials=200"],
    "stateful": [
        *("run", CONFIGS / "custom/corridor.yaml", "trials=4", "episodes=3000"),
        f"scenario.file={Path(__file__).parent / 'data/seasons.py'}",
    ],
    "long": ["run", CONFIGS / "mcar_backward.yaml", "trials=2", "episodes=300000"],
}


def start(arguments, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*HARL, *map(str, arguments)], **quiet, **options)


def finish(arguments, code=0, **options):
    process = start(arguments, **options)
    errors = process.communicate()[1]
    assert process.returncode == code and "Traceback" not in errors, errors
    return errors


def launched(job, out):
    """Starts a job, and waits until its directory can be resumed."""
    process = start([*job, "--out", out])
    while not (manifests := list(out.glob("*/run.json"))):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.002)
    return process, manifests[0].parent


def reference(job, out):
    """The uninterrupted result, and how long it took."""
    finish([*job, "trials=1", "episodes=1", "--out", out / "warm-up"])
    process, directory = launched(job, out)
    began = time.monotonic()
    process.communicate()
    assert process.returncode == 0
    return contents(directory), time.monotonic() - began


def killed(job, out, delays):
    """Kills a job, and then each resumption, after the delays. Returns how many kills hit."""
    process, directory = launched(job, out)
    hits = 0
    for delay in delays:
        time.sleep(delay)
        process.kill()
        process.communicate()
        hits += process.returncode == (1 if sys.platform == "win32" else -signal.SIGKILL)
        process = start(["resume", directory])
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    return directory, hits


def out_of_space(job, out, room):
    """Lets a job write only so many bytes, then resumes it with space."""
    if disk := os.environ.get("SOAK_DISK"):
        (ballast := Path(disk, "ballast")).write_bytes(bytes(shutil.disk_usage(disk).free - room))
        errors = finish([*job, "--out", Path(disk, "runs")], code=1)
        ballast.unlink()
        shutil.move(Path(disk, "runs"), out)
    else:
        import resource

        limit = (resource.RLIMIT_FSIZE, (room, room))
        errors = finish([*job, "--out", out], code=1, preexec_fn=lambda: resource.setrlimit(*limit))
    assert "harl resume" in errors
    (directory,) = out.iterdir()
    finish(["resume", directory])
    return directory


def main(kills):
    rng = random.Random(0)
    for name, job in JOBS.items():
        with tempfile.TemporaryDirectory() as scratch:
            expected, seconds = reference(job, Path(scratch, "reference"))
            hits = 0
            while hits < kills / len(JOBS):
                out = Path(tempfile.mkdtemp(dir=scratch))
                delays = [rng.uniform(0, seconds), 0.6 + rng.uniform(0, seconds / 2)]
                directory, more = killed(job, out, delays)
                assert contents(directory) == expected, f"{name} differs after kills at {delays}"
                hits += more
                shutil.rmtree(out)
            rooms = [rng.randrange(25_000, 300_000) for _ in range(3)]
            rooms = rooms if "SOAK_DISK" in os.environ or name != "sweep" else []  # small files
            for room in rooms:
                directory = out_of_space(job, Path(scratch, str(room)), room)
                assert contents(directory) == expected, f"{name} differs after {room} bytes"
            print(f"{name}: identical after {hits} kills and {len(rooms)} full disks", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
