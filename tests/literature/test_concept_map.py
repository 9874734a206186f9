"""The map of a ledger: its index, its queries and its datasets."""

import datetime as dt
import json
import shutil

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.concepts import queries
from ledger.literature.concepts.datasets import FORMATS, export
from ledger.literature.concepts.index import open_map, open_map_of
from ledger.literature.concepts.ontology import vocabulary
from ledger.literature.fulltext import FullText, Part, cache_path
from ledger.publish.reports import weekly_report
from ledger.records.errors import InputError
from ledger.store.files import write
from ledger.store.layout import card_path
from tests.capped import capped
from tests.fuzzing import fuzz

ABSTRACTS = [
    "Schrödinger 🐈 asked.\nQuantum networks require quantum repeaters. We apply DMRG to the Hubbard model.",
    "Quantum repeaters require quantum memories. We apply VQE to the Hubbard model.",
    "Quantum memories require laser cooling. QAOA outperforms simulated annealing.",
    "Simulated annealing outperforms QAOA. DMRG outperforms TEBD. TEBD outperforms exact diagonalization.",
    "We propose zebra stripe decoding (ZSD). ZSD outperforms belief propagation.",
    "Quantum networks do not require quantum repeaters. Entanglement and decoherence abound.",
]


@pytest.fixture
def add(root, make_card):
    def put(number, abstract, **fields):
        card = make_card(f"2510.{number:05}", abstract=abstract, **fields)
        write(root, {card_path(card.id): card})
        return card.id

    return put


@pytest.fixture
def mapped(root, add):
    """Each abstract in several papers, so that both splits have some."""
    for number in range(24):
        add(number + 1, ABSTRACTS[number % 6])
    return root


