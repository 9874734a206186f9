"""Claims that reach beyond the sizes that were tried."""

import re
from collections.abc import Iterator
from itertools import islice

from ledger.audit.manuscript import DISCLAIMER, INFERENCE, OURS, Manuscript, Statement, affirmed, anyone, is_affirmed
from ledger.audit.spelling import words
from ledger.records.audit import Finding

_TOY = 32
MAX_WEIGHED = 100  # claims of one kind, from the end: each is weighed against the whole text
_PARTS = (
    r"(?:qubit|spin|site|node|vert(?:ex|ice)|variable|atom|asset|cit(?:y|ie)|ion|mode|bit|job|item|customer|orbital"
    r"|electron|particle|generator|bus(?:e)?|flight|truck|loan|clause|edge|resonator|photon|oscillator|amino acid"
    r"|bead|base|depot|destination|spin orbital|machine|unit|stock|vehicle|location|stop|residue|feature|pixel|qudit"
    r"|task)s?"
)
_SIZE = re.compile(
    rf"(?<![\w.])(\d{{1,9}}|1e\d)\+?(?: or more)?[ -](?:(?!and|or|to|per|of|[nµm]m)[a-z]+[ -])?({_PARTS})\b(?! (?:gate"
    r"|float|precision))|\b(?:[nNL] ?[=≤] ?|([Dd]istance)s?[ -](?:d ?= ?)?)(?:\d+(?:, | and | to |-))*(\d{1,9})\b"
    r"(?!\.\d)|(?<![\w.])(\d{1,3}) ?[×x] ?(\d{1,3})\b"
)
_MOLECULE = words(r"(?-i:H_?[24]|LiH|HeH\+?|BeH_?2)|(?:molecular )?hydrogen(?: molecule)?|lithium hydride|toy")
_TRIED = words(
    r"test\w*|simulat\w+|experiments?|ran|run|runs|benchmark\w*|evaluat\w+|stud(?:y|ied)|examin\w+|appl(?:y|ied)"
    r"|numeric\w+|carried out|perform(?:ed)?|train(?:ed)?|solved|verif\w+|validat\w+|measured|comput(?:ed|ations?)"
    r"|calculat\w+|tried|used?|consider\w*|implement\w+|demonstrat(?:ed|ion)|confirm(?:ed)|data|instances|obtained"
    r"|found|observ\w+|check\w*|execut\w+"
)
_LARGE = words(
    rf"(?:hundreds|thousands|[mb]illions) of (?:\w+ )?{_PARTS}|full (?:length|resolution|size\w*)"
    r"|real (?:\w+ )?(?:molecules|materials|applications|problems|data|devices)|(?:much )?larger (?:\w+ )?(?:systems"
    r"|sizes|instances|problems|molecules|devices)|however (?:large|many)|whatever (?:its|the)|(?:utility|industrial"
    r"|production|commercial|full|real world|enterprise|national|continental|city|application|device|fleet"
    r"|grid) (?:scale|sized?)|(?:any|arbitrary|every|all) (?:\w+ )?(?:sizes?|scales?|number of|length|distances?)"
    r"|arbitrarily (?:large|many|long)|(?:regardless|irrespective|independent(?:ly)?) of (?:\w+ ){0,2}size"
    r"|thermodynamic limit|infinite (?:system|chain|lattice)s?|at scale|femoco|nitrogenase|proteins?|enzymes?"
    r"|drug (?:\w+ )?(?:molecules|candidates|discovery|design)|pharmaceutical\w*|catalysts|classically intractable"
    r"|beyond (?:the reach of )?classical|industrially relevant|macroscopic|bulk materials?|(?:large|industrial"
    r"|realistic|real world) (?:scale )?(?:portfolios|fleets|systems|molecules|instances|problems|processors|devices"
    r"|registers|lattices|networks|graphs)"
)
_FROM_RESULTS = words(
    r"(?:these|our|this|the) (?:\w+ )?(?:results?|findings?|data|experiments?|simulations?|tests?|success|evidence"
    r"|trend|observations?|outcome|agreement|performance)...(?:demonstrat|establish|prov|show|confirm|mean|impl"
    r"|guarantee|settle|validat|certif)\w*"
)
_GENERALISES = words(
    _FROM_RESULTS.pattern,
    r"therefore|thus|hence|consequently|accordingly|it follows|conclude|will|ready (?:for|to)|carr(?:y|ies) over"
    r"|equally|just as|unchanged",
    r"(?:same|identical) (?:\w+ )?(?:holds?|applies|behaviou?r|performance|accuracy|is true)|this (?:shows|means"
    r"|proves|establishes)|(?:showing|proving|establishing|demonstrating|confirming) that|we have (?:\w+ )?(?:shown"
    r"|solved|established|demonstrated)",
    r"(?:is|are|been) (?:\w+ )?(?:validated|proven|established|solved|settled|guaranteed|assured)"
    r"|on (?:this|that) (?:basis|evidence)|, so",
)
_ABLE = words(
    r"solves|works|handles|holds|remains|stays|keeps|delivers|applies|suitable|adequate|viable|can (?:now )?be"
    r"|recommend|is (?:now|within reach)"
)
_ANNOUNCED = words(
    r"(?:is|are) (?:demonstrated on|shown to)|, and show",
    r"^(?:\w+,? )?we (?:\w+ )?(?:show|establish|demonstrate|present|report|find)|, we (?:establish|show)|benchmark\w*",
)
_THOSE = words(
    r"them|there|such (?:\w+s)|(?:this|that|these|those) (?:sizes?|scales?|regimes?|systems|machines|instances)"
)
_REPEATED = words(r"we (?:also |then )?(?:repeated|re ?ran|ran|simulated?|verified|checked|tested)")
_PROOF = words(
    r"we (?:\w+ )?(?:prove|derive)|theorems?|proofs?|prov(?:en|ably)|rigorous\w*|analytic\w*|by induction"
    r"|finite size scaling|resource estimat\w+|lemma"
)
_COST = words(
    r"requires?|requiring|(?<!s.the.)(?<!no.)needs?|calls? for|estimat\w+|beyond (?:what|our)|out of reach"
    r"|challeng\w+|difficult\w*|projected|extrapolat\w+ (?:\w+ )?(?:gives?|yields?)"
)


