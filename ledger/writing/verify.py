"""Checking every number of a draft against records."""

import math
import re
import sys
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

from pydantic import ValidationError

from ledger.documents.document import Document
from ledger.documents.tex import parse_tex
from ledger.records.archive import Archive
from ledger.records.base import Model
from ledger.records.markdown import count
from ledger.records.paper import Paper
from ledger.writing.draft import Draft
from ledger.writing.figure import picture
from ledger.writing.references import BIBITEM, cited_keys, entry
from ledger.writing.tex import CITE, GROUP, OPTION, RESULT, environment, plain, without_comments
from ledger.writing.trace import CONTEXT, DEFINITIONS, SOURCE, Records

Severity = Literal["WARN", "REJECT"]

_PICTURE = environment("picture")
_GIVEN = re.compile(rf"\\given{GROUP}", re.S)
#: TeX whose digits are not shown as numbers.
_SILENT = re.compile(
    rf"{CITE.pattern}|\\(?:[a-zA-Z]*ref|url|doi|pacs|set(?:length|counter)\{{[^{{}}]*\}})\*?\{{[^{{}}]*\}}"
    rf"|{environment('thebibliography').pattern}|\\begin\{{(?:minipage|subfigure)\}}{OPTION}?{GROUP}"
    r"|(?<=[A-Za-z}])[_^]\{[^{}.]*\}"
    r"|(?<![-\d.])[-\d.]++ ?(?:pt|em|ex|\\(?:text|line|column)width)\b|\\cmidrule(?:\(\w*\))?\{[^{}]*\}",
    re.S,
)
#: Digits within a name (H2O, STO-3G), an index or an exponent are no number of their own.
_NUMBER = re.compile(
    r"(?<![\w^])(?<!\d[.,])(?<![A-Za-z^]-)(?:10\^\(?(?P<bare>[-−]?\d{1,3})\)?"
    r"|(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:(?:e|\s*[×x]\s*10\^?\(?)(?P<power>[-−+]?\d{1,3})\)?)?)"
)
_POINTER = re.compile(
    r"\b(?:fig(?:ure)?|tab(?:le)?|sec(?:tion)?|eq(?:uation)?|ref|appendix)s?\.? \(?\d+(?:\.\d+)*"
    r"|\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?:https?://|arXiv:|doi:)\S+",
    re.I,
)
_NOT_RESULTS = re.compile(r"method|setup|acknowledg|availab|preliminar", re.I)
_NOT_VALUES = ("circuit", "parameters", "format")


class Unbacked(Model):
    """A number that no record bears out."""

    where: str
    number: str
    problem: str
    severity: Severity = "REJECT"


class Verification(Model):
    """The content of `paper_verification.json`. A matched number only equals some value of some record."""

    verdict: Literal["PASS", "WARN", "REJECT"]
    traced: int
    matched: int
    records: list[str]
    problems: list[Unbacked]

    def __str__(self) -> str:
        found = f"{self.matched} numbers equal a recorded value" if self.matched else f"{self.traced} numbers traced"
        return f"{self.verdict}: {found}, {count(len(self.problems), 'problem') if self.problems else 'no problems'}"


def verify(draft: Draft, records: Records, faults: Sequence[Unbacked] = ()) -> Verification:
    """In a traced draft every number must be what its key gives. In any other it must equal some recorded value.

    `faults` are those that the caller found in the records themselves.
    """
    problems, traced, matched = list(faults), 0, 0
    if draft.is_traced:
        files = {name: without_comments(source) for name, source in draft.files.items()}
        traced = sum(len(RESULT.findall(source)) for source in files.values())
        missing = {name: path for name, path in SOURCE.findall(draft.source) if name not in records.values}
        problems += _frame(draft, missing)
        for name, source in files.items():
            problems += _in_file(source, records, missing, "" if name == draft.path.name else f"{name} ")
    document = _remainder(draft)
    pool = [] if draft.is_traced else sorted(_magnitudes(records.values))
    for match in numbers(document):
        if _is_recorded(match, pool):
            matched += 1
            continue
        problem = "no record has this value"
        if draft.is_traced:
            problem = r"it names no record. Use \result, or \given if it is not a result"
        severity = "REJECT" if draft.is_traced or _is_result(document, match.start()) else "WARN"
        problems.append(
            Unbacked(where=document.locate(match.start()), number=match[0], problem=problem, severity=severity)
        )
    verdict = "REJECT" if any(p.severity == "REJECT" for p in problems) else "WARN" if problems else "PASS"
    return Verification(
        verdict=verdict, traced=traced, matched=matched, records=list(records.values), problems=problems
    )


def numbers(document: Document) -> Iterator[re.Match[str]]:
    """Those outside the references, other than the numbers of sections, figures and citations."""
    text = _POINTER.sub(lambda match: " " * len(match[0]), document.text)
    for section in document.sections:
        if section.role != "references":
            heading = re.sub(r"^[\d.]+ ", "", section.title)
            yield from _NUMBER.finditer(text, section.start - len(heading), section.end)


