"""States, energies and adjoint gradients of a circuit. See docs/simulator.md for how they are computed."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ledger.lab import frames
from ledger.lab.circuits import NORM_TOLERANCE, Circuit, check_parameters
from ledger.lab.kernels import State, Vector
from ledger.lab.memory import require_memory
from ledger.lab.paulis import PauliSum
from ledger.lab.planner import PARAM
from ledger.lab.program import Program, Workspace, default_threads
from ledger.lab.simd import APPLY, BACKWARD, FORWARD, MEASURE
from ledger.records.errors import InputError

_COMPARE_FRAMES_FROM = 8  # qubits; below, a second plan costs more than it saves


def _check_state(state: ArrayLike, qubits: int) -> State:
    vector = np.asarray(state)
    if vector.dtype.kind not in "fciu" or vector.shape != (1 << qubits,):
        raise InputError(
            f"A state of {qubits} qubits is {1 << qubits} numbers, not {vector.dtype} of shape {vector.shape}."
        )
    return np.require(vector, np.complex128, ("C", "A", "W"))


def _support(qubits: int, *, real: bool) -> range:
    return range(1 if real else 0, qubits + 1)


class _Pool:
    """A program with its initial state and idle workspaces. A call takes one, so calls may overlap or nest."""

    def __init__(self, program: Program, initial: State | None, threads: int) -> None:
        self.program, self._threads = program, threads
        self.idle = [Workspace(program, threads)]
        self._initial = program.store_initial(initial)

    def take(self) -> Workspace:
        try:
            return self.idle.pop()
        except IndexError:
            return Workspace(self.program, self._threads)

    def run(self, parameters: Vector, *modes: int, weights: Vector | None = None) -> Workspace:
        """Runs from the initial state. The caller reads the workspace and then puts it back in `idle`."""
        workspace = self.take()
        workspace.start(self._initial, parameters, weights)
        workspace.run(*modes)
        return workspace


class Observable:
    """A Pauli sum, ready to act on states."""

    def __init__(self, hamiltonian: PauliSum) -> None:
        self._hamiltonian, self._is_real = hamiltonian, hamiltonian.is_real
        self._pools: dict[bool, _Pool] = {}

    def apply(self, state: ArrayLike) -> NDArray[Any]:
        """H|state> as a new vector, which is real if both are."""
        qubits = self._hamiltonian.qubits
        vector, real = _check_state(state, qubits), self._is_real and np.isrealobj(state)
        if real not in self._pools:
            frame = frames.Frame(qubits)
            program = Program([], frame, frames.observable(self._hamiltonian, frame), _support(qubits, real=real))
            self._pools[real] = _Pool(program, None, default_threads())
        pool = self._pools[real]
        workspace = pool.take()
        pool.program.store(vector, workspace.psi)
        workspace.run(APPLY)
        result = pool.program.fetch(workspace.lam)
        pool.idle.append(workspace)
        return result.real.copy() if real else result


class Simulator:
    """A compiled circuit. It may be pickled, and called from several threads at once.

    Its methods raise InputError for parameters of the wrong number or not finite, and for a job too large for memory.
    """

    def __init__(self, circuit: Circuit, initial: ArrayLike | None = None, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"The number of threads must be at least 1, not {threads}.")
        self.circuit, self.parameter_count = circuit, circuit.parameter_count
        self._threads = threads or default_threads()
        self._require_states(1 if initial is None else 4)
        self._initial = None if initial is None else _check_state(initial, circuit.qubits).copy()
        self._support = range(0)
        if self._initial is not None:
            if not abs((norm := np.linalg.norm(self._initial)) - 1) < NORM_TOLERANCE:
                raise InputError(f"The initial state must have norm 1, not {norm:g}.")
            self._support = _support(circuit.qubits, real=not self._initial.imag.any())

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulator, (self.circuit, self._initial, self._threads)

    def _require_states(self, count: int) -> None:
        require_memory(16 * count << self.circuit.qubits, f"A simulation of {self.circuit.qubits} qubits")

    @cached_property
    def _states(self) -> _Pool:
        self._require_states(3)
        program = Program(*frames.rotations(self.circuit, keep_phase=True), [], self._support)
        return _Pool(program, self._initial, self._threads)

    def state(self, parameters: ArrayLike = ()) -> State:
        """The final state vector, global phase included."""
        pool = self._states
        workspace = pool.run(check_parameters(parameters, self.parameter_count), FORWARD)
        state = pool.program.fetch(workspace.psi)
        pool.idle.append(workspace)
        return state

    def differentiate(
        self, parameters: ArrayLike, loss: Callable[[State], tuple[float, ArrayLike]]
    ) -> tuple[float, Vector]:
        """The value and gradient of a real function of the final state ψ.

        `loss(ψ)` returns the value and the cotangent, its derivative by the conjugate of ψ: Hψ for an energy.
        """
        pool = self._states
        workspace = pool.run(check_parameters(parameters, self.parameter_count), FORWARD)
        value, cotangent = loss(pool.program.fetch(workspace.psi))
        pool.program.store(_check_state(cotangent, self.circuit.qubits), workspace.lam)
        workspace.run(BACKWARD)
        _, gradient = workspace.collect(self.parameter_count)
        pool.idle.append(workspace)
        return value, gradient

    def vjp(self, parameters: ArrayLike, cotangent: ArrayLike) -> Vector:
        """2 Re <cotangent|∂ψ/∂p> for each parameter p."""
        return self.differentiate(parameters, lambda _: (0.0, cotangent))[1]

    def jacobian(self, parameters: ArrayLike) -> State:
        """A row ∂ψ/∂p for each parameter p. It costs one run of the circuit for each rotation that has a parameter."""
        values = check_parameters(parameters, self.parameter_count)
        self._require_states(self.parameter_count + 4)
        pool, program = self._states, self._states.program
        rows = np.empty((self.parameter_count, 1 << self.circuit.qubits), np.complex128)
        for param, row in enumerate(rows):
            total = np.zeros(program.size)
            for term in np.flatnonzero(program.terms[:, PARAM] == param):
                weights = program.weights.copy()
                weights[term, 0] += math.pi / 2  # the derivative of exp(aK) is exp((a + π/2)K)
                workspace = pool.run(values, FORWARD, weights=weights)
                total += weights[term, 1] * workspace.psi
                pool.idle.append(workspace)
            row[:] = program.fetch(total)
        return rows

    def metric(self, parameters: ArrayLike) -> Vector:
        """The Fubini-Study metric, a quarter of the quantum Fisher information."""
        rows = self.jacobian(parameters)
        overlaps, parts = rows @ self.state(parameters).conj(), rows.view(np.float64)
        return parts @ parts.T - np.outer(overlaps, overlaps.conj()).real


class Objective(Simulator):
    """A compiled circuit and Hamiltonian. Calling it with the parameters gives the energy and its gradient."""

    def __init__(
        self, circuit: Circuit, hamiltonian: PauliSum, initial: ArrayLike | None = None, threads: int | None = None
    ) -> None:
        if circuit.qubits != hamiltonian.qubits:
            raise InputError(f"The circuit has {circuit.qubits} qubits and the Hamiltonian has {hamiltonian.qubits}.")
        super().__init__(circuit, initial, threads)
        self.hamiltonian = hamiltonian
        # Absorbing Hadamard gates saves their sweeps and may expose a symmetry, but may also break up diagonal runs.
        compare = circuit.qubits >= _COMPARE_FRAMES_FROM and any(gate.name == "h" for gate in circuit.gates)
        programs = []
        for absorb_h in (False, True) if compare else (False,):
            rotations, frame = frames.rotations(circuit, keep_phase=False, absorb_h=absorb_h)
            programs.append(Program(rotations, frame, frames.observable(hamiltonian, frame), self._support))
        self.program = min(programs, key=lambda program: program.job((FORWARD, APPLY, BACKWARD))[1])
        self._energies = _Pool(self.program, self._initial, self._threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return Objective, (self.circuit, self.hamiltonian, self._initial, self._threads)

    def _evaluate(self, parameters: ArrayLike, *modes: int) -> tuple[float, Vector]:
        workspace = self._energies.run(check_parameters(parameters, self.parameter_count), *modes)
        result = workspace.collect(self.parameter_count)
        self._energies.idle.append(workspace)
        return result

    def __call__(self, parameters: ArrayLike = ()) -> tuple[float, Vector]:
        return self._evaluate(parameters, FORWARD, APPLY, BACKWARD)

    def energy(self, parameters: ArrayLike = ()) -> float:
        """The energy alone, in about a third of the time."""
        return self._evaluate(parameters, FORWARD, MEASURE)[0]


def compile_circuit(circuit: Circuit, *, initial: ArrayLike | None = None, threads: int | None = None) -> Simulator:
    """Compiles a circuit that acts on `initial`, by default |0...0>. No result depends on the number of threads."""
    return Simulator(circuit, initial, threads)


def compile_objective(
    circuit: Circuit, hamiltonian: PauliSum, *, initial: ArrayLike | None = None, threads: int | None = None
) -> Objective:
    """As `compile_circuit`, with the function from parameters to (energy, gradient).

    Raises InputError if the two differ in their number of qubits, or the job would not fit in memory.
    """
    return Objective(circuit, hamiltonian, initial, threads)


def statevector(circuit: Circuit, parameters: ArrayLike = (), *, initial: ArrayLike | None = None) -> State:
    """The final state of a circuit that is run only once."""
    return Simulator(circuit, initial).state(parameters)
