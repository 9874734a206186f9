"""From the syntax tree of the reference OpenQASM parser to a circuit."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import antlr4
from antlr4.error.ErrorListener import ErrorListener
from openqasm3 import ast, parser

from ledger.lab.circuits import MAX_FILE_QUBITS, Circuit
from ledger.lab.gates import ROTATIONS, WIDTHS, Gate
from ledger.records.errors import InputError

MAX_GATES = 200_000

Angle = dict[int | None, float]  # the weight of each parameter, and under None a constant


class Definition(NamedTuple):
    """A gate's numbers of angles and qubits, and of the gates that a call visits. A built-in one has no `node`."""

    angles: int
    qubits: int
    size: int = 1
    node: Any = None
    body: Sequence[tuple[Any, str, Any]] = ()  # each call, with its gate's name and definition


_CONSTANTS = {"pi": math.pi, "π": math.pi, "tau": math.tau, "τ": math.tau, "euler": math.e}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "exp", "log", "sqrt")},
    **{prefix + name: getattr(math, "a" + name) for prefix in ("a", "arc") for name in ("sin", "cos", "tan")},
    "ln": math.log,
}
_ALIASES = {"U": "u3", "u": "u3", "CX": "cx", "u1": "p", "phase": "p", "cu1": "cp", "cphase": "cp"}
_LIBRARY = """
gate u3(t, f, l) a { rz(l) a; ry(t) a; rz(f) a; }
gate u2(f, l) a { u3(pi/2, f, l) a; }
gate cu3(t, f, l) a, b { cp(l) a, b; cry(t) a, b; cp(f) a, b; }
gate cu(t, f, l, g) a, b { p(g) a; cu3(t, f, l) a, b; }
gate csx a, b { h b; cp(pi/2) a, b; h b; }
gate rccx a, b, c { h c; t c; cx b, c; tdg c; cx a, c; t c; cx b, c; tdg c; h c; }
gate c2p(t) a, b, c { cp(t/2) b, c; cx a, b; cp(-t/2) b, c; cx a, b; cp(t/2) a, c; }
gate c3p(t) a, b, c, d { cp(t/2) c, d; ccx a, b, c; cp(-t/2) c, d; ccx a, b, c; c2p(t/2) a, b, d; }
gate c3x a, b, c, d { h d; c3p(pi) a, b, c, d; h d; }
gate c3sqrtx a, b, c, d { h d; c3p(pi/2) a, b, c, d; h d; }
"""


@cache
def _library() -> list[Any]:
    return _parse(_LIBRARY, "The gate library")


def _constant(angle: Angle) -> float:
    if angle.keys() - {None}:
        raise InputError("an angle must be linear in the parameters")
    return angle.get(None, 0.0)


def _scaled(angle: Angle, factor: float) -> Angle:
    return {key: factor * weight for key, weight in angle.items()}


def _evaluate(node: Any, names: dict[str, Angle]) -> Angle:
    match node:
        case ast.IntegerLiteral() | ast.FloatLiteral():
            return {None: float(node.value)}
        case ast.Identifier(name=name):
            if name not in names and name not in _CONSTANTS:
                raise InputError(f"{name!r} is not defined")
            return names[name] if name in names else {None: _CONSTANTS[name]}
        case ast.UnaryExpression() if node.op.name == "-":
            return _scaled(_evaluate(node.expression, names), -1.0)
        case ast.FunctionCall(arguments=[argument]) if node.name.name in _FUNCTIONS:
            return {None: _FUNCTIONS[node.name.name](_constant(_evaluate(argument, names)))}
        case ast.BinaryExpression() if (operator := node.op.name) in ("+", "-", "*", "/", "**"):
            a, b = _evaluate(node.lhs, names), _evaluate(node.rhs, names)
            if operator == "*":
                return _scaled(a, _constant(b)) if a.keys() - {None} else _scaled(b, _constant(a))
            if operator == "/":
                return {key: weight / _constant(b) for key, weight in a.items()}
            if operator == "**":
                return {None: math.pow(_constant(a), _constant(b))}
            return {key: a.get(key, 0.0) + (1 if operator == "+" else -1) * b.get(key, 0.0) for key in a | b}
    raise InputError("an angle may hold only numbers, names, + - * / ^ and the usual functions")


