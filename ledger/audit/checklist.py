"""The eight-point rigour checklist. A point passes on a quotation or a recomputation, never on a word alone."""

import re
from collections.abc import Sequence

from ledger.audit.fallacies.dominance import DOMINANCE
from ledger.audit.fallacies.magnitudes import DOUBLE_PRECISION, SINGLE_PRECISION
from ledger.audit.fallacies.tools import LANGUAGE_MODEL, VENDORS
from ledger.audit.manuscript import OURS, SUPERIOR, Manuscript, Statement, affirmed, anyone, shorten
from ledger.audit.recompute.rates import INTERVAL, small_tallies
from ledger.audit.recompute.ratios import recomputable
from ledger.audit.spelling import words
from ledger.records.audit import Check, Finding

#: The findings that fail each point.
_FAILED_BY = {
    "current-baselines": ("cherry-picked-baseline", "hardware-irrelevant-comparison", "mapping-by-convenience"),
    "tolerance-aware-dominance": ("ad-hoc-precision-floor", "pareto-cherry-picked-axes"),
    "recomputable-ratios": ("ratio-mismatch",),
    "wilson-intervals": ("small-sample-rate",),
    "multi-vendor-prediction": ("cross-llm-theatre",),
    "reported-failures": (),
    "float64-reference": (),
    "rerunnable-claim-audit": (),
}
_Verdict = tuple[str, str, Statement | None]

_COMPARISON = words(r"(?:compar|benchmark)\w+...(?:with|against|to)|outperform\w*|baselines?")
_ERROR_BARS = words(
    r"error bars?...(?:represent|show|denote|indicate|are)|(?:shaded|bands?)...standard (?:error|deviation)"
)
_SETBACK = words(
    r"(?:our|the proposed|the new) (?:\S+ ){1,4}(?:fails?|failed|underperform\w*|(?:is|was) outperformed|breaks down"
    r"|(?:performs?|performed|does|did|is|was) (?:\w+ )?worse|(?:does|did) not (?:outperform|improve|converge|beat"
    r"|reach))",
    r"we (?:\w+ )?(?:observed?|found|find|saw|see) no (?:\w+ )?(?:improvement|advantage|gain|benefit)",
)
_CIRCUMSTANCE = words(r"for|when|on|at|beyond|above|below|than|by")
_CODE = words(r"code|scripts?|software|implementation|notebooks?|repository")
_DATA = words(r"data(?:sets?)?")
_SHARED = words(r"availab\w+|released?|provided?|found|hosted|deposited|archived|open source\w*|accessible")
_ADDRESS = re.compile(
    r"(?i)(?:github|gitlab|codeberg)\.\w+/\S+|zenodo[./]\S+|figshare\.\S+|osf\.io/\S+|https?://\S+/\S+"
)
_STATEMENTS = {
    "data availability": words(r"data (?:and code )?availability|availability of data"),
    "code availability": words(r"code (?:and data )?availability|availability of code"),
    "author contributions": words(r"authors?'?s? contributions?"),
    "competing interests": words(r"competing (?:financial )?interests?|conflicts? of interests?"),
}


def checklist(manuscript: Manuscript, findings: Sequence[Finding]) -> list[Check]:
    """The eight points. Only a whole paper can fail one by leaving something out."""
    is_whole = manuscript.is_whole and any(section.role == "references" for section in manuscript.document.sections)
    verdicts = (
        _baselines(manuscript),
        _dominance(manuscript),
        _ratios(manuscript),
        _intervals(manuscript),
        _vendors(manuscript),
        _failures(manuscript),
        _precision(manuscript),
        _rerunnable(manuscript, is_whole),
    )
    checks = []
    for (name, faults), (status, reason, source) in zip(_FAILED_BY.items(), verdicts, strict=True):
        evidence, location = (
            (shorten(source.quote), manuscript.document.locate(source.start)) if source else (None, None)
        )
        if fault := next((f for f in findings if f.name in faults and f.at_least("medium")), None):
            status, reason, evidence, location = "FAIL", fault.explanation, fault.evidence, fault.location
        checks.append(Check(name=name, status=status, reason=reason, evidence=evidence, location=location))
    return checks


def missing_statements(manuscript: Manuscript, wanted: Sequence[str]) -> list[str]:
    """Those of a journal's statements that the text lacks."""
    return [name for name in wanted if not _STATEMENTS[name].search(manuscript.document.text)]


