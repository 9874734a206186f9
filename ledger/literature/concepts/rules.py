"""The wordings that state a relation.

A pattern is matched against a sentence's lower-case words, each followed by a space, in which `<3m> ` stands for the
third part if that is a noun phrase of type `m`. `{S}` is the source and `{T}` the target, each a phrase or a list of
phrases; `{S1}` and `{T1}` are one phrase. Other names in braces are in `PIECES`.
"""

from typing import NamedTuple

from ledger.records.concepts import ConceptType, Relation

LETTERS: dict[ConceptType, str] = {
    "method": "m",
    "ansatz": "m",
    "code": "c",
    "problem": "p",
    "model": "o",
    "math_object": "x",
    "phenomenon": "e",
    "benchmark": "b",
    "field": "f",
    "hardware": "h",
}
_ANY = "".join(sorted(set(LETTERS.values())))
_TASKS = "pfobc"

#: A piece may use those before it.
PIECES = {
    # Where a subject can stand: not after a preposition or a verb.
    "START": r"^|(?<= )(?:that|while|whereas|although|though|because|since|show|in which|where|how|but|[,:;]|, and) ",
    "NEW": r"(?:propose|introduce|present|develop|report|demonstrate|construct|design|describe)[sd]? ",
    "ADVERB": r"(?:(?:also|often|still|thus|further|now|then|long|not|never|\w+ly) )*",
    "AUX": r"(?:(?:can|cannot|will|has|have|do|does|(?:ha(?:s|ve) been|is|are) (?:shown|known|found) to) )?",
    "BE": r"(?:is|are|was|were|be|been|remains?|becomes?) {ADVERB}",
    "A": r"(?:(?:an?|the) )?",
    "WORD": r"(?!(?:of|for|to|in|on|with|by|from|that|which|and|but|as|than|is|are|not|we|an?|the) )\w[\w-]* ",
    "NOUN": r"<\d+[a-z]> |{A}{WORD}{{1,3}}",
    "KIND": r"<\d+[mcph]> |(?:an?|the) {WORD}{{1,5}}",
    # From a subject to its verb, over an apposition or into a relative clause.
    "THEN": r"(?:, {KIND}(?:, |that |which )|, which |which |that )?{ADVERB}{AUX}{ADVERB}",
    "THAT": r"(?:, {KIND}|, |for {NOUN})?(?:that|which) {ADVERB}{AUX}{ADVERB}",
    "WHERE": r"(?:(?:in|on|of|for|with|between|over|at) {NOUN})?",
    "MAKING": r"(?:(?:achiev|realiz|build|implement|enabl|perform|scal|develop|creat|construct)ing "
    r"|{A}{WORD}?(?:realization|implementation|development|construction|deployment|execution) of )?",
    "SOLVE": r"{ADVERB}(?:solv|simulat|study|studi|investigat|tackl|address|analy[sz]|treat|decod|model|describ|explor"
    r"|prob|characteriz|comput|calculat|optimiz|perform|implement|approximat|examin)(?:e|es|s|l?ing)? ",
    "ACT": r"{SOLVE}|{ADVERB}(?:prepar|estimat|mitigat|suppress|detect|generat|learn|predict|certify|reconstruct"
    r"|classify|find|control|design|train)(?:e|es|s|ing)? ",
    "ASPECT": r"(?:{A}{WORD}{{0,2}}(?:dynamics|properties|simulations?|study|solutions?|class|family|instances) of "
    r"|(?:<\d+[xeo]> )(?:of|in) )?",
    "USE": r"(?:us|employ|utili[sz]|leverag|adopt|harness)(?:e|es|s|ed|ing)? ",
    "TOOL": r"(?:tool|method|technique|approach|framework|algorithm|platform|protocol|paradigm|architecture)s? "
    r"|<\d+m> ",
    "AS": r"{THEN}(?:{BE}|(?:emerged|emerging|serves?) as |provides? |offers? |constitutes? |represents? )|, |as ",
    "NEEDED": r"(?:essential|necessary|required|needed|indispensable|crucial|vital|critical) ",
    "PART": r"(?:resource|ingredient|component|element|building block|primitive|tool|step|subroutine|enabler)s? ",
    "TESTED": r"(?:benchmarked|tested|evaluated|validated) ",
    "VERB": r"{ADVERB}(?:achieve|yield|offer|provide|exhibit|show|reduce|improve|require|attain|converge|perform)s? ",
    "CLAUSE": r"(?:(?!(?:that|which|while|whereas|when|but|we|with|for|of|using|[,;:]) )\S+ ){{0,8}}",
}


