"""The validator: from a spec and its result to a verdict. The same records always give the same verdict."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from ledger.experiments.family import OPTIMISER_TOLERANCE, SIZE_METRICS, family
from ledger.experiments.results import agree, summarise
from ledger.experiments.specs import complete_arms, describe_arm, faults
from ledger.experiments.statistics import ALPHA, compare
from ledger.records.experiment import LARGEST, SIDES, Attempt, Check, Comparison, Result, Spec, Verdict, VerdictName
from ledger.records.serial import digest

BOUND_TOLERANCE = 1e-8
NOTABLE_LEAKAGE = 1e-3
NOTABLE_RATIO = 1.2
FEW_SEEDS = 10
LOST_STATE = 0.5


def judge(
    registered: Spec,
    result: Result,
    recomputed: Check | None,
    *,
    earlier: Sequence[Attempt] = (),
    titles: Mapping[str, str] | None = None,
    approval_hash: str | None = None,
) -> Verdict:
    """`recomputed` is the outcome of `trials.recompute`; None if the result was not fit for it."""
    spec = complete_arms(registered)
    checks = inspect(registered, result)
    if recomputed and all(check.passed for check in checks):
        checks.append(recomputed)
    verdict: VerdictName = "rejected"
    comparison, others = None, []
    if failed := [check for check in checks if check.passed is False]:
        finding = f"The run cannot be trusted: {failed[0].note}."
    else:
        p_values = [attempt.p_value for attempt in earlier if attempt.p_value is not None]
        comparison, others = _compare(spec, result, str(spec.metric), p_values), _others(spec, result)
        verdict = "inconclusive" if comparison.effect in ("none", "unclear") else "refuted"
        verdict = "supported" if comparison.effect == spec.predict else verdict
        finding = _finding(spec, comparison)
    verified = bool(recomputed and recomputed.passed and comparison)
    return Verdict(
        spec_hash=registered.hash,
        result_hash=digest(result),
        verdict=verdict,
        finding=finding,
        verified=verified,
        approval_hash=approval_hash if verified and spec.script else None,
        comparison=comparison,
        others=others,
        checks=checks,
        cautions=_cautions(spec, result, comparison) if comparison else [],
        earlier=list(earlier),
        titles=dict(titles or {}),
    )


def inspect(registered: Spec, result: Result) -> list[Check]:
    """The checks that need no simulation, as far as the first that fails."""
    spec, checks = complete_arms(registered), []

    def passes(name: str, fault: str | None, otherwise: str) -> bool:
        checks.append(Check(name=name, passed=not fault, note=fault or otherwise))
        return not fault

    stale = None if result.spec_hash == registered.hash else "the spec was changed after the run"
    matched = f"the arms match in all but {' and '.join(spec.varies)}" if spec.varies else "the arms match"
    if (
        passes("spec", stale, f"the result carries the spec's hash, {registered.hash[:12]}")
        and passes("baseline", "; ".join(faults(spec)), matched)
        and passes("complete", result.failure or _malformed(spec, result), f"{spec.seeds} seeds gave finite numbers")
        and any("energy_floor" in arm.values for arm in result.arms.values())
    ):
        passes(
            "bound", _below_bound(result), "no noiseless energy is below the exact minimum that its ansatz can reach"
        )
    return checks


def number(value: float) -> str:
    """Three significant digits, or a whole number in full. What is only rounding shows as 0."""
    value = value if abs(value) > 1e-13 else 0.0
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def means(comparison: Comparison) -> tuple[str, str]:
    """The candidate's and the baseline's, with enough digits to show a difference that matters."""
    pair = comparison.candidate, comparison.baseline
    gap = max(abs(comparison.difference), comparison.smallest_effect)
    digits = next((d for d in range(3, 10) if max(map(abs, pair)) < gap * 10 ** (d - 1)), 10)
    first, second = (number(value) if digits == 3 else f"{value:.{digits}g}" for value in pair)
    return first, second


def _malformed(spec: Spec, result: Result) -> str | None:
    if result.seeds != list(spec.seed_range):
        return "the result's seeds are not the registered ones"
    for side in SIDES:
        values = result.arms[side].values if side in result.arms else {}
        if spec.metric not in values or any(len(row) != spec.seeds for row in values.values()):
            return f"the {side} lacks a value for some seed"
        if any(max(map(abs, row)) >= LARGEST for row in values.values()):
            return f"the {side} has a number too large to be finite in a sum"
    expected = summarise(result.arms, spec)
    for name in {**expected, **result.summary}:
        if not agree(result.summary.get(name), expected.get(name)):
            return f"the summary gives {name} as {result.summary.get(name)}, but the seeds give {expected.get(name)}"
    return None


def _below_bound(result: Result) -> str | None:
    for side, arm in result.arms.items():
        energies = arm.values.get("noiseless_energy") or arm.values.get("energy", [])
        for seed, energy, floor in zip(result.seeds, energies, arm.values.get("energy_floor", ()), strict=False):
            if energy < floor - max(BOUND_TOLERANCE, 1e-13 * abs(floor)):
                return f"seed {seed} of the {side} has energy {energy:.10g}, below the exact minimum of {floor:.10g}"
    return None


def _compare(spec: Spec, result: Result, name: str, p_values: Sequence[float] = ()) -> Comparison:
    metric = family(spec.family).metric(name)
    smallest = spec.smallest_effect if name == spec.metric and spec.smallest_effect is not None else metric.smallest
    candidate, baseline = (result.arms[side].values[name] for side in SIDES)
    return compare(name, metric, candidate, baseline, smallest, p_values)


def _others(spec: Spec, result: Result) -> list[Comparison]:
    """The family's other metrics, each corrected for all the rest."""
    candidate, baseline = (result.arms[side].values for side in SIDES)
    names = [
        n for n in family(spec.family).metrics or candidate if n != spec.metric and n in candidate and n in baseline
    ]
    alone = {name: _compare(spec, result, name) for name in names}
    p_values = {name: one.p_value for name, one in alone.items() if one.p_value is not None}
    rest = {name: [p for other, p in p_values.items() if other != name] for name in p_values}
    return [_compare(spec, result, name, rest[name]) if rest.get(name) else one for name, one in alone.items()]


