"""The one way in which values become bytes and hashes: UTF-8, stable key order, finite numbers, a final newline."""

import hashlib
import json
import re
from typing import Any

import yaml
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

#: What a file can be made from. Models, dicts and lists are written as JSON.
Content = bytes | str | BaseModel | dict[str, Any] | list[Any]


class YamlScalars(yaml.resolver.BaseResolver):
    """Bare words as people mean them: `2401.10000`, `no` and `1:30` are text, and `1e-3` is a number."""


class _Dumper(yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper):  # type: ignore[misc]
    """Quotes every text that this dialect or the usual one would take for something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_float(self, data: float) -> yaml.ScalarNode:
        node = super().represent_float(data)
        if re.fullmatch(_PAPER_LIKE, node.value):
            node.value += "e+0"
        return node


_PAPER_LIKE = r"[0-9]{4}\.[0-9]{4,5}"
_Dumper.add_representer(float, _Dumper.represent_float)
for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:0|[1-9][0-9]{0,30})",
    "float": rf"(?!{_PAPER_LIKE}$)[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
}.items():
    for _dialect in (YamlScalars, _Dumper):
        _dialect.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), None)


def to_json(value: Any, indent: int | None = 2) -> str:
    """JSON text that ends in a newline; one line if `indent` is None. Raises ValueError on NaN or infinity."""
    return json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False, default=to_jsonable_python) + "\n"


def to_yaml(value: Any) -> str:
    """Block YAML, for files that people go on to edit."""
    return yaml.dump(to_jsonable_python(value), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def to_markdown(front_matter: Any, prose: str = "") -> str:
    """A Markdown file with YAML front matter."""
    return f"---\n{to_yaml(front_matter)}---\n" + (f"\n{prose.strip()}\n" if prose.strip() else "")


def to_bytes(content: Content) -> bytes:
    """The bytes of a file."""
    if isinstance(content, bytes):
        return content
    if isinstance(content, BaseModel):
        return (content.model_dump_json(indent=2) + "\n").encode()
    return (content if isinstance(content, str) else to_json(content)).encode()


def digest(value: Any) -> str:
    """The SHA-256 of bytes, or of any other value as JSON with sorted keys."""
    if not isinstance(value, bytes):
        value = json.dumps(value, sort_keys=True, allow_nan=False, default=to_jsonable_python).encode()
    return hashlib.sha256(value).hexdigest()