def _integer(node: Any) -> int:
    if not isinstance(node, ast.IntegerLiteral):
        raise InputError("a size or index must be one whole number, from 0")
    return int(node.value)


class _Reader:
    def __init__(self, free: bool) -> None:
        self.free, self.qubits, self.visited = free, 0, 0
        self.gates: list[Gate] = []
        self.values: list[float] = []
        self.names: dict[str, Angle] = {}
        self.registers: dict[str, range] = {}
        self.measured: set[int] = set()
        self.definitions: dict[str, Definition] = {
            name: Definition(int(name in ROTATIONS), width) for name, width in WIDTHS.items()
        }
        for statement in _library():
            self.read(statement)

    def read(self, node: Any) -> None:
        match node:
            case ast.Include(filename=name):
                if name not in ("qelib1.inc", "stdgates.inc"):
                    raise InputError(f"cannot include {name!r}; paste its gate definitions into this file")
            case ast.QubitDeclaration():
                size = 1 if node.size is None else _integer(node.size)
                if node.qubit.name in self.registers or self.qubits + size > MAX_FILE_QUBITS:
                    raise InputError(f"{node.qubit.name!r} is declared twice or passes {MAX_FILE_QUBITS:,} qubits")
                self.registers[node.qubit.name] = range(self.qubits, self.qubits + size)
                self.qubits += size
            case ast.IODeclaration(io_identifier=ast.IOKeyword.input, type=ast.FloatType() | ast.AngleType()):
                self.names[node.identifier.name] = self._parameter(0.0)
            case ast.ConstantDeclaration(type=ast.FloatType() | ast.AngleType()):
                self.names[node.identifier.name] = _evaluate(node.init_expression, self.names)
            case ast.QuantumGateDefinition():
                parts = (part for part in node.body if not isinstance(part, ast.QuantumBarrier | ast.QuantumPhase))
                body = [(part, *self._look_up(part)) for part in parts]
                size = 1 + sum(definition.size for _, _, definition in body)
                self.definitions[node.name.name] = Definition(len(node.arguments), len(node.qubits), size, node, body)
            case ast.QuantumGate():
                self._call(node)
            case ast.QuantumMeasurementStatement(measure=ast.QuantumMeasurement(qubit=operand)):
                self.measured.update(self._operand(operand))
            case ast.QuantumBarrier() | ast.QuantumPhase(modifiers=[]):
                pass
            case ast.ClassicalDeclaration(type=ast.BitType(), init_expression=None):
                pass
            case _:
                raise InputError("only gates, barriers and final measurements can be simulated, not this statement")

    def _parameter(self, value: float) -> Angle:
        self.values.append(value)
        return {len(self.values) - 1: 1.0}

    def _count(self, gates: int) -> None:
        self.visited += gates
        if self.visited > MAX_GATES:
            raise InputError(f"the circuit passes the limit of {MAX_GATES:,} gates")

    def _look_up(self, node: Any) -> tuple[str, Definition]:
        if not isinstance(node, ast.QuantumGate) or node.modifiers:
            raise InputError("gate modifiers and loops are not supported; export the circuit in basic gates")
        name = node.name.name if node.name.name in self.definitions else _ALIASES.get(node.name.name, "")
        if not name:
            raise InputError(f"gate {node.name.name!r} is not defined")
        definition = self.definitions[name]
        if (len(node.arguments), len(node.qubits)) != (definition.angles, definition.qubits):
            raise InputError(f"{node.name.name} takes {definition.angles} angle(s) and {definition.qubits} qubit(s)")
        return name, definition

    def _operand(self, node: Any) -> range:
        name = node.name if isinstance(node, ast.Identifier) else node.name.name
        if name not in self.registers:
            raise InputError(f"{name!r} is not a declared register of qubits")
        register = self.registers[name]
        match node:
            case ast.Identifier():
                return register
            case ast.IndexedIdentifier(indices=[[index]]) if (place := _integer(index)) < len(register):
                return register[place : place + 1]
        raise InputError(f"{name} takes one index from 0 to {len(register) - 1}")

    def _call(self, node: Any) -> None:
        name, definition = self._look_up(node)
        operands = [self._operand(qubit) for qubit in node.qubits]
        width = max(map(len, operands))
        if any(len(operand) not in (1, width) for operand in operands):
            raise InputError("the registers differ in size")
        self._count(width * definition.size)
        angles = [_evaluate(argument, self.names) for argument in node.arguments]
        if self.free:
            angles = [self._parameter(_constant(angle)) for angle in angles]
        for index in range(width):
            qubits = tuple(operand[index % len(operand)] for operand in operands)
            if self.measured.intersection(qubits):
                raise InputError("a gate follows a measurement of its qubit; only final measurements are allowed")
            for gate in self._expand(name, definition, angles, qubits):
                gate.check(self.qubits)
                self.gates.append(gate)

    def _expand(self, name: str, definition: Definition, angles: list[Angle], qubits: Sequence[int]) -> Iterator[Gate]:
        if len(set(qubits)) < len(qubits):
            raise InputError(f"{name} is given the same qubit twice")
        if (node := definition.node) is None:
            constant = angles[0].get(None, 0.0) if angles else 0.0
            weights: Angle = {param: w for angle in angles for param, w in angle.items() if param is not None}
            self._count(max(0, len(weights) - 1))
            for param, weight in (weights or {None: 1.0}).items():  # a rotation by a sum is a product of rotations
                yield Gate(name, tuple(qubits), param, constant, weight)
                constant = 0.0
            return
        names = self.names | {argument.name: angle for argument, angle in zip(node.arguments, angles, strict=True)}
        places = {place.name: qubit for place, qubit in zip(node.qubits, qubits, strict=True)}
        for part, part_name, part_definition in definition.body:
            if not all(isinstance(place, ast.Identifier) and place.name in places for place in part.qubits):
                raise InputError(f"the definition of {name} uses a qubit that is not one of its own")
            part_angles = [_evaluate(argument, names) for argument in part.arguments]
            yield from self._expand(part_name, part_definition, part_angles, [places[q.name] for q in part.qubits])


