"""Several experiments side by side."""

from collections.abc import Sequence
from typing import Any

from ledger.experiments.read import Experiment
from ledger.experiments.report import interval_text, p_text
from ledger.experiments.specs import complete_arms, describe, describe_arm
from ledger.experiments.statistics import adjusted
from ledger.experiments.verdicts import means, number
from ledger.records.experiment import SIDES


def side_by_side(experiments: Sequence[Experiment]) -> tuple[list[dict[str, Any]], list[list[str]]]:
    """Each experiment as data, and the rows of a table with a column for each. p is corrected across them all."""
    comparisons = {one.id: one.verdict.comparison for one in experiments if one.verdict and one.verdict.comparison}
    raw = {id: comparison.p_value for id, comparison in comparisons.items() if comparison.p_value is not None}
    joint = dict(zip(raw, adjusted(list(raw.values())), strict=True))
    shared = {k for k, v in experiments[0].spec.problem.items() if all(e.spec.problem.get(k) == v for e in experiments)}
    data, columns = [], []
    for one in experiments:
        spec, comparison = complete_arms(one.spec), comparisons.get(one.id)
        facts = {"id": one.id, "verdict": one.verdict_name, "verified": one.verified, "spec": spec}
        data.append(facts | {"comparison": comparison, "joint_p_value": joint.get(one.id)})
        measured = ["–"] * 4
        if comparison:
            measured = [*means(comparison), number(comparison.difference), interval_text(comparison)]
        columns.append(
            [
                one.id,
                describe({key: value for key, value in spec.problem.items() if key not in shared}) or "the same",
                *(describe_arm(spec, side) for side in SIDES),
                f"{spec.predict} {spec.metric}",
                f"{spec.seed_range[0]} to {spec.seed_range[-1]}",
                *measured,
                p_text(joint.get(one.id)),
                (one.verdict_name or one.status) + (", unverified" if comparison and not one.verified else ""),
            ]
        )
    labels = ["", "problem", *SIDES, "prediction", "seeds", "candidate's mean", "baseline's mean", "difference"]
    labels += ["95% interval", "p, across these", "verdict"]
    return data, [list(row) for row in zip(labels, *columns, strict=True)]
