"""A document as the detectors read it: sentences, with what each asserts, hedges or credits to others."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ledger.audit.catalogue import FAULTS
from ledger.audit.quantities import UNIT, Quantity, quantities
from ledger.audit.spelling import respell, words
from ledger.documents.document import Document, Role
from ledger.documents.sentences import split_sentences
from ledger.records.audit import MAX_QUOTE, Finding, Severity
from ledger.records.errors import InputError

Pattern = re.Pattern[str]
MAX_STATEMENTS = 50_000
_MAX_COLUMNS = 50
BRIEF = 60  # statements
_MAX_SENTENCE = 1200  # anything longer is a figure's labels or a formula

OURS = words(r"we|our|ours|us|this (?:work|paper|study|letter|article|note)|here|the (?:new|proposed|present)")
THEIRS = words(
    r"\[ref\]|et al|refs?\.|previous(?:ly)?|prior|earlier|recent(?:ly)?|published|literature|existing|others"
    r"|other (?:groups?|authors|works?|stud\w+)|reported (?:by|in|for|on)|their (?:work|paper|experiment|results?)"
)
_ATTRIBUTED = words(
    r"\[ref\]|et al|previously|co workers|colleagues|reported by|it (?:is|was|has been) (?:\w+ )?(?:shown|known"
    r"|argued|claimed)",
    r"^(?:\w+ )?(?:previous|prior|earlier|recent|existing|other|published) (?:\w+ )?(?:work|stud|experiment|author"
    r"|group|paper|approach|method)\w*",
)
THEREFORE = words(r"therefore|thus|hence|consequently|accordingly")
BASELINE = words(
    r"baselines?|reference|standard|conventional|textbook|usual|original|previous|prior|earlier|published|existing"
    r"|rival|compet\w+|established|literature|incumbent|traditional|vanilla|plain|comparison|comparator|benchmark"
)
SUPERIOR = words(
    r"out(?:perform|pac|class|strip|run|do)\w*|beat(?:s|ing|en)?|surpass\w*|superior\w*|exceed\w*|wins?"
    r"|(?:better|higher|lower|faster|smaller|fewer|more \w+|less \w+)...than|improv\w+|advantages?|ahead of|better"
    r"|record|state of the art|prefer\w+|overtak\w+|winners?|redefin\w+|beneficial|doubles|triples|eclips\w+"
    r"|far (?:above|below|beyond)|merit|supersed\w+|lead (?:over|of)|leads|gains?|ranks?...(?:above|first)"
)
INFERENCE = words(
    r"therefore|thus|hence|consequently|accordingly|so|it follows|conclude|demonstrat\w+|establish\w*|prov(?:es?|ing)"
    r"|show(?:s|n|ing)?|confirm\w*|(?<!-)means|given|clearly|evidently|attribut\w+|ascrib\w+|credit|ensures?"
    r"|responsible|recommend\w*|impl(?:y|ies)|guarantee\w*|settles?|validat\w+|certif\w+|because|since"
)
#: The authors limit their own claim.
DISCLAIMER = words(
    r"(?:make|makes|draw|offer|making) no (?:\w+ ){0,2}(?:claims?|statements?|conclusions?|predictions?|inferences?)",
    r"(?:do|does|did|can|should|must|will) ?not (?:\w+ ){0,2}(?:claim|conclude|infer|extrapolate|establish|imply|tell"
    r"|say|know|rank|interpreted|read as|taken as|support|speak)|claim no|no (?:\w+ ){0,2}claim|says? nothing"
    r"|nothing (?:here|in (?:our|these)|can be (?:said|inferred|concluded))|weak evidence|no weight|(?:must|should"
    r"|needs? to) be (?:re ?)?(?:check|test|verifi|confirm)ed",
    r"open (?:question|problem)|remains? (?:open|unknown|untested|unclear|to be)|is (?:unknown|untested|unclear)"
    r"|ha(?:ve|s) (?:not|yet to) (?:been |be |yet )?(?:tested|examined|verified|checked)\b(?!.*\b(?:but|yet|will)\b)",
    r"(?:conclusions?|claims?|findings?|statements?)...(?:restricted|limited|confined|only)|(?:restrict|confine"
    r"|limit) our",
)
_HEDGE = words(
    r"would(?! (?:obviously|surely|clearly|certainly))",
    r"may|might|could|whether|if(?! anything)|unless|possibly|potential(?:ly)?|perhaps|conjectur\w+|hope\w*"
    r"|speculat\w+|hypothes\w+|future|remains? to be|open (?:question|problem)|unclear|unknown|untested|unproven"
    r"|believe|pav\w+|promis\w+|towards?|suggest\w*|hints?|aims?|goal|plan|prospects?|tempting|ask|tentative\w*",
)
_NEGATION = words(
    r"(?:can)?not(?! only| just| merely| surprising)|\w+n't|never|neither|nor|unable|fail\w* to|short of|far from"
    r"|rather than|instead of|no \w+ (?:was|were|has been)|none (?:was|were)|no (?:\w+ )?(?:claim|statement|evidence"
    r"|guarantee|reason to expect)s?|outside|miss\w*"
)
_DENIAL = re.compile(r"\b(?:no|without) (?!longer)(?:\w+ )?$", re.I)
_CAUTION = words(
    r"little|slightly|marginally",
    r"(?:can)?not|no|neither|only|however|but|caution\w*|caveat|merely|modest\w*|limited|preliminary|indicative"
    r"|beyond|distant|must|premature|alone|probably|unlikely|less|worse|fail\w*",
)
_BACK_MATTER = words(r"acknowledg\w+|availability|funding|contributions?|interests?|references")
_CLAUSE_BREAK = re.compile(r"[;:] |—|, (?=(?:but|yet|so|and|whereas|while|although|though|since|because|as|which|we) )")
_CONCESSION = re.compile(r"(?:Although|Though|While|Even though|Whereas|Despite|Since|Because|As)\b.{5,200}?[^\d], ")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, or a row of a table. `quote` is verbatim and `text` is respelt."""

    index: int
    start: int
    quote: str
    text: str
    role: Role
    is_row: bool = False
    _matches: dict[str, bool] = field(default_factory=dict, repr=False)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Its numbers, in order."""
        return quantities(self.text)

    @cached_property
    def clauses(self) -> list[str]:
        """The parts that a negation or a hedge reaches over."""
        opening = match[0] if (match := _CONCESSION.match(self.text)) else ""
        return [part for part in (opening, *_CLAUSE_BREAK.split(self.text[len(opening) :])) if part] or [""]

    @cached_property
    def firm_clauses(self) -> list[str]:
        """Those that are not hedged."""
        return [clause for clause in self.clauses if not _HEDGE.search(clause)]

    @cached_property
    def has_result(self) -> bool:
        """Whether it gives a measured value: a number with a unit or with decimals."""
        return any(not q.is_setting and (q.unit or q.step < 1) for q in self.quantities)

    @cached_property
    def is_own(self) -> bool:
        """False if it only tells of other people's work."""
        return self.has(OURS) or not self.has(_ATTRIBUTED) or self.has(THEREFORE)

    def has(self, *patterns: Pattern) -> bool:
        """Whether every pattern occurs."""
        for pattern in patterns:
            if (found := self._matches.get(pattern.pattern)) is None:
                found = self._matches[pattern.pattern] = bool(pattern.search(self.text))
            if not found:
                return False
        return True

    def affirms(self, pattern: Pattern) -> bool:
        """Whether the pattern occurs and is not negated."""
        return any(is_affirmed(pattern, clause) for clause in self.clauses)

    def asserts(self, pattern: Pattern) -> bool:
        """Whether the pattern occurs and is neither negated, hedged nor asked."""
        if not self.has(pattern) or self.text.endswith("?"):
            return False
        return any(is_affirmed(pattern, clause) for clause in self.firm_clauses)