def _baselines(manuscript: Manuscript) -> _Verdict:
    compared = [statement for statement in manuscript.claims(_COMPARISON) if statement.has(OURS)]
    if source := next((statement for statement in compared if statement.has_result), None):
        return (
            "PARTIAL",
            "There is a comparison with numbers. Whether its baselines are the strongest needs a reader.",
            source,
        )
    return "NOT-ASSESSED", "No comparison with numbers was recognised.", None


def _dominance(manuscript: Manuscript) -> _Verdict:
    claims = manuscript.claims(DOMINANCE) + manuscript.claims(SUPERIOR)
    if not claims:
        return "NOT-APPLICABLE", "No claim to beat a rival was recognised.", None
    for claim in claims:
        for statement in manuscript.near(claim, 2):
            if (
                sum(bool(q.error) for s in manuscript.near(statement, 0, 1) for q in s.quantities) > 1
                and "±" in statement.text
            ):
                return "PASS", "The compared values carry uncertainties, and no gain lies within them.", statement
    if source := affirmed(manuscript.statements, _ERROR_BARS):
        return "PARTIAL", "The figures have error bars, which this audit cannot read.", source
    return "NOT-ASSESSED", "An advantage is claimed, but no uncertainties were found to test it with.", None


def _ratios(manuscript: Manuscript) -> _Verdict:
    if not (ratios := recomputable(manuscript)):
        return "NOT-APPLICABLE", "No ratio or percentage change was recognised.", None
    good = [statement for statement, is_reproduced in ratios if is_reproduced]
    reason = f"{len(good)} of {len(ratios)} ratios can be recomputed from numbers beside them."
    if len(good) == len(ratios):
        return "PASS", reason, good[0]
    return "PARTIAL" if good else "NOT-ASSESSED", reason, next(statement for statement, ok in ratios if not ok)


def _intervals(manuscript: Manuscript) -> _Verdict:
    if not (small := [statement for statement, _, _ in small_tallies(manuscript)]):
        return "NOT-APPLICABLE", "No count of successes among 30 trials or fewer was recognised.", None
    for statement in small:
        interval = affirmed(manuscript.near(statement, 2), INTERVAL)
        if not interval or len(interval.quantities) < 2:
            return "PARTIAL", "A small count has no interval, though no firm rate is drawn from it.", statement
    return "PASS", "Each small count has an interval.", small[0]


def _vendors(manuscript: Manuscript) -> _Verdict:
    used = [statement for statement in manuscript.statements if statement.is_own]
    named = {vendor: source for vendor, pattern in VENDORS.items() if (source := anyone(used, pattern))}
    if not anyone(used, LANGUAGE_MODEL) or not named:
        return "NOT-APPLICABLE", "No result rests on a named language model.", None
    return "PASS" if len(named) > 1 else "PARTIAL", f"Models are named from: {', '.join(named)}.", [*named.values()][-1]


def _failures(manuscript: Manuscript) -> _Verdict:
    for statement in manuscript.claims(_SETBACK):
        if statement.has(_CIRCUMSTANCE):
            return (
                "PASS" if statement.quantities else "PARTIAL",
                "A case in which the method loses is reported.",
                statement,
            )
    return "NOT-ASSESSED", "No report of a losing case was recognised; one may be worded otherwise.", None


def _precision(manuscript: Manuscript) -> _Verdict:
    computed = manuscript.where(words(r"comput\w+|evaluat\w+|simulat\w+|calculat\w+|diagonali\w+|stored|performed"))
    if source := affirmed(computed, DOUBLE_PRECISION):
        return (
            "PARTIAL" if not source.quantities else "PASS",
            "The text says that it computes in double precision.",
            source,
        )
    if source := affirmed(computed, SINGLE_PRECISION):
        return "FAIL", "Only single precision is mentioned.", source
    return "NOT-ASSESSED", "The text does not state its floating-point precision.", None


def _rerunnable(manuscript: Manuscript, is_whole: bool) -> _Verdict:
    offers = [s for s in manuscript.statements if (s.has(_CODE) or s.has(_DATA)) and s.has(_SHARED)]
    linked = [
        s for s in offers if s.affirms(_SHARED) and (s.has(_ADDRESS) or ("[ref]" in s.text and s.role != "background"))
    ]
    if source := anyone(linked, _CODE, _ADDRESS):
        return "PASS", "Code is offered at an address, which this audit did not visit.", source
    if linked:
        return "PARTIAL", "Data or code is offered, but no address of code is given in the sentence.", linked[-1]
    if source := anyone(offers, words("request")):
        return "FAIL", "Code or data is available only on request.", source
    if is_whole and not offers and not _ADDRESS.search(manuscript.document.text):
        return "FAIL", "The paper gives no address of code or data.", None
    return "NOT-ASSESSED", "No offer of code or data was recognised.", None
