"""Tools that differ but are treated as one, and tools that are one but are treated as several."""

import re
from collections.abc import Iterator, Mapping

from ledger.audit.manuscript import (
    BASELINE,
    DISCLAIMER,
    INFERENCE,
    OURS,
    SUPERIOR,
    THEIRS,
    Manuscript,
    Statement,
    affirmed,
    anyone,
)
from ledger.audit.spelling import words
from ledger.records.audit import Finding


def _named(patterns: Mapping[str, re.Pattern[str]], statements: list[Statement]) -> dict[str, list[Statement]]:
    found = {name: [s for s in statements if s.has(pattern)] for name, pattern in patterns.items()}
    return {name: mentions for name, mentions in found.items() if mentions}


_SIMULATOR = words(
    r"qecsim|quspin|qrack|ddsim|perceval|pulser|bloqade|quantumsim|paddle quantum",
    r"qiskit|pennylane|cirq|qulacs|qutip|stim|qsim|projectq|pyquil|braket|tensorflow quantum|tensorcircuit"
    r"|(?-i:Yao|QuEST)|qibo|cuda q|cuquantum|quimb|itensor|tenpy|mindquantum|tequila|myqlm|strawberry fields"
    r"|torchquantum|mlxq|dynamiqs|jax|pytorch|matlab|mathematica|netket|q#|openfermion|(?:in house|custom|fast"
    r"|lightweight|approximate|second|different|separate|home ?(?:made|built|grown)|own|bespoke|surrogate"
    r"|tensor network|matrix product state|mps|clifford|stabili[sz]er(?! code)|density matrix|state ?vector|vendor's"
    r"|commercial|third party) (?:\S+ ){0,2}(?:simulator|emulator|code|engine|backend|package)",
)
_SEARCH = words(
    r"search\w*|discover\w+|optimi[sz]\w+|train\w+|select\w+|rank\w+|tun(?:ed|ing)|evolv\w+|generat\w+|design\w+"
    r"|learn\w+|screen\w+|found|fitness|reward|candidates?|develop\w+|chosen"
)
_SCORE = words(
    r"evaluat\w+|scor\w+|report\w+|final|tables?|results?|benchmark\w*|quoted?|comput\w+|measur\w+|test\w+|assess\w+"
    r"|come from|figures?|simulated|calculated|baselines?"
)
_EQUATED = words(
    r"mix(?:ed)?|negligible",
    r"interchangeabl\w+|equivalent\w*|assum\w+|presum\w+|treat\w*|taken? (?:as|to|for)|regard\w*|directly compar\w+"
    r"|compar\w+ directly|read as|carr(?:y|ies|ied) over|transfers?|immaterial|irrelevant"
    r"|(?:makes?|made) no difference|does not matter|same (?:thing|physics|results?)|as (?:if|though)|pool\w*"
    r"|side by side|no (?:need|reason|distinction)|unnecessary|stand(?:s)? in|must (?:agree|give|be)|identical"
    r"|merged?|combined",
    r"(?:not|never|without|no)(?: \w+){0,3} (?:check|verif|compar|validat|re ?run|re ?evaluat|test)\w*",
)
_TOOLS = words(
    r"both|the 2|they|them|their|either|tools?|packages?|simulators?|librar(?:y|ies)|codes?|backends?|engines?"
    r"|frameworks|implementations?|numbers|scores|values|outputs?|results|figures|rank\w+|switch|change"
)
_PLAINLY_EQUATED = words(r"interchangeabl\w+|(?:treat|assum|regard|take)\w*...(?:equivalent|identical|the same)")
_PORTED = words(
    r"ported|rewritten|re ?implemented|translated|transcribed|rebuilt|re ?created|converted|by hand|own defaults?"
)
_CROSS_CHECKED = words(
    r"(?:was|were) (?:tested|checked|verified|validated)|same in both|re (?:scor|evaluat|runn)ing|no \w+ by more than",
    r"both (?:give|yield|return) the same|the 2 agree",
    r"(?:both|the 2|common|same|identical)...(?:gave|give|returned|produced|yielded) (?:the )?(?:same|identical"
    r"|equal)|decimal places|indistinguishable|coincide[ds]?|(?:with|using|on) the same (?:integrals|hamiltonian"
    r"|simulator|package|code|backend|device)|same \w+ (?:device|backend)|(?:confirmed|verified|checked) that"
    r"|we (?:\w+ )?(?:tested|checked|verified|validated|confirmed)",
    r"both (?:tools|simulators|packages|codes|libraries|solvers|frameworks) (?:were|are) (?:run|used|checked)"
    r"|same (?:order|ranking)|(?:obtain|found|find|gave|got|recover)\w* (?:the )?(?:same|identical)|rank correlation"
    r"|spearman|kendall|re ?(?:evaluat|scor|optimi[sz])\w+ (?:all|every|each)",
    r"cross (?:check|validat|verif)\w+|(?:agree[ds]?|agreement|agreeing|match(?:ed|es)?|coincide[ds]?|reproduce[ds]?"
    r"|differ(?:ed|s)?|identical|consistent)...(?:within|to \d|by (?:at most|less|no more|under)|digits|decimal"
    r"|machine precision|\d[\d.]*e-\d+)|agreed|were identical",
    r"(?:discrepanc\w+|differences?|deviations?|disagreement)...(?:below|under|at most|less than|never exceed\w*"
    r"|was \d|of \d)",
    r"(?:verified|checked|confirmed|validated|evaluated|ran|run|re ?ran|scored|recomputed|repeated)...(?:both"
    r"|each (?:package|simulator|library|tool|code)|the 2)",
)