class Rule(NamedTuple):
    """The pattern is tried only on sentences that hold one of the `cues`, which are parted by `|`.

    `sources` and `targets` are the `LETTERS` of the types that the two ends may have.
    """

    relation: Relation
    cues: str
    pattern: str
    sources: str = _ANY
    targets: str = _ANY


def _verb(relation: Relation, cue: str, verb: str, where: str = "") -> list[Rule]:
    """A verb in the active voice, in a main or a relative clause."""
    patterns = ["{START}{S}{THEN}", "{NEW}{S}{THAT}", *(["{START}" + where + "{ADVERB}{AUX}{ADVERB}"] if where else [])]
    return [Rule(relation, cue, f"{pattern}{verb}{{T}}") for pattern in patterns]


def _applies(cue: str, pattern: str, sources: str = "m", targets: str = _TASKS) -> Rule:
    return Rule("applies_to", cue, pattern, sources, targets)


_BEATS = "(?:outperform(?:s|ed)?|surpass(?:es)?|improves? (?:up)?on) (?:both )?"
_NEEDS = (
    "(?:requires?|necessitates?|demands?|needs|(?:rel(?:y|ies)|hinges?) {ADVERB}on) "
    "(?:both |{A}{WORD}?(?:use|preparation|generation|distribution|implementation) of )?"
)
_ENABLES = "(?:enables?|enabled|facilitates?|allows? for|permits?|unlocks?|underpins?) {MAKING}"
_JOIN = "(?:(?:combin|integrat|merg)(?:e|es|ing)|(?:combination|integration) of) "

