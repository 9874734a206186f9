"""A simulation without noise, ranked against a result from a device."""

import re
from collections.abc import Iterator

from ledger.audit.manuscript import (
    BASELINE,
    DISCLAIMER,
    INFERENCE,
    OURS,
    SUPERIOR,
    THEIRS,
    THEREFORE,
    Manuscript,
    Statement,
    affirmed,
    anyone,
    is_affirmed,
)
from ledger.audit.spelling import words
from ledger.records.audit import Finding

_IDEAL = words(
    r"(?:decoherence|loss|dissipation) free(?! subs)",
    r"(?:noise ?less|noise free|error free|ideal(?:i[sz]ed)?|perfect)(?:ly)?...(?:simulat|emulat|numeric"
    r"|state ?vector)\w+",
    r"(?:simulat|emulat)\w+...(?:without (?:any )?(?:noise|decoherence|errors?)|(?:no|0) (?:\w+ )?(?:noise"
    r"|decoherence)|(?:perfect|ideal|error free|noiseless) (?:gates|qubits|operations)|noise (?:\w+ )?(?:off"
    r"|disabled)|absence of noise)",
    r"state ?vector|exact(?:ly)? (?:\w+ )?(?:simulat|emulat)\w+|(?:simulat|emulat)\w+ exactly|unitary (?:simulation"
    r"|evolution)",
    r"(?:perfect|ideal|error free|noiseless) (?:gates|qubits|operations|unitaries)|closed system|without decoherence",
    r"(?:no|neither|leav\w+ out|left out|excluding|neglect\w*|ignor\w+|omit\w*|without|free of) (?:\w+ )?(?:noise"
    r"|decoherence|dephasing|(?:gate|readout) errors?|loss(?:es)?)",
    r"matrix (?:multiplication|exponentiation)|exact (?:arithmetic|expectation values|linear algebra|amplitudes)"
    r"|lossless",
    r"exactly from the (?:wave ?function|state)|(?:comput|calculat|evaluat)\w+...(?:exactly|classically)|flawless"
    r"|(?:error|noise) (?:rates? |levels? )?(?:set )?to 0|unitary dynamics|noise ?less|noise free"
    r"|noise (?:\w+ ){0,2}(?:off|disabled)",
)
_SIMULATED = words(
    r"(?:we|our)...(?:simulat|emulat)\w+|(?:simulat|emulat)\w+...(?:our|we)|simulated|emulated"
    r"|(?:we|our)...(?:modelled|theory|predicts?)|(?:we|our)...numerically|in silico",
    r"(?:integrat|solv)\w+ the (?:\S+ )?schr\w+|on an? (?:\w+ )?(?:laptop|workstation|gpu|simulator)",
)
_DEVICE = words(
    r"hardware(?! efficient)|devices?|processors?|chips?|qpus?|machine(?! learning| precision)|annealer|laborator\w+"
    r"|ibmq?\w*|ionq|quantinuum|rigetti|sycamore|d wave|trapped ions?|ion traps?|superconducting|transmons?"
    r"|neutral atoms?|experiment(?:al(?! results| evaluation)|ally)|(?<!numerical.)(?<!our.)experiments?(?! show"
    r"| demonstrate| on)|google|quantum computer"
)
_MEASURED = words(
    r"report\w+|measured|achieved|obtained|reached|ran|run|executed|record\w*|observed|gave|attained|managed|found"
    r"|published|quoted?|yielded|scored|demonstrat\w+|results?|values?|figures?|data"
)
_LEVEL = words(
    r"(?:with|using) the (?:\w+ )?(?:coherence times|error rates|error budget|noise)",
    r"noise models?|noisy (?:\w+ )?(?:simulat|emulat)\w+|our...on (?:\w+ )?experimental data|experimental data, our",
    r"calibrat\w+|same (?:\S+ ){0,4}(?:device|hardware|processor|chip|noise"
    r"|machine|simulat\w+|conditions|backend|qpu|setting|assumptions)|identical (?:\w+ )?(?:noise|conditions)"
    r"|like for like|equal footing|interleav\w+",
    r"both...(?:simulat\w+|noise ?less|ideal|hardware|device|processor)",
    r"(?:we|also) (?:then |also )?(?:ran|executed|implemented|deployed) (?:it|our|the new|the proposed"
    r"|both)...on (?:\S+ ){0,3}(?:device|hardware|processor|chip|machine|ibm\w*|qpu)",
)
_NOISE_ADDED = words(
    r"(?:added|adding|includ\w+|with|under|injected|modell?ing)(?: (?!no\b)\S+){0,5} (?:noise|errors|error (?:rates"
    r"|budget)|dephasing|decoherence|loss)(?! (?:\w+ )?(?:off|disabled))",
)
#: What parts the two sides of a comparison within one clause.
_SIDES = words(
    r"than|against|versus|vs|compared (?:with|to)|(?:surpass|exceed|beat|outperform|eclips|dwarf)\w*|above|below"
    r"|ahead of|improv\w+ (?:up)?on|up from"
)
_NOT_COMPARABLE = words(
    r"not (?:\w+ ){0,2}(?:compar\w+|ranked)|upper bound|only (?:to|for|as)|for context|incomparable|unfair"
)


