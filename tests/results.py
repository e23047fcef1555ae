"""Everything in a run or sweep directory but the measured times, for comparing two of them."""

import csv

import numpy as np

TIMES = ("seconds", "ATBS", "ATST")


def contents(directory):
    found = {}
    for file in sorted(directory.rglob("*")):
        name = file.relative_to(directory).as_posix()
        if file.suffix == ".csv":
            header, *rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
            kept = [i for i, column in enumerate(header) if not any(t in column for t in TIMES)]
            found[name] = [[row[i] for i in kept] for row in rows if row[0] not in TIMES]
        elif file.suffix == ".npz":
            with np.load(file) as arrays:
                found[name] = {key: array.tobytes() for key, array in arrays.items()}
        elif file.suffix == ".yaml":
            found[name] = file.read_bytes()
    return found
