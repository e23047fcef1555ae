"""A planner's fields as a saved agent holds them. Its tables are mostly empty, so only the rows
that are not 0 are kept, beside their numbers. The fields' names are thus part of the format."""

import numpy as np

from harlcli.jit.struct import Arrays, Struct

PREFIX, ROWS = "planner.", ".rows"


def pack(fields: Arrays) -> Arrays:
    arrays = {}
    for name, array in fields.items():
        if array.ndim:
            rows = np.flatnonzero(array.reshape(len(array), -1).any(axis=1))
            arrays[PREFIX + name + ROWS], array = rows.astype(np.int32), array[rows]
        arrays[PREFIX + name] = array
    return arrays


def unpack(saved: Arrays, struct: Struct, part: str = "") -> None:
    """Give a planner, or the part of one whose fields begin so, those of them that were saved."""
    fields = struct.snapshot()
    for name, array in fields.items():
        if (key := PREFIX + part + name) + ROWS in saved:
            array[...] = 0
            array[saved[key + ROWS]] = saved[key]
        elif key in saved:
            fields[name] = saved[key]
    struct.restore(fields)
