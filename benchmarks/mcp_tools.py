"""Each MCP tool, as the SDK's client sees it from a real server. `interfaces.py` runs it, after the commands."""

import sys
import time
from pathlib import Path

import jsonschema  # noqa: F401 (the client would otherwise import it during the first call)
from ledgers import run
from mcp import Client, StdioServerParameters
from surroundings import DRAFT, PATENT, SPEC

from ledger.ideas.read import read_ideas
from ledger.records.audit import Audit
from ledger.store.commit import commit

DEEPER = "More layers of the ansatz give a lower energy error on the Heisenberg chain"


def calls(root: Path, names: dict[str, str]) -> dict[str, dict]:
    """The arguments of each tool. Those that only read come first."""
    idea, paper, papers = {"idea_id": names["idea"]}, {"arxiv_id": names["paper"]}, [names["paper"]]
    tried = {"experiment_id": names["experiment"]}
    return {
        "get_overview": {},
        "get_budget_status": {},
        "get_paper_card": paper,
        "search_paper_memory": {"query": "quantum error correction"},
        "search_ledger": {"query": "how deep must an ansatz be"},
        "search_arxiv": {"query": "eigensolver"},
        "list_recent_papers": {},
        "list_ideas": {},
        "get_idea": idea,
        "list_experiments": {},
        "get_experiment": tried,
        "get_experiment_results": tried,
        "get_experiment_family": {"family": "qaoa"},
        "list_audits": {},
        "get_audit": {"audit_id": next(root.glob(Audit.location)).parent.name},
        "search_concepts": {"query": "code"},
        "get_top_concepts": {},
        "get_concept_neighborhood": {"concept_name": "entanglement"},
        "get_concept_graph": {"seed_concepts": ["VQE", "entanglement"]},
        "get_bridge_concepts": {"concept_a": "VQE", "concept_b": "entanglement"},
        "get_index_stats": {},
        "validate_experiment": tried,
        "ingest_paper": paper,
        "create_idea": {"title": "Depth", "hypothesis": DEEPER, "source_arxiv_ids": papers},
        "propose_ideas": {"arxiv_ids": papers},
        "add_hypothesis": idea | {"name": "start", "statement": "It is the start."},
        "add_evidence": idea | {"source": "a notebook", "says": "It agrees.", "supports": ["real"]},
        "weigh_idea": idea,
        "create_experiment": {"spec": SPEC | {"hypothesis": DEEPER}},
        "create_experiment_from_idea": {"idea_id": next(v.slug for v in read_ideas(root) if not v.experiments)},
        "run_experiment": tried,
        "audit_paper": paper | {"offline": True},
        "audit_text": {"text": DRAFT},
        "audit_patent": {"number": PATENT},
        "create_daily_report": {},
        "create_weekly_report": {},
        "build_concept_index": {},
        "export_reasoning_dataset": {},
    }


async def timings(root: Path, names: dict[str, str]) -> dict[str, float]:
    """Milliseconds for the server's start, and for the first call of each tool."""
    settings = (root / "ledger.toml").read_text(encoding="utf-8") + '[budget]\nprofile = "high"\n'
    commit(root, {"ledger.toml": settings}, "Raise the budget", run="benchmark", stage="init", agent="person")
    run(root, "audit", names["paper"], "--offline")
    cases, start = calls(root, names), time.perf_counter()
    command = StdioServerParameters(command=sys.executable, args=["-P", "-m", "ledger", "-C", str(root), "mcp"])
    async with Client(command) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        seconds = {"Starting the server": time.perf_counter() - start}
        if missing := tools - cases.keys():
            sys.exit(f"These tools have no case: {', '.join(sorted(missing))}.")
        for name, arguments in cases.items():
            start = time.perf_counter()
            result = await client.call_tool(name, arguments)
            seconds[name] = time.perf_counter() - start
            if result.is_error:
                sys.exit(f"{name}: {result.content[0].text}")
    return {name: 1000 * each for name, each in seconds.items()}
