"""The compiled loop of a noisy simulation. `noise.py` says how the state is held, and plans the steps."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ledger.lab.simd import multiply_sixteen

Numbers = NDArray[np.float64]


@njit(cache=True, nogil=True, fastmath=True)
def evolve(
    steps: NDArray[np.int64],
    angles: Numbers,
    tables: Numbers,
    strides: NDArray[np.int64],
    parameters: Numbers,
    state: Numbers,
) -> None:
    """Runs the steps on a state that holds zeros, where axis k has `strides[k]` entries between its four values.

    A step is (table, parameter or -1, first axis, second axis or -1), with a row (offset, scale) of `angles`. A table
    has a matrix for each harmonic of the angle, flat and stored by columns.
    """
    waiting = np.zeros((len(strides), 4, 4))  # the product of each axis's one-qubit gates, by columns
    for axis in range(len(strides)):
        waiting[axis, 0, 0] = waiting[axis, 0, 3] = 1.0  # |0> has <I> = <Z> = 1
    gate, fused, digits = np.empty(256), np.empty(256), np.zeros(len(strides) + 1, np.int64)
    state[0], used = 1.0, 0
    for step in range(len(steps)):
        table, param, a, b = steps[step, 0], steps[step, 1], steps[step, 2], steps[step, 3]
        half = (angles[step, 0] + (angles[step, 1] * parameters[param] if param >= 0 else 0.0)) / 2
        cos, sin = math.cos(half), math.sin(half)
        for k in range(16 if b < 0 else 256):
            gate[k] = (
                tables[table, 0, k]
                + cos * tables[table, 1, k]
                + sin * tables[table, 2, k]
                + (cos * cos - sin * sin) * tables[table, 3, k]
                + 2 * cos * sin * tables[table, 4, k]
            )
        if b < 0:
            for j in range(4):
                i, x, y, z = waiting[a, j, 0], waiting[a, j, 1], waiting[a, j, 2], waiting[a, j, 3]
                for k in range(4):
                    waiting[a, j, k] = gate[k] * i + gate[4 + k] * x + gate[8 + k] * y + gate[12 + k] * z
            continue

        for j in range(16):
            for k in range(16):
                fused[16 * j + k] = waiting[a, j >> 2, k >> 2] * waiting[b, j & 3, k & 3]
        for j in range(16):
            multiply_sixteen(gate.ctypes.data, fused.ctypes.data + 128 * j, 32, 8)
            waiting[a, j >> 2, j & 3] = waiting[b, j >> 2, j & 3] = j >> 2 == j & 3

        used, offset = max(used, a + 1, b + 1), 0
        for _ in range(1 << 2 * (used - 2)):
            multiply_sixteen(fused.ctypes.data, state.ctypes.data + 8 * offset, 8 * strides[a], 8 * strides[b])
            for axis in range(used):  # count in base four on the other axes
                if axis != a and axis != b:
                    digits[axis] = digits[axis] + 1 & 3
                    offset += strides[axis] if digits[axis] else -3 * strides[axis]
                    if digits[axis]:
                        break