class _Refusal(ErrorListener):
    def syntaxError(self, _: Any, token: Any, line: int, column: int, *__: Any) -> None:
        raise SyntaxError(
            f"{line}: syntax error at " + (f"or just before {token.text!r}" if token else f"column {column + 1}")
        )


def _parse(text: str, source: str) -> list[Any]:
    """As `parser.parse`, with ANTLR's SLL prediction, which reads gates ten times as fast."""
    if not re.search(r"^[ \t]*OPENQASM\s+3", text, re.MULTILINE):
        text = text.replace("^", "**")  # the power of version 2 is the exclusive or of version 3
    lexer = parser.qasm3Lexer(antlr4.InputStream(text))
    grammar = parser.qasm3Parser(antlr4.CommonTokenStream(lexer))
    grammar._interp.predictionMode = antlr4.PredictionMode.SLL
    for part in (lexer, grammar):
        part.removeErrorListeners()
        part.addErrorListener(_Refusal())
    try:
        tree = grammar.program()
        return list(parser.QASMNodeVisitor().visitProgram(tree).statements) if tree.stop else []
    except SyntaxError as error:
        raise InputError(f"{source}:{error}.") from None
    except (parser.QASM3ParsingError, RecursionError, ValueError) as error:
        raise InputError(f"{source}: not valid OpenQASM ({error}).") from error


def read_program(text: str, free: bool, source: str) -> tuple[Circuit, list[float]]:
    """See `ledger.lab.qasm.from_qasm`."""
    statements = _parse(text, source)
    reader = _Reader(free and not any(isinstance(statement, ast.IODeclaration) for statement in statements))
    for statement in statements:
        try:
            reader.read(statement)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise InputError(f"{source}:{statement.span.start_line}: {error}.") from error
    if not reader.qubits:
        raise InputError(f"{source}: declares no qubits. Add a line such as `qreg q[4];`.")
    return Circuit(reader.qubits, tuple(reader.gates)), reader.values
