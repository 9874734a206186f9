"""A claim to lead the field, with the strongest rival left out."""

import re
from collections.abc import Iterator

from ledger.audit.manuscript import (
    BRIEF,
    DISCLAIMER,
    INFERENCE,
    OURS,
    SUPERIOR,
    Manuscript,
    Statement,
    affirmed,
    anyone,
)
from ledger.audit.spelling import words
from ledger.records.audit import Finding

_BEST = (
    r"(?:best|strongest|shortest|fastest|lowest|highest|smallest|shallowest|cheapest|fewest|leanest|tightest"
    r"|most (?!of|cases|recent|common|widely|popular|likely|time|prominent|general)\w+)"
)
_SWEEPING = words(
    r"(?:top|front|head) of the (?:field|ranking)",
    r"(?:new|(?<!\bto.)(?<!\bof.)(?<!with.)(?<!than.)the|is|are) state of the art(?! [a-z]{4})",
    r"state of the art (?:performance|results?|accuracy|status|in|for)",
    r"new (?:record|standard|benchmark|best|leader)|(?:sets?|breaks?|is) (?:a|the) record|unmatched|unrivall?ed"
    r"|unsurpassed",
    rf"(?<!while.the.)(?<!of.the.)(?<!to.the.)(?<!than.the.)(?<!over.the.){_BEST}...(?<!the.)(?:known|available"
    r"|to date|reported|published|yet|so far|ever|existing|in existence|in the literature)",
    rf"(?:is|are|as|makes?|making|now|therefore|thus)(?: \S+){{0,4}} the (?:{_BEST}|leading|top|frontier"
    r"|front ?runner)",
    r"(?:out(?:perform|class)\w*|overtak\w+|beats?|surpass\w*|superior to|than|supersed\w+|ahead of"
    r"|over(?! all (?!\w+ (?:method|approach|algorithm)|other|known|existing|previous|prior|rival|compet))"
    r"|improves? (?:up)?on) (?:all|any|every|anything|existing|current|known|previous|prior|available"
    r"|(?:their |its )?classical|conventional|the (?:best|field))",
    r"no (?:other|existing|known|published|classical|current) (?:\w+ ){1,3}(?:match|come|rival|achiev|reach|do|can"
    r"|is)\w*",
    r"no (?:other|existing|known|published|previous|prior) (?:\w+ ){2,5}(?:more \w+ly|fewer|faster|better|lower)",
    r"\w+ of choice|(?:demonstrat|establish|constitut|show|evidence)\w+...quantum advantage|leads? the field"
    r"|best in class",
    r"should (?:\w+ )?replace|obsolete|advances? the state of the art",
)
_ACKNOWLEDGED = words(
    r"workhorse|(?:times|magnitude) (?:faster|better|fewer|lower|cheaper)",
    rf"{_BEST}|state of the art|leading(?! to| (?:\w+ )?(?:platform|candidate|order))|leaders?|champion|record"
    r"|gold standard|front ?runner|de facto|unbeaten|unmatched|to beat|optimal(?:ity|ly)|known to solve"
    r"|in (?:ms|seconds)|routinely",
    r"(?:known|shown|reported) to (?:\w+ ){0,3}(?:outperform|beat|better|fewer|lower|higher|faster|more)|stronger",
    r"(?:far|much|substantially|considerably|markedly|significantly) (?:\w+er|more|less)|outperforms?|supersed\w+"
    r"|near optimal\w*|to optimality|overtaken|surpass\w+|improved? (?:up)?on",
)
_COMPARED = words(
    r"compar\w+|benchmark\w*|against|baselines?|versus|vs|relative to|than|outperform\w*|beats?|over|whereas|while"
    r"|reference|contrast|competitor|comparator|rival|re ?ran"
)
_REPUTED = words(
    r"known|regarded|considered|established|standard|current(?:ly)?|now|remains?|widely|benchmark|yardstick|best"
)
_EVERY_RIVAL = words(
    r"(?:outperform\w*|surpass\w*|than)...(?:existing|prior|previous|baselines)...\d[\d.]*(?:%|x|×)?",
    r"(?:both|all(?: \d)?|each) (?:of (?:these|them)|(?:\w+ )?(?:methods|baselines|rivals))|re ?ran"
    r"|(?:that|this) (?:\w+ )?(?:baseline|rival)",
    r"(?:against|with|than|to|over|outperform\w*) (?:the )?(?:\w+ )?(?:state of the art|strongest|leading) \w+",
)
_NARROWED = words(
    r"among (?:those|the \S+ ?\S*) (?:\w+ )?(?:tested|compared|considered|tried)|of the \d|close to|matche?s?"
)
_AGAINST = words(r"compar\w+|against|relative to|baseline|versus")
_YARDSTICK = words(r"as (?:our|the) (?:\w+ )?(?:baseline|reference)")
_TRIAL = words(_YARDSTICK.pattern, r"(?:benchmark|compar)\w*...(?:against|with)")
_WE = words(r"we|our")
_LEFT_OUT = words(
    r"omit\w*|exclud\w+|le(?:ft|ave|aves) (?:\S+ ){0,4}(?:out|aside|for|to)|(?:not|never) (?:\w+ ){0,2}(?:includ"
    r"|compar|consider|run|test|benchmark|evaluat|report|shown?)\w*|dropped|set aside|beyond (?:the|our) scope"
    r"|skip\w*"
)
_PROPER = re.compile(r"[A-Za-z]+[A-Z+]|(?<=[a-z,] )[A-Z][a-z]|[A-Z][a-z]+-[A-Z]")
_KIND_OF_METHOD = words(
    r"shadows?|anneal\w+|matching|propagation|networks?|search|programming|relaxation|heuristics?|solvers?|decod\w+"
    r"|ans[aä]t\w+|compilers?|optimi[sz]ers?|algorithms?|methods?|schemes?|protocols?|extrapolation|cancellation"
    r"|regression|trees|boosting|factori[sz]ation|qubiti[sz]ation|formulas?|synthesis|constructions?|grouping"
    r"|rounding|routers?|descent|models?|processing|machines?|tomography|sensing|estimat\w+|sampling|theory|cluster"
    r"|gradients?|codes?"
)
#: What parts the noun phrases of a sentence.
_NOT_A_NAME = words(
    _BEST,
    r"the|an?|of|for|and|or|in|on|by|to|as|at|is|are|was|were|be|been|with|such|this|these|that|which|it|its|they"
    r"|their|than|like|from|among|has|have|had|we|our|not|but|both|any|all|still|now|\w+ly|well|far|much|more|less"
    r"|most|fewer|today|notably|(?:remain|hold|give|achieve|offer|provide|yield|set|attain|deliver|need|require|use"
    r"|produce|guarantee|solve|show|lead|outperform|perform|report|find|obtain|cut|reduce|reach|become|follow|dispose"
    r"|gave|define|represent|do|beat)(?:e?s|e?d|n)?|found|known|held|regarded|particular|although|though|while"
    r"|earlier|recent|previous|prior|studies|work|state of the art|leading|record",
)
_GENERIC = words(
    r"computers?|computing|experiments?|packages?|tasks?|called|each",
    r"based|method\w*|approach\w*|algorithms?|techniques?|schemes?|decod\w+|solvers?|compilers?|optimi[sz]\w+"
    r"|ansat\w+|constructions?|protocols?|circuits?|quantum|classical|current|modern|results?|problems?|heuristics?"
    r"|codes?|gates?|cnots?|nisq|qubits?|vqe|qaoa|sto 3g|lih|beh2|h2o|max ?cut|hamiltonians?|pauli|ising|hubbard|ref"
    r"|performance|published|strateg\w+|available|existing|tools?|models?|routers?|estimators?|variational"
    r"|eigensolver|ibm|public|commercial|plain|tested|examined",
)
_WEAK = words(
    r"(?:uniform(?:ly)? )?random (?:guess\w*|search|sampling|assignments?|cuts?|partitions?|choice)|brute force"
    r"|exhaustive \w+|untuned|unoptimi[sz]ed|naive|optimi[sz]ation (?:level 0|(?:switched |turned )?off|disabled)"
)
_STRONG = words(
    r"goemans|gurobi|cplex|annealing|tabu|semidefinite|branch and|adapt|dmrg|xgboost|(?:strongest|best known|tuned) \w+"
)


