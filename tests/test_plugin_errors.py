"""Compiled plug-ins do what their Python says, or fail with the place and the cause."""

import sys

import pytest

import harlcli
from harlcli.errors import InputError

HELPERS = """\
from numba import njit

@njit
def far(values):
    return values[5]

@njit
def share(total, parts):
    return total / parts
"""

# One plug-in holds every fault, so that it compiles once; `fault` chooses the line to run.
FAULTY = """\
import math
import numpy as np
from numba import jit, njit
from numba.extending import register_jitable
import faulty_helpers as helpers
from harlcli.plugin import Floats, Integers, Scenario

@njit
def by_njit(values): return values[1]
@jit(nopython=True, inline="always")
def by_jit(values): return values[2]
@register_jitable
def by_register(values): return values[3]
def holding():
    held = njit(lambda values: values[4])
    return lambda values: held(values)
by_closure = holding()

def undecided(choice):
    if choice == 1:
        speed = 2.0
    return speed

class Faulty(Scenario):
    actions = 1
    bounds = ((0, 1),)
    fault: int = -1
    zero: int = 0
    fuel: int = 3
    seen: bool = False
    counts: Integers
    small: Integers

    def __init__(self):
        self.counts, self.small = np.zeros(2, int), np.zeros(2, np.int8)

    def start(self, state, rng):
        state[0] = 0.5

    def step(self, state, action, rng):
        zero, counts, local, x = self.zero, self.counts, [0] * 2, 0.0
        self.fuel, self.seen, counts[:] = 2 * state[0] + 1, 1, 4 * state[0]
        x += undecided(1) + self.fuel + counts[1] + 2 ** self.fuel + math.exp(-1e9 * self.fuel)
{branches}
        return x, True
"""
FAULTS = [
    ("x = 7 // zero", "ZeroDivisionError", None),
    ("x = 7 % zero", "ZeroDivisionError", None),
    ("x = 1.0 / zero", "ZeroDivisionError", None),
    ("x = helpers.share(1.0, zero)", "ZeroDivisionError", "faulty_helpers.py:9"),
    ("self.fuel += 0.5", "the int field 'fuel' cannot hold", None),
    ("self.fuel = math.inf * state[0]", "the int field 'fuel' cannot hold", None),
    ("self.seen = state[0]", "the bool field 'seen' cannot hold", None),
    ("self.counts[0] += 0.5", "an array of int64 cannot hold", None),
    ("counts[zero:] = state[0]", "an array of int64 cannot hold", None),
    ("counts[:1] = state", "an array of int64 cannot hold", None),
    ("counts.fill(0.5)", "an array of int64 cannot hold", None),
    ("self.small[0] = 100 * self.fuel", "an array of int8 cannot hold", None),
    ("local[zero] = 0.5", "a list or dict of int64 cannot hold", None),
    ("x = by_njit(state)", "IndexError", "faulty.py:9"),
    ("x = by_jit(state)", "IndexError", "faulty.py:11"),
    ("x = by_register(state)", "IndexError", "faulty.py:13"),
    ("x = by_closure(state)", "IndexError", "faulty.py:15"),
    ("x = helpers.far(state)", "IndexError", "faulty_helpers.py:5"),
    ("x = state.flat[1]", "IndexError", None),
    ("x = local[self.fuel]", "IndexError", None),
    ("x = self.fuel * 2**62", "OverflowError", None),
    ("x = self.fuel**64", "OverflowError", None),
    ("x = self.fuel << 62", "OverflowError", None),
    ("x = self.fuel**-1", "ValueError: an int to a negative power", None),
    ("x = pow(2, -self.fuel)", "ValueError: an int to a negative power", None),
    ("x = int(math.sqrt(-state[0]) > 1)", "math domain error", None),
    ("x = max(-9.0, math.log(zero))", "math domain error", None),
    ("x = int(math.nan * zero)", "cannot convert", None),
    ("x = undecided(zero)", "UnboundLocalError: 'speed'", "faulty.py:22"),
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    branches = (f"        if self.fault == {i}: {fault[0]}" for i, fault in enumerate(FAULTS))
    (folder / "faulty.py").write_text(FAULTY.format(branches="\n".join(branches)))
    (folder / "faulty_helpers.py").write_text(HELPERS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield folder / "faulty.py"
    sys.modules.pop("faulty_helpers", None)


def run(file, out, trials=1, **params):
    scenario = {"name": "custom", "file": file, "params": params}
    return harlcli.run({"scenario": scenario, "trials": trials, "episodes": 1}, out=out, workers=1)


@pytest.mark.slow
def test_what_loses_nothing_is_allowed(faulty, tmp_path):
    assert run(faulty, tmp_path).matrix("return").item() == 10


@pytest.mark.parametrize("number", range(len(FAULTS)), ids=[fault[0] for fault in FAULTS])
def test_a_fault_fails_the_trial_at_its_line(faulty, tmp_path, number):
    _, problem, place = FAULTS[number]
    shortfall = run(faulty, tmp_path, fault=number).directory.shortfall
    assert problem in shortfall
    assert f"{place or f'faulty.py:{44 + number}'}: " in shortfall


PLAIN = """\
import numpy as np
from numba import njit
from harlcli.plugin import Floats, Integers, Scenario
{module}
class Plain(Scenario):
    actions = 1
    bounds = ((0, 1),)
    {member}

    def __init__(self):
        {init}

    def start(self, state, rng):
        {start}

    def step(self, state, action, rng):
        {step}
        return {reward}, True
"""


@pytest.fixture
def plain(tmp_path):
    def write(**parts):
        empty = {"module": "", "member": "", "reward": "1.0"}
        empty |= dict.fromkeys(("init", "start", "step"), "pass")
        (tmp_path / "plain.py").write_text(PLAIN.format(**empty | parts))
        return tmp_path / "plain.py"

    return write


def check(file, **settings):
    return harlcli.check({"scenario": {"name": "custom", "file": file}, **settings})


UNSEEDED = "draws numbers that `seed` does not fix"
REFUSED = [
    ({"member": "def succeded(self, state, terminated): return True"}, ":8: .*mean `succeeded`"),
    ({"member": "def reset(self): pass"}, ":8: nothing calls `reset`.*harl calls begin_trial"),
    ({"member": "max_step = 5"}, ":8: nothing reads `max_step`; did you mean `max_steps`"),
    ({"member": "MAX_STEPS = 5"}, "did you mean `max_steps`"),
    ({"member": "max_step: int = 5"}, "did you mean `max_steps`"),
    ({"init": "self.maxsteps = 5"}, ":11: .*did you mean `max_steps`"),
    ({"member": "gamma = 0.9", "step": "gamma = 1"}, ":8: nothing reads `gamma`"),
    ({"member": "fuel: int = 2.5"}, "the int field 'fuel' cannot hold 2.5"),
    ({"member": "windy: bool = 'no'"}, "the bool field 'windy' cannot hold 'no'"),
    ({"member": "fuel: int", "init": "self.fuel = 5 / 2"}, ":11: .*cannot hold 2.5"),
    ({"member": "a: Integers", "init": "self.a = np.full(2, 0.5)"}, "declared as Integers"),
    ({"member": "a: Floats; b: Floats", "init": "self.a = self.b = np.ones(2)"}, "share an array"),
    ({"member": "a: Floats", "init": "self.a = np.random.rand(2)"}, UNSEEDED),
    ({"step": "whole = np.zeros(1, np.int64); whole += 0.5"}, "are its elements integers"),
    ({"step": "state = state + 1"}, ":17: this new state would be lost"),
    ({"start": "return np.ones(1)"}, ":14: this new state would be lost"),
    ({"module": "PAY = 1", "init": "global PAY; PAY = 2", "reward": "PAY"}, "changes a global"),
    ({"member": "pay = 1", "init": "Plain.pay += 1", "reward": "self.pay"}, "changes a global"),
    ({"module": "draw = njit(lambda: np.random.rand())", "reward": "draw()"}, f":4: {UNSEEDED}"),
    ({"module": "import random as r", "reward": "sum([r.random() for _ in state])"}, UNSEEDED),
    (
        {"module": "import numba; f = numba.vectorize(lambda x: np.random.rand())", "step": "f(1)"},
        UNSEEDED,
    ),
]


@pytest.mark.parametrize(("parts", "message"), REFUSED)
@pytest.mark.slow
def test_what_would_be_ignored_or_altered_is_refused(plain, parts, message):
    with pytest.raises(InputError, match=message) as refusal:
        check(plain(**parts))
    assert "plain.py" in str(refusal.value)


@pytest.mark.parametrize("method", ["after_epsiode", "begin_trail", "potentail"])
def test_a_heuristics_method_that_nothing_calls_is_refused(tmp_path, method):
    (tmp_path / "h.py").write_text(
        "from harlcli.plugin import Heuristic\n"
        "class Rule(Heuristic):\n"
        "    def advise(self, state, rng): return 0\n"
        f"    def {method}(self, success): pass\n"
    )
    hint = "; did you mean `after_episode`" if method == "after_epsiode" else ""
    with pytest.raises(InputError, match=f"h.py:4: nothing calls `{method}`{hint}"):
        heuristic = {"name": "custom", "file": tmp_path / "h.py"}
        harlcli.check({"scenario": "mountain_car", "heuristic": heuristic})


USED = """\
import numpy as np
from harlcli.plugin import Floats, Integers, Scenario

START = np.zeros(1)

class Prices:
    TOLL = 100_000.0

class Used(Scenario):
    cells, UNUSED = 3, 0
    actions, bounds = 1, (range(cells),)
    bonus = 0.0
    tip: float = 1.0
    made_whole: Floats
    made_real: Integers
    from_global: Floats
    by_default: Floats = np.zeros(1)

    def __init__(self):
        self.made_whole, self.made_real, self.from_global = np.array([0]), np.zeros(1), START
        self.bonus, self.pay = 1000 * self.tip, self.pay_well

    def pay(self): return 0.0
    def pay_well(self): return 10_000.0
    @staticmethod
    def tenfold(x, factor=10): return factor * x

    def start(self, state, rng):
        state += 1
        return state

    def step(self, state, action, rng):
        self.made_whole[0] += 0.5
        self.from_global[0] += 1
        self.by_default[0] += 1
        counted = self.from_global[self.made_real[0]] + self.tenfold(self.by_default[0])
        return self.made_whole[0] + counted + self.bonus + self.pay() + Prices.TOLL, True
"""


@pytest.mark.slow
def test_members_mean_what_they_do_in_python(tmp_path):
    (tmp_path / "used.py").write_text(USED)
    for tip in (1, 1, 2):
        returns = run(tmp_path / "used.py", tmp_path, trials=2, tip=tip).matrix("return")
        assert returns.ravel().tolist() == [110_011.5 + 1000 * tip] * 2


FORWARD = {"name": "pheromone", "strategy": "forward"}
ARRAY = {"member": "a: Floats", "init": "self.a = np.ones(1)"}


@pytest.mark.parametrize(
    "parts",
    [
        {"member": "fuel: int", "step": "self.fuel -= 1"},
        {**ARRAY, "step": "self.a[0] = 0"},
        {**ARRAY, "step": "self.a.fill(0)"},
        {**ARRAY, "step": "self.a.flat[0] = 0.0"},
        {**ARRAY, "step": "a = self.a; a *= 2"},
        {**ARRAY, "module": "def clear(array): array[:] = 0", "step": "clear(self.a)"},
    ],
)
def test_a_step_that_changes_its_fields_is_no_model(plain, parts):
    with pytest.raises(InputError, match=r"`forward` .*plain.py changes its own fields"):
        check(plain(**parts), heuristic=FORWARD)


@pytest.mark.slow
def test_a_step_that_only_reads_them_is_one(plain):
    check(plain(**ARRAY, start="self.a[0] += 1", step="state[:] = self.a"), heuristic=FORWARD)
