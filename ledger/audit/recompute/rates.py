"""Success rates that rest on few trials."""

import math
import re
from collections.abc import Iterator

from ledger.audit.manuscript import DISCLAIMER, Manuscript, Statement, affirmed, anyone
from ledger.audit.spelling import words
from ledger.records.audit import Finding

SMALL = 30
_TRIALS = (
    r"(?:runs?|trials?|seeds?|instances?|attempts?|tests?|cases?|repetitions?|repeats|experiments?|restarts?|starts"
    r"|initiali[sz]ations?|problems?|graphs?|molecules?|circuits?|samples?|devices?|chips?|shots?|tasks?|times"
    r"|prompts?|reali[sz]ations?|executions?|benchmarks?|sessions?|queries|examples?|syndromes?|events?|faults?|pairs"
    r"|junctions?|resonators?|wafers?|formulas?|puzzles?|questions?|targets?|jobs?|tries|cool-?downs?|geometries"
    r"|hamiltonians|inputs?|images?|occasions|days|patterns?|programs?)"
)
_COUNT = rf"(?<![\w.=≥≤-])(?<![=≥≤] )(\d{{1,7}}) (?!(?:qubit|layer)\b)(?:[\w-]+,? ){{0,4}}?{_TRIALS}\b"
_K_OF_N = re.compile(
    r"(?<![\w.^/-])(\d{1,7})(?: [a-z]+){0,2} (?:out of|of) (?:the |our |these |those |all )?(\d{1,7})(?![\w%-]"
    rf"|\.\d)|(?<![\w.^/=-])(?<!= )(\d{{1,7}})(?:/| successes in )(\d{{1,7}})(?= (?:[\w-]+ ){{0,3}}{_TRIALS}"
    r"| (?!of)(?:[a-z]+ )?[a-z]{3,}s\b| ?\(\d|(?<=\d\d)[.,;]? *$)",
)
_OF_N_K = re.compile(
    rf"\b(?:[Oo]ut of|Of|Among|In|Across|Over) (?:the )?{_COUNT}[^.;\d]{{0,50}}? (\d{{1,7}})(?= [a-z])"
)
_N_THEN_K = re.compile(
    r"(?<![\w.=-])(\d{1,7}) (?:[a-z-]+ ){0,2}[a-z]{3,}s(?: [a-z]+){0,2}(?:,? of which|,? and (?:it |we )?(?:found"
    r"|solved|\w+ed in)|;) (\d{1,7})(?= (?![a-z-]+s\b)[a-z]|[,.] )"
)
_ALL_OF_N = re.compile(
    r"\b(?:all|each|every one|none|(?:no|0|without a single|without any) (?:\w+ ){1,3}?(?:in|across|over|among))"
    rf"(?: of)?(?: the| our| these)? {_COUNT}",
    re.I,
)
_OF_THEM = re.compile(
    r"(?<![\w.])(\d{1,7}) of (?:them|these|which|those)\b|\b(?:in|and|which|solved|passed|answered) (\d{1,7})"
    r"(?: \w+ed)?[,.;](?!\d)"
)
_TRIED_ON = re.compile(r"\b(?:tested|tried|evaluated|applied|ran|run|gave|fabricated)\b[^.;\d]{0,40} (\d{1,7}) [a-z]+")
_EVERY_TIME = words(
    r"(?:every|each) (?:single )?(?:time|one|case|run|trial|attempt|instance|occasion|test)|all of (?:them|which"
    r"|these)|all (?:\d+ )?(?:\w+ )?(?:succeeded|converged|passed|reached|worked|were|returned|found)"
    r"|all \d+(?=[,.;])|in all cases|each of (?:them|which)|(?:none|never)...(?:fail|miss|err|stall|diverg|lost)\w*"
    r"|(?:no|0|without(?: a single| any)?) (?:\w+ )?failures?|100%|in each"
)
_SUCCESS = words(
    r"succe\w+|converg\w+|solv\w+|found|finds?|reach\w+|correct\w*|pass\w*|fail\w*|miss\w*|recover\w*|identif\w+"
    r"|w[io]ns?|beat\w*|work\w+|return\w+|detect\w+|flag\w+|caught|achiev\w+|attain\w+|outperform\w*|hit|match\w+"
    r"|valid|met|classif\w+|repair\w+|fix\w+|reject\w+|fell|land\w+|stayed|surviv\w+|complet\w+|held|gave|produced"
    r"|optimal|right|lost|violat\w+"
)
_DEPENDABLE = words(
    r"(?:reliab|dependab|infallib)\w+|always|never (?:fail|miss|err)\w*|guarantee\w*|(?:fail|fool) ?(?:safe|proof)"
    r"|failure free|error free|lossless|(?:failure|error) (?:rate|probability)...(?:0(?![.\d]\d)|negligible|nil)"
    r"|perfect(?:ly)? (?:\w+ )?(?:success|record|rate|accuracy|score|yield|reliab\w+)|(?:with )?certainty"
    r"|can be (?:trusted|relied|counted)|(?:does not|cannot|will not) fail|unattended|robustly|is (?:\w+ )?robust"
    r"|consistently|production ready|flawless\w*|eliminates?...failures?|every time|invariably|deterministic success"
    r"|without fail"
)
_RATE = words(
    r"\d[\d.]*% (?:\w+ ){0,2}(?:rate|success\w*|reliab\w+|accura\w+|yield|probability|of (?:the time|all|cases))",
    r"(?:rate|probability|reliability|accuracy|yield)...(?:of|is|at|to|exceeds|above) (?:\w+ ){0,2}(?:\d[\d.]*%"
    r"|0\.\d+|1|unity)",
)
INTERVAL = words(
    r"wilson|clopper|(?:confidence|credible|binomial|score) (?:intervals?|bounds?|limits?)|(?-i:CI)"
    r"|95% (?:\w+ )?interval|rule of 3|between \d+% and \d+%|\d+% (?:to|and) \d+%|as low as"
    r"|lower (?:confidence )?(?:bound|limit)|fisher's exact"
)
_TOO_FEW = words(r"too (?:few|small)|preliminary|anecdot\w+|small sample|sample is small|so few|pilot|only indicative")


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval (Wilson 1927)."""
    z = 1.96
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    return max(0.0, (centre - spread) / (trials + z * z)), min(1.0, (centre + spread) / (trials + z * z))


def tallies(statement: Statement) -> Iterator[tuple[int, int]]:
    """Each `k of n` that it spells out."""
    found = [(int(m[1] or m[3]), int(m[2] or m[4])) for m in _K_OF_N.finditer(statement.text)]
    if re.search(r"= ?\d+/\w ?=|respectively", statement.text):
        return iter(())  # `18/29 at p = 5/p = 4` lists two values
    found = found or [(int(match[2]), int(match[1])) for match in _N_THEN_K.finditer(statement.text)]
    found = found or [(int(match[2]), int(match[1])) for match in _OF_N_K.finditer(statement.text)]
    return ((k, n) for k, n in found if k <= n and n > 1)


def small_tallies(manuscript: Manuscript) -> Iterator[tuple[Statement, int, int]]:
    """The authors' counts of successes among at most 30 trials, `all eight runs` included."""
    for statement in manuscript.statements:
        found = next(tallies(statement), None)
        if not (statement.has(_SUCCESS) or (found and anyone(manuscript.near(statement, 0, 1), _RATE))):
            continue
        k, n = found or _implied_tally(manuscript, statement)
        if 0 <= k <= n and 2 < n <= SMALL and statement.is_own:
            yield statement, k, n