def _sizes(text: str) -> list[tuple[int, str]]:
    """Each size with what it counts: of `12 qubits`, `N = 12`, `distance 12` or a `3×4` lattice."""
    return [
        (int(float(m[1] or m[4] or 0)) or int(m[5] or 0) * int(m[6] or 0), (m[2] or m[3] or "site").lower().rstrip("s"))
        for m in _SIZE.finditer(text)
    ]


def conflated_regimes(manuscript: Manuscript) -> Iterator[Finding]:
    """Results on toy sizes are said to settle a size at least four times larger, with no proof and no such run."""
    if affirmed(manuscript.statements, _PROOF):
        return
    sized = {
        s: [size for clause in s.clauses if not _COST.search(clause) for size in _sizes(clause)]
        for s in manuscript.statements[1:]
        if (s.has(_SIZE) or s.has(_MOLECULE)) and s.is_own and s.firm_clauses
    }
    reaching = ((claim, *_reach(manuscript, claim)) for claim in reversed(manuscript.statements[2:]))
    for claim, source, reach in islice((entry for entry in reaching if entry[2]), MAX_WEIGHED):
        if claim.affirms(_REPEATED) or anyone(manuscript.near(claim, 3), DISCLAIMER):
            continue
        trials = [s for s in sized if s not in (claim, source) and _is_trial(s, claim)]
        if not any(trial.index < claim.index for trial in trials):
            continue
        largest, part = max((size for trial in trials for size in sized[trial]), default=(0, ""))
        claimed = max([size for clause in reach for size, _ in _sizes(clause)], default=0)
        vague = next((match[0] for clause in reach if (match := _LARGE.search(clause))), None)
        is_beyond = claimed >= max(4 * largest, 15 if part == "distance" else 40)
        is_inferred = claim.has(_GENERALISES) or (claim.has(INFERENCE) and not claim.has(_ANNOUNCED))
        if is_beyond or (vague and largest <= _TOY and is_inferred):
            scope = f"a size of {claimed:,}" if is_beyond else f"'{vague}'"
            basis = f"the largest size tested is {largest}" if largest else "only the smallest molecules were tested"
            severity = None if is_beyond and claim.has(_FROM_RESULTS) else manuscript.if_brief
            yield manuscript.finding(
                "conflated-regimes", claim, f"The claim is made for {scope}, but {basis}.", severity
            )