RULES = [
    *_verb("improves_on", "outperform|surpass|improve", _BEATS),
    Rule("improves_on", "outperformed", "{START}{T}{THEN}{BE}(?:outperformed|surpassed) by {S}"),
    Rule("improves_on", "advantage|superior", r"\b(?:advantages?|superiority) of {S}over {T}"),
    Rule(
        "improves_on",
        "superior|advantage",
        "{START}{S}{THEN}(?:{BE}superior to|offers? {A}{WORD}?advantages? over) {T}",
    ),
    Rule("improves_on", "better", "{START}{S}{THEN}{VERB}{ADVERB}better {WORD}{{0,2}}than {T}"),
    *_verb("generalizes", "generali", "generali[sz]es? "),
    Rule(
        "generalizes", "generali|extension", "(?:{START}|{NEW}){S}{AS}an? {WORD}?(?:generali[sz]ation|extension) of {T}"
    ),
    Rule("generalizes", "special case", "{START}{T}{AS}an? special case of {S}"),
    *_verb("requires", "requir|rely|reli|necessit|demand|needs|hinge", _NEEDS, "{MAKING}{S1}{WHERE}"),
    Rule(
        "requires",
        "essential|necessary|required|needed|indispensable|crucial|vital|critical",
        "{START}{T}{WHERE}{AS}{A}{NEEDED}{PART}?(?:for|to(?: achieve| realize)?) {MAKING}{S}",
    ),
    Rule(
        "requires",
        "requisite|requirement",
        "{START}{T}{WHERE}{AS}{A}{WORD}?(?:prerequisite|requirement)s? for {MAKING}{S}",
    ),
    Rule(
        "requires",
        "required|needed|necessary",
        "(?<!of ){T1}(?:required|needed|necessary) for {MAKING}{S1}",
        "pf",
        "mhcx",
    ),
    Rule(
        "requires",
        "without",
        "(?:{START}|{NEW}){S1}(?:{THEN}|{THAT}){WORD}{CLAUSE}without (?:requiring|the need for|relying on) {T}",
    ),
    *_verb("enables", "enabl|facilitat|allow|permit|unlock|underpin", _ENABLES, "{S1}{WHERE}"),
    Rule("enables", "enabled|possible", "(?:{START}|{NEW}){T}(?:{THEN}{BE}|, )?(?:enabled|made possible) by {S}"),
    Rule("enables", "to enable", "{USE}{S}to enable {T}"),
    Rule("enables", "-enabled", "{S1}-enabled {T1}"),
    Rule(
        "enables",
        "resource|building block|enabler",
        "{START}{S}{WHERE}{AS}{A}(?!promising|potential|{NEEDED})"
        "{WORD}?(?:resource|building block|enabler)s? (?:for|in|of) {MAKING}{T}",
        targets="pfm",
    ),
    Rule("combines", "combin|integrat|merg", _JOIN + "{S}(?:(?:for|of|in) {NOUN})?with {T}"),
    Rule("combines", "combin|integrat|merg", _JOIN + "{S1}(?:, {NOUN}){{0,3}}(?:, )?and {T1}(?!with |into )"),
    Rule("combines", "combin|integrat", _JOIN + "{S1}, {T1}(?:, {NOUN}){{0,3}}(?:, )?and "),
    Rule(
        "combines",
        "integrat|incorporat",
        "(?:(?:integrat|incorporat)(?:e|es|ing)|integration of) {S}into {T}",
        "m",
        "m",
    ),
    Rule(
        "combines",
        "combin|conjunction",
        "(?:{START}|{USE}|{NEW}|based on |via ){S}(?:, |{THEN}"
        "{BE})?(?:when )?(?:combined|in combination|in conjunction) with {T}",
    ),
    Rule(
        "compared_to",
        "compar|benchmark",
        "(?:compar(?:e|es|ed|ing)|comparison of|benchmark(?:s|ing)?) (?:the performance of )?{S}"
        "(?:with|to|against) {T}",
    ),
    Rule(
        "compared_to",
        "compar",
        "(?:compar(?:e|es|ing)|comparisons? (?:of|between)) (?:the performance of )?{S1}and {T1}(?!with |to |against )",
    ),
    Rule(
        "compared_to", "ed with|ed to|ed ag", "{START}{S}{THEN}{BE}(?:compared (?:with|to|against)|{TESTED}against) {T}"
    ),
    Rule("compared_to", "compared", "^compared (?:with|to) {T}, {S1}{VERB}"),
    Rule(
        "compared_to", "compared|than", "{START}{S1}{THEN}{VERB}{CLAUSE}(?:compared (?:with|to)|than) {T}", "mch", "mch"
    ),
    Rule("compared_to", "versus|vs", "{START}{S1}(?:versus|vs(?: \\.)?) {T1}", "mch", "mch"),
    Rule(
        "benchmarked_on",
        " on ",
        "(?:benchmark|test|evaluat|validat)(?:e|ed|ing)? (?:the performance of )?{S}on (?:{NOUN}and )?{ASPECT}{T}",
        "mc",
        "pobc",
    ),
    Rule("benchmarked_on", "ed on ", "{START}{S}{THEN}{BE}{TESTED}on {ASPECT}{T}", "mc", "pobc"),
    _applies(
        "appl", "(?:appl(?:y|ies|ied|ying)|applications? of) {S}(?:to|in|for) {SOLVE}?{ASPECT}{T}", "mcf", _TASKS + "h"
    ),
    _applies(
        "applied|used|employed|applicable",
        "{START}{S}(?:{THEN}{BE}|, )?{ADVERB}"
        "(?:applied (?:to|in)|applicable to|(?:used|employed) (?:for|in|to(?= {SOLVE}))) {SOLVE}?{ASPECT}{T}",
        "mcfh",
    ),
    _applies("applications", "{START}{S}{THEN}(?:has|have|finds?|found) {WORD}?applications in {T}", _ANY, "pf"),
    _applies(" to ", "(?:{USE}|{NEW}|appl(?:y|ied) ){S}to {ACT}{ASPECT}{T}", "m", _TASKS + "xe"),
    _applies(" to ", "{USE}{S}to {SOLVE}{ASPECT}{T}", "h"),
    _applies(
        " for ",
        "(?:{START}|{NEW}|{USE}|-based |(?:performance|study|use|class|family|review) of |and ){S}"
        "(?:designed |tailored )?for {SOLVE}?{ASPECT}{T}",
    ),
    _applies(" for ", "(?:{START}|{NEW}|{USE}){S}for {ACT}{ASPECT}{T}", "m", "xe"),
    _applies(" for ", "(?:{START}|{NEW}|{USE}){S}for {T}", "hc", "pf"),
    _applies(
        " for | to ", "(?:{START}|{NEW}){S}{AS}{A}{WORD}{{0,3}}{TOOL}(?:for {SOLVE}?|to {SOLVE}){ASPECT}{T}", "mhcf"
    ),
    _applies(
        " using | via | through | with | based on ",
        "(?:{START}|{NEW}){T}(?:using|via|through|with|based on) {S}",
        "m",
        "pf",
    ),
    _applies(" using | with | based on ", "(?:^|{NEW}){T}(?:using|with|based on) {S}", "hc", "pf"),
    _applies(" using | via | means ", "{ACT}{ASPECT}{T}(?:using|via|by means of) {S}", "m", "pobc"),
    _applies("using ", "^(?:by )?{USE}{S}, we {SOLVE}{ASPECT}{T}", "m", "pobc"),
    _applies(
        " of ", "(?:{START}|{NEW}|{USE}){S1}(?:stud(?:y|ies)|simulations?|analysis|treatment) of {ASPECT}{T}", "m", "ob"
    ),
    _applies("solv|simulat", "{START}{S}{THEN}(?:solves?|simulates?) {ASPECT}{T}", "mh", "pob"),
    _applies(" -", "{S1}-(?:based|assisted|driven|enhanced) {T1}", "m", "pf"),
]
