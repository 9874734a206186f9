"""The map as four datasets in JSON Lines. They quote only authors, and full text only where its licence allows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from pathlib import Path
from typing import Any, NamedTuple

from ledger.literature.concepts.index import open_map
from ledger.literature.concepts.queries import BEST_FIRST, EVIDENCE, evidence
from ledger.literature.concepts.relations import CONFIDENCE
from ledger.literature.fulltext import cached
from ledger.records import datasets as rows
from ledger.records.concepts import SYMMETRIC, WORDING, Evidence, Relation
from ledger.records.errors import InputError
from ledger.records.ids import paper_url
from ledger.records.serial import Content, digest, to_json
from ledger.store.files import write
from ledger.store.layout import CACHE, ignored_folder
from ledger.store.schemas import schema_of

#: CC BY, CC BY-SA, CC0 and the public domain. Nobody who takes a dataset should inherit NC or ND terms unawares.
_OPEN = re.compile(
    r"https?://(?:www\.)?creativecommons\.org/(?:licenses/(?:by|by-sa|publicdomain)|publicdomain)(?:/|$)"
)
#: What follows from two steps. `improves_on` is absent, since two papers seldom mean the same measure.
_COMPOSES: dict[tuple[Relation, Relation], Relation] = {
    ("generalizes", "generalizes"): "generalizes",
    ("generalizes", "applies_to"): "applies_to",
    ("requires", "requires"): "requires",
    ("enables", "enables"): "enables",
}
#: Questions for the targets of a relation, and for its sources.
_QUESTIONS: dict[Relation, tuple[str, str]] = {
    "improves_on": ("What does {} improve on?", "What improves on {}?"),
    "generalizes": ("What does {} generalize?", "What generalizes {}?"),
    "applies_to": ("What is {} applied to?", "What is applied to {}?"),
    "requires": ("What does {} require?", "What requires {}?"),
    "enables": ("What does {} enable?", "What enables {}?"),
    "combines": ("What is {} combined with?",) * 2,
    "compared_to": ("What is {} compared to?",) * 2,
    "benchmarked_on": ("What is {} benchmarked on?", "What is benchmarked on {}?"),
}
#: Relations that say much the same, each with the stronger one that says more.
_STRONGER: dict[Relation, Relation] = {
    "applies_to": "requires",
    "enables": "requires",
    "benchmarked_on": "requires",
    "compared_to": "improves_on",
}
_CHAINS_PER_EDGE = 10
_ANSWERS = 12


class _Fact(NamedTuple):
    triple: rows.Triple
    denied: bool
    evidence: Evidence
    license: str | None

    @property
    def split(self) -> rows.Split:
        """A fifth of the papers are for testing. A paper keeps its split however the ledger grows."""
        return "train" if int(digest(self.evidence.paper_id.encode()), 16) % 5 else "test"

    @property
    def edge(self) -> tuple[str, Relation, str]:
        return self.triple.source, self.triple.relation, self.triple.target

    @property
    def claim(self) -> str:
        source, relation, target = self.edge
        return f"{'it is not so that ' * self.denied}{source} {WORDING[relation]} {target}"


def export(
    root: Path, formats: Sequence[str] | None = None, out: Path | None = None, min_confidence: float = 0.5
) -> rows.Manifest:
    """Write `<format>.jsonl`, `<format>.schema.json` and `manifest.json`, by default in the cache.

    The same ledger gives the same bytes. Raises InputError for an unknown format or a confidence outside 0 to 1.
    """
    if unknown := set(formats or ()) - {*FORMATS, "all"}:
        raise InputError(f"{min(unknown)!r} is not one of {', '.join(FORMATS)} or all.")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"A confidence is from 0 to 1, not {min_confidence}.")
    facts = [fact for fact in _facts(root) if CONFIDENCE[fact.triple.relation] >= min_confidence]
    files: dict[str, Content] = {}
    listed = []
    for name, (model, make) in FORMATS.items():
        if not formats or {name, "all"} & set(formats):
            made = list(make(facts))
            train = sum(row.split == "train" for row in made)
            path = f"{name}.jsonl"
            files[path] = "".join(_line(row) for row in made)
            files[f"{name}.schema.json"] = schema_of(model)
            listed.append(rows.DatasetFile(format=name, path=path, rows=len(made), train=train, test=len(made) - train))
    write(
        out := out or ignored_folder(root, CACHE) / "datasets",
        files | {"manifest.json": {"min_confidence": min_confidence, "files": listed}},
    )
    return rows.Manifest(folder=str(out.resolve()), min_confidence=min_confidence, files=listed)


def _line(row: rows.Row) -> str:
    """Some readers end a line at Unicode's separators too, so those are escaped."""
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", to_json(row, indent=None))