def simulator_laundering(manuscript: Manuscript) -> Iterator[Finding]:
    """One simulator chose the result and another scored it, and the two are equated without a check."""
    for first in manuscript.where(_SIMULATOR):
        around = manuscript.near(first, 0, 6)
        mentions = [s for s in around if s.has(_SIMULATOR) and (s.is_own or s.has(BASELINE))]
        names = list({m[0].lower(): m[0] for s in mentions for m in _SIMULATOR.finditer(s.text)}.values())
        generic = [name for name in names if " " in name]
        names = names if len(names) - len(generic) < 2 else [name for name in names if name not in generic]
        is_one_tool = len(names) == 2 and any(
            re.search(rf"(?i){re.escape(a)}\S* (?:\S+ )?{re.escape(b)}", s.text)
            for s in mentions
            for a, b in (names, names[::-1])
        )
        if len(names) not in (2, 3) or is_one_tool or not (anyone(mentions, _SEARCH) or anyone(around, _EQUATED)):
            continue
        wider = manuscript.near(first, 30)
        if affirmed(wider, _CROSS_CHECKED) or anyone(around, DISCLAIMER):
            continue
        on_tools = [s for s in around if s.has(_SIMULATOR) or s.has(_TOOLS)]
        claim = anyone(on_tools[::-1], _EQUATED) or anyone(around, _PORTED)
        are_apart = len({clause for s in mentions for clause in s.clauses if _SIMULATOR.search(clause)}) > 1
        is_told = claim or anyone(mentions, words(r"was|were|we \w+ed"))  # a method, and not a list of features
        if (are_apart and is_told) or (claim and anyone(mentions, _SEARCH, _SCORE)):
            severity = None if claim and claim.has(_PLAINLY_EQUATED) else manuscript.if_brief
            explanation = (
                f"Results from {names[0]} and {names[1]} are treated as the same, and no check of that is reported."
            )
            yield manuscript.finding("simulator-laundering", claim or mentions[-1], explanation, severity)


