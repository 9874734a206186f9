import json

import pytest

from ledger.ideas.read import read_idea, read_ideas
from ledger.pipelines.action import PERSON, Actor
from ledger.pipelines.check import check
from ledger.pipelines.ideas import create_idea, plan_ideas, plan_next_experiments, propose, register_next
from ledger.pipelines.model import open_model
from ledger.publish.reports import daily_report
from ledger.records.errors import InputError, LedgerError
from ledger.records.ids import today
from ledger.store.git import head
from ledger.store.layout import card_path
from tests.capped import capped
from tests.ideas.papers import PAPERS
from tests.llm.scripted import ScriptedModel

AGENT = Actor("mcp")


def test_a_dry_run_stores_nothing_and_a_repeat_adds_nothing(root, cli, add):
    ids = [add("ansatz"), add("background", "2510.00002")]
    before = head(root)
    (dry,) = cli("idea", "propose", *ids, "--dry-run", "--json")
    assert head(root) == before and not (root / "ideas").exists()
    assert (dry["paper"], dry["family"]) == (ids[0], "ansatz") and dry["claim"] in PAPERS["ansatz"][1]
    assert cli("idea", "propose", *ids, "--json") == [dry]
    stored = head(root)
    assert cli("idea", "propose", f"arXiv:{ids[0]}v2", "--json") == [dry | {"action": "known"}]
    assert head(root) == stored != before and cli("check", "--json") == []
    assert "ledger add 2510.09999" in cli("idea", "propose", "2510.09999", status=2).stderr


def test_an_idea_says_what_is_the_papers_and_what_is_ours(cli, add):
    (proposal,) = cli("idea", "propose", add("qaoa"), "--json")[:1]
    shown = cli("idea", "show", f"ideas/{proposal['slug']}/", "--json")
    (claim,) = shown["claims"]
    assert [line.split(":")[0] for line in claim["from_paper"]] == ["Candidate", "Baseline", "Problem"]
    assert claim["stand_ins"] == ["Size: below the 100 that the abstract mentions."]
    assert "no outcome shows that a paper is wrong" in shown["limits"]
    assert [rival["id"] for rival in shown["hypotheses"]] == ["real", "resources", "luck", "fragile"]


def test_a_second_paper_joins_without_touching_the_idea_and_a_withdrawal_is_flagged(root, cli, add, slug):
    text = (root / f"ideas/{slug}/idea.md").read_bytes()
    second = add("tensor-network", "doi:10.1103/x.1/2")
    assert cli("idea", "propose", second, "--json")[0]["action"] == "joins"
    assert (root / f"ideas/{slug}/idea.md").read_bytes() == text
    add("tensor-network", second, withdrawn=True)
    (row,) = cli("idea", "list", "--json")
    assert (row["papers"], row["withdrawn"]) == (["2510.00001", second], [second])
    for command in (["list"], ["show", slug], ["explain", slug]):
        assert f"{second} has been withdrawn" in cli("idea", *command).output
    assert cli("idea", "propose", add("qml", "2510.00003", withdrawn=True), "--json") == []
    add("tensor-network", withdrawn=True)
    assert not plan_next_experiments(root, 1).records


def test_a_ledger_summary_is_never_the_authors_even_after_their_abstract_arrives(root, cli, add, put):
    slug = cli("idea", "propose", add("qml", abstract_by="ledger"), "--json")[0]["slug"]
    assert read_idea(root, slug).idea.observation.startswith("The ledger's summary")
    put({card_path("2510.00001"): "{ a bad merge"})
    add("qml", abstract="The authors' own words.")
    (claim,) = read_idea(root, slug).claims
    assert "not the authors' words" in claim.attribution and not claim.current
    assert check(root) == []  # history shows where the words came from


def test_the_cap_binds_new_ideas_and_not_joins(root, add):
    ids = [add("qml"), add("trotter", "2510.00002"), add("qml", "2510.00003")]
    made = plan_ideas(root, ids, 1).made
    assert made["ideas"] == made["joined_ideas"] == ["qml-quantum-kernel-vs-rbf-svm-iris"]


def test_a_minimal_idea_by_pull_request_is_checked(root, cli, add, put):
    add("qml")
    put({"ideas/mine/idea.md": "---\nhypothesis: Kernels help.\npapers: 2510.00001\n---\n\nMy notes.\n"})
    view = read_idea(root, "mine")
    assert (view.title, view.prose, len(view.hypotheses), check(root)) == ("Kernels help.", "My notes.", 4, [])
    assert "No experiment is planned" in cli("idea", "test", "mine", status=2).stderr
    spec = "{candidate: {model: mlp}, baseline: {model: oracle}, predict: higher}"
    fields = f"hypothesis: H.\npapers: [2510.00001, 2510.00009]\nclaim: We cured it.\nfamily: qml\nexperiment: {spec}"
    put({"ideas/mine/idea.md": f"---\n{fields}\n---\n"})
    problems = " ".join(row["problem"] for row in cli("check", "--json", status=1))
    assert all(words in problems for words in ("cites 2510.00009", "quoted words", "oracle"))


