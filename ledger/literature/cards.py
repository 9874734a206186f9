"""Reading a card from a title and an abstract by fixed rules. Nothing is paraphrased: sentences are quoted whole."""

import re
from collections.abc import Iterable
from functools import cache

from ledger.documents.sentences import Sentence, split_sentences
from ledger.literature.topics import fit
from ledger.literature.vocabulary import BENCHMARKS, IMPLIES, METHODS, SYMBOLS
from ledger.literature.words import Lexicon, normal
from ledger.records.card import Action, Card, Quote, Score
from ledger.records.paper import Paper
from ledger.records.settings import Settings

_FACTS = tuple(Paper.model_fields)
MAX_CLAIMS = 4
MAX_METHODS = 6
_LONGEST_CLAIM = 400  # characters; anything longer has run into a formula or a caption
_RELEVANCE_SCALE = 2.5  # from the score of `fit` to the card's five points


def _words(text: str) -> frozenset[str]:
    return frozenset(normal(text).split())


_WE = _words("we our here")
_THIS_WORK = re.compile(
    r"th(?:is|e present) (?:work|paper|article|study|letter|review|thesis|manuscript|note|survey|tutorial|perspective"
    r"|chapter|research) "
)
_SOLE_AUTHOR = re.compile(r"(?:^|, |[Hh]ere )I [a-z]")  # and not "type I superconductor"
_PASSIVE = re.compile(r" (?:is|are) (?:proposed|presented|introduced|developed|studied|investigated|reported) ")
_OFFERS = _words(
    "propose proposed introduce introduced present presented develop developed constructed construct design"
    " report derive demonstrate show prove establish realize implement provide give formulate devise extend generalize"
)
_STUDIES = _words("study investigate explore analyze analyse examine consider review benchmark compare evaluate use")
_FINDS = _words(
    "show showing shown find found demonstrate demonstrated demonstrating prove proved reveal revealing observe"
    " confirm confirming indicate establish obtain derive identify"
)
_BEATS = _words(
    "outperform outperforming outperformed achieve achieving achieved improve improving improved improvement reduce"
    " reducing reduced reduction surpass surpassing exceed exceeding reach reaching attain yield yielding speedup"
    " faster fewer lower higher better than suppress converge superior mitigate preserve eliminates avoid"
)
_HOPES = _words("pave paving avenue pathway promising future hope outlook highlight underscore toward towards open")
_FIGURE = re.compile(r"[0-9](?:\$?\s*(?:\\?%|×|\\times|x\b|-?fold|times|dB)|\.[0-9]|(?<=10)\^)")

_REVIEW = re.compile(
    r" (?:this|our) (?:\w+ )?(?:review|survey|tutorial|perspective article|lecture note) | these (?:lecture )?note "
    r"| we (?:review|survey) (?:recent|the (?:\w+ )?(?:progress|state|literature|field|development)) "
)
_REVIEW_TITLE = re.compile(r" (?:review|survey|tutorial|lecture|primer|introduction to|overview) ")
_SETTLES = ("resolve", "resolving", "answer", "answering", "settle", "settling", "solve", "solving")
_CUES = {
    "says it is the first": (1.0, ["for the first time", "the first demonstration", "the first experimental"]),
    "says it settles an open question": (1.0, [f"{verb} an open" for verb in _SETTLES]),
    "offers something new": (0.7, ["we propose", "we introduce", "we develop", "we construct", "we design", "novel"]),
    "proves a result": (0.7, ["we prove", "provably", "provable"]),
    "says it beats earlier work": (0.7, ["outperform", "outperforming", "surpass", "surpassing", "state-of-the-art"]),
}
_EFFORT = {
    "needs a laboratory": (2.0, ["fabricate", "fabricated", "fabrication", "cryogenic", "we experimentally"]),
    "reports an experiment": (1.0, ["experimentally demonstrate", "experimental demonstration", "we measure"]),
    "is about devices": (1.0, ["transmon", "Rydberg", "laser", "resonator", "cavity", "quantum dot", "waveguide"]),
    "is about large machines": (0.7, ["supercomputer", "utility-scale", "resource estimate", "FPGA"]),
    "rests on simulation": (-0.5, ["numerical", "numerically", "state-vector", "simulation show", "simulation result"]),
}
_URL = re.compile(r"(?:https?://|\b(?=(?:www\.)?git(?:hub|lab)\.com/))[^\s<>{}\"'`|]+", re.IGNORECASE)
_CODE_HOST = re.compile(
    r"https?://(?:[\w-]+\.)*(?:(?:github\.com|gitlab\.[\w.-]+|bitbucket\.org|codeberg\.org|gitee\.com|zenodo\.org"
    r"|huggingface\.co|4open\.science|codeocean\.com)/.|doi\.org/10\.5281/)",
    re.IGNORECASE,
)
_CODE_WORDS = re.compile(
    r"(?:\b(?:our|the|source|and|with) code|(?:^|[.,;] |\n)code|software|package|library|implementation)s?\b[^.]*\Z",
    re.IGNORECASE,
)


@cache
def _lexicon() -> Lexicon:
    return Lexicon(METHODS | BENCHMARKS | {reason: phrases for reason, (_, phrases) in (_CUES | _EFFORT).items()})


