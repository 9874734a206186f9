"""`ledger add`: every entry is added, updated or reported."""

import json

import pytest

from ledger.pipelines import add as adding
from ledger.pipelines.action import Actor
from ledger.store.git import git
from ledger.store.read import read_card, read_notes, read_settings
from tests.literature.arxiv import Eprint, error_feed, rss_feed

LIBRARY = r"""
@string{jex = "J. Ex"}
% @article{gone, title = {Commented out}, eprint = {2401.00099}}
@article{same, title = {{{BV}} Gates \& $\alpha$-Codes at 50%}, author = {M{\"u}ller, Jr., Ada and van der Berg, Ben
  and {Qubits and Friends} and others}, journal = jex # ".", volume = 7, pages = {1--9}, month = jan, year = 2020,
  % eprint = {2401.00098},
  doi = {10.1000/A\_1}, file = {:/home/ada/secret.pdf:PDF}, annote = {secret}, keywords = {secret},
  note = {secret: worse than arXiv:2401.00097}}
@online{same, title = {Online}, eprinttype = {arxiv}, eprint = {2401.00001v2}, eprintclass = {quant-ph},
  date = {2024-01}}
@article{scholar, title = "In the journal", journal = {arXiv preprint arXiv:2401.00002}, year = {2024}, year = {2024}}
@misc{link, TITLE = {In the URL}, URL = {https://arxiv.org/pdf/quant-ph/0101001v3.pdf}}
@misc{datacite, title = {In the DOI}, doi = {10.48550/ARXIV.2401.00003}}
@article{dblp, title = {In the volume}, journal = {CoRR}, volume = {abs/2401.00004}}
@misc{typed, title = {In howpublished}, howpublished = {\url{https://arxiv.org/abs/2401.00005}}}
@software{tool, title = {A tool}, doi = {https://doi.org/10.5281/zenodo.1}, version = {2}}
@article{pubmed, title = {Not arXiv}, eprinttype = {pubmed}, eprint = {2401.00096}}
@article{broken, title = {No end, year = 2020
@article{twin, title = {Published}, doi = {10.1000/twin}, journal = {J. Ex.}}
@article(round, title = {Another title}, eprint = {2401.00006}, doi = {10.1000/TWIN})
"""


def row(id="2510.00001", **fields):
    return json.dumps(
        {"id": id, "title": "A title", "abstract": "We show a thing.", "categories": ["quant-ph"]} | fields
    )