def _implied_tally(manuscript: Manuscript, statement: Statement) -> tuple[int, int]:
    """A count that is not spelt as `k of n`, with n from the sentences before. (0, 0) if there is none."""
    if match := _ALL_OF_N.search(statement.text):
        return int(match[1]), int(match[1])
    part, is_perfect = _OF_THEM.search(statement.text), statement.has(_EVERY_TIME)
    if not (part or is_perfect or statement.has(_RATE, words("success|pass|detection|win"))):
        return 0, 0
    before = " ".join(other.text for other in manuscript.near(statement, 2, 0))
    counts = re.findall(_COUNT, before) or _TRIED_ON.findall(before) or re.findall(r"\ball (\d{1,7})[,.;]", before)
    n = max(map(int, counts), default=0)
    if part or is_perfect:
        return int(part[1] or part[2]) if part else n, n
    successes = [quantity.size * n for quantity in statement.quantities if quantity.unit == "%"]
    return next(((round(k), n) for k in successes if abs(k - round(k)) < 0.06), (0, 0))


def small_samples(manuscript: Manuscript) -> Iterator[Finding]:
    """A rate or a promise of reliability, from few trials, with no interval and no word of caution."""
    reported: set[Statement] = set()
    for statement, k, n in small_tallies(manuscript):
        around = manuscript.near(statement, 4)
        if affirmed(around, INTERVAL) or anyone(around, _TOO_FEW) or anyone(around, DISCLAIMER):
            continue
        if any(total > SMALL for other in around for _, total in tallies(other)):
            continue
        claims = [other for other in manuscript.near(statement, 0, 3) if other.asserts(_RATE)]
        claims += [other for other in manuscript.near(statement, 0, 3) if other.asserts(_DEPENDABLE)]
        if not claims and re.search(rf"\((?:{100 * k // n}|{round(100 * k / n)})(?:\.\d)?%\)", statement.text):
            claims = [statement]
        drawn = manuscript.conclusion(statement) if any(tallies(statement)) and not manuscript.if_brief else None
        if not claims and drawn and drawn is not statement and drawn.has(words("therefore|thus|hence|conclude")):
            claims = [drawn]
        if claims and reported.isdisjoint(claims):
            reported.update(claims)
            low, high = wilson(k, n)
            explanation = f"{k} of {n} gives a 95% Wilson interval of {low:.0%} to {high:.0%}, and the text gives none."
            is_modest = n > 20 and not any(claim.asserts(_DEPENDABLE) for claim in claims)
            is_firm = any(tallies(statement)) and anyone(manuscript.near(statement, 0, 1), _RATE)
            severity = "low" if is_modest else None if is_firm else manuscript.if_brief
            yield manuscript.finding("small-sample-rate", claims[0], explanation, severity)
