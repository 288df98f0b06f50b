"""A signature's outputs as JSON: the schema for a server, the example for a prompt, and reading a reply."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import to_jsonable_python

from posr_dspy.lm.errors import ReplyError

Values = dict[str, Any]
Schema = dict[str, Any]

_OPENING = re.compile(r'\{\s*"')
# Numbers are read as text, so that the id 7 and the id "7" are the same.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def reply_schema(signature: Any, limits: Mapping[str, Schema]) -> Schema:
    """The short, closed form that OpenAI's structured outputs require, with references written out."""
    schema = _reply_type(signature).model_json_schema()

    def tidy(node: Schema, field: str) -> Schema:
        if "$ref" in node:
            return tidy(schema["$defs"][node["$ref"].rpartition("/")[2]], field)
        if "properties" in node:
            fields = {name: tidy(child, name) for name, child in node["properties"].items()}
            return {
                "type": "object",
                "properties": fields,
                "required": [*fields],
                "additionalProperties": False,
            }
        if "items" in node:
            return {"type": "array", "items": tidy(node["items"], f"{field}[]")} | limits.get(field, {})
        return {"type": node["type"]} | limits.get(field, {})

    return tidy(schema, "")


def example_of(node: Schema) -> str:
    if "properties" in node:
        fields = ", ".join(f'"{name}": {example_of(child)}' for name, child in node["properties"].items())
        return f"{{{fields}}}"
    if "items" in node:
        return f"[{example_of(node['items'])}, ...]"
    return "N" if node["type"] == "integer" else '"..."'


def write_reply(values: Values) -> str:
    return json.dumps(to_jsonable_python(values), ensure_ascii=False)


def read_reply(signature: Any, text: str) -> Values:
    """Thinking, prose or a code fence may surround the JSON. The JSON itself is never repaired."""
    found = list(_objects(text.rpartition("</think>")[2]))
    answers = [one for one in found if one and one.keys() >= signature.output_fields.keys()] or found
    # A broken object at the end may be the real answer, cut off.
    if not found or found[-1] is None or any(other != answers[0] for other in answers):
        raise ReplyError("it is not one JSON object")
    try:
        return dict(_reply_type(signature).model_validate(answers[0]))
    except ValidationError as error:
        first = error.errors()[0]
        raise ReplyError(f"at {'.'.join(map(str, first['loc']))}, {first['msg'].lower()}") from None


def _objects(text: str) -> Iterator[Values | None]:
    """The outermost JSON objects, with None for a broken one. Braces as in `{1, 2}` are passed over."""
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            found, position = None, max(error.pos, opening.end())
        except RecursionError:
            found, position = None, len(text)
        yield found


def _reply_type(signature: Any) -> type[BaseModel]:
    return _model_of(*((name, field.annotation) for name, field in signature.output_fields.items()))


@cache
def _model_of(*outputs: tuple[str, Any]) -> type[BaseModel]:
    fields: Values = {name: (kind, ...) for name, kind in outputs}
    return create_model("Reply", **fields)
