"""Everything in a run or sweep directory but the measured times, for comparing two of them."""

import csv
import io
import zipfile

import numpy as np

TIMES = ("seconds", "ATBS", "ATST")


def contents(directory):
    found = {}
    for name, content in _files(directory):
        if name.endswith(".csv"):
            header, *rows = csv.reader(content.decode().splitlines())
            kept = [i for i, column in enumerate(header) if not any(t in column for t in TIMES)]
            found[name] = [[row[i] for i in kept] for row in rows if row[0] not in TIMES]
        elif name.endswith(".npz"):
            with np.load(io.BytesIO(content)) as arrays:
                found[name] = {key: array.tobytes() for key, array in arrays.items()}
        elif name.endswith(".yaml"):
            found[name] = content
    return found


def _files(directory):
    """A later one of the same name counts."""
    for pack in sorted(directory.glob("packs/*.zip")):
        with zipfile.ZipFile(pack) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist())
    for file in sorted(directory.rglob("*")):
        if file.is_file():
            yield file.relative_to(directory).as_posix(), file.read_bytes()