def make_card(paper: Paper, settings: Settings) -> Card:
    """The paper's card. The same paper and settings always give the same card."""
    sentences = split_sentences(paper.abstract)
    forms = [normal(sentence.text) for sentence in sentences]
    title, abstract = normal(paper.title), " " + "".join(form[1:] for form in forms)
    contribution, claims = _read(sentences, forms, summary=paper.abstract_by != "authors")
    found = _lexicon().find(f"{title}.{abstract}")
    named = sorted(found.keys() - map(IMPLIES.get, found), key=lambda name: (-sum(found[name].values()), name))
    is_chemistry = "molecul" in abstract or "chemi" in abstract  # elsewhere H_2 is a Hamiltonian, or a machine
    benchmarks = [name for name in named if name in BENCHMARKS and (is_chemistry or name not in SYMBOLS)]
    links = code_links(f"{paper.abstract}\n{paper.comment or ''}")
    is_review = bool(_REVIEW_TITLE.search(title) or _REVIEW.search(abstract))

    match = fit(paper, settings, abstract)
    relevance = Score(value=round(min(5, _RELEVANCE_SCALE * match.score), 1), reasons=match.reasons)
    cues = {reason: points for reason, (points, _) in _CUES.items() if reason in found}
    novelty = _score(1, {"is a review": 0}) if is_review else _score(2, cues)
    effort = {reason: points for reason, (points, _) in _EFFORT.items() if reason in found}
    if links:
        effort["links to code"] = -1
    if any(not name.endswith("hardware") for name in benchmarks):
        effort["names a standard benchmark"] = -0.5
    difficulty = _score(3, effort)

    action: Action
    if paper.withdrawn or not match.relevant:
        action = "ignore"
    elif relevance.value < 2.5:
        action = "track"
    elif is_review or not claims or difficulty.value >= 3:
        action = "summarize"
    else:
        action = "extend" if links and novelty.value > 2 else "reproduce"
    return Card(
        **{field: getattr(paper, field) for field in _FACTS},
        contribution=contribution,
        claims=claims,
        methods=[name for name in named if name in METHODS][:MAX_METHODS],
        benchmarks=benchmarks,
        topics=match.topics,
        code_links=links,
        relevance=relevance,
        novelty=novelty,
        difficulty=difficulty,
        recommended_action=action,
        generated_by="rules",
    )


def code_links(text: str) -> list[str]:
    """The web addresses in a text that are at a code host, or that their sentence calls code."""
    links = []
    lowered = text.lower()
    for match in _URL.finditer(text) if "://" in text or "github." in lowered or "gitlab." in lowered else ():
        url = re.sub(r"\\(?=[_#%~&])", "", match[0]).partition("](")[0].rstrip(".,;:!?)]\\")
        url = url if "://" in url else f"https://{url}"
        if _CODE_HOST.match(url) or _CODE_WORDS.search(text[max(0, match.start() - 60) : match.start()]):
            links.append(url)
    return list(dict.fromkeys(links))


def _score(base: float, points: dict[str, float]) -> Score:
    value = round(min(5, max(0, base + sum(points.values()))), 1)
    return Score(value=value, reasons=list(points) or ["the abstract gives no sign either way"])


def _strength(text: str, form: str, words: set[str]) -> float:
    """How much a sentence says about a result."""
    if text.endswith("?") or "://" in text:
        return 0
    finds, beats = bool(words & _FINDS), len(words & _BEATS)
    figure = " order of magnitude " in form or bool(_FIGURE.search(text))
    return finds + (finds and " that " in form) + min(beats, 2) + 2 * figure - 1.5 * bool(words & _HOPES)


def claims_in(sections: Iterable[tuple[str, str]], limit: int = 8) -> list[tuple[str, str]]:
    """From titled sections, the sentences in which the authors say most about their results, each with its title."""
    scored: dict[str, tuple[float, str]] = {}
    for title, text in sections:
        prose = (paragraph for paragraph in text.split("\n\n") if "\n" not in paragraph)
        for sentence in (sentence.text for paragraph in prose for sentence in split_sentences(paragraph)):
            words = set((form := normal(sentence)).split())
            is_own = words & _WE or _THIS_WORK.search(form)
            if is_own and words & _BEATS and len(sentence) <= _LONGEST_CLAIM and sentence.endswith("."):
                scored.setdefault(sentence, (_strength(sentence, form, words), title))
    best = sorted(scored, key=lambda sentence: -scored[sentence][0])[:limit]
    return [(title, sentence) for sentence, (points, title) in scored.items() if sentence in best and points >= 2]


def _read(sentences: list[Sentence], forms: list[str], *, summary: bool) -> tuple[Quote | None, list[Quote]]:
    """The sentence that says what was done, and those that say most about what came of it."""
    if not sentences:
        return None, []
    words = [set(form.split()) for form in forms]
    ours = [index for index, form in enumerate(forms) if words[index] & _WE or _THIS_WORK.search(form)]
    ours = ours or [index for index, sentence in enumerate(sentences) if _SOLE_AUTHOR.search(sentence.text)]
    ours = ours or [index for index, form in enumerate(forms) if _PASSIVE.search(form)]
    start = ours[0] if ours and not summary else 0  # what comes before is background, and other people's results
    doing = (index for index in ours if words[index] & _OFFERS or words[index] & _STUDIES)
    first = 0 if summary else next(doing, start)
    strength = {}
    for index in range(start, len(sentences)):
        is_setting = index not in ours and forms[index].startswith((" however ", " while ", " although "))
        is_opening = index == 0 and not ours and not summary
        points = _strength(sentences[index].text, forms[index], words[index]) - 2 * is_setting - is_opening
        if points >= 1:
            strength[index] = points
    chosen = sorted(sorted(strength, key=lambda index: -strength[index])[:MAX_CLAIMS])
    quotes = {index: Quote(**sentences[index]._asdict()) for index in {first, *chosen}}
    return quotes[first], [quotes[index] for index in chosen]