@pytest.mark.parametrize(
    ("quote", "words"),
    [
        ("Our optimizer converges faster than Adam.", "how high a bar Adam sets"),
        ("Our optimizer reaches an accuracy comparable to Adam.", "only to draw level"),
    ],
)
def test_a_claim_says_how_the_experiment_bears_on_it(root, add, quote, words):
    (proposal,) = propose(root, PERSON, [add("indirect", abstract=f"We propose a new optimizer for VQE. {quote}")])
    assert words in read_idea(root, proposal.slug).claims[0].bearing


def test_only_the_start_of_an_endless_abstract_is_read(root, add):
    early, late = (
        f"We show that {name} reaches a higher accuracy than a classical SVM on Iris. " for name in ("QSVM", "VQC")
    )
    ran = capped(root, "idea", "propose", add("qml", abstract=early * 20_000 + late), "--dry-run", "--json")
    assert [proposal["claim"] for proposal in json.loads(ran.stdout)] == [early.strip()]


def test_one_broken_idea_does_not_stop_the_others(root, put, slug):
    put({"ideas/broken/idea.md": "---\ntitle: No hypothesis\n---\n"})
    outcome = plan_next_experiments(root, 1)
    assert outcome.status == "degraded" and "ideas/broken/idea.md" in outcome.error and outcome.records


def test_own_words_get_a_claim_and_an_experiment_under_the_budget(root, add, put):
    put({"ledger.toml": "[budget]\nmax_ideas_per_day = 1\n"})
    fields = {"hypothesis": "SPSA beats COBYLA as an optimiser for VQE on H2 under shot noise.", "baseline": ""}
    view = create_idea(root, AGENT, fields | {"papers": [add("optimizer")]})
    spec = register_next(root, AGENT, view.slug).spec
    assert (spec.candidate["optimiser"], spec.baseline["optimiser"], spec.problem["molecule"]) == (
        "spsa",
        "cobyla",
        "H2",
    )
    assert view.idea.hypothesis == fields["hypothesis"] and view.claims[0].current and check(root) == []
    again = create_idea(root, AGENT, fields | {"papers": [add("ansatz", "2510.00002")]})
    assert (again.slug, len(again.papers), len(read_ideas(root))) == (view.slug, 2, 1)
    with pytest.raises(LedgerError, match="budget"):
        create_idea(root, AGENT, {"hypothesis": "Another.", "papers": ["2510.00001"]})
    for wrong, words in (
        ({"papers": []}, "papers"),
        ({"papers": ["2510.09999"]}, "Not in"),
        ({"claim": "No."}, "claim"),
    ):
        with pytest.raises(InputError, match=words):
            create_idea(root, PERSON, {"hypothesis": "Another.", "papers": ["2510.00001"]} | wrong)


@pytest.mark.parametrize(
    ("words", "key", "backed"),
    [
        ("A deeper Hamiltonian variational ansatz reaches a lower energy error on the Ising chain", "layers", 4),
        ("A deeper Hamiltonian variational ansatz reaches a HIGHER energy error on the Ising chain", "layers", 2),
        ("A deeper Hamiltonian variational ansatz reaches a lower error", "ansatz", "hamiltonian-variational"),
        ("ZNE reduces the error", "method", "zne"),
        ("ZNE doesn't reduce the error", "method", "none"),
        ("Quantum kernels are worse than a classical SVM on Iris", "model", "rbf-svm"),
        ("Quantum kernels are not worse than a classical SVM on Iris", "model", "quantum-kernel"),
        ("A classical SVM beats quantum kernels on the Iris dataset", "model", "rbf-svm"),
        ("Amplitude damping does not cause barren plateaus", "channel", "damping"),
        ("Deep circuits have barren plateaus", "layers", 2),
        ("QAOA at depth 3 beats QAOA at depth 1", "layers", 3),
        ("First-order Trotter is more accurate than second order", "order", 1),
        ("Classical shadows need more shots than grouping", "method", "grouped"),
        ("PEC has a larger sampling overhead than ZNE", "method", "zne"),
        ("Compared with SPSA, COBYLA gives a more accurate energy", "optimiser", "cobyla"),
        ("Amplitude encoding is more accurate than angle encoding", "encoding", "amplitude"),
        ("Warm starts stop helping QAOA beyond depth 4", "init", "ramp"),
    ],
)
def test_the_experiment_predicts_what_the_words_do(root, add, words, key, backed):
    idea = create_idea(root, PERSON, {"hypothesis": words, "papers": add("ansatz")}).idea
    assert idea.experiment.candidate[key] == backed


