"""What one sentence of an abstract says: whether it reports a result, and which side a method is on."""

import re

from ledger.ideas.abstracts import Reading, pattern

MAX_QUOTE = 1500
_LONG = 450  # a longer sentence is quoted by the clause, if it has any
#: What makes a sentence a result, and what makes it an announcement, a flourish or background.
_REPORTS = {
    r"(we|and|results?|findings?|analys\w+|simulations?|experiments?|benchmarks?|numerics) (\S+ ){0,2}"
    r"(show|find|demonstrat|prov(e|ing)|reveal|observe|confirm|verify that|indicate|conclude"
    r"|identify regimes)(?!\w* how)"
    r"|(finding|showing) that|(?<!to )(?<!is )(?<!the )(achiev|(?<!that )yield|reach|attain)": 1.2,
    r"(?<!rather )than\b|outperform|(?<!was )(?<!were )(?<!is )(?<!are )compared (to|with)|surpass|exceed|superior"
    r"|comparabl|competitive|relative to|matches|can match|in (\w+ )?contrast (to|with)": 1.5,
    r"(?<!to )(?<!for )(fewer|reduc(?!tion)|improv|speed ?up|avoid|mitigates|suppress|faster|better"
    r"|decreas|eliminat|degrad|\w+ly (higher|lower))|orders? of magnitude"
    r"|(\d\S*|times|fold|an?|and|variance|error|\w+(ant|al|ic)) reductions?|(an?|no|clear|significant) advantage": 1,
    r"(circumvent|bypass|escape|avoid|mitigate|overcome) (the )?barren": 1.7,  # a claim even if worded as an aim
    r"\d[\d.]* ?(%|x\b|times)": 0.5,
    r"(we|paper|work|study) (\w+ ){0,2}(introduce|propose|present|explore|investigate|study|outline|discuss|compare"
    r"|benchmark|evaluate|employ|develop|analyze|examine|consider|apply|use|test|perform"
    r"|give|provide|assess)s?\b": -0.6,
    r"objective (is|of)|goal|aim|whether|how\b|should|is argued|comparative\b"
    r"|potential (for|advantage|benefit)|not yet": -1,
    r"(results?|findings?|work) (\S+ )?(highlight|establish|suggest|under(score|line)|provide|offer|represent)"
    r"|promising|potential of|paradigm|practical (route|path|strategy)": -2,
    r"^(previous|prior|existing|traditional|conventional)|(was|were) (\S+ )?known|will (\S+ )?(provide|be|enable)"
    r"|has been shown|widely": -3,
}
VERSUS = r"(than|beats?|over|against|versus|outperform\w*|(compar\w+|relative) (to|with)|unlike) "
_SET_AGAINST = rf"({VERSUS}|(surpass\w*|exceed\w*|match(es|ing)|above|(similar|superior|contrast) (to|with)) )"
_BEFORE_RIVAL = re.compile(
    rf"\b({_SET_AGAINST}(\S+ ){{0,5}}((?<!, )(and|or) ([^\s,]+ ){{0,2}})?"
    r"|compared (to|with) ([^\s,]+ ){0,12}using |plain |original |vanilla )$"
)
_OPENING_RIVAL = re.compile(rf"(in )?{_SET_AGAINST}[^,]{{1,200}},")  # in "Unlike X, Y wins", the comparison ends at X
#: What follows the name of a method that the authors found wanting.
DOUBTED = (
    r"\S* (\S+ ){0,4}?(?<!not )(?<!no )(?<!never )"
    r"((not|never|cannot|rarely|(fails?|struggles?) to) (\S+ )?(outperform|surpass|beat|improve|help|match)"
    r"|no (\S+ ){0,2}(advantage|benefit|improvement)|underperform|(has|have) trouble|worse than|inferior|lags? behind"
    r"|falls? short|(outperformed|beaten|surpassed) by)"
)
#: What follows the name of one that they found best.
FAVOURED = (
    r"\S* ((?!not |no |never |and )\S+ ){0,4}?(outperform(s|ing)?\b|surpass(es)?\b|superior|best\b|most accurate|beats)"
)
_LEVEL = (
    r"comparabl|competitive|match(es|ing)?\b|similar to|on (a )?par|no (\S+ ){0,2}advantage|not (\S+ ){0,3}advantage"
)
_AHEAD = r"outperform|surpass|exceed|superior|better|higher|lower|beats?\b|improv"


def reporting(text: str) -> float:
    """How clearly a plain sentence reports a result. From 1 up, it is taken for one."""
    weight = sum(value for words, value in _REPORTS.items() if pattern(words).search(text))
    return weight - (len(text) < 50) - (len(text) > _LONG)


def claims_parity(quote: Reading) -> bool:
    """Whether it says that two methods do about as well, and not that one does better."""
    return quote.says(_LEVEL) and not quote.says(_AHEAD)


def mention(words: str, reading: Reading, as_rival: bool | None = None) -> str | None:
    """The first such words on the authors' work; if asked, only where they are, or are not, what it is set against."""
    for text in (reading.title, *reading.own.values()) if words else ():
        for found in pattern(words).finditer(text):
            if as_rival in (None, _is_rival(text, found)):
                return found[0].strip(" ,")
    return None


def _is_rival(text: str, found: re.Match[str]) -> bool:
    opening = _OPENING_RIVAL.match(text, 0, found.start())
    before = _BEFORE_RIVAL.search(text, max(opening.end() if opening else 0, found.start() - 110), found.start())
    return bool(before) or text.startswith((" like ", " level "), found.end())


def quotable(reading: Reading) -> list[str]:
    """The sentences on the authors' work, word for word."""
    pieces = (re.split(r";\s+", text) if len(text) > _LONG else [text] for text in reading.own)
    return [piece for sentence in pieces for piece in sentence if 0 < len(piece) <= MAX_QUOTE]