def cherry_picked_baseline(manuscript: Manuscript) -> Iterator[Finding]:
    """A claim to lead the field, when the method that the text itself calls the best is in no comparison."""
    sweeping = manuscript.claims(_SWEEPING)
    wins = [claim for claim in manuscript.claims(SUPERIOR) if claim is manuscript.conclusion(claim, 1)]
    for claim in reversed(wins[-4:] + sweeping[-4:]):
        around = manuscript.near(claim, 6)
        results = [s for s in around if s.is_own and s.quantities]
        is_about_own = claim.has(OURS) or claim.has(INFERENCE) or claim.text.startswith(("This ", "These ", "It "))
        kinds = [q.dimension or q.step < 1 for s in results for q in s.quantities if not q.is_setting]
        trials = [s for s in around if s is not claim and s.has(OURS, _TRIAL)]
        is_compared = len(set(kinds)) < len(kinds) or anyone(results, _AGAINST) or trials
        if not (is_about_own or claim is around[-1]) or not is_compared or claim.has(_NARROWED):
            continue
        if anyone(manuscript.near(claim, 3), DISCLAIMER):
            continue
        for praise in manuscript.statements[max(1, claim.index - BRIEF) : claim.index + 3]:
            is_plain = claim in sweeping or (
                praise.has(_ACKNOWLEDGED) and (praise.has(_LEFT_OUT) or "[ref]" in praise.text)
            )
            if is_plain and praise is not claim and (rival := _omitted_rival(manuscript, praise, claim)):
                place = manuscript.place(praise)
                explanation = f"The text names {rival} as a strong method ({place}), but compares only with others."
                is_firm = (
                    claim in sweeping and claim.has(OURS) and praise in around and praise.has(_LEFT_OUT, _ACKNOWLEDGED)
                )
                yield manuscript.finding(
                    "cherry-picked-baseline", claim, explanation, None if is_firm else manuscript.if_brief
                )
        measured = results + [s for s in trials if s.has(_YARDSTICK)]
        weak = [match[0] for s in measured if (match := _WEAK.search(s.text))]
        if weak and claim in sweeping and is_about_own and not affirmed(results, _STRONG):
            explanation = f"It claims the lead, but the only baseline in sight is '{weak[0]}'."
            yield manuscript.finding("cherry-picked-baseline", claim, explanation, manuscript.if_brief or "medium")