@pytest.fixture
def file(tmp_path):
    def make(name, *lines):
        (path := tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return path

    return make


def test_ids_in_every_spelling(arxiv, root, cli):
    arxiv.serve(root)
    arxiv.papers = [
        Eprint("2510.00001"),
        Eprint("quant-ph/0101001"),
        Eprint("atom-ph/9601001", categories=("atom-ph",)),
    ]
    spellings = ["arXiv:2510.00001v1", "https://arxiv.org/pdf/quant-ph/0101001v2.pdf", "atom-ph/9601001"]
    result = cli("add", *spellings, "10.48550/arXiv.2510.00001", "2510.99999", "nonsense", "--json")
    assert result["added"] == ["2510.00001", "quant-ph/0101001", "atom-ph/9601001"]
    assert {entry["entry"] for entry in result["skipped"]} == {"2510.00001", "2510.99999", "nonsense"}
    assert read_card(root, "atom-ph/9601001").categories == ["physics.atom-ph"]
    assert read_card(root, "quant-ph/0101001").version == 1
    assert (len(read_notes(root)), git(root, "status", "--porcelain")) == (0, "")
    assert cli("add", "2510.99999", "--json", status=2)["added"] == []


def test_a_publishers_url_and_a_doi_that_a_card_already_has(arxiv, root, cli, file):
    arxiv.serve(root)
    arxiv.files["/works/10.1000/new"] = json.dumps({"message": {"DOI": "10.1000/new", "title": ["New"]}}).encode()
    cli("add", file("rows.jsonl", row(doi="10.1000/Old")))
    result = cli("add", "https://journals.example/doi/10.1000/new/full?x=1", "doi:10.1000/old", "--json")
    assert (result["added"], result["known"]) == (["doi:10.1000/new"], ["2510.00001"])


@pytest.mark.parametrize("offline", [True, False])
def test_an_id_that_cannot_be_looked_up_is_noted(arxiv, root, cli, offline):
    arxiv.serve(root)
    arxiv.down["api"] = 503
    result = cli("add", "2510.00001", "--like", "--json", *["--offline"] * offline)
    assert (result["added"], result["pending"], bool(arxiv.log)) == ([], ["2510.00001"], not offline)
    assert "asks for its card" in result["skipped"][0]["reason"]
    arxiv.down, arxiv.papers = {}, [Eprint("2510.00001")]
    assert cli("add", "2510.00001", "--json")["added"] == ["2510.00001"]
    assert read_notes(root)["2510.00001"][0].vote == "like"


def test_a_library_is_accounted_for_and_keeps_its_secrets(root, cli, file):
    path = file("library.bib", LIBRARY)
    result = cli("add", path, "--offline", "--like", "--json")
    on_arxiv = [f"2401.0000{number}" for number in range(1, 7)] + ["quant-ph/0101001"]
    assert sorted(result["added"]) == sorted([*on_arxiv, "doi:10.1000/a_1", "doi:10.5281/zenodo.1"])
    assert [entry["entry"].split()[0] for entry in result["skipped"]] == ["pubmed", "broken", "2401.00006"]
    assert "'Published' and 'Another title'" in result["skipped"][2]["reason"]
    card = read_card(root, "doi:10.1000/a_1")
    assert (card.title, card.journal_ref) == (r"BV Gates & $\alpha$-Codes at 50%", "J. Ex. 7, 1-9 (2020)")
    assert card.authors == ["Ada Müller Jr.", "Ben van der Berg", "Qubits and Friends"]
    assert {paper for paper, (note, _) in read_notes(root).items() if note.vote == "like"} == set(result["added"])
    history = git(root, "log", "--patch")
    assert "secret" not in history
    assert str(path.parent) not in history
    again = cli("add", path, "--offline", "--json")
    assert (again["added"], again["updated"], len(again["skipped"])) == ([], [], 12)
    assert git(root, "log", "--patch") == history


def test_a_library_gets_its_abstracts_from_arxiv_once(arxiv, root, cli, file):
    arxiv.serve(root)
    arxiv.papers = [Eprint("2510.00001")]
    path = file("a.bib", "@article{a, title = {As cited}, eprint = {2510.00001}, doi = {10.1000/a}}")
    cli("add", path)
    cli("add", path)
    card = read_card(root, "2510.00001")
    assert (card.abstract, card.doi, len(arxiv.log)) == (arxiv.papers[0].abstract, "10.1000/a", 1)


def test_json_lines(root, cli, file):
    lines = [
        "\ufeff" + row(date="2025-10-09", date_kind="crawled", abstract_by="ledger"),
        row("2510.00002", date="2025-10-01", date_kind="Submitted", version="v3", primary_category="cs.LG"),
        "",
        '{"id": 2510.1, "title": "An id must be text"}',
        row("2510.00003", published="01/02/2025"),
        row("2510.00004")[:30],
    ]
    result = cli("add", file("rows.jsonl", *lines), "--offline", "--json")
    assert [entry["entry"] for entry in result["skipped"]] == ["rows.jsonl:4", "rows.jsonl:5", "rows.jsonl:6"]
    first, second = (read_card(root, paper) for paper in result["added"])
    assert (first.published, first.abstract_by) == (None, "ledger")
    assert (str(second.published), second.version, second.categories) == ("2025-10-01", 3, ["cs.LG", "quant-ph"])
    assert cli("add", file("feed.xml", rss_feed([Eprint(first.id)])), "--json")["updated"] == [first.id]
    assert read_card(root, first.id).abstract_by == "authors"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("saved.xml", error_feed("incorrect id format"), "incorrect id format"),
        ("cut.xml", rss_feed([Eprint("2510.00002")])[:-40], "cut short"),
        ("page.xml", "<html></html>", "<html>"),
        ("prose.txt", "Dear all", "not an arXiv feed"),
        ("blank.xml", "\n", "empty"),
        ("absent.bib", None, "No such file"),
    ],
)
def test_an_unusable_file_changes_nothing(root, cli, file, name, content, cause):
    bad = file(name, content) if content else name
    assert cause in cli("add", file("good.jsonl", row()), bad, "--offline", status=2).stderr
    assert not (root / "papers").exists()


@pytest.mark.parametrize("shape", ["[\n{},\n{}\n]", "{}\r{}\r", "{},\r\n\r\n{}"])
def test_rows_as_other_tools_save_them(root, cli, file, shape):
    text = shape.format(row(published="2025-09-30T22:00:00-04:00"), row("2510.00002"))
    assert cli("add", file("rows.json", text), "--json")["added"] == ["2510.00001", "2510.00002"]
    assert str(read_card(root, "2510.00001").published) == "2025-10-01"


def test_a_large_import_is_stored_in_batches(root, cli, file, monkeypatch):
    monkeypatch.setattr(adding, "PAPERS_PER_COMMIT", 2)
    assert len(cli("add", file("a.jsonl", *(row(f"2510.0000{n}") for n in range(5))), "--json")["added"]) == 5
    assert git(root, "rev-list", "--count", "HEAD") == "4"


def test_an_agent_is_capped_and_reads_no_files(arxiv, root, file):
    arxiv.serve(root)
    cap = read_settings(root).budget.caps(None)["papers"]
    arxiv.papers = [Eprint(f"2510.{number:05}") for number in range(cap + 1)]
    sources = [str(file("rows.jsonl", row("2401.00001"))), *(paper.id for paper in arxiv.papers)]
    result = adding.add(root, Actor("mcp"), sources)
    assert result.added == sources[1:-1]
    assert "budget" in result.skipped[-1].reason


def test_every_entry_of_the_real_libraries_is_accounted_for(shared):
    for path in (shared / "bib").iterdir():
        entries = sum(line.lstrip().startswith("@") for line in path.read_text(encoding="utf-8").splitlines())
        assert len(adding.read_file(path)) == entries