def is_affirmed(pattern: Pattern, clause: str) -> bool:
    """Whether the pattern occurs with no negation before it."""
    for match in pattern.finditer(clause):
        if _NEGATION.search(clause, 0, match.start()):
            return False
        if not _DENIAL.search(clause, max(0, match.start() - 60), match.start()):
            return True
    return False


class Manuscript:
    """The statements of a document, without its references. The first is its title, and is empty if it has none."""

    def __init__(self, document: Document, is_whole: bool = True) -> None:
        self.document, self.is_whole = document, is_whole
        parts = list(islice(_read(document), MAX_STATEMENTS + 1))
        if len(parts) > MAX_STATEMENTS:
            raise InputError(f"The text has more sentences and table rows than the limit of {MAX_STATEMENTS:,}.")
        if parts and parts[0][1].endswith("."):
            parts.insert(0, (0, "", "", "front", False))
        self.statements = [Statement(index, *fields) for index, fields in enumerate(parts)]
        main = [section for section in document.sections if not _BACK_MATTER.search(section.title)]
        ends = {bisect_left(self.statements, section.end, key=lambda s: s.start) - 1 for section in main}
        self._closing = {self.statements[index] for index in ends if index > 0}

    def where(self, *patterns: Pattern) -> list[Statement]:
        """The statements in which every pattern occurs."""
        return [statement for statement in self.statements if statement.has(*patterns)]

    def claims(self, pattern: Pattern) -> list[Statement]:
        """The authors' own assertions of a pattern. A title cannot carry its own caveats, so it is none."""
        return [s for s in self.statements[1:] if s.asserts(pattern) and s.is_own]

    @property
    def if_brief(self) -> Severity | None:
        """The severity for a loose match.

        It is low in a long text, where unrelated sentences fit by chance, and in an abstract without its paper.
        """
        return None if self.is_whole and len(self.statements) <= BRIEF else "low"

    def near(self, statement: Statement, before: int = 8, after: int | None = None) -> list[Statement]:
        """A statement with those around it, in order."""
        after = before if after is None else after
        return self.statements[max(0, statement.index - before) : statement.index + after + 1]

    def conclusion(self, premise: Statement, reach: int = 3) -> Statement | None:
        """What the authors go on to conclude from a premise, in any words, unless they hedge or qualify it."""
        after = self.near(premise, 0, reach)
        drawn = [s for s in after if s.is_own and s.index and (s.has(INFERENCE) or s in self._closing)]
        if not drawn or anyone(after, DISCLAIMER):
            return None
        rest = [drawn[-1].clauses[-1], *(clause for s in after if s.index > drawn[-1].index for clause in s.clauses)]
        return None if any(_HEDGE.search(clause) or _CAUTION.search(clause) for clause in rest) else drawn[-1]

    def finding(self, name: str, at: Statement, explanation: str, severity: Severity | None = None) -> Finding:
        """A finding of the catalogue that quotes a statement."""
        return make_finding(name, self.document.locate(at.start), at.quote, explanation, severity)

    def place(self, statement: Statement) -> str:
        """Its page or line."""
        return self.document.place(statement.start)


