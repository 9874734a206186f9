"""Writing a match down: its experiment, its claim, and the idea that holds them."""

import math
from typing import Any

from ledger.experiments.family import family
from ledger.experiments.specs import duration, review
from ledger.ideas.abstracts import alone
from ledger.ideas.claims import claims_parity, mention
from ledger.ideas.matching import Match, Pick
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.outcomes import OUTCOMES
from ledger.ideas.questions.shapes import Option
from ledger.ideas.rivals import RIVALS
from ledger.records.card import Card
from ledger.records.experiment import Spec
from ledger.records.idea import STOOD_IN, Claim, Idea
from ledger.records.serial import to_markdown
from ledger.records.settings.experiments import ExperimentSettings

_STRAINS = {"noise": " under noise", "shots": " under shot noise", "samples": " on few examples"}
_NO_JUDGEMENT = "It runs textbook methods and not the authors' code, so no outcome shows that a paper is wrong."


def _sentence(text: str) -> str:
    return f"{text if text[1].isupper() else text[0].upper() + text[1:]}."  # qDRIFT keeps its spelling


def _qubits(match: Match) -> int:
    """The paper's own size if it is small enough to run. Noise and shots make every size but the least too slow."""
    limits = QUESTIONS[match.family]
    if match.question.problem:
        return limits.qubits
    runnable = [size for size in match.sizes if limits.qubits <= size <= limits.most_qubits and size % 2 == 0]
    return max(runnable, default=limits.qubits)


def _system(match: Match) -> Option:
    return match.system.option.sized(_qubits(match))


def spec_of(match: Match) -> Spec:
    """The first experiment, without its defaults."""
    question, system = match.question, _system(match)
    candidate, baseline = ({**question.both, **arm.option.settings} for arm in (match.candidate, match.baseline))
    outcome = OUTCOMES[match.metric]
    comparison = f"{match.candidate.option.label} {outcome.clause} than {match.baseline.option.label}"
    return Spec(
        family=match.family,
        hypothesis=f"On {system.label}, {comparison}{question.condition}.",
        problem={**system.settings, **question.problem},
        candidate=candidate,
        baseline=baseline,
        varies=[key for key in candidate | baseline if candidate.get(key) != baseline.get(key)],
        metric=match.metric,
        predict=outcome.predict,
    )


def _provenance(role: str, pick: Pick, label: str, otherwise: str) -> tuple[bool, str]:
    if pick.named:
        return True, f'{role}: {label} (the abstract has "{pick.named}").'
    reason = f'our nearest to the abstract\'s "{pick.akin}"' if pick.akin else otherwise
    return False, f"{role}: {label}, {reason}."


def _premise(match: Match) -> str:
    return match.question.why[0].lower() + match.question.why[1:]


def _bearing(match: Match) -> str:
    quote, arms = alone(match.quote), (match.baseline.option, match.candidate.option)
    if match.link == "remote":
        return "Remote: the paper is in this field, but its abstract claims nothing that the experiment measures."
    if match.link == "direct":
        said = "Direct: the experiment compares the textbook forms of two methods that the paper compares."
    elif match.link == "close":
        said = "Close: the experiment sets the textbook form of the paper's method against a standard rival."
    elif rival := next((arm.label for arm in arms if mention(arm.words, quote, as_rival=True)), None):
        said = f"Indirect: the paper's own method is not run. The experiment shows how high a bar {rival} sets for it."
    elif match.is_turned:
        said = "Indirect: the experiment sets the method that did best in the paper against a rival of our choice."
    else:
        said = f"Indirect: the paper's own method is not run. The experiment tests a premise, that {_premise(match)}"
    return said + (
        " The quoted words claim only to draw level, and the hypothesis asks more." if claims_parity(quote) else ""
    )


