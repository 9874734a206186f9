"""The stages that write: every mode of `ledger draft`, and the outline."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ledger.audit.panel.reader import Reader
from ledger.audit.panel.research import Survey
from ledger.documents.sentences import split_sentences
from ledger.experiments.discovery.hamiltonians import known
from ledger.experiments.read import Experiment
from ledger.lab.circuits import Circuit
from ledger.literature.bibtex import to_bibtex
from ledger.llm import LanguageModel, ReplyError
from ledger.pipelines.chain.asking import NO_MODEL
from ledger.pipelines.chain.building import blocked, draft_records, fingerprint, folder_of, given_draft, stage
from ledger.pipelines.chain.discovery import EXPLORER_ID, NOVELTY_ID
from ledger.pipelines.chain.gathering import amended, chosen_experiments, gather
from ledger.pipelines.chain.names import DRAFT, OUTLINE, REFINE, RESEARCH
from ledger.pipelines.chain.options import Chain
from ledger.pipelines.chain.panel import read_comments
from ledger.pipelines.chain.survey import topic_of
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.errors import InputError, LedgerError
from ledger.records.markdown import count, escape, join_blocks
from ledger.records.serial import Content, digest
from ledger.records.text import read_text
from ledger.store.files import current
from ledger.writing import notes, paper, revision
from ledger.writing.draft import EDITED, Draft
from ledger.writing.layout import convert
from ledger.writing.masks import Masks
from ledger.writing.material import Material, Remark
from ledger.writing.prose import write_abstract, write_prose
from ledger.writing.references import cited_keys
from ledger.writing.report import Report
from ledger.writing.scripts import LIBRARIES, SCRIPT_FILE, library_name, script
from ledger.writing.tex import plain
from ledger.writing.trace import CONTEXT, CONTEXT_FILE, SOURCE, Records

log = logging.getLogger(__name__)

_SOURCES = [RESEARCH, EXPLORER_ID, NOVELTY_ID, REFINE]

#: A mode's work on the records of a topic, or on an existing draft.
FromRecords = Callable[[Context, Records, LanguageModel | None, Masks], Outcome]
FromDraft = Callable[[Context, Draft, LanguageModel | None, Masks], Outcome]


def _writing(
    chain: Chain, id: str, work: Callable[[Context, LanguageModel | None, Masks], Outcome], inputs: Any, **links: Any
) -> Stage:
    def run(context: Context, model: LanguageModel | None) -> Outcome:
        masks = Masks()
        outcome = work(context, model, masks)
        return replace(outcome, result={"dropped": dict(masks.dropped)})

    built = stage(chain, id, run, [chain.options.journal, inputs], **links)
    return replace(built, work=lambda context: _keeping_edits(chain, context, built))


def _from_records(chain: Chain, id: str, work: FromRecords, chosen: Sequence[Experiment]) -> Stage:
    return _writing(
        chain,
        id,
        lambda context, model, masks: work(context, gather(chain, context, chosen), model, masks),
        [topic_of(chain), chain.options.quantum_lib, [(e.id, e.verdict) for e in chosen]],
        uses=[*_SOURCES, OUTLINE] if id == DRAFT else _SOURCES,
    )


def _from_draft(chain: Chain, work: FromDraft, inputs: Any = None, asks: bool = True) -> Stage:
    draft = given_draft(chain)
    assert draft
    return _writing(
        chain,
        DRAFT,
        lambda context, model, masks: work(context, draft, model, masks),
        [fingerprint(draft), inputs],
        asks=asks,
    )


def _keeping_edits(chain: Chain, context: Context, built: Stage) -> Outcome:
    """A person's edits stay if the stage has nothing new to write and was not told to. Else they are set aside."""
    try:
        outcome = built.work(context)
    except LedgerError as error:  # a failed stage loses its files too
        outcome = Outcome("Failed", "failed", str(error))
    id, order = built.id, [plan.id for plan in context.run.stages]
    folder, before = folder_of(context, id), context.stages.get(id)
    is_told = chain.options.force or context.run.from_stage in order[: order.index(id) + 1]
    hashes = {name: digest(text.encode()) for name, text in outcome.artifacts.items() if isinstance(text, str)}
    written = before.result.get("written") if before else None
    artifacts, aside = dict(outcome.artifacts), dict[str, Content]()
    for name, hash in written.items() if isinstance(written, dict) else ():
        if (data := current(folder / name)) is None or digest(data) == hash:
            continue
        if hashes.get(name) == hash and not is_told:
            artifacts[name] = data
            continue
        copy = Path(name).with_stem(f"{Path(name).stem}{EDITED}{digest(data)[:6]}")
        aside[f"{folder.name}/{copy}"] = data
        log.warning("%s was edited, and is now written anew. The edited file is kept as %s.", name, copy)
    return replace(outcome, artifacts=artifacts, run_files=aside, result={**outcome.result, "written": hashes})