def make_finding(name: str, location: str, quote: str, explanation: str, severity: Severity | None = None) -> Finding:
    """A finding of the catalogue. A long quotation is cut."""
    fault = FAULTS[name]
    return Finding(
        name=name,
        category=fault.category,
        severity=severity or fault.severity,
        location=location,
        evidence=shorten(quote),
        explanation=explanation,
        suggested_fix=fault.fix,
        recomputed=fault.recomputed,
    )


def shorten(quote: str) -> str:
    """As much of a quotation as may be published."""
    return quote if len(quote) <= MAX_QUOTE else quote[:MAX_QUOTE].rsplit(" ", 1)[0]


def anyone(statements: Iterable[Statement], *patterns: Pattern) -> Statement | None:
    """The first statement in which every pattern occurs."""
    return next((statement for statement in statements if statement.has(*patterns)), None)


def affirmed(statements: Iterable[Statement], pattern: Pattern) -> Statement | None:
    """The first statement in which a pattern occurs and is not negated."""
    return next((statement for statement in statements if statement.has(pattern) and statement.affirms(pattern)), None)


def _read(document: Document) -> Iterator[tuple[int, str, str, Role, bool]]:
    for section in document.sections:
        if (role := section.role) == "references":
            continue
        for block in re.compile(r".+(?:\n.+)*").finditer(document.text, section.start, section.end):
            if "\n" in block[0]:
                for start, row, text in _rows(block[0]):
                    yield block.start() + start, row, text[:_MAX_SENTENCE], role, True
                continue
            for sentence in split_sentences(block[0]):
                yield block.start() + sentence.start, sentence.text, respell(sentence.text[:_MAX_SENTENCE]), role, False


def _rows(table: str) -> Iterator[tuple[int, str, str]]:
    """Each row as a sentence, such as `Ours: Error 2.1 mHa; CNOTs 96`, with the units of its headings."""
    rows = (
        (row, [respell(cell.strip()[:200]) for cell in row[0].strip("| ").split("|")[:_MAX_COLUMNS]])
        for row in re.finditer(".+", table)
    )
    _, header = next(rows)
    unit = re.compile(rf" ?(?:[(\[,/]|in) ?({UNIT})[)\]]?")
    for row, (label, *cells) in rows:
        parts = []
        for heading, cell in zip(header[max(0, len(header) - len(cells)) :], cells, strict=False):
            named = unit.search(heading) or unit.search(label)
            parts.append(f"{unit.sub('', heading)} {cell}" + (f" {named[1]}" if named and cell[-1:].isdigit() else ""))
        yield row.start(), row[0], f"{unit.sub('', label)}: {'; '.join(parts)}"