def _facts(root: Path) -> list[_Fact]:
    """Every statement that may be passed on, in the order of the edges, with the best sentence of each first."""

    @cache
    def open_license(paper: str) -> str | None:
        text = cached(root, paper)
        return text.license if text and _OPEN.match(text.license or "") else None

    with open_map(root) as concepts:
        found = concepts.database.execute(
            "SELECT a.name, a.type, relation, b.name, b.type, source_text, target_text, denied,"
            f" {EVIDENCE} FROM links JOIN sentences ON id = sentence"
            " JOIN concepts a ON a.key = source JOIN concepts b ON b.key = target"
            f" WHERE written_by = 'authors' ORDER BY source, relation, target, denied, {BEST_FIRST}"
        ).fetchall()
    facts = []
    for row in found:
        quote = evidence(row[8:])
        license = None if quote.part is None else open_license(quote.paper_id)
        if quote.part is None or license:
            triple = rows.Triple(**dict(zip(rows.Triple.model_fields, row, strict=False)))
            facts.append(_Fact(triple, bool(row[7]), quote, license))
    return facts


def _distinct(facts: list[_Fact]) -> list[_Fact]:
    """Each asserted edge once, so that no triple is in both splits."""
    best: dict[tuple[str, Relation, str], _Fact] = {}
    for fact in facts:
        if not fact.denied:
            best.setdefault(fact.edge, fact)
    return list(best.values())


def _envelope(about: Any, text: str, facts: Sequence[_Fact]) -> dict[str, Any]:
    papers = list(dict.fromkeys(fact.evidence.paper_id for fact in facts))
    provenance = rows.Provenance(
        paper_ids=papers,
        arxiv_urls=list(map(paper_url, papers)),
        evidence=[fact.evidence for fact in facts],
        licenses={fact.evidence.paper_id: fact.license for fact in facts if fact.license},
    )
    return {"id": digest(about)[:16], "split": facts[0].split, "text": text, "provenance": provenance}


def _triples(facts: list[_Fact]) -> Iterator[rows.Row]:
    for fact in _distinct(facts):
        meta = rows.TripleMeta(confidence=CONFIDENCE[fact.triple.relation], relation=fact.triple.relation)
        yield rows.TripleRow(**_envelope(fact.edge, f"{fact.claim}.", [fact]), structured=fact.triple, meta=meta)


def _chains(facts: list[_Fact]) -> Iterator[rows.Row]:
    leaving = defaultdict(list)
    for fact in (edges := _distinct(facts)):
        leaving[fact.triple.source, fact.split].append(fact)
    seen = {fact.edge for fact in edges}

    def longer(path: list[_Fact], implied: Relation) -> Iterator[tuple[list[_Fact], Relation]]:
        nodes = [fact.triple.source for fact in path]
        for step in leaving.get((path[-1].triple.target, path[0].split), ()):
            relation = _COMPOSES.get((implied, step.triple.relation))
            if relation and step.triple.target not in nodes and (nodes[0], relation, step.triple.target) not in seen:
                seen.add((nodes[0], relation, step.triple.target))
                yield [*path, step], relation

    paths = [([fact], fact.triple.relation) for fact in edges]
    for hops, most in ((2, _CHAINS_PER_EDGE), (3, 2)):
        paths = [each for path in paths for each in islice(longer(*path), most)]
        for path, implied in paths:
            nodes = [path[0].triple.source, *(fact.triple.target for fact in path)]
            steps = [
                rows.Step(source=fact.edge[0], relation=fact.edge[1], target=fact.edge[2], evidence=fact.evidence)
                for fact in path
            ]
            conclusion = f"{nodes[0]} {WORDING[implied]} {nodes[-1]}"
            text = f"{'; '.join(fact.claim for fact in path)}. This suggests that {conclusion}."
            yield rows.ChainRow(
                **_envelope([fact.edge for fact in path], text, path),
                structured=rows.Chain(nodes=nodes, steps=steps, implies=implied),
                meta=rows.ChainMeta(hops=hops, min_confidence=min(CONFIDENCE[step.relation] for step in steps)),
            )