def _tex_outcome(name: str, source: str, remarks: Sequence[str], files: Mapping[str, Content]) -> Outcome:
    return Outcome(" ".join([f"Write {name}.", *remarks]).rstrip("."), artifacts={name: source, **files})


def _companions(records: Records, source: str) -> dict[str, Content]:
    papers = Material.model_validate(records.values[CONTEXT]).papers
    cited = [papers[key] for key in cited_keys(source) if key in papers]
    return {CONTEXT_FILE: records.values[CONTEXT], "references.bib": to_bibtex(cited)}


def full(chain: Chain) -> Stage:
    """`paper.tex`: the report of the records, with a model's prose if there is a model."""
    options, chosen = chain.options, chosen_experiments(chain)
    library = options.quantum_lib and library_name(options.quantum_lib)
    if not (chosen or "explorer" in chain.steps or options.pareto_archive):
        raise InputError(
            f"No judged experiment matches {topic_of(chain)!r}, so there is no result to report. Name results with "
            "--experiment or --pareto-archive, or get some with `ledger chain --pipeline full`."
        )
    if library in LIBRARIES and not ("explorer" in chain.steps or options.pareto_archive):
        raise InputError("--quantum-lib rebuilds a circuit of an archive. Give one with --pareto-archive.")

    def work(context: Context, records: Records, model: LanguageModel | None, masks: Masks) -> Outcome:
        if not ((report := Report(records)).rows or report.verdicts):
            raise LedgerError("there is no result to report: no circuit has an energy error and a count of CNOTs")
        files = _script(report, library) if library in LIBRARIES and report.rows else {}
        outline = context.artifact(OUTLINE, "outline.md")
        prose = write_prose(model, masks, report, read_text(outline) if outline else "") if model else {}
        records = amended(records, model=model and model.label, library=library if files else None)
        header = records.header(folder_of(context, DRAFT), chain.root)
        source, remarks = paper.paper(records, header, options.journal, prose)
        if library in LIBRARIES and not files:
            remarks.append("No row has a circuit to rebuild in a script.")
        return _tex_outcome("paper.tex", source, remarks, _companions(records, source) | files)

    return _from_records(chain, DRAFT, work, chosen)


def _script(report: Report, library: str | None) -> dict[str, Content]:
    row = report.best or min(report.rows, key=lambda row: (not row.is_candidate, row.energy_error_ha))
    system = known(report.archive.hamiltonian_id)
    if not (library and system and row.circuit and row.parameters is not None and row.energy_ha is not None):
        return {}
    circuit = Circuit.from_gates(system.problem.qubits, row.circuit)
    return {SCRIPT_FILE: script(library, circuit, row.parameters, system.problem.hamiltonian, row.energy_ha)}


def plan(chain: Chain) -> Stage:
    """`plan.md`."""

    def work(_: Context, records: Records, model: LanguageModel | None, __: Masks) -> Outcome:
        return Outcome(
            "Write the plan", artifacts={"plan.md": notes.plan(model, Report(records), chain.options.journal)}
        )

    return _from_records(chain, DRAFT, work, chosen_experiments(chain))


def outline(chain: Chain) -> Stage:
    """`outline.md`."""

    def work(_: Context, records: Records, model: LanguageModel | None, masks: Masks) -> Outcome:
        page = notes.outline(model, masks, Report(records), chain.options.journal)
        return Outcome("Write the outline", artifacts={"outline.md": page})

    return _from_records(chain, OUTLINE, work, chosen_experiments(chain))


def lit_review(chain: Chain) -> Stage:
    """`lit_review_paper.tex`."""

    def work(context: Context, records: Records, model: LanguageModel | None, masks: Masks) -> Outcome:
        material = Material.model_validate(records.values[CONTEXT])
        if not (papers := {key: material.papers[key] for key in material.related}):
            raise LedgerError(f"No paper in the ledger matches {material.topic!r}. Add some with `ledger add`.")
        remarks = [
            Remark(key=key, words=" ".join(s.text for s in split_sentences(p.abstract)[:2]), by=p.abstract_by)
            for key, p in papers.items()
        ]
        if model:
            remarks = _surveyed(Reader(model, None, list(papers.values())), material, masks)
        records = amended(records, remarks=remarks, model=model and model.label)
        header = records.header(folder_of(context, DRAFT), chain.root)
        source, for_authors = paper.review(records, header, chain.options.journal)
        return _tex_outcome("lit_review_paper.tex", source, for_authors, _companions(records, source))

    return _from_records(chain, DRAFT, work, [])