def _reach(manuscript: Manuscript, claim: Statement) -> tuple[Statement, list[str]]:
    """The clauses that give the size for which a claim is made, and their statement: the claim, or the one before."""
    is_closing = claim is manuscript.conclusion(claim, 0)
    is_report = (claim.has(_WAS_RUN) or claim.has(_ANNOUNCED) or claim.has_result) and not claim.has(_GENERALISES)
    is_report = is_report or claim.has(words(r"active spaces?|orbitals"))  # that is the next detector's
    if not claim.is_own or is_report or not (is_closing or claim.has(_GENERALISES) or claim.has(_ABLE)):
        return claim, []
    firm = [] if claim.text.endswith("?") or "believe" in claim.text else claim.firm_clauses
    reach = [c for c in firm if not _COST.search(c) and (is_affirmed(_SIZE, c) or is_affirmed(_LARGE, c))]
    before = manuscript.statements[claim.index - 1]
    if reach or not (is_closing and claim.has(_THOSE)) or before.has(_TRIED):
        return claim, reach
    return before, [clause for clause in before.clauses if _SIZE.search(clause) or _LARGE.search(clause)]


def _is_trial(statement: Statement, claim: Statement) -> bool:
    if statement.has(_GENERALISES) and statement.index >= claim.index - 1 and not statement.has(_WAS_RUN):
        return False  # the same claim in other words
    return statement.has(_TRIED) or statement.has(OURS) or statement.is_row or abs(statement.index - claim.index) <= 3


_SPACE = re.compile(
    r"\((\d+) ?e?-?, ?(\d+) ?o\)|CAS\w* ?\((\d+) ?e?, ?(\d+) ?o?\)|\((\d+), ?(\d+)\)(?= (?:active|space))"
    r"|(?<!\d)(\d+)[ -](?:\w+ )?electrons?(?:,|/| in| and| distributed over)? ?(\d+)[ -](?:\w+ )?orbital"
    r"|()(?<![\w.])(\d+)[ -](?:(?!and|or|in|spin)[^\W\d]+ ){0,2}orbital"
)
_ACTIVE = words(r"active (?:spaces?|orbitals?|windows?)|cas(?:ci|scf)?|orbitals?|homo|frozen|minimal basis|sto 3g")
_BIGGER = words(
    r"(?:larger|bigger|wider|full|complete(?! active)|entire|extended|expanded|enlarged|arbitrary|any|realistic"
    r"|meaningful|relevant|all|more|additional|remaining|large|whole)(?: \S+){0,3} (?:spaces?|orbitals?"
    r"|bas[ie]s(?: sets?)?|manifolds?|windows?|shells?|electrons)",
    r"(?:enlarg|expand|extend|increas|grow|widen|add|restor|includ|unfreez)\w+(?: \S+){0,3} (?:spaces?|orbitals|basis"
    r"|window|virtuals)",
    r"spaces? of (?:any|arbitrary|all)|more orbitals|(?:size|choice) of the active space|active space size"
    r"|number of (?:active )?orbitals|basis set limit|cc pv\w+",
)
_PROMISED = words(
    r"straightforward\w*|trivial\w*|routine\w*|immediate\w*|readily|easily|seamless\w*|obvious\w*|evidently|clearly"
    r"|surely|naturally|automatic\w+|merely|simply|(?:only|just) a matter|a formality|unchanged|equally|just as|will"
    r"|bound to|guarantee\w*|assured|carr(?:y|ies) over|generali[sz]es?|transfers?|extends?|scales|appl(?:y|ies)"
    r"|holds?|persists?|retained|(?:the )?same \w+|identical\w*|rely|validated|general(?:ly)?|as (?:well|accurate\w*"
    r"|good)|changes nothing|without saying|remains? (?:valid|accurate)|confident"
    r"|(?:no|without(?: any)?) (?:\w+ ){0,2}(?:obstacle|difficult|problem|barrier|loss|modification|change|doubt|need"
    r"|issue|reason)\w*|(?:does|will|should) not (?:\w+ )?(?:change|alter|affect|degrade)|unnecessary"
    r"|take (?:it )?for granted|is (?:\w+ )?(?:ready|suitable)"
)
_TRIVIAL = words(r"straightforward\w*|trivial\w*|will carry over")
_FOUND = words(r"(?:simulations|results|calculations|we) (?:show|demonstrate|find)|obtained (?:from|in|with)")
_NO_CLAIM_MADE = words(
    r"(?:no|not) (?:\w+ ){0,2}(?:claim|statement|prediction|evidence)s?|open question|remains to be|how"
)
_WAS_RUN = words(
    r"repeated|re ?ran|(?:we|also) (?:\w+ )?(?:ran|tested|verified|checked|computed|performed|confirmed|obtained|find"
    r"|found)|obtaining|gave|yielded|remained|stayed|was|were|as (?:shown|confirmed|verified)"
)


