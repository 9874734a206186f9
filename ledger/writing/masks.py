"""Letting a model write about a draft without typing a number, a citation or any TeX.

It sees each of those as a token such as `[[7]]`, with a legend, and can only repeat the tokens.
"""

import re
from collections import Counter

from ledger.documents.sentences import split_sentences
from ledger.writing.tex import GROUP, OPTION, plain, text

RULES = (
    "Write plain sentences, with no TeX and no Markdown. Numbers, names with digits, formulas and citations appear as "
    "tokens such as [[7]], which the legend explains. To state one, copy its token. Never write a quantity yourself, "
    "in digits or in words, and name no paper but by its token: such a sentence is discarded. Claim nothing that the "
    "text does not support."
)
_PIECE = re.compile(
    rf"\$\$.+?\$\$|\$(?:[^$\\]|\\.)+\$|\\\((?:(?!\\[()]).)++\\\)|\\\[(?:(?!\\[][])(?:\\\\|.))++\\\]"
    rf"|~?\\[A-Za-z]+\*?(?:{OPTION}|{GROUP})*"
    rf"|(?:\b\w++)?\\[`'\"^~=.](?:\w|{GROUP})\w*|\\.|{GROUP}|(?:(?<![A-Za-z])[A-Za-z]++-?)?\d+(?:[.,]\d+)*\w*|``|''|---?",
    re.S,
)
_TOKEN = re.compile(r"\[\[(\d{1,9})\]\]")
_QUANTITY = re.compile(
    r"\b(?:(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|dozen)(?:s|fold|ths?)?"
    r"(?!-qubit gate)|half|halv\w+|twice|thrice|doubl(?:es|ed|ing)|tripl(?:es?|ed|ing)|a (?:third|quarter|fifth)"
    r"|per ?cent|orders? of magnitude"
    r"|(?:one|zero|a single) (?:fewer |more )?(?:cnot|gate|parameter|layer|qubit|error)s?|et al)\b",
    re.I,
)


class Masks:
    """The tokens handed out so far, and a count of what a model wrote that could not be kept."""

    def __init__(self) -> None:
        self.pieces: dict[str, int] = {}
        self.dropped: Counter[str] = Counter()

    def token(self, tex: str) -> str:
        """The same for the same TeX."""
        return f"[[{self.pieces.setdefault(tex, len(self.pieces))}]]"

    def mask(self, source: str) -> str:
        """Plain words and tokens."""
        return " ".join(_PIECE.sub(lambda match: self.token(match[0]), source).replace("~", " ").split())

    def legend(self) -> dict[str, str]:
        """What each token shows; for a command that shows nothing by itself, its TeX."""
        return {f"[[{number}]]": plain(piece) or piece for piece, number in self.pieces.items()}

    def fault(self, words: str, before: str = "") -> str | None:
        """Why a model's words may not stand. Quantities that were spelt out in the words `before` may stay."""
        bare, pieces = _TOKEN.sub(" ", words), list(self.pieces)
        if any(int(number) >= len(pieces) for number in _TOKEN.findall(words)):
            return "unknown_tokens"
        spelt = {found.lower() for found in _QUANTITY.findall(bare)} - {q.lower() for q in _QUANTITY.findall(before)}
        joined = re.findall(rf"(?={_TOKEN.pattern}[.,e]?{_TOKEN.pattern})", words)
        is_forged = any(plain(pieces[int(a)])[-1:].isdigit() and plain(pieces[int(b)])[:1].isdigit() for a, b in joined)
        return "typed_numbers" if spelt or is_forged or any(map(str.isnumeric, bare)) else None

    def fill(self, words: str) -> str:
        """The TeX of words that have no fault."""
        pieces, filled = list(self.pieces), ""
        for index, part in enumerate(_TOKEN.split(words.strip())):
            if index % 2:
                piece = pieces[int(part)]
                filled = (filled.rstrip() if piece.startswith("~") else filled) + piece
            else:
                if part[:1].isalpha() and re.search(r"\\[A-Za-z]+$", filled):  # or it would lengthen the command
                    filled += "{}"
                before, after = part[:1].isspace(), part.strip() and part[-1].isspace()
                filled += (" " if before else "") + text(part) + (" " if after else "")
        return filled

    def sound(self, words: str, before: str = "") -> str:
        """The TeX of those sentences that have no fault."""
        kept = []
        for sentence in split_sentences(words):
            if fault := self.fault(sentence.text, before):
                self.dropped[fault] += 1
            else:
                kept.append(self.fill(sentence.text))
        return " ".join(kept)
