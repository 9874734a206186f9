"""What commands and tools need around a ledger: input files, a remote, arXiv and a model on loopback, a first day."""

import json
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledgers import run
from pytest_httpserver import HTTPServer

from ledger.store.commit import commit
from ledger.store.files import write
from ledger.store.git import git

sys.path.append(str(Path(__file__).parents[1]))
from tests.documents.pdfs import make_pdf
from tests.literature.arxiv import Eprint, FakeArxiv
from tests.llm.scripted import ScriptedModel
from tests.writing.script import COMMENTS, replies

DAYS = ("2025-11-06", "2025-11-07", "2025-11-10")  # the first must give several ideas
REMOTE_PAPER, PATENT = "2612.00002", "US1234567B2"
DRAFT = "Short circuits for the Ising chain\n\nWe use 100 gates against 400 for the baseline, a tenfold reduction.\n"
SPEC = {
    "family": "ansatz",
    "hypothesis": "Four layers reach a lower error than one on the critical Ising chain.",
    "problem": {"model": "tfim", "lattice": "chain:8"},
    "candidate": {"ansatz": "hamiltonian-variational", "layers": 4},
    "baseline": {"ansatz": "hamiltonian-variational", "layers": 1},
    "predict": "lower",
    "seeds": 20,
}
_FILES = {
    "spec.yaml": SPEC,
    "draft.txt": DRAFT,
    "comments.txt": COMMENTS,
    "one.jsonl": json.dumps({"id": "2612.00001", "title": "A new paper", "abstract": "We study qubits."}),
    "cases.jsonl": json.dumps({"id": "a", "domain": "sums", "prompt": "1 + 1?", "accepted_answers": ["2"]}),
    "answers.jsonl": json.dumps({"case_id": "a", "answer": "2", "tokens": 1, "tool_calls": 0, "latency_ms": 1}),
}
_SOLUTION = {"reasoning": "A sum.", "answer": "2"}
_SERVED = {
    f"/pdf/{REMOTE_PAPER}v1": make_pdf([[*filter(None, DRAFT.split("\n"))] * 9]),
    f"/patent/{PATENT}/en": b'<section itemprop="claims"><div>1. A device comprising a qubit.</div></section>',
}


@contextmanager
def surroundings(data: Path, root: Path) -> Iterator[dict[str, str]]:
    """Files go beside the ledger. Gives the names that commands take: a paper, an idea, an experiment and so on."""
    rows = [line for line in (data / "quant-ph.jsonl").read_text(encoding="utf-8").split("\n") if line]
    write(root.parent, _FILES | {f"{d}.jsonl": "\n".join(r for r in rows if json.loads(r)["date"] == d) for d in DAYS})
    git(root.parent, "init", "--quiet", "--bare", "shared.git")
    git(root, "remote", "add", "origin", str(root.parent / "shared.git"))
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with HTTPServer("127.0.0.1") as server, ScriptedModel(**replies(), Solution=_SOLUTION) as model:
        arxiv = FakeArxiv(server, papers=[Eprint(REMOTE_PAPER)], files=_SERVED)
        server.expect_request(re.compile(".*")).respond_with_handler(arxiv)
        settings = f"{arxiv.toml}patents_url = {arxiv.table['files_url']!r}\n"
        commit(root, {"ledger.toml": settings}, "Use a mirror", run="benchmark", stage="init", agent="person")
        first = run(root, "daily", "--from", f"../{DAYS[0]}.jsonl", "--date", DAYS[0], "--no-site", "--json")
        day = json.loads(first.output)
        yield {
            "paper": day["papers_kept"][0],
            "idea": day["ideas"][0],
            "experiment": day["experiments"][0]["id"],
            "model": model.url,
        }
