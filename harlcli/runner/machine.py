"""The cores and memory that this process may use, which Docker and Slurm limit."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

lazy import psutil

MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = (*_numbers("", "cpu.max"), *_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
    return min([cores or 1, *(math.ceil(quota / period) for quota, period in quotas if quota > 0)])


def available_memory() -> int:
    """In bytes. What a group has in use is mostly cached files, which give way."""
    limits = (*_numbers("", "memory.max"), *_numbers("memory", "memory.limit_in_bytes"))
    own = psutil.Process().memory_info().rss
    return int(min([psutil.virtual_memory().available, *(limit - own for (limit,) in limits)]))


def _numbers(controller: str, *files: str) -> Iterator[list[int]]:
    """Those in the files of this process's group and of each above it, where all are numbers.
    Version 2 of control groups has one tree for all controllers, with an empty name."""
    lines = MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.is_file() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents) if controller in controllers.split(",") else ():
            with suppress(OSError, ValueError):
                texts = [(GROUPS / controller / folder / file).read_text() for file in files]
                yield [int(word) for text in texts for word in text.split()]
