"""`optimizer`: which optimiser or starting point gets further on the same number of device circuits."""

from dataclasses import replace

from ledger.experiments.family import Axes, Family, Layers, Metric, Options, Setup, Shots, Trial
from ledger.experiments.trained import (
    ENERGY_METRICS,
    AnyAnsatz,
    Target,
    TrainedArm,
    errors,
    export,
    measure,
    reach,
    training_seconds,
)
from ledger.lab.shots import measurement_groups
from ledger.records.errors import InputError
from ledger.records.experiment import Stored


class Conditions(Options):
    """`shots` are spent on each energy. `target` is the relative error that `evaluations_to_target` asks for."""

    shots: Shots | None = None
    target: Target = 0.01


class Arm(TrainedArm):
    ansatz: AnyAnsatz = "hamiltonian-variational"
    layers: Layers = 3


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    problem, shots = setup.problem(seed), setup.conditions.shots
    reached = reach(setup, arm, seed, stored, count_circuits=True, shots=shots)
    trial = measure(problem, arm, reached)
    if shots:  # the lowest energy that the optimiser saw is luck, and no measure of its progress
        return replace(trial, curve=())
    if setup.metric != "evaluations_to_target":
        return trial
    missed = trial.values["relative_error"] > setup.conditions.target
    met = (at for at, energy in reached.history if errors(problem, energy)["relative_error"] <= setup.conditions.target)
    path = {
        "evaluations_to_target": arm.budget + 1 if missed else next(met, arm.budget),
        "missed_target": float(missed),
    }
    return replace(trial, values=trial.values | path)


def seconds(setup: Setup, arm: Arm) -> float:
    problem = setup.problem()
    total = training_seconds(setup, arm, count_circuits=True)
    if not (shots := setup.conditions.shots):
        return total * (2 if setup.metric == "evaluations_to_target" else 1)
    groups = len(measurement_groups(problem.hamiltonian))
    if setup.metric == "evaluations_to_target" or shots < 2 * groups:
        raise InputError(f"shots: give at least {2 * groups}, and use a metric of the final energy.")
    return float(total + arm.budget * groups * problem.qubits * (4e-5 + 2e-8 * 2**problem.qubits))


FAMILY = Family(
    question="Which optimiser or starting point gets further on the same budget?",
    method="Each seed draws starting angles. The budget counts the circuits that a device would run: 1 for an energy, "
    "2p + 1 for a gradient in p parameters, and p(p + 1)/2 for a metric tensor. Each optimiser keeps the lab's "
    "default settings: the two descents adapt their step as they go, and Adam's follows a fixed schedule. "
    "With shots, the optimiser sees sampled energies and its last point is judged exactly.",
    limits="How these optimisers fare on this one small landscape, untuned. Rankings change with the budget, the "
    "number of parameters and the noise.",
    problem={"model": "tfim", "lattice": "chain:6"},
    conditions=Conditions,
    arm=Arm,
    metrics=ENERGY_METRICS
    | {"evaluations_to_target": Metric("number of circuits to reach the target", "lower", 10, limit="budget")},
    axes=lambda _: Axes("circuits run", "energy error", log_x=True),
    run=run,
    seconds=seconds,
    export=export,
    noisy={"shots": 1000},
)
