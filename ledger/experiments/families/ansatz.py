"""`ansatz`: which circuit gets closer to a ground state, and at what size."""

from dataclasses import replace

from ledger.experiments.family import SIZE_METRICS, Axes, Family, Metric, NoiseLevel, Options, Setup, Trial
from ledger.experiments.trained import (
    ENERGY_METRICS,
    Target,
    TrainedArm,
    export,
    match_layers,
    measure,
    reach,
    training_seconds,
)
from ledger.records.errors import InputError
from ledger.records.experiment import Stored


class Conditions(Options):
    """`target` is the relative energy error that `layers_to_target` asks for."""

    noise: NoiseLevel = 0
    target: Target = 0.01


def run(setup: Setup, arm: TrainedArm, seed: int, stored: Stored | None) -> Trial:
    """For `layers_to_target`, trains at one layer, then at two, and so on until the target is met."""
    problem, target = setup.problem(seed), setup.conditions.target
    if setup.metric != "layers_to_target":
        return measure(problem, arm, reach(setup, arm, seed, stored), setup.conditions.noise)
    for layers in [int(stored["layers"][0])] if stored else range(1, arm.layers + 1):
        shallow = arm.model_copy(update={"layers": min(layers, arm.layers)})
        trial = measure(problem, shallow, reach(setup, shallow, seed, stored), setup.conditions.noise)
        if not (missed := trial.values["relative_error"] > target):
            break
    values = trial.values | {"layers_to_target": layers + missed, "missed_target": float(missed)}
    return replace(trial, values=values, stored=trial.stored | {"layers": [layers]})


def seconds(setup: Setup, arm: TrainedArm) -> float:
    """A depth sweep is trained twice, because the validator repeats it."""
    if setup.metric == "layers_to_target" and arm.ansatz == "qasm":
        raise InputError("layers_to_target: an OpenQASM file has no layers to add.")
    once = training_seconds(setup, arm, error_rate=setup.conditions.noise)
    return once * (1 + arm.layers * 2 / 3 if setup.metric == "layers_to_target" else 1)


FAMILY = Family(
    question="Which circuit gets closer to a ground state?",
    method="Each seed draws starting angles, and each arm is trained on exact energies within its budget, where an "
    "energy with its gradient is one evaluation. Errors are distances from the exact ground-state energy. Any noise "
    "is depolarising after each CNOT, and is applied after training without it. CNOTs are counted with none cancelled. "
    "For adapt, `layers` is the most generators that it may add. The plot shows training without noise.",
    limits="How well these circuits can be trained on this one small Hamiltonian. It does not show how the error "
    "scales with size, or what happens with finite shots or on a device.",
    problem={"model": "tfim", "lattice": "chain:8"},
    conditions=Conditions,
    arm=TrainedArm,
    metrics=ENERGY_METRICS
    | SIZE_METRICS
    | {"layers_to_target": Metric("depth to reach the target", "lower", 0.5, limit="layers")},
    axes=lambda _: Axes("evaluations", "energy error", log_x=True),
    run=run,
    seconds=seconds,
    match=match_layers,
    export=export,
)
