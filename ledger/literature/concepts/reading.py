"""What the map keeps of one paper. It depends on that paper and the ontology alone, and needs no database."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledger.documents.sentences import split_sentences
from ledger.literature.concepts.ontology import Term, vocabulary
from ledger.literature.concepts.relations import Statement, statements
from ledger.literature.concepts.terms import Phrase, Reader
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.store.read import read_card

_LONGEST_SENTENCE = 1000
Row = tuple[str | int | None, ...]


class PaperRows(NamedTuple):
    """A paper's rows, by table. In `sentences`, `mentions` and `statements` the first column numbers its sentences.

    A withdrawn or unreadable paper has no title and no rows.
    """

    title: str | None
    date: str | None
    uses: list[Row]
    sentences: list[Row]
    mentions: list[Row]
    statements: list[Row]


class _Passage(NamedTuple):
    text: str
    section: str
    part: int | None = None
    written_by: str = "authors"


def read_paper(root: Path, own_ontology: str, wanted: tuple[str, bool]) -> PaperRows:
    """`wanted` is an id, and whether to read its full text. That adds statements only, so counts need no cache."""
    paper, with_text = wanted
    card: Card | None = None
    with suppress(InputError):  # for `ledger check` to report
        card = read_card(root, paper)
    if not card or card.withdrawn:
        return PaperRows(None, None, [], [], [], [])
    known = vocabulary(own_ontology)
    rows = PaperRows(card.title, card.date + ("-01" if len(card.date) == len("2025-10") else ""), [], [], [], [])
    front = [_Passage(card.title, "title"), _Passage(card.abstract, "abstract", None, card.abstract_by)]
    reader = Reader(known, " . ".join(each.text for each in front))
    used = {term.key: term for passage in front for term in _read(reader, paper, passage, rows)}
    rows.uses.extend((paper, *term) for term in used.values())
    if body := _full_text(root, paper) if with_text else []:
        reader = Reader(known, " . ".join(each.text for each in front + body))
        for passage in body:
            _read(reader, paper, passage, rows)
    return rows


def _full_text(root: Path, paper: str) -> list[_Passage]:
    from ledger.literature.fulltext import cached  # brings the PDF reader

    text = cached(root, paper)
    parts = enumerate(text.sections if text else [])
    return [_Passage(part.text, part.title, place) for place, part in parts if part.role != "abstract"]


def _read(reader: Reader, paper: str, passage: _Passage, rows: PaperRows) -> list[Term]:
    """Add the sentences that state something or mention two terms, and give the terms that count."""
    used = []
    for text, start, end in split_sentences(passage.text):
        if len(text) > _LONGEST_SENTENCE:
            continue
        parts, mentions = reader.read(text)
        said, mentions = list(statements(parts)), mentions if passage.part is None else []
        used += [term for term, _ in mentions]
        if said or len({place for _, place in mentions}) > 1:
            number = len(rows.sentences)
            rows.sentences.append((number, paper, text, passage.section, passage.part, start, end, passage.written_by))
            rows.mentions.extend([(number, term.key, place, paper) for term, place in mentions])
            rows.statements.extend([(number, *_columns(statement)) for statement in said])
    return used


def _columns(statement: Statement) -> Row:
    """What a special case beats, extends or needs says nothing of the broader concept."""
    source, relation, target, denied = statement
    is_exact = denied or relation in ("improves_on", "generalizes")
    return relation, denied, *_end(source, is_exact or relation == "requires"), *_end(target, is_exact)


def _end(phrase: Phrase, is_exact: bool) -> Row:
    broader = phrase.broader.key if phrase.broader and not is_exact else None
    return phrase.term.key if phrase.term else None, broader, phrase.text
