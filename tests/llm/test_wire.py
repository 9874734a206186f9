"""Damaged and impossible answers in each wire format that is read here. The SDKs read those of ACP and MCP."""

import json
import subprocess
from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.llm import ModelError, Shape
from ledger.llm.openai_url import OpenAiUrl
from ledger.llm.programs import Program
from ledger.llm.shapes import parse_reply
from ledger.pipelines.model import open_model, public_name
from ledger.records.errors import InputError
from ledger.records.settings.model import BACKENDS, split_choice
from ledger.records.usage import ModelCall
from tests.fuzzing import damaged, fuzz
from tests.llm.scripted import Http, ScriptedModel


class Answer(Shape):
    value: int
    words: str = ""


TEXT, USAGE = '{"value": 7}', {"input_tokens": 1000, "output_tokens": 100}
WIRES = {
    "url": [
        {
            "model": "m",
            "choices": [{"message": {"content": TEXT}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100},
        }
    ],
    "anthropic-api": [
        {"model": "m", "content": [{"type": "text", "text": TEXT}], "stop_reason": "end_turn", "usage": USAGE}
    ],
    "claude": [
        {"result": TEXT, "usage": USAGE, "total_cost_usd": 0.25, "modelUsage": {"m": {"outputTokens": 1}}},
    ],
    "codex": [
        {"type": "item.completed", "item": {"type": "agent_message", "text": TEXT}},
        {"type": "turn.completed", "usage": USAGE},
    ],
}


def wire(backend):
    return "\n".join(map(json.dumps, WIRES[backend]))


@pytest.fixture(params=WIRES)
def answered(request, tmp_path, monkeypatch):
    """The backend's good answer, and a function that asks it when it gives another."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ledger.llm.model.RETRIES", 0)
    monkeypatch.setattr("ledger.llm.accounts.Accounts.paid_calls", lambda *_: [])
    context = httpx.create_ssl_context()
    monkeypatch.setattr("ssl.create_default_context", lambda *_, **__: context)  # loading the roots is slow
    with ScriptedModel() as server:
        choice = f"{server.url}#m" if request.param == "url" else request.param
        model = open_model(None, server.programs(tmp_path / "bin"), choice, fresh=True)

        def ask(output):
            server.script["Answer"] = Http(200, output)
            monkeypatch.setattr(Program, "run", lambda *_, **__: subprocess.CompletedProcess([], 0, output, ""))
            try:
                return model.ask(Answer, "Count.", "Seven.")
            finally:
                call = ModelCall.model_validate_json(model.calls[-1].model_dump_json())
                assert min(call.input_tokens, call.output_tokens, call.cost_usd or 0) >= 0

        yield wire(request.param), ask


def test_fuzz_each_wire_format(answered, tmp_path):
    sample, ask = answered
    fuzz(lambda file: ask(file.read_bytes().decode(errors="replace")), tmp_path / "answer", sample)


@pytest.mark.parametrize("count", ["-1000000", "1e999", "NaN", "[" * 5000, "9" * 400])
def test_an_impossible_count_cannot_lower_the_day_s_spending(answered, count):
    sample, ask = answered
    with pytest.raises(ModelError):
        ask(sample.replace("1000", count))


@given(damaged(b'<think>{}</think>So:\n```json\n{"value": 7, "words": "a"}\n```'))
def test_fuzz_a_reply(data):
    with suppress(ModelError):
        assert isinstance(parse_reply(Answer, data.decode(errors="replace")).value, int)


@given(
    st.builds(Answer, value=st.integers(), words=st.text() | st.sampled_from(["</think>", "\n```\n"])),
    st.sampled_from(["%s", " %s\n", "So:\r\n```JSON\r\n%s\r\n```\r\n", "<think>{}</think>%s", "Hm.</think>\n\n%s"]),
)
def test_a_reply_is_the_same_in_any_wrapping(answer, wrapping):
    assert parse_reply(Answer, wrapping % answer.model_dump_json()) == answer


@given(damaged(b"http://localhost:8080/v1#org/model:32b") | damaged(b"anthropic-api:claude-opus-5"))
def test_fuzz_a_choice_of_model(data):
    choice = data.decode(errors="replace")
    with suppress(InputError):
        backend, name = split_choice(choice)
        assert "://" not in public_name(choice)
        assert split_choice(f"{backend}{':' if backend in BACKENDS else '#'}{name}") == (backend, name)
        if backend not in BACKENDS:
            OpenAiUrl(backend, name, {})  # which sends nothing yet
