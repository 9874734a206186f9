"""The report that the records alone can give. Every sentence here is true of whatever the records hold."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

from ledger.records.archive import Archive, Novelty, Row
from ledger.records.experiment import Verdict
from ledger.writing.figure import measured, method_name, picture
from ledger.writing.material import Material
from ledger.writing.tex import listed, table
from ledger.writing.trace import CONTEXT, Records

Sections = dict[str, list[str]]

#: The papers that brought in each method. The starter library has them all.
METHOD_PAPERS = {
    "vqe": "1304.3061",
    "hardware-efficient": "1704.05018",
    "hamiltonian-variational": "1507.08969",
    "adapt": "1812.11173",
}
_FORMULAS = {
    "tfim": r"H = -\sum_{\langle i,j\rangle} Z_i Z_j - \sum_{i} X_i",
    "heisenberg": r"H = \sum_{\langle i,j\rangle} \left(X_i X_j + Y_i Y_j + Z_i Z_j\right)",
}
_STANDINGS = {
    "strict-domination": "better than every rival",
    "interpolation": "a trade-off",
    "rediscovery": "a tie with a known circuit",
    "dominated": "dominated by a known circuit",
    "dominated-by-sibling": "dominated by another candidate",
    "not-assessed": "not assessed",
}
_SIZES = {"label": "Circuit", "cnots": "CNOTs", "ops": "Gates", "params": "Param."}  # the columns of both tables
_FRONT_ROWS, _MOST_GATES = 10, 40
_ROUNDING = 1e-12  # an error below this is the simulator's own


class Report:
    """The title, abstract and sections, as TeX. `records` holds `context`, and an archive or experiments or both."""

    def __init__(self, records: Records) -> None:
        self.traced, values = records.traced, records.values
        self.material = Material.model_validate(values[CONTEXT])
        self.archive = Archive.model_validate(values["archive"]) if "archive" in values else Archive(rows=[])
        self.novelty = Novelty.model_validate(values["novelty"]) if "novelty" in values else None
        self.verdicts = {id: Verdict.model_validate(values[id]) for id in self.material.experiments}
        self.rows = measured(self.archive).rows
        cheapest = measured(self.archive).cheapest() if self.archive.target_error_ha else {}
        self.reaching = sorted(filter(None, cheapest.values()), key=lambda row: (row.cnots, row.energy_error_ha))
        self.best = next((row for row in self.reaching if row.is_candidate), None)
        self.rival = next((row for row in self.reaching if not row.is_candidate), None)
        self.unit, self.in_unit = (r"\,Ha", " (Ha)") if self.material.unit == "Ha" else ("", "")

    def title(self) -> str:
        """The topic, and the system that was studied."""
        return self.say("topic") + (f": a circuit search on {self.say('system')}" if self.rows else "")

    def abstract(self) -> str:
        """Short enough for every journal."""
        sentences = []
        if self.rows:
            sentences += [f"We search for small circuits that prepare the ground state of {self.say('system')}."]
            sentences += [self._headline(), "The results are for this one instance, in noiseless simulation."]
        if self.verdicts:
            sentences.append(self._tally())
        return " ".join(sentences)

    def sections(self) -> Sections:
        """By heading, in order."""
        return {
            "Introduction": list(self._introduction()),
            "Methods": list(self._methods()),
            "Results": [*self._search(), *self._experiments()],
            "Failure modes and limitations": list(self._failures()),
            "Conclusion": [self._conclusion()],
        }

    def say(self, field: str) -> str:
        """Words of the material."""
        return self.traced(f"{CONTEXT}/{field}")

    def _key(self, row: Row) -> str:
        step = f"label={row.label}" if re.fullmatch(r"[\w-]+", row.label, re.A) else self.archive.rows.index(row)
        return f"archive/rows/{step}"

    def _of(self, row: Row, field: str) -> str:
        if getattr(row, field) is None:
            return "--"
        if field == "energy_error_ha" and abs(row.energy_error_ha or 0) < _ROUNDING:
            return "rounding"
        return self.traced(f"{self._key(row)}/{field}{':fixed' if field == 'energy_ha' else ''}")

    def _cite(self, method: str) -> str:
        papers = self.material.papers.items()
        return "".join(rf"~\cite{{{key}}}" for key, paper in papers if paper.id == METHOD_PAPERS.get(method))

    def _target(self) -> str:
        return self.traced("archive/target_error_ha") + self.unit

    def _cnots(self, row: Row) -> str:
        return f"{self._of(row, 'cnots')} {'CNOT' if row.cnots == 1 else 'CNOTs'}"

    def _headline(self) -> str:
        best, rival = self.best, self.rival
        if not self.archive.target_error_ha:
            return "The archive sets no target error, so the circuits are listed and not ranked."
        name = rival and method_name(rival.method or rival.source, in_sentence=True)
        known = rival and f"the cheapest baseline that does so ({name}) has {self._cnots(rival)}"
        if not best:
            ending = f", whereas {known}" if rival else ", and no baseline does either"
            return f"No circuit that we found meets the target energy error of {self._target()}{ending}."
        opening = f"Our cheapest circuit that meets the target energy error of {self._target()} has {self._cnots(best)}"
        if not rival:
            return f"{opening}, and no baseline meets it."
        is_gain = (best.cnots or 0) < (rival.cnots or 0)
        return f"{opening}, whereas {known}." if is_gain else f"{opening}. That is no gain: {known}."

    def _tally(self) -> str:
        counts = self.material.verdicts
        parts = [
            f"{self.traced(f'{CONTEXT}/verdicts/{name}')} {'was' if number == 1 else 'were'} {name}"
            for name, number in counts.items()
        ]
        subject = "on how the baselines rank" if self.material.weighings else "in small classical simulations"
        return f"Of our registered predictions {subject}, {listed(parts)}."

    def _introduction(self) -> Iterator[str]:
        if self.rows:
            yield (
                f"The variational quantum eigensolver{self._cite('vqe')} prepares a trial state with a parametrised "
                "circuit and lowers its energy. Entangling gates are the main source of error on present devices, so a "
                "circuit must be judged by its size as well as by its accuracy. We ask how few CNOT gates bring "
                f"{self.say('system')} close to its ground state, and whether a search over circuits does better than "
                'standard ans\\"atze.'
            )
        else:
            yield f"This report collects our registered experiments on the topic ``{self.say('topic')}''."
        if titles := [rf"``{self.say(f'papers/{key}/title')}''~\cite{{{key}}}" for key in self.material.related[:5]]:
            yield f"Related work in our library includes {listed(titles)}. This is no survey of the field."

    def _methods(self) -> Iterator[str]:
        if self.rows:
            model = (self.archive.problem or {}).get("model")
            system = self.say("description")
            if model in _FORMULAS and self.material.description:
                system = (
                    f"We study\n\\begin{{equation}}\n{_FORMULAS[model]}\n\\end{{equation}}\non an open chain of "
                    f"{self.traced('archive/qubits')} qubits, where $X$, $Y$ and $Z$ are Pauli matrices "
                    r"and $\langle i,j\rangle$ runs over neighbours. "
                    "Energies are in units of the coupling."
                )
            if self.archive.e_exact_ha is not None:
                system += f" The exact ground-state energy is {self.traced('archive/e_exact_ha:fixed')}{self.unit}."
            if self.archive.target_error_ha:
                system += f" A circuit meets the target if its energy is within {self._target()} of that."
            yield system
            yield self.say("method")
            methods = dict.fromkeys(row.method for row in self.rows if row.method and not row.is_candidate)
            names = [method_name(method, in_sentence=True) + self._cite(method) for method in methods]
            text = f"The baselines are: {listed(names)}." if names else "The archive names no baseline."
            if self.archive.evaluations:
                text += " The number in a baseline's label counts its layers or generators."
            if self.archive.budget and self.archive.seed is not None:
                text += (
                    f" The search and each baseline were allowed {self.traced('archive/budget')} evaluations of "
                    f"the energy with its gradient, and the random seed was {self.traced('archive/seed')}."
                )
            yield text
        if methods := {tested.method: id for id, tested in self.material.experiments.items()}:
            yield (
                "In each registered experiment the two arms, the metric, the seeds and the prediction were fixed "
                "before it ran, and both arms got the same seeds. "
                + " ".join(self.say(f"experiments/{id}/method") for id in methods.values())
            )

    def _search(self) -> Iterator[str]:
        if not self.rows:
            return
        methods = list(dict.fromkeys(row.method or row.source for row in (*self.reaching, *self.rows)))
        chosen = [
            next((row for row in self.reaching if (row.method or row.source) == method), None)
            or min((r for r in self.rows if (r.method or r.source) == method), key=lambda r: r.energy_error_ha or 0)
            for method in methods
        ]
        caption = (
            "For each method, its circuit with the fewest CNOTs that meets the target, or else its most accurate one."
        )
        if any(abs(row.energy_error_ha or 0) < _ROUNDING for row in self.rows):
            caption += " An error given as ``rounding'' is too small to tell from the simulator's own."
        yield rf"Table~\ref{{tab:methods}} and Fig.~\ref{{fig:front}} compare the methods. {self._headline()}"
        yield table(
            "tab:methods",
            caption,
            "llrrrrc",
            ["Method", *_SIZES.values(), f"Error{self.in_unit}", "Target"],
            [
                [
                    method_name(method),
                    *(self._of(row, field) for field in (*_SIZES, "energy_error_ha")),
                    "met" if row in self.reaching else "missed" if self.archive.target_error_ha else "--",
                ]
                for method, row in zip(methods, chosen, strict=True)
            ],
        )
        yield (
            f"\\begin{{figure*}}[tp]\\centering\n{picture(self.archive)}\n"
            rf"\caption{{The lowest energy error{self.in_unit} that each method reached with at most a given number of "
            r"CNOTs. Markers are trained circuits; one on the bottom edge lies at or below it.}\label{fig:front}"
            "\n\\end{figure*}"
        )
        if self.best and (gates := self._gates(self.best)):
            yield (
                f"The circuit {self._of(self.best, 'label')} applies these gates in order, with every qubit starting "
                "in the state of positive $Z$. An angle is that of the Bloch vector's turn, in radians, and a CNOT "
                f"names its control first.\n\\begin{{flushleft}}\n{gates}.\n\\end{{flushleft}}"
            )
        yield from self._front()

    def _front(self) -> Iterator[str]:
        """The candidates that lower the error by a hundredth or more, as CNOTs are added."""
        standing = {verdict.label: verdict.verdict for verdict in self.novelty.verdicts} if self.novelty else {}
        front: list[Row] = []
        for row in sorted((r for r in self.rows if r.is_candidate), key=lambda r: (r.cnots, r.energy_error_ha)):
            if not front or (row.energy_error_ha or 0) < 0.99 * (front[-1].energy_error_ha or 0):
                front.append(row)
        if not front:
            return
        last = next((at for at, row in enumerate(front) if row.cnots == (self.best and self.best.cnots)), len(front))
        front = front[: last + 3][-_FRONT_ROWS:]
        yield (
            r"Table~\ref{tab:front} follows the error of the circuits that we found as CNOTs are added. "
            + self._novelty()
        )
        yield table(
            "tab:front",
            "The most accurate circuit found at each number of CNOTs, near the target. The standing is over energy, "
            "parameters, gates and CNOTs together.",
            "lrrrrrl",
            [*_SIZES.values(), f"Energy{self.in_unit}", f"Error{self.in_unit}", "Standing"],
            [
                [
                    *(self._of(row, field) for field in (*_SIZES, "energy_ha", "energy_error_ha")),
                    _STANDINGS[standing.get(row.label, "not-assessed")].removeprefix("a ").partition(" by ")[0],
                ]
                for row in front
            ],
        )

    def _gates(self, row: Row) -> str:
        """Empty for a circuit that is too long to print, or whose gates another program wrote in its own way."""
        if row.circuit and row.parameters is not None and len(row.circuit) <= _MOST_GATES:
            with suppress(LookupError, TypeError):
                return ",\n".join(self._gate(self._key(row), at, gate) for at, gate in enumerate(row.circuit))
        return ""

    def _gate(self, row: str, at: int, gate: Mapping[str, Any]) -> str:
        key = f"{row}/circuit/{at}"
        qubits = ",".join(self.traced(f"{key}/qubits/{n}") for n in range(len(gate["qubits"])))
        terms = [self.traced(f"{key}/angle:fixed")] if "angle" in gate else []
        if gate.get("param") is not None:
            scale = self.traced(f"{key}/scale") + r"$\times$" if "scale" in gate else ""
            terms.append(scale + self.traced(f"{row}/parameters/{gate['param']}:fixed"))
        name = "CNOT" if gate["gate"] == "cx" else rf"\MakeUppercase{{{self.traced(f'{key}/gate')}}}"
        return rf"{name}\textsubscript{{{qubits}}}" + (f"({' plus '.join(terms)})" if terms else "")

    def _novelty(self) -> str:
        if not (self.novelty and self.novelty.verdicts):
            return "Their novelty was not audited."
        counts = [
            f"{_STANDINGS[name]} ({self.traced(f'novelty/verdicts/verdict={name}/count')})"
            for name in Counter(verdict.verdict for verdict in self.novelty.verdicts)
        ]
        return (
            "One circuit dominates another if it is no worse in energy, parameters, gates and CNOTs, and better in at "
            f"least one. The archive's {self.traced('novelty/verdicts/count')} candidates stand as follows: "
            f"{listed(counts)}. A trade-off is a circuit that no rival dominates and that does not dominate them all."
        )

    def _experiments(self) -> Iterator[str]:
        if not self.verdicts:
            return
        rows = []
        for id, verdict in self.verdicts.items():
            words = [self.say(f"experiments/{id}/{field}") for field in ("candidate", "baseline", "problem", "metric")]
            cells = ["--"] * 3
            if comparison := verdict.comparison:
                fixed = ":fixed" if comparison.metric == "energy" else ""
                ends = [self.traced(f"{id}/comparison/interval/{end}") for end in (0, 1) if comparison.interval]
                cells = [self.traced(f"{id}/comparison/{side}{fixed}") for side in ("candidate", "baseline")]
                cells.append(r"\newline to ".join(ends) or "no spread")
            description = (
                rf"\raggedright {self.material.experiments[id].predict.capitalize()} {words[3]} for A ({words[0]}) "
                f"than for B ({words[1]}); {words[2]}; {self.traced(f'{id}.result/seeds/count')} seeds"
            )
            unverified = "" if verdict.verified or not comparison else ", unverified"
            rows.append([rf"\addlinespace{self._letter(id)}", description, *cells, verdict.verdict + unverified])
        scope = " They compare baselines with each other, and do not test the circuits that we found."
        scope = scope if self.material.weighings else ""
        yield (
            rf"Table~\ref{{tab:experiments}} lists the registered experiments.{scope} "
            + " ".join([self._tally(), *(self.say(f"weighings/{n}") for n in range(len(self.material.weighings)))])
        )
        yield table(
            "tab:experiments",
            f"Registered experiments. Values are means over paired seeds. The interval is the {self.say('confidence')}"
            r"\% confidence interval of A minus B, without correction for the number of tests.",
            r"lp{0.33\textwidth}rrp{0.14\textwidth}l",
            ["", "Prediction", "A", "B", "Interval", "Verdict"],
            rows,
        )

    def _letter(self, id: str) -> str:
        turn, at = divmod(list(self.verdicts).index(id), len(ascii_lowercase))
        return f"({ascii_lowercase[at] * (turn + 1)})"

    def _failures(self) -> Iterator[str]:
        if self.rows:
            unbeaten = [row for row in self.rows if self.novelty and row.label in self.novelty.unbeaten]
            sentences = []
            if self.novelty and self.novelty.unbeaten:
                names = [self._of(row, "label") for row in unbeaten[:12]]
                if len(names) < len(self.novelty.unbeaten):
                    names.append("others in the novelty audit")
                sentences.append(f"None of our circuits dominates these known results: {listed(names)}.")
            if self.best and self.rival:
                costs = {"params": "parameters", "ops": "gates"}
                sentences += [
                    f"Our cheapest circuit at the target has more {noun} than {self._of(self.rival, 'label')} "
                    f"({self._of(self.best, axis)} against {self._of(self.rival, axis)})."
                    for axis, noun in costs.items()
                    if (self.best.metric(axis) or 0) > (self.rival.metric(axis) or float("inf"))
                ]
            if not self.novelty or self.novelty.indicative:
                sentences.append("No published circuit was among the rivals, so we make no claim of novelty.")
            yield " ".join(sentences)
            yield (
                "The circuits were fitted to this one Hamiltonian, in one run of the search. We did not test "
                "whether they carry over to other sizes or couplings. The search has no gate noise and no shot noise, "
                "and CNOTs are counted as if any qubit could interact with any other. Training can stop in a local "
                "minimum, so every error, a baseline's too, is an upper bound on that circuit's lowest."
            )
        if self.verdicts:
            limits = {tested.limits: id for id, tested in self.material.experiments.items()}
            yield " ".join(
                f"The registered experiments measure {self.say(f'experiments/{id}/limits')}" for id in limits.values()
            ) + "".join(
                f" On experiment {self._letter(id)}: {self.traced(f'{id}/cautions/{number}')}"
                for id, verdict in self.verdicts.items()
                for number in range(len(verdict.cautions))
            )

    def _conclusion(self) -> str:
        if not self.rows:
            return f"{self._tally()} They hold for the instances that were simulated."
        if self.best and (not self.rival or (self.best.cnots or 0) < (self.rival.cnots or 0)):
            finding = "the search met the target with fewer CNOTs than any baseline that we trained"
            finding = finding if self.rival else "only the search met the target"
        else:
            finding = "the search did not show a saving in CNOTs over the baselines"
        return f"On {self.say('system')}, {finding}. Larger systems and noisy devices remain to be tested."
