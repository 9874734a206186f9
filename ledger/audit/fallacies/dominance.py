"""A claim to win on every objective, with one that loses."""

import re
from collections.abc import Iterator

from ledger.audit.manuscript import (
    BASELINE,
    DISCLAIMER,
    OURS,
    Manuscript,
    Statement,
    affirmed,
    anyone,
    is_affirmed,
)
from ledger.audit.quantities import HIGHER_IS_BETTER, METRICS, Quantity, metrics
from ledger.audit.spelling import words
from ledger.records.audit import Finding

_AXES = (
    r"(?:metrics?|objectives?|ax[ei]s|measures?|respects?|counts?|criteri\w+|dimensions?|fronts?|figures? of merit"
    r"|resources?|ways?)"
)
DOMINANCE = words(
    r"pareto (?:dominat\w+|dominan\w+|superior|improve\w+|better)|(?:strictly|it|therefore|thus|ours?) dominates"
    r"|dominance",
    r"dominates? (?:the |all |every |both )?(?:\S+ )?(?:baselines?|references?|rivals?|compet\w+|alternatives?"
    r"|front\w*)",
    r"dominates? (?-i:[A-Z]{2})\S*|(?:strictly|uniformly|universally|unconditionally) (?:better|superior|prefer\w+"
    r"|improv\w+)",
    r"(?:better|superior|improv\w+|wins?|outperform\w*|beats?|ahead|best|dominat\w+|lower|cheaper)...(?:every|all"
    rf"|each)(?: \w+){{0,2}} {_AXES}",
    r"across the board|(?:no|without(?: any| a)?|free of) (?:\w+ )?(?:trade ?offs?|downsides?|drawbacks?|compromises?"
    r"|penalty|sacrific\w+)",
    r"at no (?:\w+ )?(?:cost|expense|price)|(?:give|gives|giving) up nothing|nothing is (?:lost|sacrificed|given up)"
    r"|free lunch|for free|(?:no|not a single) (?:\w+ )?(?:metric|respect|axis|measure)...(?:worse|loses?|behind)"
    r"|(?<!noise.)dominates(?=[,.]| on| in| it)|strict improvement",
)
_FRONTIER = words(
    r"pareto|non dominated|(?<!-)(?<!noise.)dominat(?:es|ing|ed(?! by (?!our)))|frontier",
    rf"(?:in|on|by|across) (?:all|every)(?: \w+)? {_AXES}",
    r"outright|clean sweep|(?:clear|unambiguous) win\w*",
)
_TRADE_OFF = words(
    r"trade ?offs?(?! (?:plot|curve|diagram|figure))|at the (?:cost|expense|price) of|in exchange"
    r"|(?:both|all|each)...non ?dominated|trades(?! off)"
)
_NO_DOMINANCE = words(r"neither...dominat\w+|(?:not|no) (?:\w+ ){0,2}dominan?\w+")
_LOSS = words(
    r"(?:times|twice as|\d+[x×]) long(?:er)?",
    r"(?:more|as many|longer) (?:rounds|cycles|steps|samples|layers|circuits)",
    r"(?:more|additional|extra|as many|higher|larger|greater|longer) (?:\w+ )?(?:shots|measurements|cnots?|gates|qubits"
    r"|ancilla\w*|parameters|depth|(?:run ?)?time|memory|error|evaluations|iterations)|deeper|slower|worse",
    r"(?:depth|count|time|cost|overhead|error|memory)s?...(?:rises?|rose|increases?|increased|grows?|grew|doubles?"
    r"|triples?|is (?:\w+ ){0,2}(?:higher|larger|longer))",
)
_OWN_SIDE = words(r"ours?|its?|they|the new|^(?:while|but|(?:al)?though|yet) (?:compilation|training|optimi[sz]ation)")
_HIDDEN = words(
    r"omit\w*|exclud\w+|(?:not|never) (?:\w+ )?(?:plot|show|includ|display|count|consider)\w*"
    r"|le(?:ft|ave|aving) (?:\w+ ){0,3}(?:out|off|aside)|ignor\w+|dropp\w+|set aside"
)