def _spaces(statement: Statement) -> set[int]:
    """The numbers of orbitals."""
    return {int(match[match.lastindex or 0]) for match in _SPACE.finditer(statement.text)}


def active_space_handwave(manuscript: Manuscript) -> Iterator[Finding]:
    """The result is promised for a larger orbital space than the only one that was run."""
    statements = manuscript.statements
    spaces = {s: found for s in statements if (found := _spaces(s))}
    if not (spaces or anyone(statements, _ACTIVE)) or affirmed(statements, _PROOF):
        return
    sized = [s for s in statements if s in spaces or s.has(_BIGGER)]
    drawn = [s for s in sized if s.index > 1 and s is manuscript.conclusion(s, 0)]
    beside = {other for s in sized for other in manuscript.near(s, 0, 1)}
    promises = [claim for claim in manuscript.claims(_PROMISED) if claim in beside]
    own = [s for s in statements[1:] if (s in spaces or s.has(_ACTIVE) or s.has(_BIGGER)) and s.is_own]
    ran = [s for s in own if s in spaces and (not (s.has(_PROMISED) or s.has(_COST)) or s.affirms(_WAS_RUN))]
    ran_larger = [s for s in own if s.affirms(_WAS_RUN) and s.affirms(_BIGGER) and s.has_result]
    for claim in (promises + drawn)[-MAX_WEIGHED:]:
        others = (s for s in own if s is not claim)
        run = {n for s in ran if s is not claim for n in spaces[s]}
        context = manuscript.near(claim, 1, 0)
        is_beyond = bool(run) and max([n for s in context for n in _spaces(s)], default=0) > max(run)
        is_alone = len(run) == 1 or (
            not run and anyone(others, _ACTIVE) and claim.has(_BIGGER) and not claim.has(_FOUND)
        )
        if not (is_beyond or (is_alone and anyone(context, _BIGGER) and not claim.has(_FOUND))):
            continue
        has_numbers = claim.has_result and (_spaces(claim) or claim.affirms(_WAS_RUN)) and " will " not in claim.text
        was_run = any(s is not claim for s in ran_larger)
        is_qualified = anyone([s for s in manuscript.near(claim, 3) if s is not claim or s in drawn], DISCLAIMER)
        if has_numbers or was_run or is_qualified or claim.affirms(_REPEATED) or claim.has(_NO_CLAIM_MADE):
            continue
        basis = f"the largest that was run has {max(run)} orbitals" if run else "none was run"
        explanation = f"It promises the result for a larger orbital space, but {basis}, and there is no proof."
        severity = None if run and claim.has(_BIGGER, _TRIVIAL) else manuscript.if_brief
        yield manuscript.finding("active-space-handwave", claim, explanation, severity)