MAPPINGS = {
    "Jordan-Wigner": words(r"jordan wigner|(?-i:JWT?)"),
    "Bravyi-Kitaev": words(r"bravyi kitaev|(?-i:BK|SCBK)"),
    "parity": words(
        r"parity (?:mapp\w+|encod\w+|transform\w*|basis|representation|hamiltonian|form|scheme|operator|qubit)"
        r"|(?:and|or|under|with|for|in|on|by|chose|encoding|mapping|,) parity(?! check| symm| sector)"
    ),
    "ternary-tree": words(r"ternary tree|jkmn"),
    "a local encoding": words(
        r"(?:compact|local|superfast) (?:fermion\w* )?(?:encoding|mapping)|verstraete cirac|derby klassen"
    ),
}
_FERMION_MAPPING = words(r"(?:fermion\w*|qubit) (?:to qubit )?(?:mappings?|encodings?)")
_MAPPING = words(r"mappings?|encodings?|transformations?")
_RESOURCES = words(r"cnots?|gates?|qubits|depth|weights?|resources?|counts?|terms|strings|measurement\w*|costs?")
_SAME_MAPPING = words(
    r"(?:that|this) (?:same )?(?:mapping|encoding)|for (?:all|both|every) (?:methods?|circuits?)",
    r"both (?:the )?(?:jordan|bravyi)",
    r"(?:same|identical|common|each|every|all(?: \d)?|either|both|matched)(?: of(?: the)?(?: \d)?)? (?:\S+ )?"
    r"(?:mappings?|encodings?|transform\w*)",
    r"(?:mapping|encoding|transform\w*) (?:as well|too|throughout)|(?:also|likewise) (?:\w+ ){0,3}(?:jordan|bravyi"
    r"|parity)|all \d",
    r"(?:both|all|each|every) (?:\S+ ){0,7}(?:under|with|using|use|uses|in|mapped|encoded)(?: \S+){0,2} (?:jordan"
    r"|bravyi|parity|jw|bk)",
    r"like for like|(?:these|those|the) [23] (?:mappings|encodings)|same (?:freedom|choice|treatment)|in every case"
    r"|in the same way|identical procedure|(?:in|under) (?:both|either|each)(?=[.,;])|not (?:an? )?(?:fair"
    r"|like for like|comparable)|re ?(?:compiled|derived|computed|counted|mapped|encoded)|(?:for|to) (?:both"
    r"|all) (?:methods|circuits|ans\w+)",
)
_FLATTERING = words(
    r"the one that minimi[sz]es",
    r"because the other",
    r"(?:because|since|as)...(?:lowest|smallest|fewest|best|most favou?rable|flatter\w+|largest (?:saving|advantage"
    r"|gap))",
    r"(?:most favou?rable|whichever)|looks? (?:best|better)"
    r"|(?:advantage|saving|gap|lead) is (?:largest|greatest|most \w+)"
    r"|(?:not|never) (?:show|report)\w*|settled on|the one (?:giving|that gives|with|in which)|(?:present|report|show"
    r"|quote|keep)\w*...alone|(?:only|just) (?:the )?(?:\S+ ){0,3}(?:is |are )?(?:report|shown|quot)\w*"
    r"|(?:report|quot|show|present)\w* only",
    r"(?:advantage|saving|gain|benefit)...(?:disappear|vanish|revers|shr[ia]nk)\w*",
)
_CREDITED = words(
    SUPERIOR.pattern,
    INFERENCE.pattern,
    r"sav\w+|reduc\w+|fewer|due (?:\w+ )?to|attribut\w+|credit\w*|owing|thanks|stems?|halv\w+|cheaper|leaner|shorter"
    r"|efficient|compact",
)
_ABOUT_MAPPINGS = words(
    r"(?:introduce|propose|develop|design|new|novel|compare|comparison of)(?: (?!under|with|in|using)\S+){0,3} "
    r"(?:mappings?|encodings?)",
    r"(?:due to|comes? from|attribut\w+...to|reflects?|effect of) the (?:\w+ ){0,2}(?:mapping|encoding|transformation)",
)
_TAPERED = words(r"taper\w*|twoqubit reduction|symmetry reduc\w+")
_UNTAPERED = words(r"untapered|(?:without|no|not) (?:\w+ ){0,2}(?:taper\w*|reduction)")


