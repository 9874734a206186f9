"""`ledger lab`: exact and variational ground states. These commands need no ledger."""

import dataclasses
import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from platformdirs import user_cache_path

from ledger.cli.shared import emit, json_option
from ledger.lab import vqe as variational
from ledger.lab.ansaetze import ANSAETZE
from ledger.lab.exact import ground_state
from ledger.lab.lattices import LATTICES
from ledger.lab.molecules import BONDS
from ledger.lab.noise import Noise
from ledger.lab.optimisers import OPTIMISERS
from ledger.lab.problems import MODELS, Problem, make_problem
from ledger.lab.vqe import Choices, Machine, sweep
from ledger.records.errors import InputError
from ledger.records.text import read_bytes

Row = dict[str, Any]
_PROBLEM = {
    "model": f"One of {', '.join(MODELS)}.",
    "lattice": f"{LATTICES}.",
    "boundary": "open (the default) or periodic.",
    "graph": "A file of edges, `i j` or `i j weight`, in place of a lattice.",
    "molecule": f"One of {', '.join(BONDS)}.",
    "geometry": "Atoms in ångströms, as in 'H 0 0 0; H 0 0 0.74'. Needs the chem extra.",
    "file": "A Hamiltonian as Qiskit or OpenFermion text, or FCIDUMP.",
}
_CHANNELS = "depolarising (one-qubit gates), depolarising_two (two-qubit gates), damping, dephasing or readout"
_OPTIONS = [
    *(click.option(f"--{name}", help=text) for name, text in _PROBLEM.items()),
    click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A setting, such as h=1. Repeatable."),
    click.option("--sweep", "swept", metavar="KEY=A,B,...", help="Solve at each value of a setting, and print a list."),
    click.option("--workers", type=click.IntRange(1), help="Processes to use. By default, every core for a long job."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler. Needs the dask extra."),
    json_option,
]


def _problem_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.group()
def lab() -> None:
    """Compute exact and variational ground states.

    A long job saves itself as it goes: after a kill, the same command resumes it.
    """


@lab.command()
@_problem_options
@click.option("--whole-space", is_flag=True, help="The lowest energy at any number of particles.")
def exact(whole_space: bool, **options: Any) -> None:
    """The exact ground-state energy."""
    if (options["workers"] or options["scheduler"]) and not options["swept"]:
        raise InputError("One exact energy uses one process; --workers and --scheduler share the points of a --sweep.")
    _solve(partial(_exact, whole_space), _describe_exact, whole_space, **options)


@lab.command()
@_problem_options
@click.option("--ansatz", help=f"One of {', '.join(ANSAETZE)}, or an OpenQASM file. By default it suits the problem.")
@click.option("--layers", type=int, help="By default, as many as the parameters allow.")
@click.option("--max-parameters", type=int, help="The most parameters that the circuit may have.")
@click.option("--seed", type=int, default=0, show_default=True, help="For the starting points and the shots.")
@click.option("--projection/--no-projection", default=True, help="Project exchange circuits on a symmetry sector.")
@click.option("--optimiser", "--optimizer", type=click.Choice(list(OPTIMISERS), case_sensitive=False))
@click.option("--budget", type=int, help="Evaluations for each start.")
@click.option("--starts", type=int, help="Starting points, of which the best is kept.")
@click.option("--shots", type=int, help="Measurements for each energy that the optimiser sees.")
@click.option("--noise", multiple=True, metavar="KEY=RATE", help=f"A noise channel: {_CHANNELS}. Repeatable.")
def vqe(noise: tuple[str, ...], **options: Any) -> None:
    """The lowest energy that a trained circuit reaches, with all that is needed to recompute it.

    Heisenberg, XXZ and J1-J2 models get a projected exchange circuit, unless an option of plain training is given:
    --optimiser, --budget, --starts, --shots or --noise.
    """
    chosen = {field.name: options.pop(field.name) for field in dataclasses.fields(Choices) if field.name in options}
    if (name := str(chosen["ansatz"]).lower().replace("_", "-")) in ANSAETZE:
        chosen["ansatz"] = name
    choices = Choices(**chosen, noise=_noise(noise))
    circuit = Path(choices.ansatz or "")
    _solve(partial(_vqe, choices), _describe_vqe, (choices, circuit.is_file() and read_bytes(circuit)), **options)


def _solve(
    solver: Callable[[Problem, Machine], Row],
    describe: Callable[[Row], str],
    method: object,
    settings: tuple[str, ...],
    swept: str | None,
    workers: int | None,
    scheduler: str | None,
    **named: str | None,
) -> None:
    given = [f"{key}={value}" for key, value in named.items() if value is not None]
    spec = _pairs([*given, *_split(settings), *([swept] if swept else [])])
    machine = Machine(workers, scheduler, user_cache_path("ledger") / "lab", _progress)
    if not swept:
        row = solver(make_problem(spec), machine)
        emit(row, describe(row))
        return
    ((key, text),) = _pairs([swept]).items()
    values = [value.strip() for value in text.split(",")]
    rows = sweep(solver, method, [make_problem(spec | {key: value}) for value in values], machine)
    emit(rows, "\n\n".join(f"{key} = {value}\n{describe(row)}" for value, row in zip(values, rows, strict=True)))


def _split(options: tuple[str, ...]) -> list[str]:
    """One option may hold several settings: "u=1 up=4" or "u=1,up=4"."""
    return [part for text in options for part in re.split(r"[\s,;]+(?=[\w-]+\s*=)", text.strip()) if part]


def _pairs(texts: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{text!r} is not of the form KEY=VALUE.")
        if (key := key.strip().lower()) in pairs:
            raise InputError(f"{key} is given twice.")
        pairs[key] = value.strip()
    return pairs


def _noise(options: tuple[str, ...]) -> Noise | None:
    rates = _pairs(_split(options))
    try:
        named = {key.replace("izing", "ising").replace("-", "_"): float(rate) for key, rate in rates.items()}
        return Noise(**named) if named else None
    except (TypeError, ValueError) as error:
        raise InputError(f"noise: expected a rate from 0 to 1 for {_CHANNELS}, not {' '.join(options)!r}.") from error


def _progress(line: str) -> None:
    logging.getLogger(__name__).info("%s", line)


def _header(problem: Problem) -> Row:
    return {"problem": {"model": problem.model, **problem.settings}, "qubits": problem.qubits}


def _exact(whole_space: bool, problem: Problem, machine: Machine) -> Row:
    found = ground_state(
        problem,
        whole_space=whole_space,
        alone=True,
        checkpoint=machine.checkpoints,
        progress=lambda step, energy, residual: _progress(f"Step {step}: {energy:.10f}, residual {residual:.1e}"),
    )
    return {key: value for key, value in vars(found).items() if key != "state"} | _header(problem)


def _vqe(choices: Choices, problem: Problem, machine: Machine) -> Row:
    return _header(problem) | dataclasses.asdict(variational.vqe(problem, choices, machine))


def _describe_exact(row: Row) -> str:
    method = f"Lanczos, {row['steps']} steps on {row['dimension']:,} states, residual {row['residual']:.1e}"
    return f"Energy  {row['energy']:.10f}\nMethod  {method if row['method'] == 'lanczos' else row['method']}"


def _describe_vqe(row: Row) -> str:
    anywhere = row["exact_space"] == "whole" and row["problem"].keys() & {"mapping", "particles"}
    lines = [
        f"Energy     {row['energy']:.10f}",
        f"Exact      {row['exact_energy']:.10f}"
        + (" (at any number of particles, as in this circuit)" if anywhere else ""),
        f"Error      {row['energy'] - row['exact_energy']:.1e}",
        f"Ansatz     {row['ansatz']}, {row['parameter_count']} parameters, {row['cnot_count']} CNOTs",
        f"Training   {row['optimiser']}, {row['evaluations']:,} evaluations in all",
    ]
    if row["projected"]:
        order, share = row["group_order"], row["kept_share"]
        lines.append(f"Projected  on a group of {order} site permutations, keeping {share:.2%} of the state")
    return "\n".join([*lines, "Add --json for the circuit, the Hamiltonian and the projector."])
