"""A draft's bibliography: writing it from papers, and listing what any draft cites."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from ledger.records.paper import Paper
from ledger.records.serial import digest
from ledger.records.text import read_text
from ledger.writing.draft import Draft
from ledger.writing.tex import CITE, OPTION, plain, text, without_comments

BIBITEM = re.compile(
    rf"\\bibitem\s*{OPTION}?[%\s]*\{{([^{{}}]*)\}}(.*?)(?=\\bibitem\b|\\end\{{thebibliography\}})", re.S
)
_MOST_AUTHORS = 6
_SUPPORT = (".bbl", ".bst", ".cls", ".sty")
_DEEPEST = 4  # folders in which figures are looked for


def entry(paper: Paper) -> str:
    r"""What follows `\bibitem`."""
    names = paper.authors if len(paper.authors) <= _MOST_AUTHORS else [f"{paper.authors[0]} et al."]
    year = paper.year or (paper.published and paper.published.year)
    place, id = paper.journal_ref or "", paper.id if paper.id.startswith("doi:") else f"arXiv:{paper.id}"
    parts = [
        text(", ".join(names)),
        rf"\emph{{{text(paper.title)}}}",
        text(place),
        text(f"{id} ({year})" if year and not place else id),
        "withdrawn" if paper.withdrawn else "",
    ]
    return ", ".join(filter(None, parts)) + "."


def cited_keys(source: str) -> list[str]:
    """In the order of first mention."""
    keys = (key.strip() for keys in CITE.findall(without_comments(source)) for key in keys.split(","))
    return list(dict.fromkeys(key for key in keys if key and "#" not in key))


def bibliography(source: str, papers: Mapping[str, Paper]) -> str:
    """The entries of the papers, given by key, that the source cites."""
    items = [rf"\bibitem{{{key}}} {entry(papers[key])}" for key in cited_keys(source) if key in papers]
    return "\n".join([r"\begin{thebibliography}{MM}\raggedright", *items, r"\end{thebibliography}"]) if items else ""


def bib_files(draft: Draft) -> Iterator[str]:
    """The text of each BibTeX file that the draft names and that lies in its folder."""
    folder = draft.path.resolve().parent
    for names in re.findall(r"\\(?:bibliography|addbibresource)\{([^{}]*)\}", without_comments(draft.source)):
        for name in names.split(","):
            file = (folder / f"{name.strip().removesuffix('.bib')}.bib").resolve()
            if file.is_relative_to(folder) and file.is_file():
                yield read_text(file)


def assets(draft: Draft) -> list[str]:
    """The hashes of the bibliographies, styles and figures that compiling reads besides the source."""
    folder, wanted = draft.path.parent, re.findall(r"\\includegraphics[^{]*\{([^{}]*)\}", draft.source)
    figures = {PurePosixPath(name).stem for name in wanted}
    depth = min(_DEEPEST, 2 + max((name.count("/") for name in wanted), default=-1))  # one more for \graphicspath
    nearby = [file for levels in range(depth) for file in sorted(folder.glob("*/" * levels + "*"))]
    read = [file for file in nearby if (file.stem in figures or file.suffix in _SUPPORT) and file.is_file()]
    return [digest(content) for content in (*bib_files(draft), *(file.read_bytes() for file in read))]


def written_references(draft: Draft) -> dict[str, str]:
    r"""The references that stand in the draft as text, by key or number: its `\bibitem`s, or its list of references."""
    if draft.files:
        compiled = draft.path.with_suffix(".bbl")
        source = without_comments(f"{draft.source}\n{read_text(compiled) if compiled.is_file() else ''}")
        return {key.strip(): _words(words) for key, words in BIBITEM.findall(source)}
    document = draft.document
    listing = "\n".join(document.text_of(section) for section in document.sections if section.role == "references")
    for mark in (r"\[(\d{1,3})\]", r"(?<!\S)(\d{1,3})\. (?=\D)"):
        marks: list[re.Match[str]] = []
        for match in re.finditer(mark, listing):
            if int(match[1]) == len(marks) + 1:
                marks.append(match)
        if marks:
            ends = [match.start() for match in marks[1:]] + [len(listing)]
            return {match[1]: listing[match.end() : end].strip()[:1000] for match, end in zip(marks, ends, strict=True)}
    return {str(n): line[:1000] for n, line in enumerate(filter(None, re.split(r"\n+| [-*] ", listing)), 1)}


def _words(source: str) -> str:
    """REVTeX wraps every field in commands of its own, and hides the DOI in a link."""
    links = " ".join(re.findall(r"https?://[^\s{}]+", source))
    bare = re.sub(
        r"\\bib(?:info|field)\s*\{\w*\}|\\Bibitem\w+(?:\s*\{\w*\})?|\\(?:href|Eprint)\S*?\s*\{[^{}]*\}", " ", source
    )
    return f"{plain(bare.replace('%', ''))} {links}".strip()
