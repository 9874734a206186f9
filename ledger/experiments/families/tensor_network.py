"""`tensor-network`: circuits shaped like tensor networks, and matrix product states of limited bond dimension."""

import re
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from ledger.experiments.family import (
    SIZE_METRICS,
    Axes,
    Family,
    Layers,
    NoiseLevel,
    Options,
    Setup,
    Trial,
    require_qubits,
)
from ledger.experiments.trained import (
    ENERGY_METRICS,
    SMALLEST_SHOWN,
    AnyAnsatz,
    TrainedArm,
    errors,
    exact,
    export,
    ground_vector,
    leakage,
    match_layers,
    measure,
    reach,
    training_seconds,
)
from ledger.lab.problems import Problem
from ledger.records.errors import InputError
from ledger.records.experiment import Spec, Stored

# Symmetry makes singular values equal, and rounding would then pick which to keep. Columns weighted this little
# apart settle the tie the same way on every processor, and leave a state that fits the bond exact.
_TIE_BREAK = 1e-4


class Conditions(Options):
    noise: NoiseLevel = 0


class Arm(TrainedArm):
    """A trained circuit or, with `truncation`, the exact state cut to `bond` with its sites in `order`."""

    only = {
        **TrainedArm.only,
        **dict.fromkeys(("optimiser", "init", "budget"), ("ansatz", get_args(AnyAnsatz))),
        **dict.fromkeys(("bond", "order"), ("ansatz", ("truncation",))),
    }

    ansatz: Literal[AnyAnsatz, "truncation"] = "mps"  # type: ignore[assignment]
    layers: Layers = 1
    bond: Annotated[int, Field(ge=1, le=1024)] = 4
    order: Literal["natural", "snake", "random"] = "natural"


def truncate(state: np.ndarray, order: list[int], bond: int) -> tuple[np.ndarray, int]:
    """The normalised matrix product state from one sweep of SVDs along `order`, and its free parameters."""
    axes = [len(order) - 1 - qubit for qubit in order]
    rest, left, size = state.reshape((2,) * len(order)).transpose(axes).reshape(1, -1), np.ones((1, 1)), 0
    for _ in order:
        rest = rest.reshape(2 * len(rest), -1)
        weights = 1 + _TIE_BREAK * np.random.default_rng(0).random(rest.shape[1])
        kept = np.linalg.svd(rest * weights, full_matrices=False)[0][:, :bond]
        left = (left @ kept.reshape(left.shape[1], -1)).reshape(-1, kept.shape[1])
        rest, size = kept.conj().T @ rest, size + kept.size - kept.shape[1] ** 2  # less the gauge freedom of the bond
    return left.reshape((2,) * len(order)).transpose(np.argsort(axes)).ravel(), size * (1 + np.iscomplexobj(state))


def _order(problem: Problem, name: str, seed: int) -> list[int]:
    sites = np.arange(problem.qubits)
    if name == "snake":
        shape = re.fullmatch(r"(?:square|triangular):(\d+)x\d+", problem.settings.get("lattice", ""))
        if not shape or problem.integrals:
            raise InputError("order: snake needs a spin model on a square or triangular lattice.")
        rows = sites.reshape(int(shape[1]), -1)
        rows[1::2] = rows[1::2, ::-1]
    return list((np.random.default_rng(seed).permutation(sites) if name == "random" else sites).tolist())


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    """The curve of a truncation is its error at each smaller bond dimension."""
    problem = setup.problem(seed)
    if arm.ansatz != "truncation":
        return measure(problem, arm, reach(setup, arm, seed, stored), setup.conditions.noise)
    curve = []
    for bond in np.unique(np.geomspace(1, arm.bond, 6).round()).astype(int).tolist():
        state, size = truncate(ground_vector(problem), _order(problem, arm.order, seed), bond)
        values = errors(problem, problem.hamiltonian.expectation(state))
        curve.append((bond, max(values["energy_error"], SMALLEST_SHOWN)))
    values |= {"parameter_count": size, "energy_floor": exact(problem, True)}
    return Trial(
        values | ({"leakage": leakage(problem, state)} if problem.particles else {}), {"parameters": size}, curve
    )


def seconds(setup: Setup, arm: Arm) -> float:
    problem = setup.problem()
    if arm.ansatz != "truncation":
        return training_seconds(setup, arm, error_rate=setup.conditions.noise)
    if setup.conditions.noise or setup.metric == "cnots":
        raise InputError("ansatz: a truncation is classical, so it has neither noise nor CNOTs.")
    require_qubits(problem.qubits, 22, "A truncation")
    _order(problem, arm.order, 0)
    return float(12 * (1e-3 + 2e-8 * (arm.bond + 10) * 2**problem.qubits))


def _axes(spec: Spec) -> Axes | None:
    truncated = sum(arm.get("ansatz") == "truncation" for arm in (spec.candidate, spec.baseline or {}))
    return (
        None if truncated == 1 else Axes("bond dimension" if truncated else "evaluations", "energy error", log_x=True)
    )


FAMILY = Family(
    question="Does a tensor network's structure represent a ground state better?",
    method="A circuit (a staircase for mps, a binary tree, or a tree with disentanglers for mera) is trained on exact "
    "energies from each seed's starting angles. A truncation is the exact ground state cut to a matrix product state "
    "by one sweep of singular value decompositions, with no further optimisation. Any noise is depolarising after "
    "each CNOT, and is applied after training without it.",
    limits="Which structure suits this one small state. Tensor networks matter at sizes where the exact state is out "
    "of reach, and entanglement there can be far larger than here.",
    problem={"model": "tfim", "lattice": "chain:8"},
    conditions=Conditions,
    arm=Arm,
    metrics=ENERGY_METRICS | SIZE_METRICS,
    axes=_axes,
    run=run,
    seconds=seconds,
    match=match_layers,
    export=export,
    oracle={"ansatz": "truncation"},
)
