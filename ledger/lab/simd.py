"""The innermost loops, written as LLVM vectors of eight doubles so that any processor gets its widest instructions.

Memory is passed as integer addresses. The caller keeps the arrays alive and the offsets within them.
Numba's cache watches only the file of the function that it compiled: after an edit here or in planner.py,
delete `__pycache__`.
"""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANE_BITS = 3
LANES = 1 << LANE_BITS
VECTOR_BYTES = 8 * LANES

# What a sweep does: rotate ψ; undo the rotation on ψ and λ and sum λKψ; add to λ and sum ψKψ; only sum ψKψ.
FORWARD, BACKWARD, APPLY, MEASURE = range(4)

_INT, _INT32, _DOUBLE = ir.IntType(64), ir.IntType(32), ir.DoubleType()
_VECTOR = ir.VectorType(_DOUBLE, LANES)
Value = Any  # a value in LLVM's intermediate form


class _Code:
    """An LLVM builder with vector operations added."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self.builder = builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    def invoke(self, name: str, result: ir.Type, *arguments: Value) -> Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, signature, name), arguments)

    def pointer(self, address: Value, offset: Value = None, kind: ir.Type = _VECTOR) -> Value:
        start = self.inttoptr(address, ir.IntType(8).as_pointer())
        return self.bitcast(start if offset is None else self.gep(start, [offset]), kind.as_pointer())

    def read(self, address: Value, offset: Value = None, kind: ir.Type = _VECTOR) -> Value:
        return self.load(self.pointer(address, offset, kind), align=8)

    def write(self, value: Value, address: Value, offset: Value = None) -> None:
        self.store(value, self.pointer(address, offset), align=8)

    def fma(self, a: Value, b: Value, c: Value) -> Value:
        return self.invoke(f"llvm.fmuladd.v{LANES}f64", _VECTOR, a, b, c)

    def pick(self, vector: Value, lanes: list[int]) -> Value:
        return self.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT32, LANES), lanes))

    def flip(self, vector: Value, mask: int) -> Value:
        """Lane j takes the value of lane j ^ mask."""
        return self.pick(vector, [lane ^ mask for lane in range(LANES)]) if mask else vector

    def splat(self, value: Value) -> Value:
        empty = ir.Constant(ir.VectorType(value.type, LANES), None)
        return self.pick(self.insert_element(empty, value, _INT32(0)), [0] * LANES)

    def signed(self, vector: Value, mask: Value) -> Value:
        """Lane j is multiplied by (-1)^|j & mask|."""
        integers = ir.VectorType(_INT, LANES)
        parities = [sum(((lane & m).bit_count() & 1) << m for m in range(LANES)) for lane in range(LANES)]
        signs = self.shl(self.lshr(integers(parities), self.splat(mask)), integers([63] * LANES))
        return self.bitcast(self.xor(self.bitcast(vector, integers), signs), _VECTOR)


def _inline(result: Any = types.void, doubles: tuple[str, ...] = ()) -> Callable[[Callable[..., Value]], Any]:
    """Makes a function that writes LLVM code callable from numba. Arguments are integers unless named in `doubles`."""

    def decorate(emit: Callable[..., Value]) -> Any:
        names = list(inspect.signature(emit).parameters)[1:]
        signature = result(*(types.float64 if name in doubles else types.int64 for name in names))

        def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: list[Value]) -> Value:
            value = emit(_Code(builder), *arguments)
            return context.get_dummy_value() if value is None else value

        return intrinsic(wraps(emit)(lambda *_: (signature, generate)))

    return decorate


@_inline(types.int64)
def parity(code: _Code, value: Value) -> Value:
    return code.and_(code.ctpop(value), _INT(1))


@_inline(types.int64)
def lowest_bit(code: _Code, value: Value) -> Value:
    return code.cttz(value, cgutils.false_bit)


@_inline(types.int64)
def highest_bit(code: _Code, value: Value) -> Value:
    return code.sub(_INT(63), code.ctlz(value, cgutils.false_bit))


@_inline(types.int64)
def fetch_add(code: _Code, address: Value, amount: Value) -> Value:
    """Adds to a counter that threads share, and returns its earlier value."""
    return code.atomic_rmw("add", code.pointer(address, kind=_INT), amount, "seq_cst")


@_inline()
def yield_processor(code: _Code) -> None:
    code.invoke("SwitchToThread" if sys.platform == "win32" else "sched_yield", _INT32)


@_inline()
def prefetch(code: _Code, address: Value) -> None:
    """Asks for a vector to be brought into the second-level cache."""
    pointer = code.pointer(address, kind=ir.IntType(8))
    code.invoke("llvm.prefetch.p0", ir.VoidType(), pointer, _INT32(0), _INT32(2), _INT32(1))


@_inline(doubles=("value",))
def fill(code: _Code, address: Value, value: Value) -> None:
    code.write(code.splat(value), address)


@_inline(doubles=("cos", "sin"))
def turn(code: _Code, target: Value, source: Value, cos: Value, sin: Value, mask: Value) -> None:
    """A table entry is a vector of cosines, then one of sines. Adds an angle, signed by lane, to its angles."""
    c, s = code.read(source), code.read(source, _INT(VECTOR_BYTES))
    cos, sin = code.splat(cos), code.signed(code.splat(sin), mask)
    code.write(code.fma(c, cos, code.fneg(code.fmul(s, sin))), target)
    code.write(code.fma(s, cos, code.fmul(c, sin)), target, _INT(VECTOR_BYTES))


@_inline(doubles=("value",))
def add(code: _Code, target: Value, source: Value, value: Value, mask: Value) -> None:
    """Adds a value, signed by lane, to a vector."""
    code.write(code.fadd(code.read(source), code.signed(code.splat(value), mask)), target)


@_inline(types.float64)
def signed_sum(code: _Code, address: Value, count: Value, row_mask: Value, lane_mask: Value) -> Value:
    """The sum over `count` vectors of (-1)^(|row & row_mask| + |lane & lane_mask|) vectors[row][lane]."""
    total = cgutils.alloca_once_value(code.builder, _VECTOR(None))
    with cgutils.for_range(code.builder, count) as loop:
        row = code.read(address, code.mul(loop.index, _INT(VECTOR_BYTES)))
        odd = code.trunc(code.ctpop(code.and_(loop.index, row_mask)), ir.IntType(1))
        code.store(code.fma(row, code.splat(code.select(odd, _DOUBLE(-1), _DOUBLE(1))), code.load(total)), total)
    vector = code.signed(code.load(total), lane_mask)
    for bit in range(LANE_BITS):
        vector = code.fadd(vector, code.flip(vector, 1 << bit))
    return code.extract_element(vector, _INT32(0))


def _step(
    code: _Code, mode: int, lanes: int, offsets: list[Value], psi: Value, lam: Value, c: Value, s: Value
) -> Value:
    """Acts on a pair of vectors, or on one whose lanes pair with each other. Returns what the mode sums."""

    def read(address: Value) -> tuple[Value, Value]:
        return code.read(address, offsets[0]), code.flip(code.read(address, offsets[-1]), lanes)

    def write(address: Value, a: Value, b: Value) -> None:
        for value, offset in zip((a, code.flip(b, lanes)), offsets, strict=False):
            code.write(value, address, offset)

    def rotate(address: Value, a: Value, b: Value, sin: Value) -> None:
        write(address, code.fma(sin, b, code.fmul(c, a)), code.fma(code.fneg(sin), a, code.fmul(c, b)))

    a, b = read(psi)
    if mode == FORWARD:
        rotate(psi, a, b, s)
        return None
    if mode == BACKWARD:
        left, right = read(lam)
        rotate(psi, a, b, code.fneg(s))
        rotate(lam, left, right, code.fneg(s))
        return code.fmul(left, b) if len(offsets) == 1 else code.fma(code.fneg(right), a, code.fmul(left, b))
    if mode == APPLY:
        left, right = read(lam)
        write(lam, code.fma(c, b, left), code.fma(c, a, right))
    return code.fmul(a, b)


@_inline()
def sweep(
    code: _Code,
    mode: Value,
    lanes: Value,
    partner: Value,
    psi: Value,
    lam: Value,
    start: Value,
    steps: Value,
    count: Value,
    entry: Value,
    sums: Value,
) -> None:
    """Visits `count` vectors in Gray-code order, from the offset `start` by the offsets stored at `steps`.

    Each is paired with the one at its offset ^ `partner`, with lanes flipped by `lanes`. All share one table `entry`.
    There is a loop for each mode and flip, because shuffles are fast everywhere only when they are constants.
    """
    c, s = code.read(entry), code.read(entry, _INT(VECTOR_BYTES))
    paired = code.zext(code.icmp_signed("!=", partner, _INT(0)), _INT)
    variant = code.add(code.mul(code.add(code.mul(mode, _INT(2)), paired), _INT(LANES)), lanes)

    def step(index: Value) -> Value:
        return code.read(steps, code.mul(code.cttz(index, cgutils.true_bit), _INT(8)), _INT)

    # Offsets are found two turns ahead: a processor may hold a load back until earlier stores have their addresses.
    second = code.xor(start, step(_INT(1)))
    third = code.xor(second, step(_INT(2)))
    before, done = code.block, code.append_basic_block()
    switch = code.switch(variant, done)
    for number in range(4 * 2 * LANES):
        loop, after = code.append_basic_block(), code.append_basic_block()
        switch.add_case(_INT(number), loop)
        code.position_at_end(loop)
        index, offset, soon, later, total = (code.phi(kind) for kind in (_INT, _INT, _INT, _INT, _VECTOR))
        latest = code.xor(later, step(code.add(index, _INT(2))))
        offsets = [offset, code.xor(offset, partner)] if number & LANES else [offset]
        summand = _step(code, number // (2 * LANES), number % LANES, offsets, psi, lam, c, s)
        next_total = total if summand is None else code.fadd(total, summand)
        for phi, first, following in (
            (index, _INT(1), code.add(index, _INT(1))),
            (offset, start, soon),
            (soon, second, later),
            (later, third, latest),
            (total, _VECTOR(None), next_total),
        ):
            phi.add_incoming(first, before)
            phi.add_incoming(following, loop)
        code.cbranch(code.icmp_signed("==", index, count), after, loop)
        code.position_at_end(after)
        if summand is not None:
            code.write(code.fadd(code.read(sums), next_total), sums)
        code.branch(done)
    code.position_at_end(done)


@_inline()
def multiply_sixteen(code: _Code, columns: Value, start: Value, high: Value, low: Value) -> None:
    """Multiplies the 16 doubles at start + i × high + j × low, in place, by a matrix that is stored by columns."""
    offsets = [code.add(code.mul(high, _INT(i)), code.mul(low, _INT(j))) for i in range(4) for j in range(4)]
    values = [code.splat(code.read(start, offset, _DOUBLE)) for offset in offsets]
    for half in range(2):
        sums = [_VECTOR(None), _VECTOR(None)]  # two, so that each addition need not wait for the last
        for k, value in enumerate(values):
            sums[k % 2] = code.fma(code.read(columns, _INT((2 * k + half) * VECTOR_BYTES)), value, sums[k % 2])
        total = code.fadd(*sums)
        for lane, offset in enumerate(offsets[half * LANES :][:LANES]):
            code.store(code.extract_element(total, _INT32(lane)), code.pointer(start, offset, _DOUBLE))