def _questions(facts: list[_Fact]) -> Iterator[rows.Row]:
    groups: dict[tuple[str, Relation, bool], list[_Fact]] = defaultdict(list)
    for fact in _distinct(facts):
        source, relation, target = fact.edge
        groups[source, relation, False].append(fact)
        groups[target, relation, relation not in SYMMETRIC].append(fact)
    for (concept, relation, is_inverse), group in sorted(groups.items()):
        answers = [fact for fact in group if fact.split == group[0].split][:_ANSWERS]  # a question is in one split
        question = _QUESTIONS[relation][is_inverse].format(concept)
        targets = [fact.edge[2] if fact.edge[0] == concept else fact.edge[0] for fact in answers]
        points = [f"{fact.claim}." for fact in answers]
        yield rows.QuestionRow(
            **_envelope(question, f"Q: {question}\nA: {'; '.join(targets)}.", answers),
            structured=rows.Question(question=question, concept=concept, targets=targets, answer_points=points),
            meta=rows.QuestionMeta(template=relation + ("_inverse" if is_inverse else ""), relation_count=len(answers)),
        )


def _difference(one: _Fact, other: _Fact) -> Any:
    """How two statements on a pair differ, if they do."""
    a, b = one.evidence, other.evidence
    if a.paper_id == b.paper_id or a.text == b.text or one.split != other.split:
        return None
    if one.denied or other.denied:
        return "denied" if one.edge == other.edge and one.denied != other.denied else None
    if one.triple.relation == other.triple.relation:
        return "reversed" if one.edge != other.edge else None
    if len({_STRONGER.get(fact.edge[1], fact.edge[1]) for fact in (one, other)}) == 2:
        return "different_relation"
    return None if one.edge[1] in _STRONGER and other.edge[1] in _STRONGER else "strength"


def _contrasts(facts: list[_Fact]) -> Iterator[rows.Row]:
    pairs: dict[tuple[str, ...], dict[Any, _Fact]] = defaultdict(dict)
    for fact in facts:
        pairs[tuple(sorted(fact.edge[::2]))].setdefault((fact.edge, fact.denied, fact.split), fact)
    for (a, b), said in sorted(pairs.items()):
        differing = [(kind, two) for two in combinations(said.values(), 2) if (kind := _difference(*two))]
        if not differing:
            continue
        kind, two = min(differing, key=lambda each: each[0] not in ("denied", "reversed"))
        positions = [
            rows.Position(
                **fact.triple.model_dump(include={"source", "relation", "target"}),
                denied=fact.denied,
                paper_id=fact.evidence.paper_id,
                evidence=fact.evidence,
                confidence=CONFIDENCE[fact.triple.relation],
            )
            for fact in two
        ]
        text = " ".join(f"According to {fact.evidence.paper_id}, {fact.claim}." for fact in two)
        yield rows.ContrastRow(
            **_envelope([a, b], text, two),
            structured=rows.Contrast(concept_a=a, concept_b=b, positions=positions),
            meta=rows.ContrastMeta(relation_types=sorted({each.relation for each in positions}), contrast=kind),
        )


FORMATS: dict[str, tuple[type[rows.Row], Callable[[list[_Fact]], Iterator[rows.Row]]]] = {
    "triples": (rows.TripleRow, _triples),
    "chains": (rows.ChainRow, _chains),
    "qa": (rows.QuestionRow, _questions),
    "contrastive": (rows.ContrastRow, _contrasts),
}
