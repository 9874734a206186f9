"""An experiment's report, plot and log, which follow from its records alone."""

import math
from statistics import fmean, stdev

from ledger.experiments.family import Axes, family
from ledger.experiments.specs import complete_arms, describe, describe_arm
from ledger.experiments.verdicts import means, number
from ledger.plots import Series, chart
from ledger.records.experiment import (
    LOG_FILE,
    METRICS_FILE,
    PLOT_FILE,
    REPORT_FILE,
    SIDES,
    SPEC_FILE,
    Comparison,
    Result,
    Spec,
    Verdict,
)
from ledger.records.ids import paper_url
from ledger.records.markdown import count, escape, join_blocks, link, table

_MARKS = {True: "Passed", False: "**Failed**", None: "Not made"}
_EXPORTS = "For other simulators, `results/` also holds the first seed's trained circuits and their Hamiltonian."
_EFFECTS = {"lower": "lower", "higher": "higher", "none": "no effect", "unclear": "unclear"}


def pages(id: str, registered: Spec, result: Result, verdict: Verdict) -> dict[str, str]:
    """The report and, unless the run was rejected, the plot, by path from the experiment's folder."""
    spec = complete_arms(registered)
    standing = verdict.verdict.capitalize() + (
        ", but unverified" if verdict.comparison and not verdict.verified else ""
    )
    versions = ", ".join(f"{name} {version}" for name, version in result.versions.items())
    sections = [
        f"# {escape(spec.hypothesis)}",
        f"**{standing}.** {escape(verdict.finding)}",
        "\n".join(f"- {escape(caution)}" for caution in verdict.cautions),
        *(_results(spec, result, verdict, verdict.comparison) if verdict.comparison else ()),
        *_plan(spec),
        *_context(spec, verdict),
        "## Validator's notes",
        table(["Check", "Outcome", "Note"], [[c.name, _MARKS[c.passed], escape(c.note)] for c in verdict.checks]),
        "## Reproduce",
        f"```sh\nledger experiment run {id} --again\n```",
        f"From the {link('spec', SPEC_FILE)} come the {link('metrics', METRICS_FILE)} and the {link('log', LOG_FILE)}."
        + (f" The run took {result.runtime_seconds:g} s with {escape(versions)}." if result.arms else ""),
        _EXPORTS
        if family(spec.family).export and any("CNOTs" in arm.resources for arm in result.arms.values())
        else "",
    ]
    report = {REPORT_FILE: join_blocks(*sections)}
    return report | ({PLOT_FILE: _plot(spec, result)} if verdict.comparison else {})


def run_log(spec: Spec, result: Result, output: str) -> str:
    """The registered metric of each trial, then the end of what the run printed."""
    lines = [
        f"{side} seed {seed}: {spec.metric} = {value:.10g}"
        for side, arm in result.arms.items()
        for seed, value in zip(result.seeds, arm.values[str(spec.metric)], strict=True)
    ]
    if result.failure:
        lines.append(f"Failed: {result.failure}.")
    return "\n".join(lines + (["", "Output:", output.rstrip()] if output.strip() else [])) + "\n"


def interval_text(comparison: Comparison) -> str:
    """The interval, or why there is none."""
    if comparison.interval:
        return " to ".join(map(number, comparison.interval))
    return "deterministic" if comparison.deterministic else "too few seeds"


def p_text(p_value: float | None) -> str:
    """Neither test can be trusted far into its tail."""
    return "–" if p_value is None else "< 0.001" if p_value < 1e-3 else f"{p_value:.2g}"


