"""From any text to terms that are safe in an FTS5 query (https://sqlite.org/fts5.html#full_text_query_syntax)."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from ledger.records.errors import InputError
from ledger.records.ids import paper_id

STOP_WORDS = frozenset(
    "a about all also an and any are as at be been between both but by can could do does each for from has have here"  # noqa: SIM905
    " how however i if in into is it its may more most no not of on one only or other our over such than that the their"
    " then there these they this those through thus to two under us use used using via was we were what when where"
    " whether which while who why will with within".split()
)
MAX_TERMS = 40
#: A minus that starts a word and is no sign of a number, then a quoted phrase or a word.
_TERM = re.compile(r'(?:(?<!\S)(-)(?=["“]|[^\W\d]))?(?:["“]([^"”]*)["”]|([^\s"“]+))')


class Query(NamedTuple):
    """Each term is one or more words with single spaces between them."""

    wanted: list[str]
    required: list[str]
    excluded: list[str]


def searchable(text: str) -> str:
    """The text with TeX accents dropped, and ligatures and subscripts as plain characters. 10⁶ becomes 10^6."""
    text = re.sub(r"\{\\[\"'`^~]\{?(\w)\}?\}|\\[\"'`^~](?:\{(\w)\}|(\w))", r"\1\2\3", text) if "\\" in text else text
    if text.isascii():
        return text
    text = re.sub(r"(?<=[0-9])[¹²³⁰⁴-⁻]", r"^\g<0>", re.sub(r"(?<=[0-9])[¼-¾⅐-⅞]", r" \g<0>", text))
    return unicodedata.normalize("NFKC", text)


def words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", searchable(text).lower()))


def parse_query(text: str) -> Query:
    """Words are wanted, `"a phrase"` is required, and `-word` or `-"a phrase"` is excluded. Nothing is an error."""
    query = Query([], [], [])
    for minus, phrase, word in _TERM.findall(text):
        if any(map(str.isdigit, word)):
            with suppress(InputError):
                phrase = paper_id(word).removeprefix("doi:")
        if term := " ".join(words(phrase or re.sub(r"['’]s\b", "", word))[:MAX_TERMS]):
            (query.excluded if minus else query.required if phrase else query.wanted).append(term)
    wanted = [term for term in query.wanted if term not in STOP_WORDS] or ([] if query.required else query.wanted)
    return Query(*(list(dict.fromkeys(terms))[:MAX_TERMS] for terms in (wanted, query.required, query.excluded)))


def joined(operator: str, terms: list[str]) -> str:
    """The terms as quoted phrases, joined by AND or OR."""
    return "(" + f" {operator} ".join(f'"{term}"' for term in terms) + ")"
