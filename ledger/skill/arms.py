"""Both arms of a comparison, from one model. They differ only in whether the skill's text precedes the task."""

import logging
import platform
from collections.abc import Sequence
from itertools import product

from pydantic import BaseModel, Field

from ledger import __version__
from ledger.llm import CapError, LanguageModel, ModelError, Shape
from ledger.llm.backend import REFUSED
from ledger.records.errors import LedgerError
from ledger.records.evaluation import Answer, ArmSetup, Case, Evaluation, Metadata
from ledger.records.ids import today
from ledger.records.markdown import count, escape
from ledger.records.serial import Content, digest, to_json
from ledger.skill.bundle import ARMS, CASES, COMPARISON, METADATA, README
from ledger.skill.document import read_skill
from ledger.skill.scoring import evaluate, in_words

log = logging.getLogger(__name__)
TASK = "Answer the question in the material. Think it through first, then give the answer in the form that it asks for."


class Solution(Shape):
    """The answer to one question."""

    reasoning: str
    answer: str = Field(description="The answer alone.")


def run_arms(
    model: LanguageModel, cases: Sequence[Case], repetitions: int, source: str
) -> tuple[dict[str, Content], Evaluation]:
    """The files of a bundle, and its comparison. A failed call is a row like any other.

    Raises CapError at a spending cap, and LedgerError if an arm got no usable answer at all. Replies are kept, so the
    same call takes up where it stopped.
    """
    header, protocol = read_skill()
    instructions = {"skill": f"{protocol}\n\n{TASK}", "baseline": TASK}
    answers: dict[str, list[Answer]] = {arm: [] for arm in ARMS}
    failures, versions = dict[str, str](), set[str]()
    for turn, (repetition, case) in enumerate(product(range(1, repetitions + 1), cases)):
        log.info("%s, repetition %d", case.id, repetition)
        for arm in list(ARMS)[:: -1 if turn % 2 else 1]:  # neither arm always meets a warm server
            asking = model.during([])
            answer, failure = _ask(asking, instructions[arm], case, repetition)
            answers[arm].append(answer)
            failures[arm] = failure
            versions |= {call.model for call in asking.calls if call.status == "ok"}
    for arm, rows in answers.items():
        if all(row.status in ("error", "timeout") for row in rows):
            raise LedgerError(f"No call of the {arm} arm succeeded, so nothing was measured. {failures[arm]}")

    same = {"sampling": "the backend's defaults", "tool_availability": "none", "context_limit": "the model's own"}
    limit = f"{model.settings.max_output_tokens} tokens, where the backend takes a limit"
    metadata = Metadata(
        provider=model.vendor,
        model=model.label,
        model_version=", ".join(sorted(versions)) or None,
        run_date=today(),
        skill_version=header.metadata["version"],
        repetitions_per_case=repetitions,
        failures_recorded=True,
        baseline=ArmSetup(instruction_config=TASK, output_limit=limit, **same),
        skill=ArmSetup(
            instruction_config=f"SKILL.md (text {digest(protocol)[:12]}), then: {TASK}", output_limit=limit, **same
        ),
        cases_source=source,
        hardware_runtime=f"ledger {__version__}, Python {platform.python_version()}, {platform.system()}",
        notes="Tokens are input and output together, estimated from lengths if the backend reports none. "
        "Branches, revivals and contradictions were not measured.",
    )
    evaluation = evaluate(cases, answers["skill"], answers["baseline"])
    about = f"{count(len(cases), 'case')} from {escape(source)}, each asked {count(repetitions, 'time')} in each arm."
    page = [f"# {escape(model.label)} with and without the skill", about, *in_words(evaluation).split("\n")]
    files: dict[str, Content] = {
        CASES: _lines(cases),
        **{name: _lines(answers[arm]) for arm, name in ARMS.items()},
        COMPARISON: evaluation,
        METADATA: metadata,
        README: "\n\n".join([*page, "This says nothing of other models or other cases.\n"]),
    }
    return files, evaluation


def _ask(model: LanguageModel, instructions: str, case: Case, repetition: int) -> tuple[Answer, str]:
    """The row for one question to a model that has made no calls yet, and why it failed if it did."""
    text, status, failure = "", "ok", ""
    try:
        # The number keeps one repetition's reply from being used again for the next.
        text = model.ask(Solution, instructions, f"Attempt {repetition}.\n\n{case.prompt}").answer
    except CapError:
        raise
    except ModelError as error:
        failure = str(error)
        status = "refusal" if REFUSED in failure else "timeout" if "no reply within" in failure else "error"
    answer = Answer(
        case_id=case.id,
        repetition=repetition,
        answer=text,
        status=status,
        tokens=sum((call.input_tokens or 0) + (call.output_tokens or 0) for call in model.calls),
        tool_calls=0,
        latency_ms=round(1000 * sum(call.seconds or 0 for call in model.calls)),
    )
    return answer, failure


def _lines(rows: Sequence[BaseModel]) -> str:
    return "".join(to_json(row.model_dump(exclude_unset=True), indent=None) for row in rows)