def claim_of(match: Match, card: Card, founding: bool, disagrees: bool = False) -> Claim:
    """What the paper brings to the idea. Only the paper that founds an idea sets its size and its direction."""
    option = match.system.option
    system = _system(match).label if founding else option.label.replace("{n}-site ", "").replace("{n}", "a few")
    stand_in = "in place of the paper's own method" if match.link in STOOD_IN else "which is our choice"
    notes = [
        _provenance("Candidate", match.candidate, match.candidate.option.label, stand_in),
        _provenance("Baseline", match.baseline, match.baseline.option.label, "which is our choice"),
        _provenance("Problem", match.system, system, "which is our choice"),
    ]
    if founding and option.is_sized and (qubits := _qubits(match)) in match.sizes:
        notes.append((True, f"Size: {qubits} qubits."))
    elif match.sizes and match.sizes[-1] > QUESTIONS[match.family].most_qubits:
        notes.append((False, f"Size: below the {match.sizes[-1]} that the abstract mentions."))
    return Claim(
        paper=card.id,
        quote=match.quote,
        by=card.abstract_by,
        link=match.link,
        bearing=_bearing(match) + (" The quoted words expect the opposite of the hypothesis." if disagrees else ""),
        from_paper=[text for taken, text in notes if taken],
        stand_ins=[text for taken, text in notes if not taken],
        generated_by=match.generated_by,
    )


def planned(spec: Spec, settings: ExperimentSettings) -> dict[str, Any]:
    """The fields of an idea that follow from its first experiment. Raises InputError if that cannot run."""
    checked, kind = review(spec, settings), family(spec.family)
    metric, seconds = kind.metric(checked.spec.metric or ""), math.ceil(checked.seconds)
    return {
        "family": spec.family,
        "metric": f"{metric.label}, {spec.predict} by at least {checked.spec.smallest_effect:g}",
        "limits": f"{kind.limits} {_NO_JUDGEMENT}",
        "expected_runtime": f"about {duration(seconds)} on one core",
        "expected_compute_cost": "needs approval" if checked.approval else "a small CPU run, at no charge",
        "feasibility_score": 2 if checked.approval else 5 if seconds < 10 else 4,
        "hypotheses": {name: {"statement": rival.statement} for name, rival in RIVALS.items()},
        "experiment": spec,
    }


def comparison_fields(match: Match, settings: ExperimentSettings) -> dict[str, Any]:
    """As `planned`, with the words that the match's question has for them."""
    spec, candidate, baseline = spec_of(match), match.candidate.option.label, match.baseline.option.label
    where = f"on {_system(match).label}, with {spec.seeds} paired seeds"
    return planned(spec, settings) | {
        "smallest_experiment": f"Compare {candidate} with {baseline} {where}.",
        "baseline": _sentence(baseline),
        "failure_modes": [match.question.risk]
        + ([f"The paper's own method may behave unlike {candidate}."] if match.link in STOOD_IN else []),
    }


def _title(match: Match) -> str:
    picks, problem = (match.candidate, match.baseline, match.system), match.question.problem
    candidate, baseline, system = (pick.option.short or pick.option.label for pick in picks)
    given = "".join(words for key, words in _STRAINS.items() if key in problem)
    return _sentence(f"{candidate} vs {baseline}: {OUTCOMES[match.metric].short}{given} ({system})").removesuffix(".")


def idea_of(match: Match, card: Card, settings: ExperimentSettings) -> Idea:
    """The idea that a paper founds."""
    fields = comparison_fields(match, settings)
    source = "The ledger's summary" if card.abstract_by == "ledger" else "The abstract"
    return Idea(
        title=_title(match),
        hypothesis=fields["experiment"].hypothesis,
        papers=[card.id],
        claim=claim_of(match, card, founding=True),
        observation=f'{source} of "{card.title[:500]}" makes the quoted claim.',
        why_it_might_work=f"The paper casts doubt on the usual argument, that {_premise(match)}"
        if match.is_turned
        else match.question.why,
        novelty_score=card.novelty.value,
        **fields,
    )


def idea_file(idea: Idea, prose: str = "") -> str:
    """The text of `idea.md`, with nothing that goes without saying."""
    fields: dict[str, Any] = {"kind": idea.kind, "format": idea.format} | idea.model_dump(exclude_defaults=True)
    if experiment := fields.get("experiment"):
        fields["experiment"] = {key: value for key, value in experiment.items() if fields.get(key) != value}
    return to_markdown(fields, prose)
