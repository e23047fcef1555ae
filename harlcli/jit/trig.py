"""Sine and cosine as plain arithmetic, within 1e-15 of the C library's for angles up to 1000.

A call into the C library saves and restores every vector register in the middle of a step. These
are inlined instead, and give the same bits on every platform.
"""

import math

import numpy as np

from harlcli.jit.struct import Vector
from harlcli.jit.vector import floor, fma

# π in two parts, the first short enough to multiply exactly.
PI_HIGH = float.fromhex("0x1.921fb544p+1")
PI_LOW = 1.2154201013012384e-10
TAYLOR = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(11))


def sin(angle: float) -> float:
    half_turns = np.rint(angle * (1.0 / math.pi))
    return shifted_sine(angle, half_turns, half_turns)


def cos(angle: float) -> float:
    half_turns = np.rint(fma(angle, 1.0 / math.pi, 0.5))
    return shifted_sine(angle, half_turns - 0.5, half_turns)


def wrap(angle: float) -> float:
    """The same direction, between −π and π."""
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


def shifted_sine(angle: float, shift: float, flips: float) -> float:
    """(−1)^flips · sin(angle − shift·π), for a shift that leaves at most a quarter turn."""
    x = fma(-shift, PI_LOW, fma(-shift, PI_HIGH, angle))
    return (-x if int(flips) & 1 else x) * sinc(x)


def cos_pi(half_turns: Vector) -> Vector:
    """cos(πt), lane by lane."""
    x = math.pi * (0.5 - abs(half_turns - 2.0 * floor(0.5 * half_turns + 0.5)))
    return x * sinc(x)


def sinc[T: (Vector, float)](x: T) -> T:
    """sin(x) / x, within a quarter turn of 0."""
    x2 = x * x
    x4 = x2 * x2
    x8 = x4 * x4
    c = TAYLOR  # Estrin's scheme: the three parts do not wait for each other
    low = fma(fma(c[3], x2, c[2]), x4, fma(c[1], x2, c[0]))
    middle = fma(fma(c[7], x2, c[6]), x4, fma(c[5], x2, c[4]))
    high = fma(c[10], x4, fma(c[9], x2, c[8]))
    return fma(fma(high, x8, middle), x8, low)
