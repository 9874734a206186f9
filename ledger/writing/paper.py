"""Whole documents: the paper, the review of the literature, and the statements that go with them."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from ledger.writing.layout import TO_DO, article, convert
from ledger.writing.material import Material
from ledger.writing.references import bibliography
from ledger.writing.report import Report
from ledger.writing.scripts import LIBRARIES, SCRIPT_FILE
from ledger.writing.trace import CONTEXT, Records

_NO_MODEL, _UNCHECKED = "No language model wrote any of it.", "Its reasoning was not checked."
_BY = {"authors": "Its abstract says", "ledger": "A summary, not in the authors' words, says"}


def paper(
    records: Records, header: str, journal: str | None, prose: Mapping[str, Sequence[str]]
) -> tuple[str, list[str]]:
    """`paper.tex` and the notes for its authors. `prose` holds a model's paragraphs for some of the sections."""
    report = Report(records)
    sections = report.sections()
    conclusion = sections.pop("Conclusion")
    sections["Introduction"] += prose.get("Introduction", ())
    sections |= {"Discussion": list(prose.get("Discussion", ())), "Conclusion": conclusion}
    body = [piece for title, parts in sections.items() if parts for piece in (rf"\section{{{title}}}", *parts)]
    body += [f"\\section*{{{title}}}\n{words}" for title, words in statements(records).items() if words != TO_DO]
    return _finish(report.title(), report.abstract(), body, header, report.material, journal)


def review(records: Records, header: str, journal: str | None) -> tuple[str, list[str]]:
    """`lit_review_paper.tex`: what each retrieved paper says, by theme if a model has grouped them."""
    material = Material.model_validate(records.values[CONTEXT])
    topic = records.traced(f"{CONTEXT}/topic")
    abstract = (
        f"We list what the papers in our library say on the topic ``{topic}''. A search by keyword retrieved "
        f"{records.traced(f'{CONTEXT}/related/count')} of them. "
        "Only their abstracts or summaries were read, so this is no systematic review."
    )
    body = []
    for theme, group in groupby(enumerate(material.remarks), lambda pair: pair[1].theme):
        remarks = list(group)
        body.append(
            rf"\section{{{records.traced(f'{CONTEXT}/remarks/{remarks[0][0]}/theme') if theme else 'The papers'}}}"
        )
        sentences = []
        for number, remark in remarks:
            words, cite = records.traced(f"{CONTEXT}/remarks/{number}/words"), rf"~\cite{{{remark.key}}}"
            title = rf"\emph{{{records.traced(f'{CONTEXT}/papers/{remark.key}/title')}}}{cite}."
            quoted = f" {_BY.get(remark.by)}: ``{words}''" if words else ""
            sentences.append(f"{words}{cite}." if remark.by == "model" else title + quoted)
        body += [" ".join(sentences)] if theme else sentences
    if material.model:
        body.append(
            f"\\section*{{Use of language models}}\n{_models(records, 'grouped and paraphrased the abstracts')}"
        )
    return _finish(f"{topic}: a review", abstract, body, header, material, journal)


def statements(records: Records) -> dict[str, str]:
    """By heading, as TeX. What no record can tell is left for the authors."""
    headings = ["Data availability", "Code availability", "Use of language models"]
    left = dict.fromkeys([*headings, "Author contributions", "Competing interests", "Funding"], TO_DO)
    if CONTEXT not in records.values:
        return left
    material = Material.model_validate(records.values[CONTEXT])
    code = (
        f"The simulations were run with the program \\texttt{{ledger}}, version {records.traced(f'{CONTEXT}/version')}."
    )
    if material.library in LIBRARIES:
        code += (
            rf" The script \texttt{{{SCRIPT_FILE}}} beside the source rebuilds our best circuit for "
            f"{LIBRARIES[material.library].name} and compares the energies. It was not run for this report."
        )
    data = (
        "Every number here is read from a record that the source of this report names, and "
        r"\texttt{ledger draft verify} checks them all. The authors hold those records."
    )
    written = _models(records, "wrote the discussion and any closing paragraphs of the introduction")
    if any(row.get("source") == "llm" for row in records.values.get("archive", {}).get("rows", ())):
        written += " A language model proposed some of the circuits, which the program then evaluated."
    return left | dict(zip(headings, (data, code, written), strict=True))


def with_reviser(source: str) -> str:
    """The source of a draft that a model has revised, with its statement on models kept true."""
    note = "A language model revised passages in answer to the referees."
    if _NO_MODEL in source:
        return source.replace(_NO_MODEL, note)
    return source if note in source else source.replace(_UNCHECKED, f"{_UNCHECKED} {note}")


def _models(records: Records, task: str) -> str:
    if not records.value(f"{CONTEXT}/model"):
        return f"This text was assembled from the records by a program. {_NO_MODEL}"
    return (
        f"A language model ({records.traced(f'{CONTEXT}/model')}) {task}. "
        f"It supplied no number and no reference of its own. {_UNCHECKED}"
    )


def _finish(
    title: str, abstract: str, body: list[str], header: str, material: Material, journal: str | None
) -> tuple[str, list[str]]:
    source = article(title, abstract, [*body, bibliography("\n".join(body), material.papers)], header)
    return convert(source, journal) if journal else (source, [])