def _surveyed(reader: Reader, material: Material, masks: Masks) -> list[Remark]:
    """A statement may have no number that its excerpt lacks."""
    keys, remarks = {paper.id: key for key, paper in material.papers.items()}, []
    task = "Review the retrieved papers on the topic. A theme's statements must read as one paragraph."
    for theme in reader.ask(Survey, task, {"topic": material.topic}).themes:
        for item in theme.statements:
            words = f"{theme.heading} {item.statement}"
            stated = set(re.findall(r"\d+(?:\.\d+)?", item.excerpt))
            rest = re.sub(r"\d+(?:\.\d+)?", lambda match: "" if match[0] in stated else match[0], words)  # noqa: B023
            if fault := masks.fault(rest, item.excerpt):
                masks.dropped[fault] += 1
            else:
                remarks.append(
                    Remark(key=keys[item.source], words=item.statement.rstrip("."), theme=theme.heading, by="model")
                )
    masks.dropped += reader.dropped
    if not remarks:
        raise ReplyError("the reply states nothing that a retrieved paper supports")
    return remarks


def abstract(chain: Chain) -> Stage:
    """`abstract.md`."""

    def work(_: Context, draft: Draft, model: LanguageModel | None, masks: Masks) -> Outcome:
        words = write_abstract(model, masks, draft, chain.options.journal)
        by = f"Written by a language model ({escape(model.label)})" if model else "Whole sentences of the draft"
        size = f"{count(len(words.split()), 'word')}, {count(len(words), 'character')}"
        return Outcome(
            f"Write an abstract of {size}",
            artifacts={"abstract.md": f"# Abstract\n\n{escape(words)}\n\n*{by}: {size}.*\n"},
        )

    return _from_draft(chain, work)


def _moved(chain: Chain, context: Context, draft: Draft, source: str) -> str:
    """The source with its records named from its new folder."""
    lines = dict(SOURCE.findall(draft_records(chain, draft).header(folder_of(context, DRAFT), chain.root)))
    return SOURCE.sub(lambda match: f"% record {match[1]} = {lines.get(match[1], match[2])}", source)


def format_convert(chain: Chain) -> Stage:
    """`converted.tex`."""

    def work(context: Context, draft: Draft, *_: object) -> Outcome:
        source, remarks = convert(
            _moved(chain, context, draft, draft.source), str(chain.options.journal), draft.path.parent
        )
        if not draft.files:
            remarks.append("Only the words were carried over: the draft was not TeX.")
        return _tex_outcome("converted.tex", source, remarks, {})

    return _from_draft(chain, work, asks=False)


def disclosure(chain: Chain) -> Stage:
    """`disclosure_block.md`."""

    def work(_: Context, draft: Draft, *__: object) -> Outcome:
        statements, document = paper.statements(draft_records(chain, draft)), draft.document
        own = {section.title.lower(): document.text_of(section) for section in document.sections}
        blocks = [
            f"## {title}\n\n{escape(next((text for name, text in own.items() if title.lower() in name), plain(words)))}"
            for title, words in statements.items()
        ]
        return Outcome(
            "Write the disclosures", artifacts={"disclosure_block.md": join_blocks("# Disclosures", *blocks)}
        )

    return _from_draft(chain, work, asks=False)


def _comments(chain: Chain) -> list[str]:
    assert chain.options.reviewer_comments
    return read_comments(chain.options.reviewer_comments)


def coach(chain: Chain) -> Stage:
    """`roadmap.md`."""
    comments = _comments(chain)

    def work(_: Context, draft: Draft, model: LanguageModel | None, masks: Masks) -> Outcome:
        page = revision.roadmap(model, masks, draft.source, comments)
        return Outcome(f"Sort {count(len(comments), 'comment')}", artifacts={"roadmap.md": page})

    return _from_draft(chain, work, comments)


def revise(chain: Chain) -> Stage:
    """`paper_v2.tex` and the letter. With no model, the roadmap and a letter to fill in."""
    comments = _comments(chain)

    def work(context: Context, draft: Draft, model: LanguageModel | None, masks: Masks) -> Outcome:
        files = {"roadmap.md": revision.roadmap(None, masks, draft.source, comments)}
        if not model:
            return blocked(NO_MODEL, artifacts=files | {"response_letter.md": revision.letter(comments)})
        source, letter, changes = revision.revise(model, masks, _moved(chain, context, draft, draft.source), comments)
        source = paper.with_reviser(source) if changes else source
        summary = f"Make {count(changes, 'change')} for {count(len(comments), 'comment')}"
        return Outcome(summary, artifacts={"paper_v2.tex": source, "response_letter.md": letter, **files})

    return _from_draft(chain, work, comments)
