"""Pauli sums as Qiskit and OpenFermion print them.

Qiskit's labels are dense, with qubit 0 on the right: "XIZ". OpenFermion's name their qubits: "[Z0 X2]".
"""

import re
from pathlib import Path

from ledger.lab.circuits import MAX_FILE_QUBITS
from ledger.lab.paulis import PauliSum, parse_label, pauli_letters, pauli_masks
from ledger.records.errors import InputError
from ledger.records.text import read_text

_REAL = r"(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_COMPLEX = rf"[+-]?{_REAL}(?:j|\ *[+-]\ *{_REAL}j)?"
_TOKEN = re.compile(
    rf"""
      (?P<sparse> \[\ *(?:[IXYZ][0-9]+\ *)*\] | [IXYZ][0-9]+(?:[\ \t]*[IXYZ][0-9]+)*\b )
    | (?P<dense> [IXYZ]+\b )
    | (?P<sign> [+-]\s* )? (?: \(\s*(?P<enclosed>{_COMPLEX})\s*\) | (?P<number>{_COMPLEX}) ) (?![0-9.])
    | (?P<filler> (?:\#|//).* | [\s\[\]){{}},;:*'"] | \((?=[IXYZ0-9\ ]+\)) | coeffs\ *=
                | (?:SparsePauliOp(?:\.from_list)?|QubitOperator|(?:np|numpy)\.(?:complex128|float64|str_|array))\(? )
    | (?P<gap> [+(] )
    | (?P<other> \S{{1,30}} )
    """,
    re.VERBOSE,
)
_SHAPES = ("(?:_*CL)*+_*", "(?:_*LC)*+_*", "_*LL+_?C+")
_FORMS = "Give Qiskit's [('ZZ', -1.0), ...] or SparsePauliOp([...], coeffs=[...]), or OpenFermion's -1.0 [Z0 Z1] + ..."


def _terms(text: str, source: str) -> list[tuple[complex, str]]:
    """Pairs the coefficients with the labels, which alternate with them or all come first.

    No sum or bracket may part a pair, or "1 + ZZ" and "ZZ - 1" would be read as multiples of ZZ.
    """
    labels, coefficients, line = [], [], 1
    shape, lines = "", list[int]()  # L for a label, C for a coefficient and _ for a gap, and the line of each
    for token in _TOKEN.finditer(text.replace("−", "-")):
        if token["other"]:
            raise InputError(f"{source}:{line}: cannot read {token['other']!r}. {_FORMS}")
        if token["sparse"] or token["dense"]:
            labels.append(token[0].strip("[]").strip())
            shape += "L"
        elif token["gap"]:
            shape += "_"
        elif not token["filler"]:
            coefficients.append(_coefficient(token))
            adds = token["sign"] and (len(token["sign"]) > 1 or text[token.start() - 1 : token.start()].isalnum())
            shape += "_C" if adds else "C"
        line += token[0].count("\n")
        lines += [line] * (len(shape) - len(lines))
    if not labels:
        raise InputError(f"{source}: holds no Pauli strings. {_FORMS}")
    read = max(match.end() for form in _SHAPES if (match := re.match(form, shape)))
    if read < len(shape) or len(labels) != len(coefficients):
        raise InputError(
            f"{source}:{lines[min(read, len(lines) - 1)]}: each Pauli string needs one coefficient beside it, "
            "with a decimal point and not a comma, as in 1 ZZ - 0.5 XI + 2 II."
        )
    return list(zip(coefficients, labels, strict=True))


def _coefficient(token: re.Match[str]) -> complex:
    negative = (token["sign"] or "").startswith("-")
    digits = (token["enclosed"] or token["number"]).replace(" ", "")
    if negative and token["number"] and digits[0] not in "+-":
        return complex("-" + digits)  # as in -1+2j, the sign belongs to the first part only
    return -complex(digits) if negative else complex(digits)


def parse_pauli_sum(text: str, qubits: int | None = None, *, source: str = "Hamiltonian") -> PauliSum:
    """Reads either form. `qubits` defaults to the length of Qiskit's labels, or to the highest qubit named.

    Raises InputError, naming `source`, if the text is malformed or the operator is not Hermitian.
    """
    terms = _terms(text, source)
    widths = {len(label) for _, label in terms if label.isalpha()}
    sparse = any(not label.isalpha() for _, label in terms)
    try:
        if not all(0 < count <= MAX_FILE_QUBITS for count in (*widths, 1 if qubits is None else qubits)):
            raise InputError(f"A Hamiltonian has 1 to {MAX_FILE_QUBITS:,} qubits.")
        if sparse and any(label.isalpha() and label != "I" for _, label in terms):
            raise InputError('Labels such as "XZ" and "X0 Z1" are mixed. Use one form.')
        if sparse:
            masks = [(c, *parse_label(label, qubits or MAX_FILE_QUBITS)) for c, label in terms]
            return PauliSum.from_masks(qubits or max(1, *((x | z).bit_length() for _, x, z in masks)), masks)
        if len(widths | {qubits or max(widths)}) > 1:
            raise InputError(f"Every label needs {qubits or max(widths)} letters; found lengths {sorted(widths)}.")
        masks = [(c, *pauli_masks(reversed(label), range(len(label)))) for c, label in terms]
        return PauliSum.from_masks(max(widths), masks)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def read_pauli_sum(path: Path, qubits: int | None = None) -> PauliSum:
    """`parse_pauli_sum` for a file."""
    return parse_pauli_sum(read_text(Path(path)), qubits, source=str(path))


def to_qiskit(hamiltonian: PauliSum) -> list[tuple[str, float]]:
    """The argument of `SparsePauliOp.from_list`. As JSON or as Python prints it, `parse_pauli_sum` reads it back."""
    terms = []
    for coefficient, x, z in hamiltonian.masks or ((0.0, 0, 0),):
        letters, qubits = pauli_letters(x, z)
        on = dict(zip(qubits, letters, strict=True))
        terms.append(("".join(on.get(qubit, "I") for qubit in reversed(range(hamiltonian.qubits))), coefficient))
    return terms


def to_openfermion(hamiltonian: PauliSum) -> str:
    """The argument of `QubitOperator`."""
    return " +\n".join(f"{coefficient!r} [{label}]" for coefficient, label in hamiltonian.terms or [(0.0, "")]) + "\n"