_ASYMPTOTIC = words(
    r"(?-i:[OΘÕ]) ?\(|asymptotic\w*|in the (?:\S+ ){0,2}limit|big o|of order|square root|√|sqrt|(?:linear|quadratic"
    r"|cubic|exponential|polynomial) (?:in|time|cost|scaling)|(?:query|time|sample|gate) complexity|(?:quadratic"
    r"|exponential|polynomial|quartic|cubic)(?:ally)? (?:\w+ )?(?:speed ?up|faster|advantage|improvement|fewer|saving"
    r"|separation|better)|(?:scal|grow)\w+ (?:only )?(?:as|like|(?:poly)?(?:logarithmic|linear|polynomial"
    r"|quadratic)ally|linearly)|(?:poly)?logarithmic(?:ally)?(?! negativ| derivativ)|(?:tends|goes) to infinity|→ ?∞"
    r"|large \w limit|(?:better|favou?rable|superior|improved) scaling"
)
_BENEFIT = words(
    r"smaller (?:circuits|counts?|costs?)",
    r"faster|quicker|more (?:quickly|rapidly|cheaply)|cheaper|sooner|superior|better|wins?|outperform\w*|beats?"
    r"|advantage\w*|speed ?ups?|prefer\w+|recommend\w*|translates (?:\w+ )?(?:in)?to|(?<!max.)cuts?"
    r"|the right (?!hand)\w+"
    r"|out(?:pac|run)\w*|sav(?:e|es|ings?)|benefit\w*|accelerat(?:es?|ed)|pays? off|choice(?! of)|replac\w+|gains?"
    r"|adopt\w*|switch\w*|obsolete|fastest|supersed\w+|fewer|shorter|lower (?:latency|cost|run ?time)|less (?:time"
    r"|costly|expensive)|shorten\w*|finish\w*|(?:more|most) (?:efficient|economical)",
)
_PRACTICAL = words(
    r"in practice|practical\w*|real(?: world)?|realistic|today\w*|every ?day|wall clock|present day"
    r"|current\w*+(?! best)"
    r"|existing (?:hardware|devices)|near term|production|industr\w+|of (?:\w+ )?interest|(?:all|any|every) (?:\w+ )?"
    r"(?:sizes?|instances?)|already|immediate\w*|now|(?:small|modest|moderate|typical|ordinary|relevant"
    r"|finite) (?:\w+ )?(?:siz|instanc|problem|system|workload|molecule)\w*|typically|routine\w*"
    rf"|\d+ (?:\w+ )?(?:{_PARTS}|points|entries|records)|(?-i:[nN]) ?= ?\d+|practitioners|users|anyone|banks|minutes"
    r"|hours|overnight|operational|supercomputers?|airlines|operators|deploy\w+|distance \d+|firms?|retailers"
    r"|customers|businesses|laboratories|experimentalists|right away|a few \d+|companies|engineers|chemists"
    r"|should (?:\w+ )?(?:replace|be (?:used|preferred|adopted)|switch|adopt)|obsolete|will (?:\w+ )?(?:save|finish"
    r"|run|be|beat|cut)|workloads?"
)
_CONSTANTS = words(
    r"cross ?over|break even|from \w ?= ?\d+ on\w*|(?:only )?(?:above|beyond|below) \w ?[=≈] ?\d\S*"
    r"|cross(?:es|ing)?(?: at| near| point)|constant (?:factors?|overheads?)|pre ?factors?|constants|overtakes?"
    r"|resource estimat\w+|(?:explicit|concrete|exact|full|compiled) (?:\w+ )?(?:count|cost|resource|depth)\w*"
    r"|counted|timed|timings?|benchmark\w*|measured (?:\w+ )?(?:run ?times?|times?|wall)"
)
_IGNORED = words(
    r"ignor\w+|neglect\w*|omit\w*|suppress\w*|hid\w+|irrelevant|immaterial|aside|regardless|whatever|unimportant"
    r"|dropp?\w*|not|no|absorb\w+|disregard\w*"
)
_IN_THE_LIMIT = words(r"(?:sufficiently|for|very) large|large enough|eventually|only|limited|mitigated")
_DEDUCED = words(
    r"therefore|thus|hence|consequently|accordingly|(?<!\bdo.)so(?! far)|it follows|conclude|means|impl(?:y|ies)"
    r"|guarantee\w*|because"
    r"|since|given|makes (?:it|the|this|our)|translates?|(?:this|the) (?:\w+ )?(?:scaling|separation|bound|complexity"
    r"|exponent)|the consequence|from the complexit\w+|^as the|(?:this|^the) (?:\w+ )?(?:speed ?up|improvement"
    r"|advantage|gain)|(?<!\bto.)ensures?|owing|thanks"
)
_EVEN_NOW = words(r"in practice(?=[,.])|today|already|will|should|stands? to")
_QUICKER = words(r"most efficient|more quickly|faster|quicker|cheaper|sooner|fastest|cheapest")
_NO_CLAIM = words(r"crucial|essential|important|necessary|key to|(?:for|to) achiev\w+")
_SHOWN = words(r"numerically|(?:through|by|in) (?:\w+ )?simulations|factor of \d+|\d+[×x](?! ?\d)|up to \w ?= ?\d+")
_FITTED = words(r"fit\w*|extrapolat\w+|slope|trend|regression|straight line")
_LIMIT = words(
    r"asymptotic\w*|exponential (?:\w+ )?(?:speed ?up|advantage|separation)|polynomial time|scales polynomially|→ ?∞"
    r"|infinity|(?-i:O) ?\("
)


