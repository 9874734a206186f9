"""An idea as JSON, as text for a terminal, and as a plot."""

import textwrap
from dataclasses import asdict
from typing import Any

from ledger.ideas.read import IdeaOutline
from ledger.ideas.story import chapters
from ledger.plots import Series, chart
from ledger.records.markdown import one_line


def summary(view: IdeaOutline) -> dict[str, Any]:
    """One row of a list."""
    row = {key: getattr(view, key) for key in ("slug", "title", "family", "link", "state", "status", "path")}
    return row | {
        "papers": [paper.id for paper in view.papers],
        "withdrawn": [paper.id for paper in view.papers if paper.withdrawn],
        "experiments": [{"id": e.id, "verdict": e.verdict_name} for e in view.tests],
        "leader": view.decisions[-1].leader if view.decisions else None,
        "conclusion": view.conclusion,
        "next_step": view.next_step,
    }


def details(view: IdeaOutline) -> dict[str, Any]:
    """All of an idea, as plain JSON."""
    own = view.idea.model_dump(mode="json", exclude={"kind", "format", "claim"})
    return (
        own
        | summary(view)
        | {
            "notes": view.prose,
            "warnings": view.warnings,
            "claims": [asdict(claim) for claim in view.claims],
            "hypotheses": [asdict(rival) for rival in view.hypotheses],
            "decisions": [decision.model_dump(mode="json") for decision in view.decisions],
        }
    )


def _section(heading: str, lines: list[str | None]) -> list[str]:
    paragraphs = [
        textwrap.fill(one_line(line), 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
        for line in lines
        if line
    ]
    return ["\n".join([heading, *paragraphs])] if paragraphs else []


def _opening(view: IdeaOutline) -> list[str]:
    tested = view.idea.experiment.hypothesis if view.idea.experiment else view.idea.hypothesis
    asked = [view.idea.hypothesis, f"Tested as: {tested}" if tested != view.idea.hypothesis else None]
    title = f"{view.title}\n{', '.join(filter(None, (view.slug, view.family, view.state)))}"
    return [title, *_section("Warning", list(view.warnings)), *_section("Hypothesis", asked)]


def _rivals(view: IdeaOutline) -> list[str]:
    standings = ["" if r.score is None else f" ({r.state}, {r.score:.2f})" for r in view.hypotheses]
    return _section("Rivals", [f"{r.id}{s}: {r.statement}" for r, s in zip(view.hypotheses, standings, strict=True)])


def _closing(view: IdeaOutline) -> list[str]:
    return _section("Where it stands", [view.conclusion]) + _section("Next", [view.next_step])


def show(view: IdeaOutline) -> str:
    """The idea and its plan."""
    idea, parts = view.idea, _opening(view)
    for claim in view.claims:
        notes = [f"From the paper. {x}" for x in claim.from_paper] + [f"Our stand-in. {x}" for x in claim.stand_ins]
        parts += _section(f"Claim, from {claim.attribution}", [f'"{claim.quote}"', claim.bearing, *notes])
    parts += _section("Papers", [f"{paper.id}  {paper.title}" for paper in view.papers])
    parts += _section("Observation", [None if idea.claim and idea.claim.generated_by != "person" else idea.observation])
    parts += _section("Why it might work", [idea.why_it_might_work])
    plan = {"Baseline": idea.baseline, "Metric": idea.metric, "Time": idea.expected_runtime}
    parts += _section("Smallest experiment", [idea.smallest_experiment, *(f"{k}: {v}" for k, v in plan.items() if v)])
    parts += _section("What could mislead", [*idea.failure_modes]) + _section("What it can show", [idea.limits])
    parts += _section("Experiments", [f"{e.id} ({e.verdict_name or e.status}): {e.finding}" for e in view.tests])
    parts += _section("Notes", [*view.prose.split("\n\n")])
    return "\n\n".join(parts + _rivals(view) + _closing(view))


def explain(view: IdeaOutline) -> str:
    """The story of the idea's hypotheses, decision by decision."""
    parts = _opening(view) + _rivals(view)
    for heading, lines in chapters(view.decisions):
        parts += _section(heading, [*lines])
    parts += _section("Not counted", [f"{e.id}: {e.finding}" for e in view.tests if e.verdict_name == "rejected"])
    return "\n\n".join(parts + _closing(view))


def plot(view: IdeaOutline) -> str | None:
    """An SVG of each hypothesis's score at each decision; None before the first. Equal histories share one line."""
    lines: dict[tuple[tuple[int, float], ...], list[str]] = {}
    for rival in sorted(view.hypotheses, key=lambda rival: rival.id not in ("real", "fragile")):  # these often overlap
        if points := tuple((number, score) for number, score in enumerate(rival.scores, 1) if score is not None):
            lines.setdefault(points, []).append(f"{rival.label} ({rival.state})")
    series = [Series(", ".join(names), [x for x, _ in line], [y for _, y in line]) for line, names in lines.items()]
    return chart(series, title="Rival hypotheses", x_label="decision", y_label="score") if series else None