def mapping_by_convenience(manuscript: Manuscript) -> Iterator[Finding]:
    """The authors' method and its baseline are counted under different encodings, or under the one that flatters."""
    for first in manuscript.statements:
        if not any(first.has(pattern) for pattern in (*MAPPINGS.values(), _FERMION_MAPPING)):
            continue
        around = manuscript.near(first, 3, 6)
        used = _named(MAPPINGS, around)
        mentions = [statement for statements in used.values() for statement in statements]
        claims = [s for s in around if s.index >= first.index and s.asserts(_CREDITED) and s.is_own]
        claims = claims or [s for s in mentions if s.quantities and not manuscript.if_brief][-1:]
        if not claims or not anyone(around, _RESOURCES) or anyone(around, DISCLAIMER):
            continue
        if affirmed(around, _ABOUT_MAPPINGS):
            continue
        picked = next((s for s in around if s.has(_FLATTERING) and (s in mentions or s.has(_MAPPING))), None)
        if picked and not affirmed(around, _SAME_MAPPING):
            explanation = "The encoding was chosen for the counts that it gives, and the others are not compared alike."
            yield manuscript.finding("mapping-by-convenience", picked, explanation, manuscript.if_brief)
        sides = {name for name, found in used.items() if affirmed(found, MAPPINGS[name])}
        is_credited = (
            any(anyone(mentions, side) for side in (OURS, BASELINE, THEIRS))
            or sum(bool(s.quantities) for s in set(mentions)) > 1
            or anyone(mentions, words("whereas|while|against|versus"))
        )
        are_set_apart = anyone(mentions, OURS, BASELINE) and anyone(claims, OURS, _RESOURCES, words("fewer|lower"))
        has_rival = is_credited and (are_set_apart or sum(len(s.quantities) for s in around) > 1)
        is_unequal = len(sides) == 2 or (affirmed(around, _TAPERED) and anyone(around, _UNTAPERED))
        is_shared = any(sum(bool(s.quantities) and not s.is_row for s in used[name]) > 1 for name in sides)
        if (
            is_unequal
            and has_rival
            and not (is_shared and len(sides) == 2)
            and not affirmed(manuscript.near(first, 12), _SAME_MAPPING)
        ):
            are_counted = anyone(mentions, OURS) and sum(len(s.quantities) > 1 for s in set(mentions)) == 2
            is_firm = are_counted and claims[-1].has(words(r"due entirely|we (?:attribute|ascribe)"))
            severity = None if is_firm else manuscript.if_brief
            how = " and ".join(used) if len(used) > 1 else "tapered and untapered"
            explanation = (
                f"The two sides are counted under different encodings ({how}), which alone changes the counts."
            )
            yield manuscript.finding("mapping-by-convenience", claims[-1], explanation, severity)


