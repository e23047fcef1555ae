"""Which rows of the pheromone table hold a link from one state-action pair to the next."""

import numpy as np

from harlcli.core.random import mix
from harlcli.jit.struct import Fixed, Integers, Struct, TileRows, Tiles, zeros

SUCCESSORS = 16  # rows set aside per tile and action
PROBES = 32


class AdditiveLinks(Struct):
    """A link's score is the mean of its ends, so a pair's rows are just its state's tiles."""

    joint: Fixed[bool] = False

    def __init__(self, tile_rows: int, active: int, actions: int) -> None:
        self.rows = tile_rows

    def clear(self) -> None:
        pass

    def leave(self, tiles: Tiles, action: int) -> None:
        """The next link starts from this pair."""

    def arriving(self, tiles: Tiles) -> Tiles:
        """The rows of the links that end in a state; a row's lanes are the actions taken there."""
        return tiles

    def arrived(self, tiles: Tiles) -> Tiles:
        """What `arriving` last gave, for those same tiles."""
        return tiles

    def between(self, start: Tiles, action: int, end: Tiles) -> Tiles:
        return end


class JointLinks(AdditiveLinks):
    """Each layer has a row per (tile, action, next tile). Few of those occur, so they get their
    rows as they are met; if the table gets crowded, some share one."""

    joint: Fixed[bool] = True
    actions: int
    owners: Integers
    found: TileRows  # the rows arrived at, the rows looked ahead to, the tiles last left
    left_by: int

    def __init__(self, tile_rows: int, active: int, actions: int) -> None:
        self.rows = 1 << (tile_rows * actions * SUCCESSORS - 1).bit_length()
        self.actions, self.owners = actions, zeros(self.rows, np.uint64)
        self.found = zeros((3, active), np.uint32)

    def clear(self) -> None:
        self.owners[:] = 0

    def leave(self, tiles: Tiles, action: int) -> None:
        self.found[2], self.left_by = tiles, action

    def arriving(self, tiles: Tiles) -> Tiles:
        return self.look_up(self.found[2], self.left_by, tiles, self.found[0])

    def arrived(self, tiles: Tiles) -> Tiles:
        rows: Tiles = self.found[0]
        return rows

    def between(self, start: Tiles, action: int, end: Tiles) -> Tiles:
        return self.look_up(start, action, end, self.found[1])

    def look_up(self, start: Tiles, action: int, end: Tiles, rows: Tiles) -> Tiles:
        wrap = np.uint64(len(self.owners) - 1)
        for layer in range(len(rows)):
            pair = np.int64(start[layer]) * (self.actions + 1) + action + 1
            key = mix(np.uint64(pair) << np.uint64(27) ^ np.uint64(end[layer])) | np.uint64(1 << 63)
            row, probes = key & wrap, 0
            while self.owners[row] != key and self.owners[row] != 0 and probes < PROBES:
                row, probes = (row + np.uint64(1)) & wrap, probes + 1
            if self.owners[row] == 0:
                self.owners[row] = key
            rows[layer] = row
        return rows