@pytest.mark.parametrize("words", ["Fridges matter.", "Trotter error does not grow with system size."])
def test_words_that_no_comparison_fits_get_no_experiment(root, add, words):
    assert create_idea(root, PERSON, {"hypothesis": words, "papers": add("qaoa")}).idea.experiment is None


def test_a_paper_joins_the_same_question_unless_it_names_another_problem(root, add):
    text = PAPERS["qml"][1]
    ids = [
        add("qml"),
        add("qml", "2510.00002", abstract=text.replace("Iris", "MNIST")),
        add("qml", "2510.00003", abstract="On Iris, a classical SVM beats quantum kernels in accuracy."),
        add("qml", "2510.00004", abstract=text.replace("Iris", "Wine")),
    ]
    assert [proposal.action for proposal in propose(root, PERSON, ids)] == ["new", "joins", "joins", "new"]
    claims = read_idea(root, "qml-quantum-kernel-vs-rbf-svm-iris").claims
    assert ["the opposite" in claim.bearing for claim in claims] == [False, False, True]
    assert "Problem: the Iris data" in claims[1].stand_ins[0]


def test_the_daily_run_puts_direct_ideas_first_and_leaves_out_remote_ones(root, cli, tmp_path):
    names = ("remote", "indirect", "qml")
    rows = [{"id": f"2510.0000{k}", "title": PAPERS[n][0], "abstract": PAPERS[n][1]} for k, n in enumerate(names, 1)]
    (tmp_path / "day.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("add", str(tmp_path / "day.jsonl"), "--offline")
    ids = [row["id"] for row in rows]
    offered = propose(root, PERSON, ids, dry_run=True)
    assert [proposal.link for proposal in offered] == ["remote", "indirect", "direct"]
    assert plan_ideas(root, ids, 5).made["ideas"] == [offered[2].slug, offered[1].slug]
    propose(root, PERSON, ids)
    assert plan_next_experiments(root, 1).made["experiments_created"][0].startswith("qml")
    summary = [line for line in daily_report(root, today()).splitlines() if "/ideas/" in line][:3]
    assert "own comparison" in summary[0] and "stand-in" in summary[1]


def test_first_experiments_go_to_varied_families(root, add):
    ids = [add("qaoa"), add("qaoa", "2510.00002", abstract=PAPERS["qaoa"][1].replace("MaxCut", "spin glasses"))]
    propose(root, PERSON, [*ids, add("trotter", "2510.00003")])
    families = [id.rpartition("-")[0] for id in plan_next_experiments(root, 2).made["experiments_created"]]
    assert len(set(families)) == 2 and not plan_next_experiments(root, 0).records


@pytest.mark.parametrize(
    ("changes", "accepted"),
    [
        ({}, True),
        ({"claim": "We beat every classical computer at everything."}, False),
        ({"system": "__import__('os')"}, False),
    ],
)
def test_a_model_chooses_among_our_options_and_is_verified(root, add, changes, accepted):
    claim = "We evaluate a quantum kernel on the Iris dataset."
    reply = {"question": 5, "candidate": "quantum-kernel", "baseline": "logistic", "system": "iris", "claim": claim}
    with ScriptedModel(Filling=reply | changes) as server:
        (proposal,) = propose(root, PERSON, [add("qml")], model=open_model(root, {}, server.url))
    stored = read_idea(root, proposal.slug).idea
    assert stored.experiment.baseline["model"] == ("logistic" if accepted else "rbf-svm")
    assert (stored.claim.generated_by != "rules") == (stored.claim.quote == claim) == accepted
    assert any("logistic" in line for line in stored.claim.stand_ins) == accepted


@pytest.mark.parametrize(
    ("hypothesis", "backs_depth"),
    [
        ("VQE error decreases with depth on the Ising chain.", True),
        ("VQE error increases with depth on the Ising chain.", False),
        ("One layer reaches a lower error than four layers.", False),
        ("Fewer layers give a lower VQE energy error.", False),
    ],
)
def test_loose_words_on_depth_keep_their_direction(root, add, hypothesis, backs_depth):
    spec = create_idea(root, PERSON, {"hypothesis": hypothesis, "papers": add("ansatz")}).idea.experiment
    assert (spec.predict, spec.candidate["layers"] > spec.baseline["layers"]) == ("lower", backs_depth)