def number_value(match: re.Match[str]) -> Decimal:
    """With the precision to which it is written."""
    power = (match["bare"] or match["power"] or "0").replace("−", "-")
    return Decimal(f"{(match['digits'] or '1').replace(',', '')}e{power}")


def _frame(draft: Draft, missing: Mapping[str, str]) -> Iterator[Unbacked]:
    for name, path in missing.items():
        yield Unbacked(
            where=path,
            number=name,
            problem="this record is missing, or lies outside the draft's folder. Name its folder with --records",
        )
    source = without_comments(draft.source)
    if (listed := {key for key, _ in BIBITEM.findall(source)}) and r"\bibliography{" not in source:
        for key in sorted(set(cited_keys(source)) - listed):
            yield Unbacked(where="bibliography", number=key, problem="it is cited, and has no entry")
    if DEFINITIONS not in source or re.search(r"\\result(?![A-Za-z{])", source.replace(DEFINITIONS, "", 1)):
        yield Unbacked(where="preamble", number=r"\result", problem=f"it must be defined once, by {DEFINITIONS}")


def _in_file(source: str, records: Records, missing: Collection[str], file: str) -> Iterator[Unbacked]:
    def at(match: re.Match[str], number: str, problem: str, severity: Severity = "REJECT") -> Unbacked:
        line = source.count("\n", 0, match.start()) + 1
        return Unbacked(where=f"{file}line {line}", number=number, problem=problem, severity=severity)

    for match in RESULT.finditer(source):
        key, shown = match[1], match[2]
        try:
            if not _same(shown, expected := records.shown(key)):
                yield at(match, plain(shown), f"{key} gives {plain(expected)}")
            elif re.search(r"[\s(~]\$?-\$?$", source[max(0, match.start() - 4) : match.start()]):
                yield at(match, plain(shown), "a sign was put before it")
        except LookupError:
            if key.partition("/")[0] not in missing:
                yield at(match, plain(shown), f"no record has {key}")
    for match in _GIVEN.finditer(source):
        yield at(match, plain(match[1]), "the authors give it without a record", "WARN")
    for match in _PICTURE.finditer(source):
        if "archive" not in missing and not _same(match[0], _drawn(records)):
            yield at(match, "the figure", "it is not what the archive gives")
    for match in BIBITEM.finditer(source):
        if (recorded := _recorded_entry(records, match[1])) and not _same(match[2], recorded):
            yield at(match, match[1], f"the recorded reference reads {plain(recorded)}")


def _same(written: str, expected: str) -> bool:
    return written.split() == expected.split()


def _drawn(records: Records) -> str:
    try:
        return picture(Archive.model_validate(records.values.get("archive")))
    except ValidationError:
        return ""


def _recorded_entry(records: Records, key: str) -> str | None:
    try:
        return entry(Paper.model_validate(records.value(f"{CONTEXT}/papers/{key}")))
    except (LookupError, ValidationError):
        return None


def _remainder(draft: Draft) -> Document:
    """The draft as it reads without what is checked in other ways."""
    if not draft.files:
        return draft.document
    files = {}
    for name, source in draft.files.items():
        source = without_comments(source).replace(DEFINITIONS, "")
        for pattern in (RESULT, _GIVEN, _PICTURE, _SILENT):
            source = pattern.sub(lambda match: " () " + "%\n" * match[0].count("\n"), source)
        files[name] = source
    return parse_tex(files[draft.path.name], draft.path.name, files.get)


def _magnitudes(value: Any) -> Iterator[float]:
    if isinstance(value, dict):
        value = [item for name, item in value.items() if name not in _NOT_VALUES]
    if isinstance(value, list):
        for item in value:
            yield from _magnitudes(item)
    elif isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max:
        yield abs(value)


def _is_recorded(match: re.Match[str], pool: Sequence[float]) -> bool:
    """To the digits shown, in the unit shown. A whole number without a unit must be exact. `pool` is sorted."""
    written, after = number_value(match), match.string[match.end() : match.end() + 5].lstrip()
    scale = 100 if after.startswith("%") else 1000 if after.startswith("mHa") else 1
    is_count = scale == 1 and match[0].replace(",", "").isdecimal()
    half = 0.0 if is_count or match["bare"] else float(f"5e{written.as_tuple().exponent}") / 10
    value, slack = float(written) / scale, (half + 1e-12 * float(written)) / scale
    nearest = bisect_left(pool, value - slack)
    return nearest < len(pool) and pool[nearest] <= value + slack < math.inf


def _is_result(document: Document, offset: int) -> bool:
    section = next(section for section in document.sections if offset < section.end)
    text = document.text
    line = text[text.rfind("\n", 0, offset) + 1 : text.find("\n", offset) + 1 or None]
    is_setting = section.role == "background" or _NOT_RESULTS.search(section.title)
    return " | " in line or not (is_setting or (section.role == "front" and document.sections[1:]))
