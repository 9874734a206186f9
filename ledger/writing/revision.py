"""Answering referees: where each comment bears on a draft, the revised draft, and the letter."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ledger.documents.document import Section
from ledger.llm import LanguageModel, ReplyError, Shape, as_prompt
from ledger.records.markdown import escape, join_blocks
from ledger.writing.masks import RULES, Masks
from ledger.writing.tex import BEGIN, END, GROUP, plain, without_comments

_ENVIRONMENT = re.compile(r"\\(begin|end)\{(?!document|abstract|frontmatter)")
_HIDDEN = re.compile(r"^.*\\iffalse\b(?s:.*?)(?:\\fi\b.*|\Z)", re.M)  # whole lines
_STRUCTURE = re.compile(
    r"\s*\\(?:(?:sub)*section|begin|end|title|author|affiliation|address|email|date|maketitle|label|bibliography\w*"
    r"|appendix|newcommand|def|input)\b"
)
#: What a comment asks for, by its words, the gravest first.
_KINDS = {
    "New results": (
        r"larger|scal(?:e|es|ing)|nois[ey]|hardware|baselines?|compar\w+|seeds?|error bars?|benchmark\w*|experiments?",
        "Register and run the experiment (`ledger experiment new`), or say why it is out of scope.",
    ),
    "Claims": (
        r"claims?|overstat\w+|novel\w*|wrong|incorrect|unsupported|justif\w+|proof|errors?",
        "Check the claim against its record, and narrow it to what was shown.",
    ),
    "References": (r"cit(?:e|es|ed|ation|ations)|references?|prior work|literature", "Add the paper, and cite it."),
    "Presentation": ("", "Reword or explain the passage."),
}


@dataclass(frozen=True)
class Passage:
    """A run of prose in a TeX source."""

    start: int
    end: int
    tex: str
    section: str


class Edit(Shape):
    """One change to one passage."""

    passage: int
    action: Literal["replace", "add-after"]
    text: str = Field(description="The whole new passage, or the new paragraph.")


class Reply(Shape):
    """The answer to one comment."""

    n: int
    response: str = Field(description="To the referee. If new results are needed, say that they have not been made.")
    edits: list[Edit]


class Revision(Shape):
    """One reply for each comment."""

    replies: list[Reply]


class Advice(Shape):
    """How to meet one comment."""

    n: int
    steps: str


class Roadmap(Shape):
    """Advice for each comment."""

    advice: list[Advice]


def passages(source: str) -> list[Passage]:
    """The paragraphs that are printed, but for those in tables, figures, equations, the references and the like."""
    printed = _HIDDEN.sub(lambda match: re.sub(".", "%", match[0]), without_comments(source)).partition(END)[0]
    opening = re.search(f"{re.escape(BEGIN)}.*", printed)
    at, depth, section, spans = opening.end() if opening else 0, 0, "Abstract", list[tuple[int, int, str]]()
    for line in printed[at:].split("\n"):
        if heading := re.match(rf"\s*\\(?:sub)*section\*?{GROUP}", line):
            section = plain(heading[1])
        marks = _ENVIRONMENT.findall(line)
        if line.strip("% \t") and not (depth or marks or _STRUCTURE.match(line)):
            start = spans.pop()[0] if spans and spans[-1][1] == at - 1 else at
            spans.append((start, at + len(line), section))
        depth = max(0, depth + marks.count("begin") - marks.count("end"))
        at += len(line) + 1
    found = (Passage(a, b, re.sub(r"(?<!\\)%+$\n?", "", printed[a:b], flags=re.M), title) for a, b, title in spans)
    return [
        passage for passage in found if _is_whole(passage.tex) and Section(passage.section, 0, 0).role != "references"
    ]


def _is_whole(tex: str) -> bool:
    bare = re.sub(r"\\[{}$]", "", tex)
    return not re.search("[{}]", re.sub(GROUP, "", bare, flags=re.S)) and not bare.count("$") % 2


def _nearest(found: Sequence[Passage], comment: str) -> list[int]:
    """The passages that share words with a comment, by how rare those words are."""
    words = [set(re.findall(r"[a-z]{4,6}", passage.tex.lower())) for passage in found]
    spread, asked = Counter(word for each in words for word in each), set(re.findall(r"[a-z]{4,6}", comment.lower()))
    scores = [sum(1 / spread[word] for word in each & asked) for each in words]
    return sorted(range(len(found)), key=lambda at: -scores[at])[: sum(map(bool, scores))]


def _prompt(
    model: LanguageModel, masks: Masks, found: Sequence[Passage], comments: Sequence[str]
) -> tuple[str, dict[int, str]]:
    """Of a draft that is too long, the passages nearest to the comments."""
    ranks = [_nearest(found, comment) for comment in comments]
    order = [rank[place] for place in range(len(found)) for rank in ranks if place < len(rank)]
    room, shown = model.settings.max_input_characters // 2, {}
    for at in dict.fromkeys([*order, *range(len(found))]):
        if (room := room - len(found[at].tex)) > 0:
            shown[at] = masks.mask(found[at].tex)
    listing = [{"passage": at, "section": found[at].section, "text": shown[at]} for at in sorted(shown)]
    return as_prompt(comments=dict(enumerate(comments, 1)), draft=listing, legend=masks.legend()), shown


def revise(model: LanguageModel, masks: Masks, source: str, comments: Sequence[str]) -> tuple[str, str, int]:
    """The new source, the letter and the number of changes. The letter lists the changes that were really made."""
    found = passages(source)
    prompt, shown = _prompt(model, masks, found, comments)

    def complete(revision: Revision) -> None:
        if missing := set(range(1, len(comments) + 1)) - {reply.n for reply in revision.replies}:
            raise ReplyError(f"the reply skips comment {min(missing)}")

    task = f"Revise the draft to meet each numbered comment. Replace a passage once at most. Invent no result. {RULES}"
    replies = {reply.n: reply for reply in model.ask(Revision, task, prompt, complete).replies}
    replaced, added, answers = dict[int, str](), dict[int, str](), []
    for n, comment in enumerate(comments, 1):
        changes = []
        for edit in replies[n].edits:
            at, is_new = edit.passage, edit.action == "add-after"
            is_misplaced = at not in shown or not edit.text.strip() or (not is_new and at in replaced)
            if fault := "misplaced_edits" if is_misplaced else masks.fault(edit.text, shown[at]):
                masks.dropped[fault] += 1
                changes.append(f"- A proposed change was **not made** ({fault.replace('_', ' ')}). Check this answer.")
                continue
            tex = masks.fill(edit.text)
            if is_new:
                added[at] = f"{added.get(at, '')}\n\n{tex}"
            else:
                replaced[at] = tex
            changes.append(f"- {escape(found[at].section)}, {'added' if is_new else 'now'}: “{escape(plain(tex))}”")
        response = escape(plain(masks.sound(replies[n].response, comment)))
        answers.append((response, "\n".join(changes) or "No change was made."))
    for at in sorted({*replaced, *added}, reverse=True):
        start, end = found[at].start, found[at].end
        source = source[:start] + replaced.get(at, source[start:end]) + added.get(at, "") + source[end:]
    note = (
        f"The answers were written by a language model ({escape(model.label)}). The changes are listed by the program."
    )
    return source, letter(comments, answers, note), len(replaced) + len(added)


def letter(comments: Sequence[str], answers: Sequence[Sequence[str]] = (), note: str = "") -> str:
    """`response_letter.md`; with no answers, a form to fill in."""
    blocks = ["# Response to the referees", note]
    for n, comment in enumerate(comments, 1):
        blocks += [f"## Comment {n}", f"> {escape(comment)}", *(answers[n - 1] if answers else ["*Not answered yet.*"])]
    return join_blocks(*blocks)


def roadmap(model: LanguageModel | None, masks: Masks, source: str, comments: Sequence[str]) -> str:
    """`roadmap.md`: the comments by the kind of work that they ask for, each with its nearest passage."""
    found, advice = passages(source), {}
    if model:
        task = f"Coach the authors: for each numbered comment, say what to do. Rewrite nothing. {RULES}"
        reply = model.ask(Roadmap, task, _prompt(model, masks, found, comments)[0])
        advice = {item.n: plain(masks.sound(item.steps, " ".join(comments))) for item in reply.advice}
    groups: dict[str, list[str]] = {kind: [] for kind in _KINDS}
    for n, comment in enumerate(comments, 1):
        kind = next(
            kind for kind, (words, _) in _KINDS.items() if re.search(rf"\b(?:{words})\b", comment, re.I) or not words
        )
        lines = [f"- [ ] **Comment {n}.** {escape(comment)}"]
        for passage in (found[at] for at in _nearest(found, comment)[:1]):
            lines.append(f"    - Nearest passage, in {escape(passage.section)}: “{escape(plain(passage.tex)[:160])}…”")
        lines.append(f"    - {f'The model advises: {escape(advice[n])}' if advice.get(n) else _KINDS[kind][1]}")
        groups[kind].append("\n".join(lines))
    blocks = [f"## {kind}\n\n" + "\n".join(items) for kind, items in groups.items() if items]
    return join_blocks("# Revision roadmap", "The comments are sorted, and the passages found, by keyword.", *blocks)
