"""Writing BibTeX that compiles, and that `ledger add` reads back as the same papers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from latex2mathml.symbols_parser import convert_symbol
from pylatexenc.latexencode import unicode_to_latex

from ledger.literature.sources.fields import SUFFIX
from ledger.literature.sources.plain import MATHS, from_tex
from ledger.records.ids import paper_url, slugify
from ledger.records.paper import Paper, month_of

_SMALL_WORDS = {"a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "from", "towards", "toward"}
_GROUP = re.compile(r"\b(?:collaboration|collaborators|consortium|team|group|and|AI)\b|,", re.IGNORECASE)
_YEAR = r"(?:19|20)\d\d"
#: `Phys. Rev. A 52, R2493 (1995)` and `Lett. Math. Phys. 108 (2018) 359-376`. Other spellings go into `howpublished`.
_REFERENCES = [
    re.compile(rf"(?P<journal>\D+?),? ?(?P<volume>\d+)(?:\((?P<number>\d+)\))?{rest}\.?")
    for rest in (
        rf"(?:[,:] ?(?P<pages>[\w-]+))?,? \((?P<year>{_YEAR})\)",
        rf",? \((?P<year>{_YEAR})\),? (?P<pages>[\w-]+)",
    )
]
#: With the symbols of Unicode, the only commands that a title may bring into a person's manuscript.
_COMMANDS = re.compile(
    r"(?:math|text)(?:rm|it|bf|sf|tt|normal)|math(?:bb|cal|frak|scr)|text|mbox|rm|it|bf|sf|tt|cal|bm|boldsymbol"
    r"|[dt]?frac|binom|operatorname|left|right|[bB]igg?[lr]?|q?quad|p?mod|bra|ket|braket|slashed"
    r"|log|ln|exp|(?:sin|cos|tan)h?|min|max|lim|dim|det"
)
_PLAIN = re.compile(r"(?:[A-Za-z0-9.,:()/+]|[ -](?![ -]))*")  # needs no escaping, as most names and titles


def year_of(paper: Paper) -> int | None:
    """The year of publication if known, else of submission, else the one in an arXiv id."""
    stated = re.search(rf"\(({_YEAR})\)", paper.journal_ref or "")
    return int(stated[1] if stated else paper.year or paper.date[:4] or 0) or None


def citation_keys(papers: Iterable[Paper]) -> dict[str, str]:
    """Keys such as `shor1995scheme`, by paper. Papers that would share a key each get their id appended.

    An arXiv paper's key has the year of its id, so it stays the same when the paper is published.
    """
    keys = {}
    for paper in papers:
        family = _split_name(paper.authors[0])[1] if paper.authors else "anonymous"
        word = next((word for word in slugify(paper.title).split("-") if word not in _SMALL_WORDS), "")
        year = month_of(paper.id)[:4] or year_of(paper)
        keys[paper.id] = f"{slugify(family, 30).replace('-', '')}{year or ''}{word}" or "paper"
    taken = Counter(keys.values())
    return {paper: key if taken[key] == 1 else f"{key}-{slugify(paper, 220)}" for paper, key in keys.items()}


def to_bibtex(papers: Sequence[Paper]) -> str:
    """One entry for each paper, in order, with no notes, tags or votes."""
    keys = citation_keys(papers)
    return "\n".join(_entry(paper, keys[paper.id]) for paper in {paper.id: paper for paper in papers}.values())


def _entry(paper: Paper, key: str) -> str:
    reference = paper.journal_ref or ""
    match = next(filter(None, (pattern.fullmatch(reference) for pattern in _REFERENCES)), None)
    place = {name: value or "" for name, value in match.groupdict().items()} if match else {}
    on_arxiv = not paper.id.startswith("doi:")
    fields = {
        "author": " and ".join(map(_name, paper.authors)),
        "title": f"{{{_tex(paper.title)}}}",  # the second braces keep its capitals
        **{name: _tex(place.get(name, "")) for name in ("journal", "volume", "number")},
        "pages": _tex(place.get("pages", "")).replace("-", "--"),
        "howpublished": "" if match else _tex(reference),
        "year": str(year_of(paper) or ""),
        "doi": _verbatim(paper.doi or ("" if on_arxiv else paper.id[4:])),
        "eprint": paper.id if on_arxiv else "",
        "archivePrefix": "arXiv" if on_arxiv else "",
        "primaryClass": _verbatim(paper.categories[0]) if on_arxiv and paper.categories else "",
        "url": paper_url(paper.id),
        "note": "Withdrawn" if paper.withdrawn else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'article' if match else 'misc'}{{{key},\n{lines}}}\n"


def _split_name(name: str) -> tuple[str, str, str]:
    """Given names, family name with its particles, and suffix. A group is all family name."""
    words = name.split()
    if _GROUP.search(name) or len(words) < 2:
        return "", name, ""
    suffix = words.pop() if len(words) > 2 and SUFFIX.fullmatch(words[-1]) else ""
    start = next((at for at, word in enumerate(words) if at and word[0].islower()), len(words) - 1)
    return " ".join(words[:start]), " ".join(words[start:]), suffix


def _name(name: str) -> str:
    given, family, suffix = _split_name(name)
    return ", ".join(_tex(part) for part in (family, suffix, given) if part) if given else f"{{{_tex(family)}}}"


def _tex(text: str) -> str:
    """TeX that shows the text."""
    if _PLAIN.fullmatch(text):
        return text
    parts = MATHS.split(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFC", text)))
    return "".join(_maths(part) if at % 2 else _escaped(_words(part)) for at, part in enumerate(parts))


def _maths(maths: str) -> str:
    """A formula as it is if it is balanced and harmless, with the Greek letters that arXiv puts in spelt out."""

    def spelt(letter: re.Match[str]) -> str:
        tex = _escaped(letter[0])
        return tex if "ensuremath" in tex else f"{{\\mbox{{{tex}}}}}"

    return re.sub(r"[^ -~]", spelt, maths) if _is_plain_maths(maths) else _escaped(maths)


def _words(text: str) -> str:
    r"""Text without markup such as `\textit{...}`, if that loses no word."""
    plain = from_tex(text)
    return plain if len(re.findall(r"\w+", plain)) >= len(re.findall(r"\w+", re.sub(r"\\\w+\{", "", text))) else text


def _is_plain_maths(maths: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", maths):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            return False
    if depth or maths == "$$" or maths.endswith("\\$") or re.search(r"\^\^|(?<!\\)(?:\\\\)*[%#&]", maths):
        return False
    return all(
        _COMMANDS.fullmatch(name) or convert_symbol(f"\\{name}") for name in re.findall(r"\\([A-Za-z@]+)", maths)
    )


def _escaped(text: str) -> str:
    """BibTeX counts even escaped braces, so they are spelt out."""
    tex = unicode_to_latex(text, replacement_latex_protection="braces-all", unknown_char_warning=False)
    return tex.replace(r"{\{}", r"{\textbraceleft}").replace(r"{\}}", r"{\textbraceright}")


def _verbatim(text: str) -> str:
    return re.sub(r"[{}\\\s]", lambda match: f"%{ord(match[0]):02X}", text)
