"""Numbered claims out of running text, and the tree that they form."""

import re
from collections.abc import Sequence

from ledger.records.errors import InputError
from ledger.records.markdown import one_line
from ledger.records.patent import PatentClaim

MAX_CLAIMS = 1000
_OPENING = re.compile(
    r"(?i)what (?:is|we|i) claim(?:ed)?(?: is)?|(?:the invention )?claimed is|\b(?:we|i) claim\b"
    r"|^[^\w\n]{0,9}claims?[^\w\n]{0,9}(?:\(\d+\))?$",
    re.M,
)
_NUMBERED = re.compile(
    r"(?:^|(?<=[.:)] )|(?<=\.\d\d )|(?<=\. \d\d ))(?:\*\*|Claim )?(\d{1,4})(?:\.? ?[-–] ?(\d{1,4}))? ?[.):]"
    r"(?:\*\*)? ?(?=[A-Z(]|(?:the|an?) )",
    re.M,
)
_CANCELLED = re.compile(r"(?i)\(?(?:cancel+ed|deleted)\)?\.?$")
_REFERENCE = re.compile(r"(?i)\bclaims? (\d{1,4}(?: ?(?:,|, or|, and|or|and|to|through|-|–) ?(?:claim )?\d{1,4}\b)*+)")
_SPAN = re.compile(r"(\d+)(?: ?(?:to|through|-|–) ?(\d+))?")
_PRECEDING = re.compile(
    r"(?i)\b(any|one of|either)?(?: one)?(?: of)?(?: the)? (?:preceding|previous|foregoing) claim(s?)"
)


def split_claims(text: str, name: str) -> tuple[str, list[PatentClaim]]:
    """What precedes the claims, and the claims. Raises InputError if there are none, or too many."""
    for start in [*(opening.end() for opening in reversed(list(_OPENING.finditer(text)))), 0][-50:]:
        part = text[start:].lstrip(" :\n")
        marks: list[re.Match[str]] = []
        for mark in _NUMBERED.finditer(part):
            last = _numbers(marks[-1])[-1] if marks else 0
            is_cited = re.search(r"(?i)\b(?:figs?|no|eq)\. $", part[max(0, mark.start() - 6) : mark.start()])
            if not is_cited and (last <= int(mark[1]) <= last + 10 or (not marks and start and mark.start() < 20)):
                marks.append(mark)
        ends = [mark.start() for mark in marks[1:]] + [len(part)]
        bodies = [part[mark.end() : end] for mark, end in zip(marks, ends, strict=False)]
        if not marks or not (start or re.search(r"(?i)compris|consist|wherein|characteri[sz]ed", bodies[0])):
            continue
        require_few(sum(len(_numbers(mark)) for mark in marks), name)
        bodies[-1], *rest = re.split(r"(?<=[a-z\d)]\.)\n\n", bodies[-1], maxsplit=1)  # an abstract may follow
        claims = [
            make_claim(number, body) for mark, body in zip(marks, bodies, strict=True) for number in _numbers(mark)
        ]
        return "\n\n".join([text[:start] + part[: marks[0].start()], *rest]), claims
    raise InputError(f"{name}: no numbered claims were found. They should read '1. A method comprising ...'.")


def require_few(claims: int, name: str) -> None:
    """Raises InputError for more claims than a patent may have."""
    if claims > MAX_CLAIMS:
        raise InputError(f"{name}: has more claims than the limit of {MAX_CLAIMS:,}.")


def _numbers(span: re.Match[str]) -> range:
    """Those of `3` or `3-7`. A span stops just past the limit."""
    first = int(span[1])
    return range(first, first + 1 + min(max(0, int(span[2] or 0) - first), MAX_CLAIMS))


def make_claim(number: int, text: str) -> PatentClaim:
    """A claim with the claims that it refers to."""
    text = one_line(text)
    spans = {_numbers(span) for reference in _REFERENCE.finditer(text) for span in _SPAN.finditer(reference[1])}
    parents = set[int]().union(*spans)
    if preceding := _PRECEDING.search(text):
        parents.update(range(1, min(number, MAX_CLAIMS)) if preceding[1] or preceding[2] else [number - 1])
    return PatentClaim(number=number, text=text, depends_on=sorted(parents), cancelled=bool(_CANCELLED.match(text)))


def ancestors(claims: Sequence[PatentClaim]) -> dict[int, set[int]]:
    """For each claim, the earlier claims whose limitations it may take over."""
    found: dict[int, set[int]] = {}
    for claim in claims:
        lineage: set[int] = set()
        for parent in reversed(claim.depends_on):
            if parent in found and parent != claim.number and parent not in lineage:
                lineage |= {parent, *found[parent]}
        found[claim.number] = lineage
    return found


def preamble(claim: PatentClaim) -> str:
    """Its first few words."""
    return " ".join(re.split(r"[,:;]| comprising| wherein", claim.text)[0].split()[:14])
