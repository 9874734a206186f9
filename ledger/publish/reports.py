"""The daily and weekly reports, as Markdown that reads well on GitHub."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ledger.experiments.read import Experiment
from ledger.ideas.read import IdeaOutline, QuotedClaim
from ledger.literature.concepts.index import open_map
from ledger.literature.concepts.queries import rising
from ledger.publish.digest import Digest, gather
from ledger.records.card import Card
from ledger.records.experiment import SPEC_FILE
from ledger.records.ids import paper_url
from ledger.records.listing import Fate
from ledger.records.markdown import count, escape, join_blocks, link, table
from ledger.store.layout import run_folder
from ledger.store.runs import LISTING_FILE

QUESTIONS = (
    "What changed?",
    "Which papers matter to us?",
    "Which ideas are worth testing?",
    "What was tried, and with what result?",
)
ACKNOWLEDGEMENT = "Thank you to arXiv for use of its open access interoperability."
_UP = "../../../"  # from a run's folder to the ledger's root
_HEADLINES = 3
_FEATURED = 5
_LINKS = {
    "direct": "Tests a paper's own comparison.",
    "close": "Tests a paper's method against a standard rival.",
    "indirect": "Tests only a premise, with a stand-in for the paper's method.",
    "remote": "Only in the paper's field.",
}
FATES: dict[Fate, str] = {
    "over-budget": "over the day's cap",
    "known": "already in the ledger",
    "seen-before": "passed over on another day",
    "revision": "new versions of papers that we do not hold",
    "off-topic": "off our topics",
}


def daily_report(root: Path, day: dt.date) -> str:
    """The report on all of a day's runs. It opens with the four answers."""
    digest = gather(root, day, day)
    return _document(
        f"Daily report, {day:%A} {_date(day)}",
        digest,
        {
            "Highest relevance": (_featured(card, digest) for card in digest.kept[:_FEATURED]),
            "Papers discovered": _discovered(digest),
            "New ideas": (_idea(idea) for idea in digest.new_ideas),
            "Older ideas with a new paper": _joined(digest),
            "Experiments proposed": _bullets(
                f"{_experiment_link(each)}: {escape(each.spec.hypothesis)}" for each in digest.registered
            ),
            "Experiments run": (_result(each) for each in digest.tried),
            "Validator results": _bullets(_validation(each) for each in digest.tried if each.verdict),
            "Decisions": _bullets(f"{_idea_link(idea)}: {escape(idea.conclusion)}" for idea in digest.weighed_ideas),
            "Budget": _budget(digest),
            "Next action": _next(digest, 2),
        },
    )


def weekly_report(root: Path, last: dt.date) -> str:
    """The report on the seven days that end with `last`."""
    digest = gather(root, last - dt.timedelta(days=6), last)
    ideas = {idea.slug: idea for idea in (*digest.new_ideas, *digest.joined_ideas, *digest.weighed_ideas)}
    experiments = {each.id: each for each in (*digest.registered, *digest.tried)}
    verdicts = Counter(each.verdict_name for each in digest.tried if each.verdict)
    return _document(
        f"Weekly report, {_date(digest.first)} to {_date(last)}",
        digest,
        {
            "Theme map": _themes(digest),
            "Concepts rising this month": _rising(root, last),
            "Top papers": (_featured(card, digest) for card in digest.kept[: 2 * _FEATURED]),
            "Ideas": _table(
                ["Idea", "Family", "Bearing", "Papers", "State"],
                [[_idea_link(i), i.family or "", i.link or "", len(i.papers), i.state] for i in ideas.values()],
            ),
            "Experiments": (_result(each) for each in experiments.values()),
            "Validator outcomes": _bullets(f"{number} {name}" for name, number in verdicts.most_common()),
            "Runs": _runs(digest),
            "Budget": _budget(digest),
            "Next week": _next(digest, 5),
        },
    )


def answers(digest: Digest) -> dict[str, list[str]]:
    """The four questions, each with its answer as lines of Markdown."""
    papers = [_paper_link(card) for card in (digest.kept or digest.added)[:_HEADLINES]]
    found = _changes(digest), papers or ["None was kept."], _worth_testing(digest), _tried(digest)
    return dict(zip(QUESTIONS, found, strict=True))


def _worth_testing(digest: Digest) -> list[str]:
    if fresh := sorted([*digest.new_ideas, *digest.joined_ideas], key=lambda idea: idea.stands_in):
        older = {idea.slug for idea in digest.joined_ideas}
        lines = [_offered(idea, idea.slug in older) for idea in fresh[:_HEADLINES]]
        if len(fresh) > _HEADLINES:
            lines[-1] += f" And {len(fresh) - _HEADLINES} more."
        return lines
    if digest.open_ideas:
        return [f"Nothing new. Still open: {_idea_link(digest.open_ideas[0])}"]
    if digest.kept and not digest.failed and all(budget.left["ideas"] for budget in digest.budgets):
        return ["None. No kept paper makes a claim that our simulations can test."]
    return ["None."]


