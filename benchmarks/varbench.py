"""`lab vqe` with its default choices against VarBench's published VQE energies, recomputed in Qiskit.

    python benchmarks/varbench.py DATA [--sites 16 18] [--workers N] [--write]

DATA is a folder with varbench.csv. --write replaces these rows in ledger/lab/data/varbench.json.
"""

import argparse
import csv
import json
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from qiskit import qasm2
from qiskit.quantum_info import Statevector

from ledger.lab.molecules import DATA
from ledger.lab.problems import make_problem
from ledger.lab.vqe import Choices, Machine, vqe

TABLE = DATA / "varbench.json"
CREDIT = "Published energies: VarBench, Wu et al., Science 386, 296 (2024)."


def read_rows(folder):
    """Each row of varbench.csv, with its problem's mapping under "spec"."""
    with (folder / "varbench.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["spec"] = {key: row[key] for key in ("model", "lattice", "boundary")}
        row["spec"] |= dict(setting.split("=") for setting in row["settings"].split())
        row["name"] = f"{row['model']} {row['lattice']} {row['settings']}".strip()
    return rows


def recompute(result):
    """The energy from the exported text alone: Qiskit's state, then the projector and Hamiltonian as tensors."""
    circuit = qasm2.loads(result.qasm)
    n = circuit.num_qubits
    state = Statevector(circuit).data.reshape([2] * n).T.copy()  # axis q is qubit q
    if result.projector:
        state = sum(
            complex(*np.atleast_1d(entry["character"])) * np.moveaxis(state, range(n), entry["permutation"])
            for entry in result.projector
        )
    energy = 0.0
    for label, coefficient in result.hamiltonian:
        image = state
        for qubit, letter in enumerate(label[::-1]):
            if letter != "I":
                image = image if letter == "Z" else np.flip(image, qubit)
                factors = {"X": (1, 1), "Y": (-1j, 1j), "Z": (1, -1)}[letter]
                image = image * np.reshape(factors, (2,) + (1,) * (n - 1 - qubit))
        energy += coefficient * np.vdot(state, image).real
    return float(energy / np.vdot(state, state).real)


def cpu_seconds():
    process = psutil.Process()
    return sum(sum(one.cpu_times()[:2]) for one in [process, *process.children(recursive=True)])


def measure(row, problem, workers):
    wall, cpu = time.perf_counter(), cpu_seconds()
    machine = Machine(workers, progress=lambda line: print(line, file=sys.stderr, flush=True))
    result = vqe(problem, Choices(max_parameters=int(row["vqe_parameters"])), machine)
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    if abs((again := recompute(result)) - result.energy) > 1e-9:
        raise SystemExit(f"{row['name']}: {result.energy} was reported, and Qiskit gives {again}.")
    published = float(row["best_vqe_energy"])
    return wall, {
        "problem": row["name"],
        "sites": problem.qubits,
        "exact_energy": result.exact_energy,
        "published_energy": published,
        "published_error": published - result.exact_energy,
        "published_parameters": int(row["vqe_parameters"]),
        "energy": result.energy,
        "error": result.energy - result.exact_energy,
        "parameters": result.parameter_count,
        "exchange_gates": result.gate_counts["exchange"],
        "cnots": result.cnot_count,
        "depth": result.depth,
        "group_order": result.group_order,
        "kept_share": result.kept_share,
        "evaluations": result.evaluations,
        "cpu_seconds": round(cpu, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sites", type=int, nargs="+", help="only the rows of these sizes")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    print("| Problem | Published error | Error | Exchange gates | CNOTs | Group | Kept | CPU, s | Wall, s |")
    print("|---" * 9 + "|")
    for row in read_rows(options.data):
        problem = make_problem(row["spec"])
        if not row["vqe_parameters"] or problem.qubits not in (options.sites or [problem.qubits]):
            continue
        wall, new = measure(row, problem, options.workers)
        print(
            "| {problem} | {published_error:.1e} | {error:.1e} | {exchange_gates} | {cnots} | {group_order} "
            "| {kept_share:.0%} | {cpu_seconds:.0f} | {wall:.0f} |".format(**new, wall=wall),
            flush=True,
        )
        if options.write:
            rows = json.loads(TABLE.read_text(encoding="utf-8"))["rows"] if TABLE.exists() else []
            rows = [new, *(old for old in rows if old["problem"] != new["problem"])]
            rows.sort(key=lambda one: (one["sites"], one["problem"]))
            TABLE.write_text(json.dumps({"credit": CREDIT, "rows": rows}, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