def exported(root, name="triples", **options):
    folder = export(root, [name], **options).folder
    return [json.loads(line) for line in (root / folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def claims(root):
    return [row["text"] for row in exported(root)]


def everything(root):
    with open_map(root) as concepts:
        answers = queries.top(concepts, 200), queries.atlas(concepts, 200, 50), queries.stats(concepts).edges
    return answers, [exported(root, name) for name in FORMATS]


def test_an_update_reads_only_what_changed_and_equals_a_rebuild(mapped, add):
    before = everything(mapped)
    for number in (30, 31, 32):
        add(number, "We like striped lattice codes. QKD requires purple photon sources.")
    add(1, "Quantum networks require entanglement swapping.")
    add(2, ABSTRACTS[1], withdrawn=True)
    with open_map(mapped) as concepts:
        assert concepts.read == 5
        assert queries.search(concepts, "striped lattice")[0].papers == 3
    for number in (5, 11, 17, 23, 32):
        (mapped / card_path(f"2510.{number:05}")).unlink()
    with open_map(mapped) as concepts:
        assert queries.search(concepts, "striped lattice") == queries.search(concepts, "zebra") == []
    updated = everything(mapped)
    shutil.rmtree(mapped / ".ledger")
    assert everything(mapped) == updated != before


def test_a_limit_leaves_papers_for_later_and_a_damaged_cache_is_rebuilt(mapped):
    whole = everything(mapped)
    with open_map(mapped, reset=True, limit=10) as concepts:
        assert (concepts.read, concepts.pending) == (10, 14)
    assert everything(mapped) == whole
    next(mapped.glob(".ledger/concepts.sqlite")).write_bytes(b"junk")
    assert everything(mapped) == whole


def test_a_map_read_by_workers_is_the_same(mapped, monkeypatch):
    whole = everything(mapped)
    shutil.rmtree(mapped / ".ledger")
    monkeypatch.setattr("ledger.literature.concepts.index._WORTH_A_PROCESS", 12)
    monkeypatch.setattr("ledger.store.index.documents._WORTH_A_PROCESS", 12)
    assert everything(mapped) == whole


def test_mined_terms_take_part_in_relations(mapped, cli):
    found = cli("concepts", "neighbourhood", "zsd", "--relation", "improves_on", "--json")
    assert (found["concept"]["origin"], found["concept"]["aliases"]) == ("mined", ["ZSD"])
    assert [(edge["target"], edge["papers"]) for edge in found["edges"]] == [("belief propagation", 4)]


def test_a_special_case_speaks_for_its_concept_only_where_that_follows(root, add):
    add(1, "Warm-started QAOA outperforms DMRG. We apply warm-started VQE to MaxCut.")
    assert claims(root) == [
        "variational quantum eigensolver is applied to MaxCut.",
        "Warm-started QAOA improves on density matrix renormalization group.",
    ]


def test_a_ledger_extends_the_ontology(root, add, cli):
    add(1, "The flux trick outperforms our favourite. Entanglement abounds.")
    assert claims(root) == []
    own = "concepts:\n  method:\n    - magic flux: flux trick\n    - VQE: [favourite]\nignore: quantum entanglement\n"
    write(root, {"concepts.yaml": own})
    assert claims(root) == ["magic flux improves on variational quantum eigensolver."]
    assert "entanglement" not in cli("concepts", "top").output
    write(root, {"concepts.yaml": "concepts:\n  method: [a: x, a: y]\n"})
    assert "'a' is given twice" in cli("concepts", "top", status=2).output
    write(root, {"concepts.yaml": "concepts:\n  method: {a: x}\n  field: {b: X}\n"})
    assert "'X' names both 'a' (method) and 'b' (field)" in cli("concepts", "top", status=2).output
    assert cli("check", "--json", status=1)[0]["path"] == "concepts.yaml"


def test_fuzz_the_ontology(root, add):
    paper = add(1, "The flux trick (FT) outperforms our favourite.")

    def read(_):
        with open_map_of(root, [paper]) as concepts:
            queries.of_paper(concepts, paper)

    own = (
        "concepts:\n  method:\n    flux trick: [FT, a trick]\n    VQE: favourite\n  code: [ab, QAOA]\nignore: [DMRG]\n"
    )
    fuzz(read, root / "concepts.yaml", own)


def test_fuzz_abstracts(root, add, tmp_path):
    def read(path):
        paper = add(1, text := path.read_text(encoding="utf-8", errors="replace"))
        with open_map_of(root, [paper]) as concepts:
            for edge in queries.of_paper(concepts, paper).concept_relations:
                assert all(text[quote.char_start : quote.char_end] == quote.text for quote in edge.evidence)

    fuzz(read, tmp_path / "abstract", f"{ABSTRACTS[4]} We use DMRG-based $x$ decoding \\cite{{a}}. {ABSTRACTS[0]}")


@given(st.lists(st.sampled_from(["flux trick", "Rényi trick"]), min_size=1, unique=True))
def test_an_ontology_is_the_same_as_a_list_or_a_mapping(names):
    forms = [
        f" [{', '.join(names)}]",
        *("".join(line.format(name) for name in names) for line in ("\n  - {}", "\n   {}:")),
    ]
    first, *others = (vocabulary(f"concepts:\n  method:{form}\n") for form in forms)
    assert others == [first] * 2 and first != vocabulary()


def test_a_long_sentence_is_skipped_and_a_long_name_refused(root, add):
    for words, edges in ((100, 1), (200, 0)):
        add(1, f"VQE outperforms DMRG{' still' * words}.")
        assert len(claims(root)) == edges
    write(root, {"concepts.yaml": f"concepts:\n  method: [{'a' * 200_000}]\n"})
    done = capped(root, "concepts", "top")
    assert done.returncode == 2 and "at most 200 characters" in done.stderr


def test_queries(mapped, cli):
    assert cli("concepts", "search", "mps", "--json")[0]["name"] == "matrix product state"
    assert cli("concepts", "top", "--type", "model", "--json")[0]["papers"] == 8
    assert [each["concept"]["name"] for each in cli("concepts", "bridges", "VQE", "DMRG", "--json")["bridges"]] == [
        "Hubbard model"
    ]
    assert "entanglement  (4 papers)" in cli("concepts", "neighbourhood", "decoherence").output
    assert cli("concepts", "neighbourhood", "decoherence", "--min-confidence", 0.5, "--json")["edges"] == []
    assert "Did you mean 'decoherence'" in cli("concepts", "neighbourhood", "decoherense", status=2).output
    assert cli("concepts", "stats", "--json")["edges"]["requires"] == 3
    with open_map(mapped) as concepts:
        for bound, last in [
            ({"max_hops": 3}, "laser cooling"),
            ({}, "quantum memory"),
            ({"max_nodes": 2}, "quantum repeater"),
        ]:
            found = queries.graph(concepts, ["Quantum Networks"], **bound)
            assert (found.nodes[-1].name, len(found.edges)) == (last, len(found.nodes) - 1)
        for ask in (
            lambda: queries.graph(concepts, []),
            lambda: queries.top(concepts, 0),
            lambda: queries.top(concepts, 1, "x"),
        ):
            with pytest.raises(InputError):
                ask()


def test_a_papers_own_concepts_and_relations(mapped, cli):
    found = cli("concepts", "paper", "arXiv:2510.00002v1", "--json")
    assert {"Hubbard model", "quantum memory"} < {each["name"] for each in found["concept_terms"]}
    assert [
        (edge["relation"], edge["target"], edge["papers"], [quote["paper_id"] for quote in edge["evidence"]])
        for edge in found["concept_relations"]
    ] == [("requires", "quantum memory", 4, ["2510.00002"]), ("applies_to", "Hubbard model", 4, ["2510.00002"])]
    assert cli("concepts", "paper", "2510.00006", "--json")["concept_relations"] == []  # it only denies one
    assert "has no card" in cli("concepts", "paper", "2510.00099", status=2).output


def test_a_concept_rises_by_its_share_and_reaches_the_weekly_report(root, add, cli):
    for number in range(20):
        add(100 + number, "Entanglement.", published=dt.date(2025, 7, 1))
    for number in range(40):
        add(200 + number, "Entanglement." + " Anyons." * (number % 2), published=dt.date(2025, 10, 5))
    assert [(each["name"], each["recent"]) for each in cli("concepts", "rising", "--json")] == [("anyon", 20)]
    assert "- anyon: 20 of 40 papers, after 0 of 20" in weekly_report(root, dt.date(2025, 10, 7))
    assert "None stands out" in weekly_report(root, dt.date(2025, 7, 7))


def test_every_row_fits_its_schema_and_quotes_exactly(mapped, cli, tmp_path, add):
    for number in range(30):
        add(50 + number, f"We introduce NET{number}X, a decoder that outperforms MWPM.\u2028QKD\u2028requires anyons.")
    manifest = cli("concepts", "export", "--format", "all", "--out", tmp_path / "out", "--json")
    papers = {"train": set(), "test": set()}
    for file in manifest["files"]:
        schema = json.loads((tmp_path / "out" / f"{file['format']}.schema.json").read_text())
        rows = list(map(json.loads, (tmp_path / "out" / file["path"]).read_text(encoding="utf-8").splitlines()))
        assert len({row["id"] for row in rows}) == len({row["text"] for row in rows}) == len(rows) == file["rows"] > 0
        validator = jsonschema.Draft202012Validator(schema)
        for row in rows:
            validator.validate(row)
            papers[row["split"]].update(row["provenance"]["paper_ids"])
            for quote in row["provenance"]["evidence"]:
                card = json.loads((mapped / card_path(quote["paper_id"])).read_bytes())
                assert card[quote["section"]][quote["char_start"] : quote["char_end"]] == quote["text"]
    assert papers["train"] and papers["test"] and not papers["train"] & papers["test"]
    assert exported(mapped, min_confidence=1) == []
    cli("concepts", "export", "--format", "pairs", status=2)


def test_chains_compose_only_what_composes(root, add):
    add(1, " ".join(ABSTRACTS[:4]))
    assert sorted(row["structured"]["nodes"] for row in exported(root, "chains")) == [
        ["quantum network", "quantum repeater", "quantum memory"],
        ["quantum network", "quantum repeater", "quantum memory", "laser cooling"],
        ["quantum repeater", "quantum memory", "laser cooling"],
    ]
    assert exported(root, "contrastive") == []  # one paper is no contrast


def test_a_contrast_needs_statements_that_differ(mapped, add):
    for number in range(8):
        add(40 + number, "We apply DMRG to the Ising model." if number % 2 else "We test DMRG on the Ising model.")
    found = {row["structured"]["concept_a"]: row["meta"]["contrast"] for row in exported(mapped, "contrastive")}
    assert found == {"quantum approximate optimization algorithm": "reversed", "quantum network": "denied"}


def test_our_summaries_are_marked_and_never_exported(root, add, cli):
    add(1, "VQE outperforms DMRG.", abstract_by="ledger")
    assert "not the authors' words" in cli("concepts", "neighbourhood", "VQE").output
    assert claims(root) == []


@pytest.mark.parametrize(
    ("license", "is_open"),
    [
        ("http://creativecommons.org/licenses/by/4.0/", True),
        ("http://creativecommons.org/publicdomain/zero/1.0/", True),
        ("http://creativecommons.org/licenses/by-nc-nd/4.0/", False),
        ("http://arxiv.org/licenses/nonexclusive-distrib/1.0/", False),
        (None, False),
    ],
)
def test_full_text_is_mapped_but_exported_only_under_an_open_licence(root, add, license, is_open):
    paper = add(1, "We like VQE.")
    parts = [Part(title="Results", text="It works. VQE outperforms DMRG.")]
    write(root, {cache_path(paper): FullText(id=paper, version=1, license=license, sections=parts, references="")})
    with open_map(root) as concepts:
        (quote,) = queries.neighbourhood(concepts, "VQE").edges[0].evidence
    with open_map_of(root, [paper]) as concepts:
        assert queries.atlas(concepts, 9, 9)[0].edges == []
    assert (quote.section, quote.part, quote.char_start) == ("Results", 0, 10)
    assert [row["provenance"]["licenses"] for row in exported(root)] == [{paper: license}] * is_open