def _tried(digest: Digest) -> list[str]:
    if digest.tried:
        return [f"{_verdict(each)} {escape(each.spec.hypothesis)} ({_experiment_link(each)})" for each in digest.tried]
    if digest.budgets and not any(budget.caps["experiments_run"] for budget in digest.budgets):
        return ["Nothing: the budget allows no experiments."]
    return ["Nothing was run."]


def _document(title: str, digest: Digest, sections: dict[str, Iterable[str]]) -> str:
    blocks = [f"# {title}"]
    if digest.troubles:
        lead = "**A run failed, so something is missing.**" if digest.failed else "**Something is missing.**"
        blocks.append("\n>\n".join(f"> {line}" for line in [lead, *map(escape, digest.troubles)]))
    blocks.append("## Summary")
    for question, lines in answers(digest).items():
        blocks += [f"**{question}**", *_bullets(lines)]
    for heading, section in sections.items():
        if parts := list(filter(None, section)):
            blocks += [f"## {heading}", *parts]
    return join_blocks(*blocks, "---", f"Scores order papers; they are not calibrated. {ACKNOWLEDGEMENT}")


def _changes(digest: Digest) -> list[str]:
    lines = []
    if digest.entries:
        topics = Counter(card.topics[0] for card in digest.kept if card.topics).most_common(3)
        lines.append(f"Saw {count(len(digest.entries), 'paper')} and kept {len(digest.kept)}.")
        if topics:
            lines.append(f"Leading topics: {', '.join(f'{escape(topic)} ({number})' for topic, number in topics)}.")
    elif reasons := dict.fromkeys(listing.empty_because for listing in digest.listings.values()):
        lines.append(f"No papers: {escape('; '.join(filter(None, reasons)) or 'nothing announced')}.")
    if digest.added_count:
        lines.append(f"{count(digest.added_count, 'paper')} added on request.")
    lines += [f"**Withdrawn:** {_paper_link(card)}" for card in digest.updated if card.withdrawn]
    if revised := sum(not card.withdrawn for card in digest.updated):
        lines.append(f"{count(revised, 'card')} brought up to date.")
    if digest.new_ideas or digest.joined_ideas:
        older = f"; {count(len(digest.joined_ideas), 'older one')} gained a paper" if digest.joined_ideas else ""
        lines.append(f"{count(len(digest.new_ideas), 'new idea')}{older}.")
    lines += [f"**Settled:** {_idea_link(idea)}" for idea in digest.weighed_ideas if idea.state == "settled"]
    return lines or ["Nothing: no listing was read."]


def _featured(card: Card, digest: Digest) -> str:
    entry, authors = digest.entries[card.id], ", ".join(card.authors[:3]) + (" et al." if card.authors[3:] else "")
    blocks = [f"### {_paper_link(card)}", " · ".join(filter(None, map(escape, [authors, card.id])))]
    quotes = {quote.start: quote.text for quote in filter(None, [card.contribution, *card.claims[:1]])}
    if quotes:
        blocks.append("> " + " … ".join(escape(quotes[start]) for start in sorted(quotes)))
    if quotes and card.abstract_by == "ledger":
        blocks.append("*From a summary written for this project. These are not the authors' words.*")
    blocks.append(
        f"Score {entry.score:.1f}: {escape('; '.join(entry.public_reasons))}. Suggested: {card.action_if_wanted}."
    )
    return "\n\n".join(blocks)


def _discovered(digest: Digest) -> Iterator[str]:
    rows = []
    for card in digest.kept[_FEATURED:]:
        score = f"{digest.entries[card.id].score:.1f}"
        rows.append([_paper_link(card), escape(", ".join(card.topics[:2])), score, card.action_if_wanted])
    yield from _table(["Also kept", "Topics", "Score", "Suggested"], rows)
    fates = Counter(entry.fate for entry in digest.entries.values())
    if rest := "; ".join(f"{words} ({fates[fate]})" for fate, words in FATES.items() if fates[fate]):
        fullest = max(digest.listings, key=lambda run_id: len(digest.listings[run_id].entries))
        yield f"Not kept: {rest}. {link('The whole listing', _listing(fullest))} has every title and score."
    yield from _bullets(f"Added: {_paper_link(card)}" for card in digest.added)
    yield from _bullets(f"Updated: {_paper_link(card)}{_news(card)}" for card in digest.updated)


def _news(card: Card) -> str:
    facts = [card.withdrawn and "withdrawn", card.version and f"version {card.version}", card.journal_ref or card.doi]
    return f" ({escape(known)})" if (known := ", ".join(str(fact) for fact in facts if fact)) else ""


def _offered(idea: IdeaOutline, is_older: bool) -> str:
    notes = (["An older idea with a new paper."] if is_older else []) + ([_LINKS[idea.link]] if idea.link else [])
    return " ".join([_idea_link(idea) + ("." if notes else ""), *notes])