def pareto_axes(manuscript: Manuscript) -> Iterator[Finding]:
    """A claim of dominance, when the recorded metrics do not all favour the same side."""
    for claim in manuscript.claims(DOMINANCE) + manuscript.claims(_FRONTIER):
        around = manuscript.near(claim, 8)
        if affirmed(manuscript.near(claim, 1), _TRADE_OFF) or anyone(around, _NO_DOMINANCE):
            continue
        if not claim.has(DOMINANCE) and (affirmed(around, _TRADE_OFF) or anyone(around, DISCLAIMER)):
            continue
        pairs = _pairs(around)
        severity = None if claim.has(DOMINANCE, words("pareto")) else manuscript.if_brief
        wins = {m: (a.size > b.size) == (m in HIGHER_IS_BETTER) for m, (a, b) in pairs.items() if a.size != b.size}
        if len(set(wins.values())) == 2:
            sides = [
                ", ".join(f"{m} ({pairs[m][0]} against {pairs[m][1]})" for m in wins if wins[m] is side)
                for side in (True, False)
            ]
            explanation = f"One side is better in {sides[0]} but worse in {sides[1]}, so neither dominates."
            yield manuscript.finding("pareto-cherry-picked-axes", claim, explanation, severity)
        for statement in around:
            if statement.has(_HIDDEN) and (hidden := [m for m in metrics(statement.text) if wins.get(m) is False]):
                ours, theirs = pairs[hidden[0]]
                explanation = f"The {hidden[0]} is left aside, and it is worse: {ours} against {theirs}."
                yield manuscript.finding("pareto-cherry-picked-axes", claim, explanation, manuscript.if_brief)
            admits = statement.has(_HIDDEN) or any(map(_is_own_loss, statement.clauses))
            if admits and statement.affirms(_LOSS) and (claim.has(DOMINANCE) or statement.has(_HIDDEN)):
                explanation = f"The text admits a loss on another objective ({manuscript.place(statement)})."
                yield manuscript.finding("pareto-cherry-picked-axes", claim, explanation, manuscript.if_brief)


def _is_own_loss(clause: str) -> bool:
    """Whether a clause says that the authors' side does worse, and not the rival's."""
    if not (loss := _LOSS.search(clause)) or not is_affirmed(_LOSS, clause):
        return False
    is_rivals = BASELINE.search(clause[: loss.start()]) or re.search(r"than (?:our|the new)", clause)
    return bool(_OWN_SIDE.search(clause)) and not is_rivals


def _pairs(statements: list[Statement]) -> dict[str, tuple[Quantity, Quantity]]:
    """The two values of each metric, the authors' first where the text tells whose each is."""
    values: dict[str, list[tuple[bool | None, Quantity]]] = {}
    listed: list[str] = []
    for statement in statements:
        found = [q for q in statement.quantities if not q.is_setting and not re.match(r"times|fold|x\b", q.noun)]
        unnamed = len(found) == len(listed) > 1 and len({q.metric for q in found}) < len(found)
        for index, quantity in enumerate(found):
            metric = listed[index] if unnamed else quantity.metric  # `The rival's figures are 3.4, 22 and 58`
            is_change = quantity.unit == "%" and (metric or "").endswith(("count", "cost", "depth"))
            if metric and metric in METRICS and not is_change:
                values.setdefault(metric, []).append((_is_ours(statement, quantity), quantity))
        named = [quantity.metric for quantity in found if quantity.metric]
        listed = named if len(set(named)) == len(found) > 1 else listed
    pairs = {}
    for metric, mentions in values.items():
        distinct: dict[float, tuple[bool | None, Quantity]] = {}
        for is_ours, quantity in mentions:  # the prose repeats what a table says
            if distinct.get(quantity.size, (None,))[0] is None:
                distinct[quantity.size] = is_ours, quantity
        group = list(distinct.values())
        if len(group) == 2 and group[0][1].dimension == group[1][1].dimension:
            (first_ours, first), (second_ours, second) = group
            swapped = (second_ours and not first_ours) or (first_ours is False and second_ours is None)
            pairs[metric] = (second, first) if swapped else (first, second)
    return pairs


def _is_ours(statement: Statement, quantity: Quantity) -> bool | None:
    before, after = statement.text[: quantity.start], statement.text[quantity.end :]
    if re.search(r"\b(?:from|versus|vs\.?|against|compared (?:with|to)|instead of|rather than) $", before):
        return bool(re.match(r"[\w ]{0,25}? (?:for|with|in) (?:our|the new)", after))
    if re.search(r"\bto $", before):
        return True
    owner = re.match(r"(?: [\w-]+){0,2}? (?:for|with) (.{0,25})", after)
    for text in (owner[1] if owner else "", before):
        if marks := [(m.end(), p is OURS) for p in (OURS, BASELINE) for m in p.finditer(text)]:
            return max(marks)[1]
    return None