def _omitted_rival(manuscript: Manuscript, praise: Statement, claim: Statement) -> str | None:
    """The method that a statement calls strong or leaves out, if no later statement comes back to it."""
    is_dropped = praise.has(_LEFT_OUT)
    is_cited = "[ref]" in praise.text and (praise.quantities or praise.has(_REPUTED)) and not praise.has(_WE)
    if not (praise.has(_ACKNOWLEDGED) or is_dropped or is_cited):
        return None
    opening = next((s for s in manuscript.statements[1:] if s.has(OURS)), praise)
    is_background = not praise.has(OURS) and (praise.index <= opening.index + 1 or praise.has(_REPUTED))
    if not (is_dropped or is_background or "[ref]" in praise.text) or not (names := _names(praise, is_dropped)):
        return None
    if is_dropped and praise.has(SUPERIOR):
        return names[0]
    later = [
        s
        for s in manuscript.statements[1:]
        if s is not praise and (s.index >= opening.index or s.is_row or s.quantities)
    ]
    kept = [c for s in later for c in s.clauses if not (s.has(_LEFT_OUT) and _LEFT_OUT.search(c))]
    used = re.sub(r"\bour (?:network|model|method)\b", "", " ".join(kept).lower())
    own = (title := manuscript.statements[0].text).lower()
    own += "" if opening is praise or opening.has(_COMPARED) else opening.text.lower()
    own += "".join(
        s.text.lower() for s in later if s.has(OURS) and not s.quantities and not s.has(_COMPARED) and s is not claim
    )
    is_used = any(_comes_up(name, used, own) for name in names)
    is_used = is_used or any(f" {short} " in f" {title} " for short in re.findall(r"\(([A-Z]{2,})\)", names[0]))
    return None if is_used or (not is_dropped and anyone(later, _EVERY_RIVAL)) else names[0]


def _comes_up(name: str, used: str, own: str) -> bool:
    """By its initials, a proper name, its last word or most of its words, other than those of the authors' method."""
    keys = [key for key in _keywords(name) if key not in own] or _keywords(name)[:1] * (
        name.lower() in own and name.lower() in used
    )
    found = [key for key in keys if re.search(rf"(?<![a-z]){re.escape(key)}", used)]
    proper = _keywords(" ".join(word for word in re.split("[ -]", name) if word != word.lower()))
    initials = "".join(word[0] for word in re.findall("[a-z]+", name.lower()))
    if len(initials) > 1 and not _NOT_A_NAME.fullmatch(initials) and re.search(rf"\b{initials}\b", used):
        return True
    return bool(found) and (found[-1] == keys[-1] or 2 * len(found) > len(keys) or not set(found).isdisjoint(proper))


def _names(praise: Statement, is_dropped: bool) -> list[str]:
    """The noun phrases that may name the praised method, the likeliest first."""
    clauses = [c for c in praise.clauses if is_dropped or _ACKNOWLEDGED.search(c) or "which" in praise.text]
    text = re.split(r" (?:than|improving on|outperforming|ahead of|unlike) ", " ".join(clauses) or praise.text)[0]
    ranked = []
    for phrase in re.split(r"[,;:.]\s|\.$|¦", _NOT_A_NAME.sub("¦", text)):
        name = phrase.replace("[ref]", "").strip()
        is_marked = "[ref]" in phrase or _PROPER.search(f"a {name}" if text.find(name) else name)
        score = 2 * bool(is_marked) + bool(
            _KIND_OF_METHOD.search(name) or re.match(rf"{re.escape(name)} (?:is|are|has|have|remains?) ", text)
        )
        ranked += [(score, name)] if score and _keywords(name) and len(name.split()) <= 7 else []
    return [name for _, name in sorted(ranked, key=lambda entry: -entry[0])]


def _keywords(name: str) -> list[str]:
    """The stems by which a method would be recognised if it came up again, or all of a name made of common words."""
    telling = re.findall(r"[^\W\d_][\w+]{2,}", _GENERIC.sub(" ", name).lower())
    return [word[:6] for word in telling] or ([name.lower().rpartition(" ")[0]] if name.count(" ") > 1 else [])