def _claim(claim: QuotedClaim) -> str:
    quotation = f"> {escape(claim.quote)}\n>\n> {link(claim.attribution, paper_url(claim.paper))}"
    return quotation + (f"\n\n{escape(claim.bearing)}" if claim.bearing else "")


def _idea(idea: IdeaOutline) -> str:
    blocks = [f"### {_idea_link(idea)}", *(f"**{escape(warning)}**" for warning in idea.warnings)]
    blocks += [f"**Hypothesis.** {escape(idea.idea.hypothesis)}", *map(_claim, idea.claims[:1])]
    if idea.idea.smallest_experiment and not idea.link:  # where rules wrote it, it repeats the hypothesis
        blocks.append(f"**Test.** {escape(idea.idea.smallest_experiment)}")
    return "\n\n".join(blocks)


def _joined(digest: Digest) -> Iterator[str]:
    arrived = {card.id for card in (*digest.kept, *digest.added)}
    for idea in digest.joined_ideas:
        yield f"### {_idea_link(idea)}\n\nIt now cites {count(len(idea.papers), 'paper')}. {escape(idea.conclusion)}"
        yield from (_claim(claim) for claim in idea.claims[1:] if claim.paper in arrived)


def _verdict(experiment: Experiment) -> str:
    name = experiment.verdict_name or {"ran": "not judged yet", "registered": "not run yet"}.get(experiment.status)
    unverified = ", unverified" if experiment.verdict and not experiment.verified else ""
    return f"**{(name or experiment.status).capitalize()}{unverified}:**"


def _result(experiment: Experiment) -> str:
    return (
        f"### {_experiment_link(experiment)}\n\nPrediction: {escape(experiment.spec.hypothesis)}\n\n"
        f"{_verdict(experiment)} {escape(experiment.finding)}"
    )


def _validation(experiment: Experiment) -> str:
    checks, cautions = (experiment.verdict.checks, experiment.verdict.cautions) if experiment.verdict else ([], [])
    notes = [f"{check.name}: {check.note}" for check in checks if not check.passed] + cautions
    passed = sum(check.passed is True for check in checks)
    return f"{_experiment_link(experiment)} passed {passed} of {len(checks)} checks. {escape(' '.join(notes))}".strip()


def _rising(root: Path, last: dt.date) -> list[str]:
    with open_map(root) as concepts:
        lines = [f"{escape(each.name)}: {each.change}" for each in rising(concepts, last)]
    return list(_bullets(lines)) or ["None stands out from the half year before."]


def _themes(digest: Digest) -> list[str]:
    seen = Counter(topic for entry in digest.entries.values() for topic in entry.topics)
    rows = []
    for topic, number in seen.most_common(12):
        kept = [card for card in digest.kept if topic in card.topics]
        leading = next((card for card in kept if card.topics[0] == topic), None)
        rows.append([escape(topic), number, len(kept), _paper_link(leading) if leading else ""])
    return _table(["Topic", "Seen", "Kept", "Leading paper"], rows)


def _runs(digest: Digest) -> list[str]:
    rows = []
    for state in digest.runs:
        if listing := digest.listings.get(state.run.id):
            seconds = sum(stage.seconds for stage in state.stages.values())
            rows.append(
                [link(state.run.id, _listing(state.run.id)), state.status, len(listing.entries), f"{seconds:.0f} s"]
            )
    return _table(["Run", "Status", "Papers seen", "Time"], rows)


def _budget(digest: Digest) -> list[str]:
    items = digest.budgets[0].caps if digest.budgets else {}
    return _table(
        ["Day", "Profile", *(item.replace("_", " ").capitalize() for item in items)],
        [[b.date, b.profile, *(f"{b.spent[item]} of {b.caps[item]}" for item in items)] for b in digest.budgets],
    )


def _next(digest: Digest, most: int) -> list[str]:
    lines = ["Run `ledger daily` again. It takes up what is missing."] if digest.failed else []
    lines += [f"Read {_paper_link(card)}." for card in digest.kept[:1]]
    touched = {idea.slug for idea in (*digest.weighed_ideas, *digest.new_ideas)}
    for idea in sorted(digest.open_ideas, key=lambda idea: (idea.stands_in, idea.slug not in touched))[:most]:
        lines.append(f"{_idea_link(idea)}: {escape(idea.next_step)}")
    return _bullets(lines)


def _paper_link(card: Card) -> str:
    return link(card.title, paper_url(card.id))


def _idea_link(idea: IdeaOutline) -> str:
    return link(idea.title, _UP + idea.path)


def _experiment_link(experiment: Experiment) -> str:
    return link(experiment.id, _UP + (experiment.report_file or f"{experiment.folder}/{SPEC_FILE}"))


def _listing(run_id: str) -> str:
    return f"{_UP}{run_folder(run_id)}/{LISTING_FILE}"


def _bullets(lines: Iterable[str]) -> list[str]:
    return [text] if (text := "\n".join(f"- {line}" for line in lines)) else []


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    return [table(header, rows)] if rows else []


def _date(day: dt.date) -> str:
    return f"{day.day} {day:%B %Y}"