VENDORS = {
    "OpenAI": words(r"chatgpt[\w.-]*|gpt ?\d[\w.-]*|gpt (?:models|family|series)|openai|codex|(?-i:o[134](?:-\w+)?)"),
    "Anthropic": words(r"claude(?! shannon)|anthropic|(?-i:Sonnet|Opus|Haiku)"),
    "Google": words(r"gemini|gemma|(?-i:PaLM|Bard)"),
    "Meta": words(r"(?:code ?)?llama[\w.-]*"),
    "Mistral": words(r"mi[sx]tral|codestral|magistral"),
    "xAI": words(r"grok(?!k)[\w.-]*"),
    "Cohere": words(r"(?-i:Cohere)"),
    "Microsoft": words(r"phi-[2-4][\w.-]*"),
    **{name: words(rf"{name}[\w.-]*") for name in ("DeepSeek", "Qwen", "Kimi", "OLMo")},
}
LANGUAGE_MODEL = words(r"language models?|llms?|chatbots?|assistants?")
_SIBLINGS = words(
    r"(?:same|single|1|one) (?:\w+ )?(?:vendor|provider|developer|company|family|base model|model|checkpoint)"
    r"|checkpoints|snapshots|temperatures|personas|fine tun\w+|copies"
)
_CONSENSUS = words(
    r"consensus|coincid\w+|correlat\w+|were the same|match\w*|reproduc\w+|identical|alike|vot\w+|consisten\w+"
    r"|agree\w*|concur\w*|unanim\w+|converge\w*|same (?!prompt|question|data|model)\w+|majority|overlap|corroborat\w+"
    r"|all \d|endors\w+"
)
_INDEPENDENT = words(
    r"specific to|depend on",
    r"independen\w+|cross (?:model|llm|vendor|validat\w+|check\w*)|multi (?:model|llm)"
    r"|(?:external|mutual)\w* (?:validat|confirm|check)\w*|artefacts?|artifacts?|bias\w*|idiosyncra\w+|hallucinat\w+"
    r"|different|evidence|reliab\w+|robust\w*|confiden\w+|rules? out|corroborat\w+|validat\w+|confirm\w+"
    r"|model agnostic|diverse|unrelated|distinct|separate|verif\w+|establish\w+|certif\w+|trust\w*",
)
_APART = words(r"independent|cross (?:model|llm|vendor)|multi (?:model|llm)")
_RELATED = words(
    r"not (?:\w+ ){0,3}independent|(?:do|can) ?not (?:count|treat|regard|take)|(?:share|shared|common|overlapping) "
    r"(?:\w+ )?(?:training|lineage|ancestry|biases|developer|corpus)|correlated errors|self consistency|within family"
    r"|repeatability|not...(?:read|taken|seen) as (?:an? )?independent"
)
_GROUND_TRUTH = words(
    r"(?:scored|checked|verified|compared|validated|tested)...(?:against|with|by) (?:\w+ ){0,2}(?:exact|full|fci"
    r"|ground truth|diagonali\w+|simulat\w+|comput\w+|occupations|experiment\w*)"
)


def _is_several(statements: list[Statement]) -> bool:
    text = " ".join(statement.text for statement in statements)
    counted = re.search(
        r"\b\d+ (?:\S+ ){0,3}(?:models|instances|sessions|agents|versions|variants|sizes)|\dB\b.*\dB\b", text
    )
    return bool(counted) or sum(len(pattern.findall(text)) for pattern in VENDORS.values()) > 1


def cross_llm_theatre(manuscript: Manuscript) -> Iterator[Finding]:
    """Agreement among one vendor's models is offered as independent confirmation."""
    if not manuscript.where(LANGUAGE_MODEL) and not _named(VENDORS, manuscript.statements):
        return
    claims = [s for s in manuscript.where(_INDEPENDENT) if s.index and s.is_own and s.firm_clauses]
    for claim in reversed([*filter(None, map(manuscript.conclusion, manuscript.where(_CONSENSUS))), *claims]):
        around = manuscript.near(claim, 6)
        vendors = _named(VENDORS, manuscript.near(claim, 30))
        is_one = len(vendors) == 1 or (
            not vendors and anyone(around, _SIBLINGS, LANGUAGE_MODEL) and claim.has(_APART, _CONSENSUS)
        )
        if not is_one or not (anyone(manuscript.near(claim, 2), _CONSENSUS) or claim.has(_APART)):
            continue
        if not (claim.has(_APART) or anyone(around, _SIBLINGS) or _is_several(around)):
            continue
        if (
            any(s.asserts(_RELATED) and not s.has(words("rules? out|exclud\\w+|unlikely")) for s in around)
            or anyone(around, DISCLAIMER)
            or affirmed(around, _GROUND_TRUTH)
        ):
            continue
        source = f"All the models named come from {min(vendors)}" if vendors else "The models are of one family"
        yield manuscript.finding(
            "cross-llm-theatre",
            claim,
            f"{source}, so their agreement is not independent evidence.",
            None if claim.has(words("independen\\w+"), _CONSENSUS) else manuscript.if_brief,
        )