def _finding(spec: Spec, comparison: Comparison) -> str:
    label = family(spec.family).metric(comparison.metric).label
    ours, theirs = means(comparison)
    opening = f"{label[:1].upper()}{label[1:]} was {ours} for {describe_arm(spec, 'candidate')}"
    opening += f" against {theirs} for {describe_arm(spec, 'baseline')}"
    sign = -1 if comparison.effect == "lower" else 1
    basis = f"the same on all {spec.seeds} seeds" if comparison.deterministic else f"{spec.seeds} paired seeds"
    if comparison.interval:
        low, high = sorted(sign * end for end in comparison.interval)
        basis = f"95% interval {number(low)} to {number(high)}, {basis}"
    if comparison.effect == "none":
        return f"{opening}: no difference as large as {number(comparison.smallest_effect)} ({basis})."
    if comparison.effect == "unclear":
        return f"{opening}: these seeds do not establish a difference that matters ({basis})."
    ending = "as predicted" if comparison.effect == spec.predict else "against the prediction"
    return f"{opening}: {comparison.effect} by {number(abs(comparison.difference))} ({basis}), {ending}."


def _empty_wins(spec: Spec, result: Result, comparison: Comparison) -> list[str]:
    """Where the metric says less than it seems to: at its floor, at its ceiling, or bought with accuracy."""
    errors, losses = (
        [fmean(result.arms[side].values.get(name, [math.nan])) for side in SIDES]  # NaN fails every comparison below
        for name in ("energy_error", "infidelity")
    )
    if min(losses) > LOST_STATE:
        return [f"Both arms have lost the state (infidelity {number(min(losses))} or more), so neither is of use here."]
    if spec.metric not in SIZE_METRICS and max(errors) < OPTIMISER_TOLERANCE:
        return ["Both arms reach the exact energy, so this problem is too easy to tell them apart."]
    smaller, larger = errors if comparison.difference < 0 else errors[::-1]
    is_smaller = spec.metric in SIZE_METRICS and comparison.effect in ("lower", "higher")
    if is_smaller and smaller > larger + OPTIMISER_TOLERANCE:
        gap = f"its energy error is {number(smaller)} against {number(larger)}"
        return [f"The smaller circuit is also less accurate: {gap}."]
    return []


def _cautions(spec: Spec, result: Result, comparison: Comparison) -> list[str]:
    """What a careful reader would want to know before quoting the finding."""
    notes = ["The two arms have the same settings."] if spec.candidate == spec.baseline else []
    candidate, baseline = (result.arms[side].resources for side in SIDES)
    unequal = [
        f"{number(ours)} {name} against {number(baseline[name])}"
        for name, ours in candidate.items()
        if name in ("parameters", "CNOTs", "exponentials") and name in baseline
        if max(ours, baseline[name]) > NOTABLE_RATIO * min(ours, baseline[name])
    ]
    if unequal and spec.metric not in SIZE_METRICS and not set(spec.varies) <= {"layers", "steps", "gates", "bond"}:
        notes.append(f"The arms differ in size too: the candidate has {', and '.join(unequal)}.")
    oracle = family(spec.family).oracle
    if oracle and len(helped := [side for side in SIDES if oracle.items() <= getattr(spec, side).items()]) == 1:
        notes.append(f"Only the {helped[0]} is made from the exact state, which no practical method would have.")
    for side, arm in result.arms.items():
        if not spec.script and (leakage := fmean(arm.values.get("leakage", [0.0]))) > NOTABLE_LEAKAGE:
            notes.append(
                f"On average {leakage:.1%} of the {side}'s state lies outside the problem's particle sector, "
                "and that share of its energy belongs to other particle numbers."
            )
        if not spec.script and (missed := sum(arm.values.get("missed_target", ()))):
            notes.append(
                f"The {side} missed the target on {missed:g} of {spec.seeds} seeds; a miss counts as the limit + 1."
            )
        if spec.family != "optimizer" and (stopped := arm.resources.get("share of seeds out of budget", 0)) >= 0.25:
            notes.append(f"The {side} ran out of budget on {stopped:.0%} of seeds, so more training could change this.")
    notes += [] if spec.script else _empty_wins(spec, result, comparison)
    majority = comparison.higher_seeds - comparison.lower_seeds
    if comparison.effect in ("lower", "higher") and majority * comparison.difference < 0:
        notes.append("A few seeds carry the mean: on more of them the difference goes the other way.")
    if comparison.effect == "unclear" and spec.seeds >= FEW_SEEDS and abs(majority) >= 0.8 * spec.seeds:
        way, most = max(
            ("lower", comparison.lower_seeds), ("higher", comparison.higher_seeds), key=lambda pair: pair[1]
        )
        notes.append(f"The candidate was {way} on {most} of {spec.seeds} seeds, but the verdict rests on the mean.")
    if (comparison.p_value or 0) < ALPHA <= (comparison.adjusted_p_value or 0):
        notes.append("Alone it would be significant, but not among the earlier attempts at this question.")
    if not comparison.deterministic and spec.seeds < FEW_SEEDS:
        notes.append(f"With {spec.seeds} seeds the interval leans on the differences being normally distributed.")
    return notes
