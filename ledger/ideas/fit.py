"""Which experiment families bear on a paper.

A cue counts where the authors say what they did, and hardly where they give background.
"""

from ledger.ideas.abstracts import Reading, pattern
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.shapes import Cue

THRESHOLD = 2.6

_SURVEY = Cue(
    r"(this|we|a|comprehensive|systematic) (review|survey|tutorial|perspective|roadmap|primer)\b"
    r"|lecture notes|we delve|(doctoral|phd) thesis",
    anywhere=-8,
)
_OTHER_WORK = Cue(r"middleware|platform|vendor|llms?\b|code translation|software|inference attack|syndrome", title=-2.5)


def _weight(cue: Cue, reading: Reading) -> float:
    search = pattern(cue.words).search
    if not search(reading.text):
        return 0.0
    sentences = sum(bool(search(text)) for text in reading.own.values()) if cue.own else 0
    return cue.anywhere + cue.title * bool(search(reading.title)) + cue.own * min(3, sentences)


def family_scores(reading: Reading) -> dict[str, float]:
    """The score of each family whose subject the paper names. From THRESHOLD up, the family fits."""
    return {
        family: round(sum(_weight(cue, reading) for cue in (*questions.cues, _SURVEY, _OTHER_WORK)), 2)
        for family, questions in QUESTIONS.items()
        if pattern(questions.cues[0].words).search(reading.text)
    }
