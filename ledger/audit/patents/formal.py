"""Faults of form in claims, and claims that physics forbids."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ledger.audit.detect import gravest_first
from ledger.audit.manuscript import is_affirmed, make_finding
from ledger.audit.patents.claims import ancestors
from ledger.audit.spelling import respell, words
from ledger.records.audit import Finding, Severity
from ledger.records.patent import Patent, PatentClaim

#: For each filing standard, the rules on clarity, on dependent claims and on operability.
RULES: dict[str, tuple[str, ...]] = {
    "uspto": ("35 U.S.C. § 112(b)", "35 U.S.C. § 112(d) and (e)", "35 U.S.C. §§ 101 and 112(a)"),
    "epo": ("Article 84 EPC", "Rule 43(4) EPC", "Articles 57 and 83 EPC"),
    "pct": ("PCT Article 6", "PCT Rule 6.4", "PCT Articles 5 and 33(4)"),
}
RULES["multi"] = tuple("; ".join(rules) for rules in zip(*RULES.values(), strict=True))

_ENDS_PHRASE = words(
    r"of|to|in|on|at|by|for|from|with|within|without|into|onto|upon|over|under|between|through|via|across|along|about"
    r"|as|per|and|or|but|that|which|when|while|where\w*|such|so|if|than|then|a|an|the|said|each|both|is|are|be|being"
    r"|has|have|having|can|may|will|not|further|also|during|after|before|until|using|based|responsive|according"
    r"|relative|adjacent|there\w+|\w{3,}ly|(?:compris|includ|defin|consist|contain|provid|caus|receiv|generat|extend"
    r"|correspond|exceed)(?:e|es|s|ing)?|\w{3,}able|toward\w*|against|around|below|above|near|among|out|up|down|only"
    r"|was|were|do|does|its|their|lie|fall|remain|meet|satisfy"
)
_QUANTIFIER = re.compile(
    r"(?:(?:at least|one or more|two or more|one|two|three|plurality of|pair of|set of|respective|corresponding|other"
    r"|remaining) ){1,5}"
)
_WORD = re.compile(r"[^\W\d_]+")
_REACH = 1000  # characters after a phrase in which its definition is looked for
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
#: What a thing has by its nature needs no introduction (MPEP 2173.05(e)), nor do the set phrases of claims.
_INHERENT = words(
    r"same|following|steps?|group|range|form|case|order|basis|presence|absence|other|like|art|invention|claims?|use"
    r"|number|result\w*|sum|total|next|previous|last|latter|former|current|time|ground|vicinity|improvement|formula"
    r"|equation|earth|internet|[xyz]|\w+est|most|least|computational|bloch|pauli|hadamard|preceding|environment"
    r"|method|operations?|acts?|soil|air|atmosphere|vacuum|sun|sky|horizon\w*|vertical"
)
#: Not a part of the invention but an outcome, a property or a piece of mathematics, which a reader can often identify.
_ABSTRACT = words(
    r"differences?|products?|ratios?|averages?|outcomes?|shapes?|sizes?|directions?|ax[ie]s|planes?|regimes?"
    r"|domains?|limits?|transforms?|equations?|effects?|principles?|theorems?|analysis|transmissions?|events?"
)
#: What follows the noun in `the host, domain or author of`, and in `the coefficient s ..., wherein s is`.
_LIST_OF_PROPERTIES = re.compile(r"(?:, [a-z]+(?: [a-z]+)?)*,? (?:and|or) (?!(?:the|said|an?) )(?:[a-z]+ ){1,3}of ")
_DEFINED_SYMBOL = re.compile(r" \(?([^\Wa]\w?)\b.*\b(?:where(?:in)?|and) \1 (?:is|denotes|represents)\b")
_DEGREE = words(
    r"substantially|approximately|about(?= \d)|essentially(?! of)|relatively|sufficient(?:ly)?|suitabl[ey]"
    r"|optimal(?:ly)?|generally|significant(?:ly)?|nearly|very|(?:high|low)(?= (?:fidelity|quality|noise|loss|speed"
    r"|error|temperature|coherence))|efficient(?:ly)?|appropriate(?:ly)?|acceptable|negligible|reasonabl[ey]"
)
_OPEN_ENDED = words(r"such as|for example|e\.g\.|(?:or|and) the like|preferably|etc|in particular|or similar")
_IMPOSSIBLE = {
    "The no-cloning theorem forbids an exact copy of an unknown state.": words(
        r"(?:cop(?:y|ies|ying)|clon(?:e|es|ing)|duplicat\w+|replica\w*)...(?:unknown|arbitrary) (?:\w+ ){0,2}"
        r"(?:states?|qubits?)",
        r"(?:unknown|arbitrary) (?:\w+ ){0,2}states?...(?:(?:is|are) (?:\w+ )?(?:copied|cloned|duplicated)"
        r"|(?:identical|exact|perfect) cop\w+)",
    ),
    "The no-signalling theorem forbids sending a message by entanglement alone, or faster than light.": words(
        r"faster than (?:the speed of )?light|superluminal\w*|instantaneous(?:ly)?...(?:transmi|communicat|send"
        r"|messag)\w+...entangle\w+",
        r"(?:transmi|communicat|send|teleport)\w+...(?:instantaneously|without (?:\w+ ){0,3}classical (?:channel"
        r"|communication|signal))",
    ),
    "The Holevo bound allows one classical bit to be read from a qubit, or two with shared entanglement.": words(
        r"(?:retriev|read|recover|extract|decod)\w+...(?:unlimited|unbounded|infinite|exponential\w*|2\^n"
        r"|more than (?:2|n)|[3-9]|\d\d+) (?:\w+ ){0,3}bits...(?:from|per|in) (?:a single|one|1|each|the single"
        r"|(?:the )?n|a)? ?qubits?(?! (?:register|array|controller|readout|chip|processor|device))"
    ),
    "An unknown state cannot be measured without disturbing it.": words(
        r"(?:measur|determin|read)\w+...(?:unknown|arbitrary) (?:\w+ ){0,2}state...without (?:\w+ )?(?:disturb"
        r"|collaps|alter|perturb|chang)\w+"
    ),
    "Error correction suppresses errors only below the code's threshold, and never to zero.": words(
        r"(?:correct|suppress|eliminat|remov|fault toleran|error free)\w*...(?:(?:regardless|irrespective"
        r"|independent(?:ly)?) of (?:\w+ ){0,3}(?:error|noise) (?:rate|level)"
        r"|(?:any|arbitrary) (?:physical )?error rate)",
        r"(?:correct|suppress)\w+...error rates? (?:\w+ )?(?:above|exceed\w+|greater than) (?:\S+ ){0,3}threshold"
        r"|0 logical error",
    ),
    "No quantum algorithm is known to solve NP-hard problems in polynomial time.": words(
        r"np (?:hard|complete)...(?:polynomial|constant|linear) time|(?:polynomial|constant) time...np (?:hard"
        r"|complete)"
    ),
}
_ALLOWED = words(
    r"approximat\w+|probabilistic\w*|imperfect|fidelity (?:of )?(?:less|below)|orthogonal|prevent\w*"
    r"|detect\w* an? attempt"
)


def examine(patent: Patent, standard: str = "uspto") -> list[Finding]:
    """Every fault of form and operability, each with the rule of the filing standard that it bears on."""
    clarity, dependence, operability = RULES[standard]
    claims = {claim.number: claim for claim in patent.claims}
    lineage, findings = ancestors(patent.claims), []
    holders = defaultdict(set)
    for claim in patent.claims:
        for term in _terms(claim.text.lower()):
            holders[term].add(claim.number)
    for before, claim in zip([None, *patent.claims], patent.claims, strict=False):
        if claim.cancelled or not claim.text:
            continue
        is_orphan = any(n not in lineage[claim.number] or claims[n].cancelled for n in claim.depends_on)
        checks = {
            ("claim-dependency", dependence): _dependency(claim, before, claims, standard),
            ("antecedent-basis", clarity): () if is_orphan else _antecedents(claim, lineage[claim.number], holders),
            ("indefinite-term", clarity): _indefinite(claim),
            ("operability", operability): _operability(claim),
        }
        findings += [
            make_finding(name, f"claim {claim.number}", _around(claim.text, at), f"{why} ({rule})", severity)
            for (name, rule), faults in checks.items()
            for at, why, severity in faults
        ]
    return gravest_first(findings)


#: Where in the claim, why, and a severity if not the usual one.
_Faults = Iterator[tuple[int, str, Severity | None]]


def _around(text: str, at: int) -> str:
    start = text.rfind(" ", 0, max(0, at - 40)) + 1
    end = text.find(" ", at + 110)
    return text[start : end if end > 0 else None]


def _dependency(
    claim: PatentClaim, before: PatentClaim | None, claims: dict[int, PatentClaim], standard: str
) -> _Faults:
    if before and claim.number == before.number:
        yield 0, f"Two claims have the number {claim.number}.", None
    elif before and claim.number != before.number + 1:
        yield 0, f"It follows claim {before.number}, so the numbering has a gap.", "low"
    if fault := next(filter(None, (_bad_parent(claim, number, claims) for number in claim.depends_on)), None):
        yield 0, f"It depends on {fault}.", None
    parents = [claims[number] for number in claim.depends_on if number in claims]
    if len(parents) > 1 and standard != "epo":
        if re.search(r"(?<!of )\bclaims? \d+(?:, \d+)*,? and (?:claim )?\d", claim.text):
            yield 0, "It depends on several claims together, not on one of them in the alternative.", "medium"
        elif any(len(parent.depends_on) > 1 for parent in parents):
            yield 0, "A multiple dependent claim depends on another.", "medium"
    if parents and re.fullmatch(r"The [^,]{1,80} claim \d+ ?\.", claim.text):
        yield 0, "It adds no limitation to the claim that it depends on.", None


def _bad_parent(claim: PatentClaim, number: int, claims: dict[int, PatentClaim]) -> str | None:
    if number == claim.number:
        return "itself"
    if number not in claims:
        return f"claim {number}, which does not exist"
    if number > claim.number:
        return f"claim {number}, which comes later"
    return f"claim {number}, which is cancelled" if claims[number].cancelled else None


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    stem = re.sub(r"(?:ations?|ings?|ions?|ed|ies|es|ments?|(?<=...)(?:ices|[ei]x)|s|e|y)$", "", word)
    return re.sub(r"(.)\1$", r"\1", stem).removesuffix("s")[:8] or word


def _terms(text: str) -> dict[str, int]:
    """Where a text in lower case first has each stem, and each ordinal with a stem that it may qualify."""
    found: dict[str, int] = {}
    stems: list[str] = []
    for word in _WORD.finditer(text):
        stem = _stem(word[0])
        for term in (stem, *(f"{ordinal} {stem}" for ordinal in stems[-5:] if ordinal in _ORDINALS)):
            found.setdefault(term, word.start())
        stems.append(stem)
    return found


def _antecedents(claim: PatentClaim, lineage: set[int], holders: Mapping[str, set[int]]) -> _Faults:
    """`holders` gives the claims in which each term occurs."""
    text = claim.text.lower()
    own = _terms(text)

    def is_new(term: str, at: int) -> bool:
        return own.get(term, at) >= at and lineage.isdisjoint(holders.get(term, ()))

    for article in re.finditer(r"\b(?:the said|the|said) ", text):
        at = quantifier.end() if (quantifier := _QUANTIFIER.match(text, article.end())) else article.end()
        phrase, following = _noun_phrase(text[at : at + 120])
        if not phrase or (_INHERENT.fullmatch(phrase[0]) and not (article.start() == 0 and claim.depends_on)):
            continue
        stems = [_stem(word) for word in _WORD.findall(" ".join(phrase))]
        unknown = [stem for stem in stems if is_new(stem, article.start())]
        is_property = following in ("of", "between", "that", "which", "at", "in") and phrase[0] not in _ORDINALS
        rest = text[at : at + _REACH].removeprefix(" ".join(phrase))
        is_property = is_property or bool(_LIST_OF_PROPERTIES.match(rest))
        if phrase[0] in _ORDINALS and stems[1:] and not unknown and is_new(" ".join(stems[:2]), article.start()):
            unknown = stems
        if not stems or not unknown or (is_property and (article.start() or not claim.depends_on)):
            continue
        is_doubtful = (
            _ABSTRACT.search(phrase[-1])
            or following == "thereof"
            or _DEFINED_SYMBOL.match(rest)
            or (len(stems) > 1 and unknown == stems[-1:] and phrase[-1].endswith("s") and not rest.startswith(" are"))
        )
        is_clear = phrase[0] in _ORDINALS or (stems[-1] in unknown and not is_doubtful)
        why = (
            f"Nothing earlier in the claim or its parents introduces '{text[article.start() : at]}{' '.join(phrase)}'."
        )
        yield article.start(), why, None if is_clear else "low"


def _noun_phrase(text: str) -> tuple[list[str], str]:
    """The words up to the verb or the preposition, and the word after them."""
    tokens = re.findall(r"[^\W\d_](?:[^\W\d_]|[/-])*(?!\w)|\S+", text)
    phrase: list[str] = []
    for word, following in zip(tokens[:5], [*tokens[1:], "."], strict=False):
        ends = bool(_ENDS_PHRASE.fullmatch(following)) or not following[0].isalpha()
        is_participle = word.endswith(("ed", "ing")) and ends
        is_verb = word.endswith("s") and not word.endswith(("ss", "us", "is"))
        is_verb = is_verb and (
            not ends or following in ("a", "an", "the", "said", "each", "at", "with", "to", "on", "in")
        )
        is_modifier = not phrase and not ends
        if not re.fullmatch(r"[^\W\d_][^\d_]*", word) or (
            _ENDS_PHRASE.fullmatch(word) and not (is_modifier and word.endswith(("ly", "able")))
        ):
            return phrase, word
        if phrase and (len(word) < 3 or is_participle or is_verb or re.search(r"[^sui]s$", phrase[-1])):
            return phrase, following if is_verb and following == "of" else word
        phrase.append(word)
    return phrase, ""


def _indefinite(claim: PatentClaim) -> _Faults:
    for match in _OPEN_ENDED.finditer(claim.text):
        yield match.start(), f"'{match[0]}' leaves open whether the words with it limit the claim.", "medium"
    for match in _DEGREE.finditer(claim.text):
        yield match.start(), f"'{match[0]}' is a term of degree, which needs a standard to measure it by.", None


def _operability(claim: PatentClaim) -> _Faults:
    parts = [(part.start(), respell(part[0])) for part in re.finditer(r"[^;]{1,2000}", claim.text)]
    for why, pattern in _IMPOSSIBLE.items():
        for start, text in parts:
            if (match := pattern.search(text)) and is_affirmed(pattern, text) and not _ALLOWED.search(text):
                yield min(start + match.start(), len(claim.text)), why, "medium" if "NP" in why else None
                break
