"""The cache of machine code, across processes."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

import harlcli
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Struct

# Compiles two small kernels and prints what they compute.
PROBE = """
import logging
from harlcli.jit.compiler import compiled
from harlcli.core.schedule import Schedule

logging.basicConfig(level=logging.INFO, format="%(message)s")
schedule = Schedule(start=0.5, per_step=1, per_episode=0.5, floor=0)
for kernel in compiled(schedule, "begin_trial", "after_episode"):
    kernel()
print(schedule.value)
"""


def start(cache, package=ROOT, probe=PROBE):
    environment = os.environ | {"HARL_CACHE_DIR": str(cache), "PYTHONPATH": str(package)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", probe], cwd=package, env=environment, **pipes)


def result(process):
    """The value, and whether it was compiled."""
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return float(out), "Compiling" in errors


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    """A cache that several processes filled at once."""
    cache = tmp_path_factory.mktemp("cache")
    results = [result(process) for process in [start(cache) for _ in range(4)]]
    assert {value for value, _ in results} == {0.25} and any(fresh for _, fresh in results)
    return cache


def test_a_second_process_compiles_nothing(warm):
    assert result(start(warm)) == (0.25, False)
    assert len(list(warm.iterdir())) == 2


def test_nor_does_a_second_run(harl):
    run = ("run", ROOT / "configs/mcar_backward.yaml", "trials=1", "episodes=1")
    harl(*run)
    again = harl(*run, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "Compiling" not in again and "compiler.structs" not in again


def test_editing_a_kernel_invalidates_it(warm, tmp_path):
    cache = shutil.copytree(warm, tmp_path / "cache")
    shutil.copytree(
        ROOT / "harlcli", tmp_path / "harlcli", ignore=shutil.ignore_patterns("__pycache__")
    )
    assert result(start(cache, tmp_path)) == (0.25, False)
    source = tmp_path / "harlcli/core/schedule.py"
    source.write_text(source.read_text().replace("* self.per_episode", "+ self.per_episode"))
    assert result(start(cache, tmp_path)) == (1.0, True)


def test_damaged_entries_are_replaced(warm, tmp_path):
    cache = shutil.copytree(warm, tmp_path / "cache")
    emptied, flipped = cache.iterdir()
    emptied.write_bytes(b"")
    content = flipped.read_bytes()
    flipped.write_bytes(content[:900] + bytes([content[900] ^ 1]) + content[901:])
    assert result(start(cache)) == (0.25, True)
    assert result(start(cache)) == (0.25, False)


def test_nowhere_to_write(tmp_path):
    (tmp_path / "file").touch()  # unwritable even for root
    assert result(start(tmp_path / "file/cache")) == (0.25, True)


# Each reads the number VALUE from the module `outside` in a way of its own.
OUTSIDE = """
import collections, enum, math, typing
import numba, numpy as np
from numba.extending import overload, overload_method

class Pay(enum.IntEnum): STEP = VALUE
class Point(typing.NamedTuple): x: int = VALUE
POINT = Point()
class Prices: STEP = VALUE
SWAPPED = collections.namedtuple("Pair", "x y" if VALUE == 1 else "y x")(1, 2)
RECORDS = np.array([(0.0, VALUE)], dtype=[("a", float), ("x", int)])
def with_default(x=VALUE): return x
vectorized = numba.vectorize(lambda x: x * VALUE)
"""
OVERLOADS = """
def stub(): ...
overload(stub)(lambda: lambda: VALUE)
overload_method(numba.types.Integer, "paid")(lambda x: lambda x: VALUE)
"""
READERS = {
    "enum": "outside.Pay.STEP.value",
    "tuple": "outside.POINT.x",
    "tuple fields": "outside.SWAPPED.x",
    "record": "outside.RECORDS[0].x",
    "class attribute": "outside.Prices.STEP",
    "default argument": "outside.with_default()",
    "opaque": "outside.vectorized(1)",
}
READER = """
import outside
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Struct
for expression in {expressions}:
    exec(f"class Reader(Struct):\\n value: float\\n def read(self): self.value = {{expression}}")
    reader = Reader()
    compiled(reader, "read")[0]()
    print(int(reader.value))
"""


@pytest.mark.parametrize(
    ("module", "expressions", "cached"),
    [
        (OUTSIDE, list(READERS.values()), len(READERS) - 1),
        (OUTSIDE + OVERLOADS, ["outside.stub()", "int(self.value).paid()"], 2),
    ],
    ids=["constants", "overloads"],
)
@pytest.mark.slow
def test_an_edit_to_another_module_gives_new_code(tmp_path, module, expressions, cached):
    probe = "import sys; sys.dont_write_bytecode = True" + READER.format(expressions=expressions)
    for value in (1, 2):
        (tmp_path / "outside.py").write_text(module.replace("VALUE", str(value)))
        path = f"import sys; sys.path.append({str(tmp_path)!r}); "
        out, errors = start(tmp_path / "cache", probe=path + probe).communicate()
        assert out.split() == [str(value)] * len(expressions), errors
        assert len(list((tmp_path / "cache").iterdir())) == value * cached


@pytest.mark.slow
def test_a_plugin_sees_an_edited_enum(harl, tmp_path):
    (tmp_path / "walk.py").write_text(
        "from harlcli.plugin import Scenario\n"
        "from prices import Pay\n"
        "class Walk(Scenario):\n"
        "    actions, bounds = 1, (range(2),)\n"
        "    def start(self, state, rng): pass\n"
        "    def step(self, state, action, rng): return Pay.STEP.value, True\n"
    )
    (tmp_path / "c.yaml").write_text(
        "{scenario: {name: custom, file: walk.py}, trials: 1, episodes: 1}"
    )
    for pay in (5, 66):
        (tmp_path / "prices.py").write_text(f"import enum\nclass Pay(enum.IntEnum): STEP = {pay}")
        path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
        harl("run", "c.yaml", "--out", pay, PYTHONPATH=path)
        assert harlcli.load(*(tmp_path / str(pay)).iterdir()).summary["mean"].mean == pay


PAY = 1.0


class Payer(Struct):
    tip = 0.0
    paid: float

    def pay(self):
        self.paid = PAY + self.tip


def test_a_constant_that_changes_within_a_process_gives_new_code(monkeypatch):
    def paid():
        payer = Payer()
        compiled(payer, "pay")[0]()
        return payer.paid

    assert paid() == 1
    monkeypatch.setitem(globals(), "PAY", 2.0)
    assert paid() == 2
    monkeypatch.setattr(Payer, "tip", 0.5)
    assert paid() == 2.5
