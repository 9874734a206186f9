"""The skill's file and the evaluation harness, through the command line."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.records.evaluation import Answer, Case
from ledger.skill.bundle import Reader, bundle_problems
from ledger.skill.document import SHIPPED, skill_problems
from ledger.skill.scoring import evaluate, in_words
from tests.fuzzing import fuzz
from tests.llm.scripted import Http, ScriptedModel, Stop

CASES = [{"id": id, "domain": "d", "prompt": f"Question {id}?", "accepted_answers": ["Big  Cat"]} for id in "abc"]


def answer(id, text="big cat", **more):
    return {"case_id": id, "answer": text, "tokens": 100, "tool_calls": 0, "latency_ms": 10} | more


def lines(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def test_install_and_validate(cli, tmp_path):
    assert cli("skill", "validate", "--json") == []
    assert cli("skill", "validate", "--quiet", cli("skill", "path").output.strip()).output == ""
    cli("skill", "install", tmp_path)
    cli("skill", "install", tmp_path / "rival-hypotheses")
    (file,) = tmp_path.rglob("SKILL.md")
    assert cli("skill", "validate", file.parent, "--json") == []
    for old, new in [
        ("## When not to use it", "## Other"),
        ("name: rival-h", "name: other-h"),
        ("description:", "about:"),
    ]:
        file.write_text(SHIPPED.read_text().replace(old, new))
        assert cli("skill", "validate", file, "--json", status=1)
    assert "--force" in cli("skill", "install", tmp_path, status=2).output and "about:" in file.read_text()
    cli("skill", "install", tmp_path, "--force")
    assert file.read_bytes() == SHIPPED.read_bytes()


def test_the_commands_that_the_skill_names_exist(cli):
    commands = re.findall(r"`ledger (idea \w+)([^`]*)`", SHIPPED.read_text())
    assert commands
    for command, rest in commands:
        text = cli(*command.split(), "--help").output
        assert all(flag in text for flag in re.findall(r"--\w+", rest))


def test_cases_saved_as_one_array_are_refused_with_the_cause(cli, tmp_path):
    (tmp_path / "cases.jsonl").write_text(json.dumps(CASES, indent=2))
    files = ["--cases", tmp_path / "cases.jsonl", "--skill", lines(tmp_path / "skill.jsonl", [answer("a")])]
    assert "cases.jsonl: is a JSON array" in cli("skill", "evaluate", *files, status=2).output


def test_evaluate(cli, root):
    skill = [
        answer("a", " BIG cat ", tokens=200, branches_total=4, branches_distinct=3),
        answer("b", revived_branches=1),
    ]
    baseline = [answer("a"), answer("b", status="timeout")]
    files = {"cases": CASES, "skill": skill, "baseline": baseline}
    flags = [word for name, rows in files.items() for word in (f"--{name}", lines(root / f"{name}.jsonl", rows))]
    result = cli("skill", "evaluate", *flags, "--output", "out.json", "--json")
    assert result == json.loads((root / "out.json").read_text())
    expected = {"accuracy": 1, "missing_case_ids": ["c"], "branch_diversity_ratio": 0.75, "revival_rate_per_case": 0.5}
    assert expected.items() <= result["skill"].items()
    expected = {"accuracy_delta": 0.5, "tokens_percent_change": 50, "tool_calls_percent_change": None}
    assert expected.items() <= result["comparison"].items()
    assert "no difference is shown" in cli("skill", "evaluate", *flags).output
    assert list(cli("skill", "evaluate", *flags[:4], "--json")) == ["skill"]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ([answer("a"), answer("a")], [], "s.jsonl:2: repetition 1 of the case 'a' is given twice"),
        ([answer("z")], [], "no case 'z'"),
        ([answer("a", tokens=-1)], [], "tokens"),
        ([answer("a", tokens=float("nan"))], [], "finite"),
        ([answer("a", contradictions_resolved=1)], [], "more than contradictions_found"),
        ([], ["--max-bytes", 10], "larger than"),
        ([], ["--output", "../out.json"], "leads outside"),
        ([], ["--output", "c.jsonl"], "one of the inputs"),
        ([], ["--baseline", "../other.jsonl", "--cases-dir", "."], "leads outside"),
        ([], ["--baseline", "link.jsonl"], "leads outside"),
    ],
)
def test_bad_input(cli, root, rows, flags, message):
    (root / "link.jsonl").symlink_to(lines(root.parent / "other.jsonl", []))
    files = ["--cases", lines(root / "c.jsonl", CASES), "--skill", lines(root / "s.jsonl", rows)]
    assert message in cli("skill", "evaluate", *files, *flags, status=2).output


def test_intervals_cover_the_truth_although_repetitions_are_alike():
    rng, cases, covered = random.Random(0), [Case(**CASES[0] | {"id": str(n)}) for n in range(20)], [0, 0]

    def arm(accuracy):
        texts = {case.id: "big cat" if rng.random() < accuracy else "dog" for case in cases}
        return [Answer(**answer(id, text, repetition=n)) for id, text in texts.items() for n in (1, 2, 3)]

    for _ in range(400):
        result = evaluate(cases, arm(0.8), arm(0.6))
        covered[0] += result.skill.accuracy_interval[0] <= 0.8 <= result.skill.accuracy_interval[1]
        covered[1] += (
            result.comparison.accuracy_delta_interval[0] <= 0.2 <= result.comparison.accuracy_delta_interval[1]
        )
    assert all(0.92 <= times / 400 <= 0.99 for times in covered)


def test_a_run_makes_a_bundle_that_validates_until_it_is_changed(cli, root):
    def reply(asked):
        if "Question c" in asked.text:
            return Stop("refused")
        return {"reasoning": "", "answer": "big cat" if "Open rivals" in asked.instructions else "dog"}

    flags = ["--cases", lines(root / "c.jsonl", CASES), "--repetitions", 2]
    with ScriptedModel(Solution=reply) as server:
        result = cli("skill", "run", "all/one", *flags, "--llm", server.url, "--json")
        assert "not empty" in cli("skill", "run", "all/one", "--llm", server.url, status=2).output
    assert len(server.asked) == 12 and not any("Big  Cat" in asked.text + asked.instructions for asked in server.asked)
    assert (result["skill"]["accuracy"], result["baseline"]["accuracy"]) == (pytest.approx(2 / 3), 0)
    assert (root / "all/one/skill.jsonl").read_text().count('"refusal"') == 2
    assert cli("skill", "validate-bundle", "--root", "all", "--json") == []
    for name, change in {
        "baseline.jsonl": lambda text: text.replace("dog", "big cat", 1),
        "skill.jsonl": lambda text: text.partition("\n")[2],
        "metadata.json": lambda text: text.replace("true", "false"),
        "README.md": lambda _: "\n",
    }.items():
        file = root / "all/one" / name
        text = file.read_text()
        file.write_text(change(text))
        assert cli("skill", "validate-bundle", "--root", file.parent, "--json", status=1), name
        file.write_text(text)


def test_nothing_is_written_without_a_working_model(cli, root):
    cli("skill", "run", "out", status=2)
    with ScriptedModel(Solution=Http(401)) as server:
        assert "nothing was measured" in cli("skill", "run", "out", "--llm", server.url, status=1).output
    (root / "out").mkdir()
    cli("skill", "validate-bundle", "--root", "out", status=1)
    cli("skill", "validate-bundle", "--root", "out", "--allow-empty")


@pytest.fixture
def bundle(tmp_path):
    """As another harness writes one: no `kind`, no repetitions and no intervals."""
    rows = [answer(case["id"], branches_total=2, branches_distinct=1) for case in CASES]
    setup = dict.fromkeys(["instruction_config", "sampling", "tool_availability", "context_limit", "output_limit"], "-")
    metadata = {"provider": "p", "model": "m", "run_date": "2026-01-31", "skill_version": "1", "skill": setup}
    metadata |= {"repetitions_per_case": 1, "failures_recorded": True, "baseline": setup}
    result = evaluate([Case(**case) for case in CASES], *[[Answer(**row) for row in rows]] * 2).model_dump()
    comparison = {
        part: {key: value for key, value in result[part].items() if "interval" not in key}
        for part in ("skill", "baseline", "comparison")
    }
    for name, content in {"cases.jsonl": CASES, "skill.jsonl": rows, "baseline.jsonl": rows}.items():
        lines(tmp_path / name, content)
    for name, content in {"metadata.json": metadata, "comparison.json": comparison, "README.md": "About"}.items():
        lines(tmp_path / name, [content])
    assert bundle_problems(tmp_path, Reader()) == []
    return tmp_path


@pytest.mark.parametrize("name", ["cases.jsonl", "skill.jsonl", "metadata.json", "comparison.json"])
def test_fuzz_bundles(bundle, name):
    fuzz(lambda _: list(map(str, bundle_problems(bundle, Reader()))), bundle / name, (bundle / name).read_bytes())


def test_fuzz_the_skill(tmp_path):
    fuzz(skill_problems, tmp_path / "SKILL.md", SHIPPED.read_bytes()[:2000])


@given(st.text().filter(str.split), st.booleans(), st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_any_answer_is_read_back_and_scored(tmp_path_factory, text, escaped, newline):
    folder, reader = tmp_path_factory.getbasetemp(), Reader()
    files = {
        "cases": [case | {"accepted_answers": [text]} for case in CASES],
        "answers": [answer("c", f" {text}\n"), answer("b", text + "x"), answer("a", text)],
    }
    for name, rows in files.items():
        (folder / name).write_bytes(newline.join(json.dumps(row, ensure_ascii=escaped) for row in rows).encode())
    cases = reader.cases(folder / "cases")
    assert "66.7% correct" in in_words(evaluate(cases, reader.answers(folder / "answers", cases)))
