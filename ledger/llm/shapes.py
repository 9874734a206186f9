"""The shapes of an exchange: JSON and a schema on the way out, and a check on the way back."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ledger.llm.backend import ReplyError

S = TypeVar("S", bound=BaseModel)

# Some servers put the opening tag in the prompt, so that the reply has only the closing one.
_THOUGHTS = re.compile(r"\A(?:\s*<think>.*?</think>|.*?</think>\r?\n)", re.DOTALL)
_FENCED = re.compile(r"^```(?:json)?[ \t]*\n((?:(?!\n```).)*+)\n```[ \t]*$", re.DOTALL | re.MULTILINE | re.IGNORECASE)


class Shape(BaseModel):
    """A base for replies. Give no field a default, or `{}` would read as an answer; and use no dict."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True, defer_build=True)


def as_prompt(**parts: Any) -> str:
    """The untrusted text of a request, as JSON. Empty parts are left out."""
    return json.dumps({name: part for name, part in parts.items() if part}, ensure_ascii=False, indent=1)


def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The JSON Schema in the form that structured-output services demand: closed objects, every field required."""
    schema = shape.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        if "properties" in part:
            part.update(required=list(part["properties"]), additionalProperties=False)
            for field in part["properties"].values():
                for key in ("default", "title", *(["description"] if "$ref" in field else [])):
                    field.pop(key, None)
    return schema


def parse_reply(shape: type[S], text: str) -> S:
    """The reply's one JSON value, bare or in a code fence. Raises ReplyError, which repeats none of the reply."""
    text = _THOUGHTS.sub("", text).replace("\r\n", "\n").strip()
    fenced = _FENCED.findall(text)
    try:
        return shape.model_validate_json(fenced[0] if len(fenced) == 1 else text, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            raise ReplyError("the reply is not JSON" if text.strip() else "the reply is empty") from None
        where = ".".join(map(str, first["loc"]))[:80] or "as a whole"
        raise ReplyError(f"the reply does not fit the schema ({where}: {first['msg']})") from None
