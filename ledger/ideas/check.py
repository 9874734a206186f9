"""What can be wrong with an idea beyond the shape of its files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ledger.experiments.read import Experiment
from ledger.experiments.specs import complete, faults
from ledger.ideas.decisions import decide
from ledger.ideas.read import IdeaView, has_words, idea_path, read_idea
from ledger.reasoning import Thresholds
from ledger.records.base import Problem
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.parse import InvalidFileError, parse_json
from ledger.store.git import git_or_none
from ledger.store.history import is_shallow, log
from ledger.store.layout import card_path, idea_folder
from ledger.store.read import has_paper, read_card


def _was_quoted(root: Path, paper: str, quote: str) -> bool:
    """Whether an earlier version of the card had the words. Without history, that cannot be denied."""
    path = card_path(paper)
    for commit in log(root, paths=[path]):
        with suppress(InputError):  # deleted or broken at that commit
            card = parse_json(git_or_none(root, "show", f"{commit.commit}:{path}") or "", Card, path)
            if has_words(card.abstract, quote):
                return True
    return is_shallow(root)


def _citation_problems(root: Path, view: IdeaView) -> Iterator[str]:
    for paper in view.papers:
        if not has_paper(root, paper.id):
            yield f"cites {paper.id}, which is not in this ledger. Run `ledger add {paper.id}`."
    for claim in view.claims:
        if not claim.current and read_card(root, claim.paper) and not _was_quoted(root, claim.paper, claim.quote):
            yield f"the abstract of {claim.paper} does not have the quoted words: {claim.quote[:80]!r}"


def _decision_problems(view: IdeaView) -> Iterator[Problem]:
    by_run = {decision.run_id: decision for decision in view.decisions}
    judged = {experiment.id for experiment in view.experiments if experiment.verdict}
    for decision in view.decisions:
        path, names = f"{idea_folder(view.slug)}/decisions/{decision.run_id}.json", [s.id for s in decision.hypotheses]
        if decision.follows and decision.follows not in by_run:
            yield Problem(path=path, problem=f"follows the decision of {decision.follows}, which is missing")
            continue
        for piece in decision.evidence:
            if piece.origin == "verdict" and piece.source not in judged:
                yield Problem(path=path, problem=f"counts {piece.source}, which is no judged experiment of this idea")
        try:
            previous, thresholds = by_run.get(decision.follows or ""), Thresholds(**decision.thresholds)
            again = decide(decision.run_id, names, decision.evidence, previous, thresholds)
        except (InputError, TypeError, ValueError) as error:
            yield Problem(path=path, problem=f"cannot be recomputed: {error}")
            continue
        if wrong := [key for key, value in again if key != "next_test" and value != getattr(decision, key)]:
            yield Problem(path=path, problem=f"{', '.join(wrong)}: not what follows from the stored evidence")


def check_idea(root: Path, slug: str, experiments: Sequence[Experiment] | None = None) -> list[Problem]:
    """Its papers exist, its quotations are verbatim, its experiment can run fairly, and its decisions recompute."""
    try:
        view = read_idea(root, slug, experiments)
    except InvalidFileError as error:
        return list(error.problems)
    except InputError as error:
        return [Problem(path=f"ideas/{slug}", problem=str(error))]
    found = list(_citation_problems(root, view))
    try:
        if view.idea.experiment:
            found += [
                f"experiment: {fault}" for fault in faults(complete(view.idea.experiment, root / idea_folder(slug)))
            ]
    except InputError as error:
        found.append(f"experiment: {error}")
    problems = [Problem(path=idea_path(slug), problem=problem) for problem in found]
    return [*problems, *_decision_problems(view)]