def hardware_irrelevant_comparison(manuscript: Manuscript) -> Iterator[Finding]:
    """The authors' noiseless simulation is said to beat what a rival did on a device."""
    simulations = [other for s in manuscript.where(_SIMULATED) for other in manuscript.near(s, 0, 1)]
    mentions_noise = anyone(simulations, words(r"nois[ey]\w*|decoherence|error rates?|depolari\w+|realistic"))
    for ideal in manuscript.where(_IDEAL) or ([] if mentions_noise else manuscript.where(_SIMULATED)):
        around, wider = manuscript.near(ideal, 5), manuscript.near(ideal, 12)
        devices = [statement for statement in around if statement.index and _is_rival_on_device(manuscript, statement)]
        devices = [s for s in devices if ideal.has(_IDEAL) or (s is not ideal and (s.has(THEIRS) or s.has(BASELINE)))]
        if not devices or not any(s.has_result for s in manuscript.near(ideal, 0, 2)) or not _is_own_side(ideal):
            continue
        is_noisy = any(is_affirmed(_NOISE_ADDED, c) and not _IDEAL.search(c) for s in wider for c in s.clauses)
        is_run_too = (
            ideal.has(OURS, _DEVICE)
            and len(ideal.quantities) > 1
            and not ideal.has(THEIRS)
            and not ideal.has(BASELINE)
            and devices[-1] is not ideal
        )
        if (
            is_noisy
            or is_run_too
            or affirmed(wider, _LEVEL)
            or anyone(wider, _NOT_COMPARABLE)
            or anyone(around, DISCLAIMER)
        ):
            continue
        for claim in around:
            is_ranking = (claim.asserts(SUPERIOR) and claim.is_own) or (
                claim.has(INFERENCE) and claim is manuscript.conclusion(claim, 1)
            )
            if claim.index >= max(ideal.index, devices[0].index) and is_ranking:
                explanation = (
                    f"A simulation without noise ({manuscript.place(ideal)}) is ranked against a result from a device "
                    f"({manuscript.place(devices[0])}). Noise alone could explain the gap."
                )
                is_firm = devices[0].has(THEIRS) and claim.has(OURS, THEREFORE, _DEVICE) and ideal.has(_IDEAL)
                severity = None if is_firm else manuscript.if_brief
                yield manuscript.finding("hardware-irrelevant-comparison", claim, explanation, severity)


def _is_own_side(statement: Statement) -> bool:
    """Whether the simulation is the authors'.

    A citation that follows `against` credits the rival's result, and not the simulation before it.
    """
    first, *rest = _SIDES.split(statement.text)
    if rest and not _IDEAL.search(first) and BASELINE.search(rest[0]) and not OURS.search(" ".join(rest)):
        return not statement.has(_IDEAL)  # the noiseless one is the baseline
    return statement.is_own or bool(rest and _IDEAL.search(first) and not THEIRS.search(first))


def _is_rival_on_device(manuscript: Manuscript, statement: Statement) -> bool:
    is_rivals = statement.has(THEIRS) or statement.has(BASELINE)
    return any(s.has_result for s in manuscript.near(statement, 0, 1)) and any(
        _DEVICE.search(clause) and not _IDEAL.search(clause) and (is_rivals or not OURS.search(clause))
        for whole in statement.clauses
        for clause in (_SIDES.split(whole) if _IDEAL.search(whole) else [whole])
        if _MEASURED.search(clause) or is_rivals or re.search(r"\d\.\d|\d%", clause)
    )
