"""Compiled structs do what the same Python does."""

from pathlib import Path

import numba
import numpy as np
import pytest
from conftest import CONFIGS

import harlcli
from harlcli.errors import InputError
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Floats, Struct, Table, Vector, zeros
from harlcli.jit.vector import (
    count,
    exp,
    first,
    floor,
    fma,
    lane,
    largest,
    maximum,
    minimum,
    sqrt,
    total,
    where,
)


class Operations(Struct):
    """Each method leaves its results in the rows of `out`."""

    a: Vector
    b: Vector
    i: int = 1
    numbers: Floats
    out: Table

    def __init__(self, width):
        rng = np.random.default_rng(width)
        self.a, self.b = rng.integers(1, 9, (2, width)) * rng.choice([-0.25, 0.25], (2, width))
        self.numbers, self.out = zeros(8), zeros((12, width))

    def arithmetic(self):
        a, b, out = self.a, self.b, self.out
        out[0], out[1], out[2], out[3] = a + b, 2 - a, a * 0.5, a / b
        out[4], out[5], out[6], out[7] = -a, abs(a), floor(a), exp(a)
        out[8], out[9] = fma(a, b, a), fma(0.5, a, b)
        out[10], out[11] = maximum(a, b) + minimum(a, 0.5), sqrt(abs(a))
        self.numbers[0], self.numbers[1] = total(a), largest(a)
        self.numbers[2], self.numbers[3] = a[self.i], a[-1]
        self.numbers[4] = out[2, self.i]

    def masks(self):
        a, b, out = self.a, self.b, self.out
        out[0], out[1], out[2] = where(a > b, a, b), where(a >= 0.5, 1.0, b), where(a == b, a, 0.0)
        out[3] = where((a < b) & ~lane(a, self.i) | (a <= -1), a, 7.0)
        self.numbers[0], self.numbers[1] = count(a > 0), first(a == largest(a))
        for k in range(2):
            self.numbers[2 + k], self.numbers[4 + k] = (a > 0)[k], lane(a, self.i)[k]

    def assignment(self):
        v = self.a.copy()
        v += 1
        v[self.i] = 9
        self.out[0] = v
        if self.i:
            v = -v
            v[0] += 0.5
        for k in range(2):
            v += self.b
            v[k] = v[1 - k] * 3
        v[-1] = 4.0
        self.out[1], self.out[2] = v, self.a
        array = self.numbers + 1.0
        array[2] = 5
        self.numbers[:] = array

    def into_a_field(self):
        self.a[0] = 1.0

    def into_a_row(self):
        row = self.out[0]
        row[0] = 1.0

    def into_a_second_name(self):
        v = self.a.copy()
        w = v
        v[0] = 1.0
        self.out[0] = w


@pytest.mark.parametrize("width", [2, 12])
@pytest.mark.parametrize("method", ["arithmetic", "masks", "assignment"])
@pytest.mark.slow
def test_vector_operations_give_what_numpy_gives(method, width):
    ours, numpys = Operations(width), Operations(width)
    compiled(ours, method)[0]()
    getattr(numpys, method)()
    for name, expected in numpys.snapshot().items():
        np.testing.assert_allclose(ours.snapshot()[name], expected, rtol=1e-15, err_msg=name)


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="NumPy sets the lanes of any vector")
@pytest.mark.parametrize("method", ["into_a_field", "into_a_row", "into_a_second_name"])
def test_setting_a_lane_of_a_shared_vector_is_refused(method):
    with pytest.raises(InputError, match=r"set the lanes of its `.copy"):
        compiled(Operations(2), method)


class Pair(Struct):
    left: Operations
    right: Operations


def test_a_struct_with_two_paths_is_visited_once():
    shared = Operations(2)
    pair = Pair(left=shared, right=shared)
    assert list(pair.descendants()) == [shared]
    assert pair.nbytes == shared.nbytes
    assert set(pair.snapshot()) == {f"left.{name}" for name in shared.snapshot()}


@pytest.mark.parametrize(
    "config", ["mcar_backward", "mcar_trail", "custom/puddle"], ids=lambda name: Path(name).name
)
@pytest.mark.slow
def test_interpreted_and_compiled_runs_agree(config, harl, tmp_path):
    file, small = CONFIGS / f"{config}.yaml", ["trials=1", "episodes=3", "scenario.max_steps=400"]
    harl("run", file, *small, "--out", "slow", NUMBA_DISABLE_JIT="1", HARL_CACHE_DIR="cache")
    assert not (tmp_path / "cache").exists()
    runs = harlcli.load(*(tmp_path / "slow").iterdir()), harlcli.run(file, small, out=tmp_path)
    np.testing.assert_allclose(*(run.matrix("return") for run in runs), rtol=1e-9)
    saved = (np.load(next(run.path.rglob("*.npz")))["weights"] for run in runs)
    np.testing.assert_allclose(*saved, rtol=1e-6, atol=1e-9)


def test_checking_built_in_parts_does_without_numba(harl):
    imports = harl("check", CONFIGS / "mcar_backward.yaml", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "harlcli.jit.compiler" in imports and "numba" not in imports
