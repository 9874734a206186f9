"""Energies given in two units, and errors against chemical accuracy."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ledger.audit.manuscript import DISCLAIMER, INFERENCE, OURS, Manuscript, Statement, anyone
from ledger.audit.quantities import ENERGY, Quantity
from ledger.audit.spelling import words
from ledger.records.archive import CHEMICAL_ACCURACY
from ledger.records.audit import Finding

_SAME_VALUE = re.compile(
    r"(?:(?P<aside> \()|,? (?:or|i\.e\.,?|that is,?|(?:which is )?(?:equivalent(?:ly| to)|equal to)|=|≈"
    r"|(?:which )?correspond(?:s|ing) to) )"
    r"(?:(?:about|roughly|approximately|around|or|equivalently,?|i\.e\.,?|~|≈|=) ?)?"
)
_CHEMICAL = words(
    r"chemical(?:ly)? (?:accura\w+|precis\w+)|sub (?:chemical|kcal/mol) accuracy|chemical (?:threshold|standard"
    r"|tolerance)",
    r"(?:1 kcal/mol|1\.6 mHa|0\.0016 Ha) (?:window|threshold|target|criterion|limit|standard|band|bar|mark|goal"
    r"|benchmark)",
)
_TARGET_MET = words(
    r"(?:target|threshold|criterion|standard|goal|bar|requirement) (?:is|was|has been) (?:\w+ )?(?:met|reached"
    r"|satisfied|achieved|cleared)",
    r"(?:meets?|meeting|satisf\w+|clears?|reach\w+|achiev\w+|within|inside|passes) (?:this|that|the) (?:\w+ )?"
    r"(?:target|threshold|criterion|standard|goal|bar|level)",
)
_AIM = words(
    r"(?:require|need|demand|aim|seek|defined|challeng|essential|crucial)\w*|(?:is|as) (?:the|our|an?) (?:\w+ )?"
    r"(?:target|goal|threshold)"
)
_MISSED = words(
    r"(?:above|exceed\w*|outside|beyond|short of|miss\w*|times|(?:larger|worse|greater|higher) than|approach\w*"
    r"|near(?:ly|s|ing)?|close to|not|only|almost|twice|factor of \S+|far from|away from|gap to)(?: \S+){0,3} "
    rf"(?:{_CHEMICAL.pattern})",
    rf"(?:{_CHEMICAL.pattern})(?: is| was| holds)?(?: \w+ed)? (?:not|only|lost|except|would)",
)
_ERROR = words(
    r"errors?|errs?|deviat\w+|differ\w*|discrepanc\w+|within|above|away|off|residual|gap|mae|rmse?|non ?parallel\w+"
    r"|agree\w*|accura\w+ (?:of|to)|from (?:the )?(?:exact|fci|full|reference)|higher|overestimat\w+|underestimat\w+"
    r"|short|miss\w*|departs?|departure|offset|reproduc\w+|match\w*"
)
_NOT_AN_ERROR = re.compile(
    r"(?:toleran|converg|threshold|cut-?off|standard (?:error|deviation)|uncertaint|statistical|correlation energy"
    r"|(?:barrier|binding|excitation|dissociation|reaction|atomi[sz]ation)(?: energy| height)? (?:of|is))[^,;]{0,25}$"
)
_REFERENCE = words(
    r"exact\w*|f?ci|full (?:ci|configuration)|casci|reference|diagonali[sz]ation|benchmark|true|ccsd\(t\)"
)
_EVERYWHERE = words(r"throughout|both|entire|whole|everywhere|(?:all|every|each)(?! electron)|across|uniformly|along")
_OTHER_METHOD = words(
    r"hartree fock|(?-i:HF)|mean field|uccsd|ccsd|mp2|dft|unmitigated|raw|baseline|without|before|initial\w*|previous"
    r"|whereas|uncorrected|standard|conventional|from \S+(?: \S+)? to"
)


def conversions(manuscript: Manuscript) -> Iterator[Finding]:
    """`1.6 mHa (4.2 kcal/mol)`. A bracket within one family of units is left alone: it may mean `respectively`."""
    for statement in manuscript.statements:
        for first, second in pairwise(statement.quantities):
            link = _SAME_VALUE.fullmatch(statement.text, first.end, second.start)
            if not link or first.unit == second.unit or first.dimension != second.dimension:
                continue
            same_family = first.dimension == "time" or first.unit[-2:] == second.unit[-2:] != "ol"
            if first.dimension not in ("energy", "time") or (same_family and (link["aside"] or " or " in link[0])):
                continue
            if not are_equal(first, second):
                explanation = f"{first} is {first.size / second.scale:.4g} {second.unit}, not {second}."
                yield manuscript.finding("unit-conversion-mismatch", statement, explanation)


def are_equal(first: Quantity, second: Quantity) -> bool:
    """Whether two values could be one, after rounding."""
    return abs(abs(first.size) - abs(second.size)) <= first.rounding + second.rounding + 0.06 * abs(first.size)


def chemical_accuracy(manuscript: Manuscript) -> Iterator[Finding]:
    """A claim of chemical accuracy beside errors that all miss it, or, if it is made for every point, one that does."""
    if not manuscript.where(_CHEMICAL):
        return
    claims = [claim for claim in reversed(manuscript.claims(_CHEMICAL)) if not claim.has(_AIM) or claim.has(INFERENCE)]
    claims += [claim for claim in manuscript.claims(_TARGET_MET) if anyone(manuscript.near(claim, 4, 0), _CHEMICAL)]
    for claim in claims + [title for title in manuscript.statements[:1] if title.asserts(_CHEMICAL)]:
        around = manuscript.near(claim, 5)
        if (
            anyone(around, _MISSED)
            or anyone(around, words(r"sub (?:kcal/mol|mHa|milli\w+)"))
            or any(s.has(_CHEMICAL, DISCLAIMER) for s in around)
        ):
            continue
        if any(s.is_row and s.has(OURS) for s in around):  # the other rows are the rivals'
            around = [s for s in around if not s.is_row or s.has(OURS)]
        errors = [(statement, *error) for statement in around for error in _errors(manuscript, statement)] or _gaps(
            around
        )
        own = [error for error in errors if not error[0].has(_OTHER_METHOD) and error[0].is_own]
        if not errors:
            continue
        source, size, shown = min(errors, key=lambda error: error[1])
        if claim.has(_EVERYWHERE) and own and own[-1][1] > size:
            source, size, shown = own[-1]
        if size > 1.03 * CHEMICAL_ACCURACY:
            explanation = (
                f"The stated error, {shown} ({manuscript.place(source)}), is {size / CHEMICAL_ACCURACY:.2g} times "
                "chemical accuracy, which is 1 kcal/mol or 1.6 mHa."
            )
            severity = None if abs(source.index - claim.index) <= 1 and claim.has(INFERENCE) else manuscript.if_brief
            yield manuscript.finding("chemical-accuracy-miss", claim, explanation, severity)
            return


def _errors(manuscript: Manuscript, statement: Statement) -> Iterator[tuple[float, str]]:
    goes_on = statement.has(words("it")) and anyone(manuscript.near(statement, 1, 0), _ERROR)
    if not (statement.has(_ERROR) or statement.has(_CHEMICAL) or goes_on):
        return
    for quantity in statement.quantities:
        before = statement.text[: quantity.start]
        is_threshold = abs(quantity.size / ENERGY["kcal/mol"] - 1) < 0.07 and statement.has(_CHEMICAL)
        if quantity.dimension != "energy" or is_threshold or _NOT_AN_ERROR.search(before):
            continue
        if 0 < quantity.size < 0.3:
            yield (
                quantity.size,
                f"{quantity}" + (f" or {1e3 * quantity.size:.3g} mHa" if quantity.unit != "mHa" else ""),
            )


def _gaps(statements: list[Statement]) -> list[tuple[Statement, float, str]]:
    """The differences between total energies, one of which is a reference."""
    values = [(s, q) for s in statements for q in s.quantities if q.dimension == "energy" and not q.is_setting]
    values = [(s, q) for s, q in values if abs(q.size - CHEMICAL_ACCURACY) > 1e-4]
    return [
        (source, gap - first.rounding - second.rounding, f"{1e3 * gap:.3g} mHa between {first} and {second}")
        for index, (source, first) in enumerate(values)
        for other, second in values[index + 1 :]
        if (source.has(_REFERENCE) or other.has(_REFERENCE))
        and first.unit == second.unit
        and (gap := abs(first.size - second.size)) < 0.5 * abs(first.size)
    ]