def asymptotic_only_claim(manuscript: Manuscript) -> Iterator[Finding]:
    """A practical gain is deduced from scaling alone, or a limit from a fit to a few small sizes."""
    if not manuscript.where(_ASYMPTOTIC) and not manuscript.where(_FITTED):
        return
    counted = any(_CONSTANTS.search(c) and not _IGNORED.search(c) for s in manuscript.statements[1:] for c in s.clauses)
    for claim in () if counted else reversed(manuscript.claims(_BENEFIT)):
        is_concrete = claim.has(_PRACTICAL) and not (claim.has(_IN_THE_LIMIT) and not claim.has(_EVEN_NOW))
        is_deduced = claim.has(_DEDUCED) or claim.has(_EVEN_NOW)
        is_bare = (
            claim.has(_DEDUCED, _QUICKER) and not claim.has(_ASYMPTOTIC) and claim is manuscript.conclusion(claim, 0)
        )
        is_timed = any(
            q.dimension == "time" for s in manuscript.near(claim, 5, 1) if s is not claim for q in s.quantities
        )
        if not (is_bare or (is_concrete and is_deduced)) or is_timed or claim.has(_NO_CLAIM) or claim.has(_SHOWN):
            continue
        if anyone(manuscript.near(claim, 3), DISCLAIMER):
            continue
        if scaling := anyone(manuscript.near(claim, 6, 0), _ASYMPTOTIC):
            explanation = (
                f"A gain in practice is deduced from how the cost scales ({manuscript.place(scaling)}), "
                "with no constants and no crossover size."
            )
            severity = None if claim.has(_ASYMPTOTIC, words("in practice")) else manuscript.if_brief
            yield manuscript.finding("asymptotic-only-claim", claim, explanation, severity)
    for claim in () if affirmed(manuscript.statements, _PROOF) else manuscript.claims(_LIMIT):
        around = manuscript.near(claim, 4, 0)
        largest = max([n for statement in manuscript.near(claim) for n, _ in _sizes(statement.text)], default=0)
        is_excused = anyone(manuscript.near(claim, 3), DISCLAIMER)
        if 0 < largest <= _TOY / 2 and claim.has(INFERENCE) and anyone(around, _FITTED) and not is_excused:
            explanation = f"Limiting behaviour is deduced from a fit to sizes of at most {largest}."
            yield manuscript.finding("asymptotic-only-claim", claim, explanation, manuscript.if_brief)
