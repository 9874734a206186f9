"""From JSON, TOML, YAML and front matter to models, with every problem named and located."""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ledger.records.base import FORMAT, Problem
from ledger.records.errors import InputError
from ledger.records.serial import YamlScalars

M = TypeVar("M", bound=BaseModel)
Place = Sequence[str | int]

#: For YAML and TOML, whose parsers take seconds for a megabyte.
MAX_CHARACTERS = 2**18
_MOST_PROBLEMS = 50  # of one file
_DEEPEST = 50
_MOST_DOTS = 500  # in a line of TOML: a dotted key costs tomllib the square of its length in memory
_SLIPS = {
    "```": "Remove the code fence.",
    r" *\t[^=]*$": "Indent with spaces, not tabs.",
    r"[^:=]*: [^{\"']*: ": "Put a text that holds a colon in quotes.",
    r".*[:=] *[“”‘’]": "Use straight quotation marks.",
}
_FRONT_MATTER = re.compile(r"\A(\s*---[ \t]*\n(?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


class InvalidFileError(InputError):
    """A file does not have the shape of its kind. Holds all of its problems."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class _Loader(yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):  # type: ignore[misc]
    """YAML in which no key is lost."""

    yaml_implicit_resolvers = YamlScalars.yaml_implicit_resolvers

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _require_plain(text: str) -> None:
    """Before a tree is built: aliases can expand without bound, and deep nesting overflows libyaml's stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            problem = "aliases (*name) are not supported; write the value"
        elif getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            problem = "put a text that starts with ! in quotes"
        elif depth > _DEEPEST:
            problem = f"nested deeper than the limit of {_DEEPEST} levels"
        else:
            continue
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]


def _fail(path: str, problem: str, line: int | None = None) -> InvalidFileError:
    return InvalidFileError(Problem(path=path, problem=problem, line=line))


def _advice(text: str, line: int | None) -> str:
    """On the slips that people make most, which the parsers' own words do not name."""
    row = "".join(text.split("\n")[line - 1 : line]) if line else ""
    if re.search(r"(?:^|[:=-]) *\xa0", text, re.MULTILINE):
        return ". The file has no-break spaces: replace them with plain ones."
    return next((f". {advice}" for pattern, advice in _SLIPS.items() if re.match(pattern, row)), "")


def _require_small(text: str, path: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise _fail(path, f"its fields take more than the limit of {MAX_CHARACTERS:,} characters")


def _describe(error: ErrorDetails, model: type[BaseModel]) -> str:
    field = ".".join(map(str, error["loc"]))
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        known = {key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", ())}
        close = difflib.get_close_matches(str(error["loc"][-1]).lower(), known - {error["loc"][-1]}, n=1)
        message = "unknown field" + (f"; did you mean {close[0]!r}?" if close else "")
    elif error["type"] == "model_type":
        message = "expected `name: value` fields, with a plain space after the colon"
    elif error["type"] not in ("missing", "value_error") and not isinstance(error["input"], dict | list):
        message += f", not {error['input']!r:.60}"
    return f"{field}: {message}" if field else message


def validate(data: Any, model: type[M], path: str, line_of: Callable[[Place], int | None] = lambda _: None) -> M:
    """Plain data as a model. `path` names the file in messages. Raises InvalidFileError."""
    if isinstance(data, dict) and isinstance(version := data.get("format"), int) and version > FORMAT:
        raise _fail(path, f"has format {version}, and this version of ledger reads format {FORMAT}. Upgrade ledger.")
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        errors = invalid.errors()[:_MOST_PROBLEMS]
        problems = [Problem(path=path, problem=_describe(e, model), line=line_of(e["loc"])) for e in errors]
        raise InvalidFileError(*problems) from invalid


def load_json(text: str | bytes, path: str) -> Any:
    """Plain data from JSON. Raises InvalidFileError."""

    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a finite number")

    try:
        return json.loads(text, parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise _fail(path, f"not JSON: {error.msg}", error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise _fail(path, f"not JSON: {error}") from error


def parse_json(text: str | bytes, model: type[M], path: str) -> M:
    """A model from JSON. Raises InvalidFileError."""
    try:
        return model.model_validate_json(text)
    except ValidationError:
        return validate(load_json(text, path), model, path)


def parse_toml(text: str, model: type[M], path: str) -> M:
    """A model from TOML. Raises InvalidFileError."""

    def line_of(place: Place) -> int | None:
        start = None
        for key in place:  # tomllib keeps no positions, so follow the keys down the text
            pattern = re.compile(rf"^(?:[^#\n]*[\[.{{,])?[ \t]*\"?{re.escape(str(key))}\"?[ \t]*[\].=]", re.MULTILINE)
            if match := pattern.search(text, start or 0):
                start = match.start()
        return None if start is None else text.count("\n", 0, start) + 1

    _require_small(text, path)
    for number, row in enumerate(text.split("\n"), 1):
        if row.count(".") > _MOST_DOTS:
            raise _fail(path, f"more than the limit of {_MOST_DOTS} dots in one line. Break the line.", number)
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else None
        raise _fail(path, f"not TOML: {error}{_advice(text, line)}", line) from error
    return validate(data, model, path, line_of)


@lru_cache(4096)  # PyYAML is slow, and a server reads the same ideas and specs on every call
def parse_yaml(text: str, model: type[M], path: str) -> M:
    """A model from YAML; an empty text has no fields. Raises InvalidFileError."""
    _require_small(text, path)
    try:
        _require_plain(text)
        loader = _Loader(text)
        tree = loader.get_single_node()
        data = tree and loader.construct_document(tree)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise _fail(path, f"not YAML: {error.problem}{_advice(text, line)}", line) from error
    except (yaml.YAMLError, ValueError) as error:
        unprintable = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, unprintable.start()) + 1 if unprintable else None
        raise _fail(path, f"not YAML: {str(error).splitlines()[0]}", line) from error

    def line_of(place: Place) -> int | None:
        node, line = tree, None
        for key in place:
            if isinstance(node, yaml.MappingNode):
                for name, value in node.value:
                    if name.value == key:
                        node, line = value, name.start_mark.line + 1
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                node = node.value[key]
                line = node.start_mark.line + 1
        return line

    return validate({} if data is None else data, model, path, line_of)


def parse_markdown(text: str, model: type[M], path: str) -> tuple[M, str]:
    """The front matter as a model, and the prose after it. Front matter is optional. Raises InvalidFileError."""
    if match := _FRONT_MATTER.match(text):
        return parse_yaml(match[1], model, path), text[match.end() :].strip()
    if re.match(r"\s*---[ \t]*\n\s*\w+:", text):
        raise _fail(path, "the front matter has no closing `---` line", 1)
    if (first := re.match(r"[\s`+—–-]*+(?:yaml\s++)?(\w+) *[:=]", text)) and first[1] in model.model_fields:
        raise _fail(path, f"`{first[1]}` counts only between two lines of exactly `---` at the top of the file", 1)
    return validate({}, model, path), text.strip()
