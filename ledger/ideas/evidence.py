"""How verdicts, audit findings and what people add become evidence. docs/hypotheses.md has this as a table."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ledger.experiments.read import Experiment
from ledger.ideas.probes import Plans, advantage, design, probe_of
from ledger.ideas.read import IdeaView
from ledger.records.audit import Audit
from ledger.records.decision import Counted
from ledger.records.errors import InputError
from ledger.records.experiment import SIDES, Spec
from ledger.records.ids import paper_id
from ledger.records.markdown import one_line
from ledger.store.layout import run_folder
from ledger.store.read import find, read_record

STRENGTHS = {"strong": 1.0, "moderate": 0.6, "weak": 0.3}
EXACT = 2.0  # a verdict that does not depend on the seeds has no sampling error, and stands for its own repeat
HINT = 0.3  # an inconclusive or unverified verdict, or an audit's finding
OPINION = 0.15  # whatever a model says

#: The rival that each kind of audit finding speaks for. Other findings do not bear on an advantage.
SUSPICIONS = {
    "resources": ("cherry-picked-baseline", "pareto-cherry-picked-axes", "mapping-by-convenience"),
    "luck": ("ad-hoc-precision-floor", "small-sample-rate", "ratio-mismatch", "below-ground-state"),
    "fragile": (
        "conflated-regimes",
        "asymptotic-only-claim",
        "active-space-handwave",
        "hardware-irrelevant-comparison",
    ),
}


def read_audits(root: Path) -> list[Audit]:
    """The published audits, oldest first. A private one that `--outdir` put among them is not filed by its id."""
    found = {path: read_record(root, path, Audit) for path in find(root, Audit.location or "")}
    return [audit for path, audit in found.items() if path.rpartition("/")[0] == run_folder(audit.run_id)]


def source_key(source: str) -> str:
    """One spelling of a source, so that it counts once."""
    try:
        return paper_id(source)
    except InputError:
        return one_line(source).lower().removeprefix("https://").removeprefix("http://").rstrip("/")


def _seeded(experiments: Sequence[Experiment]) -> set[str]:
    """The designs on which, in some run, seeds made a difference."""
    return {
        design(e.spec)
        for e in experiments
        if e.verdict and e.verdict.comparison and not e.verdict.comparison.deterministic
    }


def _bases(experiments: Sequence[Experiment], seeded: set[str]) -> dict[str, str]:
    """Runs of one design share a basis if they share a seed, or if seeds make no difference."""
    bases: dict[str, str] = {}
    reach: dict[str, tuple[str, int]] = {}
    for experiment in sorted(experiments, key=lambda e: (e.spec.first_seed, e.id)):
        spec = experiment.spec
        basis, stop = reach.get(key := design(spec), (experiment.id, 0))
        if spec.first_seed >= stop and key in seeded:
            basis = experiment.id
        bases[experiment.id], reach[key] = basis, (basis, max(stop, spec.seed_range.stop))
    return bases


def _surplus(experiment: Experiment) -> str:
    """Families match one resource. What else the candidate had more of must not pass unsaid."""
    ours, theirs = (experiment.result.arms[side].resources if experiment.result else {} for side in SIDES)
    more = [key for key in ("parameters", "CNOTs") if ours.get(key, 0) > 1.25 * theirs.get(key, math.inf)]
    return "".join(f" The candidate still had more {key} ({ours[key]:.0f} against {theirs[key]:.0f})." for key in more)


def _from_verdicts(view: IdeaView, first: Spec, plans: Plans) -> Iterator[Counted]:
    judged = [experiment for experiment in view.experiments if experiment.verdict and experiment.verdict.comparison]
    seeded = _seeded(judged)
    probes, bases = {e.id: probe_of(e.spec, first) for e in judged}, _bases(judged, seeded)
    harder = [e for e in judged if probes[e.id].endswith("harder")]
    tried = {design(experiment.spec) for experiment in judged}

    def is_robust() -> bool:
        """To be fragile is to fail with size OR noise, so passing one refutes nothing until the other is passed too."""
        return not any(advantage(e, first) is False for e in harder) and not any(
            plan.probe.endswith("harder") and design(plan.spec) not in tried for plan in plans()
        )

    for experiment in judged:
        probe, shown = probes[experiment.id], advantage(experiment, first)
        stakes = {rival.id: rival.predicts[probe] for rival in view.hypotheses if probe in rival.predicts}
        if shown and probe.endswith("harder") and not is_robust():
            del stakes["fragile"]
        if all(kind.startswith("matched") for kind in probes.values()):
            stakes["resources"] = not shown  # no comparison was unequal, so there is nothing for it to explain
        notes = _surplus(experiment) if probe.startswith("matched") else ""
        if shown is False and experiment.verdict_name == "inconclusive":
            notes += " That rules out an advantage of the smallest size of interest."
        sound = shown is not None and experiment.verified
        yield Counted(
            source=experiment.id,
            origin="verdict",
            says=experiment.finding + notes,
            probe=probe,
            supports=[name for name, predicted in stakes.items() if predicted == bool(shown)],
            contradicts=[name for name, predicted in stakes.items() if predicted != bool(shown)],
            weight=(1.0 if design(experiment.spec) in seeded else EXACT) if sound else HINT,
            checked=sound,
            basis=bases[experiment.id],
        )


def _from_audits(view: IdeaView, audits: Sequence[Audit]) -> list[Counted]:
    cited, found = {paper.id for paper in view.papers}, {}
    rivals = {name: rival for rival, names in SUSPICIONS.items() for name in names}
    newest_text = {audit.paper: audit.text_sha256 for audit in audits if audit.coverage == "full-text"}
    for audit in audits:
        if audit.paper not in cited or audit.text_sha256 != newest_text.get(audit.paper, audit.text_sha256):
            continue
        for finding in audit.findings:
            source, by_rules = f"audit of {audit.paper}: {finding.name}", finding.found_by == "rules"
            if finding.name in rivals and finding.at_least("medium") and (by_rules or source not in found):
                found[source] = Counted(
                    source=source,
                    origin="audit" if by_rules else "model",
                    says=f'{audit.paper} is flagged for {finding.name}, at "{one_line(finding.evidence)}"',
                    supports=[rivals[finding.name]],
                    contradicts=["real"],
                    weight=HINT if by_rules else OPINION,
                    checked=False,
                    basis="audits" if by_rules else "models",
                )
    return [found[source] for source in sorted(found)]


def _from_files(view: IdeaView, verdicts: Sequence[Counted]) -> Iterator[Counted]:
    bases = {piece.source: piece.basis for piece in verdicts}
    withdrawn = {paper.id for paper in view.papers if paper.withdrawn}
    for path, added in view.evidence.items():
        key, by_person = source_key(added.source), added.by == "person"
        if not added.retracted and key not in withdrawn:
            yield Counted(
                source=path,
                origin=added.by,
                says=f"{one_line(added.says).rstrip('.')} (source: {one_line(added.source)})",
                supports=added.supports,
                contradicts=added.contradicts,
                weight=STRENGTHS[added.strength] if by_person else OPINION,
                checked=by_person,
                basis=bases.get(key, key) if by_person else "models",
            )


def gather(view: IdeaView, first: Spec | None, plans: Plans, audits: Sequence[Audit]) -> list[Counted]:
    """All that now bears on an idea. Raises InputError for added evidence on a hypothesis that it does not have."""
    verdicts = list(_from_verdicts(view, first, plans)) if first else []
    return [*verdicts, *_from_audits(view, audits), *_from_files(view, verdicts)]