def _results(spec: Spec, result: Result, verdict: Verdict, main: Comparison) -> list[str]:
    kind = family(spec.family)
    rows = [
        [
            f"**{escape(kind.metric(c.metric).label)}**" if c is main else escape(kind.metric(c.metric).label),
            *means(c),
            number(c.difference),
            interval_text(c),
            escape(p_text(c.adjusted_p_value)),
            _EFFECTS[c.effect],
        ]
        for c in (main, *verdict.others)
    ]
    notes = ["Means over seeds." + (" Only the first row decides the verdict." if verdict.others else "")]
    notes.append(f"The candidate was lower on {count(main.lower_seeds, 'seed')} and higher on {main.higher_seeds}.")
    if main.effect_size is not None:
        notes.append(f"The difference is {number(abs(main.effect_size))} times the standard deviation within an arm.")
    if exact := set(result.arms["candidate"].values.get("exact_energy", ())):
        notes.append(
            f"The exact energy is {result.summary['exact_energy']:.8g}{' on average' if len(exact) > 1 else ''}."
        )
    used = [result.arms[side].resources for side in SIDES]
    costs = [[escape(name), *(number(r[name]) if name in r else "–" for r in used)] for name in used[0] | used[1]]
    band = "the median over seeds, in a band from the 10th to the 90th percentile"
    return [
        "## Result",
        f"![Both arms, with error bands]({PLOT_FILE})",
        f"Each line is {band if _curve_axes(spec, result) else 'the mean so far, in a band of two standard errors'}.",
        table(["Metric", "Candidate", "Baseline", "Difference", "95% interval", "Corrected p", "Reading"], rows),
        " ".join(notes),
        table(["Resources", "Candidate", "Baseline"], costs) if costs else "",
    ]


def _plan(spec: Spec) -> list[str]:
    kind, baseline = family(spec.family), spec.baseline or {}
    rows = [
        [f"**{escape(key)}**" if key in spec.varies else escape(key)]
        + [escape(arm[key]) if key in arm else "–" for arm in (spec.candidate, baseline)]
        for key in spec.candidate | baseline
    ]
    idle = {key for key in ("g", "noise", "readout", "charge", "spin", "frozen") if not spec.problem.get(key)}
    idle |= set() if str(spec.metric).endswith("_to_target") else {"target"}
    problem = {key: value for key, value in spec.problem.items() if spec.script or key not in idle}
    return [
        "## Plan",
        f"**Problem:** {escape(describe(problem) or 'as the script defines it')}.",
        table(["Setting", "Candidate", "Baseline"], rows) if rows else "",
        f"**Prediction:** the candidate's {escape(kind.metric(str(spec.metric)).label)} is {spec.predict}, by at least "
        f"{spec.smallest_effect:g}, over seeds {spec.seed_range[0]} to {spec.seed_range[-1]}.",
        f"**Method ({spec.family}):** {kind.method}",
        f"**What this can show:** {kind.limits}",
    ]


def _context(spec: Spec, verdict: Verdict) -> list[str]:
    papers = [f"- {link(id, paper_url(id))} {escape(verdict.titles.get(id, ''))}".rstrip() for id in spec.papers]
    attempts = [f"- {link(one.id, f'../{one.id}/{REPORT_FILE}')}: {one.verdict}" for one in verdict.earlier]
    scope = "The verdict is on the hypothesis above, at this size. It is not a verdict on a paper."
    return [
        *(["## Papers", "\n".join(papers), scope] if papers else []),
        f"It tests the idea {link(spec.idea, f'../../ideas/{spec.idea}/idea.md')}." if spec.idea else "",
        *(
            ["## Earlier attempts", "\n".join(attempts), "The p value above is corrected for these."]
            if attempts
            else []
        ),
    ]


def _curve_axes(spec: Spec, result: Result) -> Axes | None:
    return family(spec.family).axes(spec) if all(arm.curve for arm in result.arms.values()) else None


def _plot(spec: Spec, result: Result) -> str:
    """The family's curves or, where there are none, the registered metric's mean as the seeds come in."""
    axes, series = _curve_axes(spec, result), []
    for side in SIDES:
        arm, label = result.arms[side], f"{side}: {describe_arm(spec, side)}".removesuffix(f": the {side}")
        if axes and arm.curve:
            series.append(Series(label, arm.curve.x, arm.curve.middle, arm.curve.low, arm.curve.high))
            continue
        values = arm.values[str(spec.metric)]
        counts = sorted({*range(min(5, spec.seeds), spec.seeds, math.ceil(spec.seeds / 30)), spec.seeds})
        bands = [(fmean(values[:n]), 2 * stdev(values[:n]) / math.sqrt(n)) for n in counts]
        middle, low, high = ([mean + sign * error for mean, error in bands] for sign in (0, -1, 1))
        series.append(Series(label, counts, middle, low, high))
    axes = axes or Axes("seeds", family(spec.family).metric(str(spec.metric)).label, log_y=False)
    title = f"{axes.y[:1].upper()}{axes.y[1:]} against {axes.x}"
    return chart(series, title=title, x_label=axes.x, y_label=axes.y, log_x=axes.log_x, log_y=axes.log_y)
