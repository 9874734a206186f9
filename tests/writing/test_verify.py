"""`ledger draft verify`."""

import json
import random
import re

import pytest

from ledger.writing.draft import read_draft
from ledger.writing.layout import article
from ledger.writing.trace import Records, named_records
from ledger.writing.verify import verify


def verdict(file):
    draft = read_draft(file)
    return verify(draft, named_records(draft.source, [file.parent])).verdict


def test_changing_a_digit_that_a_reader_sees_fails(paper):
    source = paper.read_text()
    assert verdict(paper) == "PASS"
    hidden = r"\\result\{[^{}]*\}|p\{[\d.]+\\textwidth\}|\A(?s:.*?)\\begin\{document\}"
    shown = re.sub(hidden, lambda match: " " * len(match[0]), source)
    places = [match.start() for match in re.finditer(r"\d", shown)]
    figure = range(source.index(r"\begin{picture}"), source.index(r"\end{picture}"))
    chosen = [*random.Random(0).sample([at for at in places if at not in figure], 50), places[-1]]
    for at in [*chosen, next(at for at in places if at in figure[200:])]:
        paper.write_text(f"{source[:at]}{(int(source[at]) + 1) % 10}{source[at + 1 :]}")
        assert verdict(paper) == "REJECT", source[at - 40 : at + 10]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("remain to be tested", "remain to be tested. It needs 3 CNOTs", "REJECT"),
        ("remain to be tested", r"remain to be tested, on \given{127} qubits", "WARN"),
        ("remain to be tested", r"remain, like H2O and $Z_{i+1}$ % in 2031", "PASS"),
        (r"\section{Results}", r"\section{Results: 9 gates saved}", "REJECT"),
        (r"\begin{document}", r"\newcommand{\best}{2}\begin{document}\best", "REJECT"),
        (r"\begin{document}", r"\renewcommand{\result}[2]{few}\begin{document}", "REJECT"),
        (r"ground-state energy is \result", r"ground-state energy is -\result", "REJECT"),
        ("remain to be tested", r"remain at \url{https://example.org/a%20b} with 3 CNOTs", "REJECT"),
        ("archive/qubits", "archive/spins", "REJECT"),
        ("02_explorer/", "elsewhere/", "REJECT"),
        ("\n", "\r\n", "PASS"),
    ],
)
def test_edits(paper, old, new, expected):
    assert old in paper.read_text()
    paper.write_bytes(paper.read_text().replace(old, new).encode())
    assert verdict(paper) == expected


def test_a_record_that_was_changed_with_the_draft_does_not_recompute(cli, paper):
    archive = paper.parents[1] / "02_explorer/archive.json"
    data = json.loads(archive.read_text())
    data["rows"][0]["ops"] += 1
    archive.write_text(json.dumps(data))
    problems = cli("draft", "verify", paper.parents[1], "--json", status=1)["problems"]
    assert problems[0]["where"] == "the archive" and "ops is given as" in problems[0]["problem"]


def test_a_moved_draft_is_told_where_its_records_are(cli, paper, tmp_path):
    (moved := tmp_path / "moved.tex").write_text(paper.read_text())
    assert "--records" in cli("draft", "verify", moved, status=1).output
    assert cli("draft", "verify", moved, "--records", paper.parent, "--json")["traced"] > 50


def test_a_draft_cannot_read_any_file_outside_its_folder(cli, tmp_path):
    (tmp_path / "settings.json").write_text('{"name": "zebra"}')
    (folder := tmp_path / "paper").mkdir()
    (folder / "archive.json").symlink_to(tmp_path / "settings.json")
    for path in ("../settings.json", tmp_path / "settings.json", "archive.json"):
        (file := folder / "a.tex").write_text(article("T", "", [r"\result{s/name}{1}"], f"% record s = {path}"))
        output = cli("draft", "verify", file, status=1).output
        assert "outside the draft's folder" in output and "zebra" not in output
    assert "gives zebra" in cli("draft", "verify", file, "--records", tmp_path, status=1).output


def test_a_draft_without_keys_is_matched_to_the_digits_shown(cli, own, tmp_path):
    (record := tmp_path / "results.json").write_text('{"gates": 40, "error": 0.001478}')
    report = cli("draft", "verify", own, "--records", record, "--json")
    assert (report["verdict"], report["matched"], [p["number"] for p in report["problems"]]) == ("WARN", 3, ["53"])
    own.write_text(own.read_text().replace("1.48 mHa", "1.47 mHa"))
    assert cli("draft", "verify", own, "--records", record, "--json", status=1)["problems"][1]["number"] == "1.47"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (6, "6"),
        (-2.0, "$-2$"),
        (0.02451, "$0.0245$"),
        (9.996e-4, r"$1.00\times10^{-3}$"),
        ("5% & $", r"5{\%} {\&} {\$}"),
    ],
)
def test_how_values_are_shown(value, shown):
    assert Records({"a": [{"b": value}]}, {}).shown("a/0/b") == shown
