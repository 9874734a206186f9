"""Learning a group's taste from its votes, with the papers that have no vote as the background.

Each paper gets a few signals that compare it with the voted papers, never with itself. So the likes can be scored like
any other paper, and the weights of the signals are fitted to put them first: one group follows people, another words.
"""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.special import logsumexp, ndtri, softmax

from ledger.literature.topics import name_parts
from ledger.literature.words import content_terms
from ledger.records.paper import Paper

Vector = NDArray[np.float64]
Rows = NDArray[np.intp]
Kernel = Callable[[Rows], Vector]  # some papers -> the likeness of every paper to each of them

# Chosen on the reading lists of benchmarks/ranking.py, up to January 2026.
_TITLE_REPEATS = 4
_PAIR_WEIGHT = 0.7
_DIMENSIONS = 150
_SHARPNESS = 3
_WALK_STEPS = 4
#: Signal -> its weight before any evidence, how far evidence may move it (one standard deviation), and its floor.
_PRIORS = {
    "standing": (1.5, 0.3, 0.7),
    "likeness": (0.25, 0.1, 0.1),
    "words": (0.05, 0.15, 0),
    "title words": (0, 0.1, 0),
    "coauthors": (0.3, 0.15, 0),
    "other work": (0.3, 0.15, 0),
    "categories": (0.25, 0.15, 0),
    "topics": (0.6, 0.3, 0.1),
    "dislikes": (1.0, 0.2, 0.5),
    **dict.fromkeys(("title length", "abstract length", "author count", "maths"), (0, 0.15, -1)),
}
_ORDINARY_TOPICS = 2.0  # a settings score above this comes from a focus topic or a followed author, and counts in full
_FAIR_SAMPLE = 20
_CLOSE = 0.1  # the cosine from which two abstracts are plainly on one subject


@dataclass(frozen=True)
class Opinion:
    """`is_close` says that the paper is near enough to the likes to deserve a card on that ground alone."""

    score: float
    reasons: list[str]
    is_close: bool


def learn(papers: Sequence[Paper], votes: Sequence[int], topic_scores: Sequence[float], count: int) -> list[Opinion]:
    """Opinions on the first `count` papers. A vote is 1, -1 or 0; `topic_scores` are those of the settings alone."""
    liked, disliked, others = (np.flatnonzero(np.equal(votes, vote)) for vote in (1, -1, 0))
    titles, words, vectors = _terms(papers)
    graph, by_meaning = _author_graph(papers), _latent_kernel(vectors)

    usual = others if len(others) >= _FAIR_SAMPLE else np.arange(len(papers))  # a large library must not set the norm

    def compare(rows: Rows) -> tuple[Vector, Vector, Vector]:
        in_words, in_title = (_standard(_odds(t, rows) / np.sqrt(t.getnnz(axis=1) + 1), usual) for t in (words, titles))
        meaning = _standard(_mean(by_meaning, rows, len(papers)), usual)
        return _standard(meaning + 0.6 * in_words + 0.3 * in_title, usual), in_words, in_title

    (like, in_words, in_title), (dislike, _, _) = compare(liked), compare(disliked)
    standing = ndtri((np.searchsorted(np.sort(like[usual]), like) + 0.5) / (len(usual) + 1))
    topics = np.minimum(topic_scores, _ORDINARY_TOPICS)
    trust = len(liked) / (len(liked) + 1)  # one like may be a whim
    signals = {
        "standing": trust * standing.clip(0, 1.8),  # in the lower half and in the top 4%, other signals tell more
        "likeness": trust * like,
        "words": in_words,
        "title words": in_title,
        "coauthors": np.log1p(50 * len(liked) * _mean(lambda rows: _walk(graph, rows), liked, len(papers))),
        "other work": graph @ standing.clip(0, 2) / (graph @ np.ones(len(papers)) + 0.5),
        "categories": _odds(_counts(list(map(_listing, papers))), liked),
        "topics": topics,
        "dislikes": -(dislike - like.clip(0)).clip(0),
        "title length": _size([len(paper.title) for paper in papers]),
        "abstract length": _size([len(paper.abstract) for paper in papers]),
        "author count": _size([len(paper.authors) for paper in papers]),
        "maths": _size([paper.abstract.count("$") + bool(paper.abstract) for paper in papers]),
    }
    table = np.column_stack([signals[name] for name in _PRIORS])
    parts = table * _fit_weights(table[liked], table[others])
    scores = parts.sum(axis=1) + topic_scores - topics

    nearest = [_nearest(vectors, rows, count) for rows in (liked, disliked)]
    liked_authors = {name_parts(author) for row in liked.tolist() for author in papers[row].authors}
    opinions = []
    for row, paper in enumerate(papers[:count]):
        part, reasons = dict(zip(_PRIORS, parts[row], strict=True)), []
        (friend, cosine), (foe, foe_cosine) = nearest[0][row], nearest[1][row]
        if like[row] > 0 and cosine > _CLOSE / 2:
            reasons.append(
                f"{'close' if cosine > _CLOSE else 'somewhat close'} to {_cite(papers[friend])}, which you liked"
            )
        if part["dislikes"] < -0.3 and foe_cosine > _CLOSE / 2:
            reasons.append(f"close to {_cite(papers[foe])}, which you disliked")
        if part["coauthors"] > 0.1 and not votes[row]:
            known = [author for author in paper.authors if name_parts(author) in liked_authors]
            reasons.append(f"{known[0]} wrote a paper you liked" if known else "its authors work with some you liked")
        if part["other work"] > 0.3:
            reasons.append("its authors' other papers are close to your likes")
        if part["categories"] > 0.3:
            reasons.append(f"listed like your likes: {', '.join(paper.categories)}")
        is_close = cosine > _CLOSE and like[row] > dislike[row] and (like[row] > 1 or cosine > 2 * _CLOSE)
        opinions.append(Opinion(float(scores[row]), reasons, bool(is_close)))
    return opinions


def _cite(paper: Paper) -> str:
    return f"{paper.id} “{paper.title if len(paper.title) <= 70 else paper.title[:70].rsplit(' ', 1)[0] + '…'}”"


def _columns() -> defaultdict[str, int]:
    """Numbers each new term. The empty term is there so that no matrix is without a column."""
    return defaultdict(itertools.count(1).__next__, {"": 0})


def _counts(documents: Iterable[Iterable[str]], column: defaultdict[str, int] | None = None) -> sparse.csr_matrix:
    """Terms by document, with the terms' columns noted in `column`."""
    column = _columns() if column is None else column
    indices, ends = array("i"), [0]
    for terms in documents:
        indices.extend(map(column.__getitem__, terms))
        ends.append(len(indices))
    counts = sparse.csr_matrix((np.ones(len(indices), np.float32), indices, ends), shape=(len(ends) - 1, len(column)))
    counts.sum_duplicates()
    return counts


def _terms(papers: Sequence[Paper]) -> tuple[sparse.csr_matrix, sparse.csr_matrix, sparse.csr_matrix]:
    """Counts in the title, counts in all, and unit TF-IDF vectors, of the words and word pairs that papers share."""
    column = _columns()
    texts = [paper.title for paper in papers] + [paper.abstract for paper in papers]
    counts = _counts((itertools.chain(*content_terms(text)) for text in texts), column)
    titles = counts[: len(papers)]
    words = titles * _TITLE_REPEATS + counts[len(papers) :]
    frequency = words.getnnz(axis=0)
    weights = np.log((len(papers) + 1) / frequency.clip(1)) * [_PAIR_WEIGHT if " " in term else 1 for term in column]
    vectors = words.copy()
    vectors.data = (1 + np.log(words.data)) * weights[words.indices].astype(np.float32)
    is_shared = frequency > 1
    is_shared[0] = True
    # Lengths are taken first in a small pool, where two papers might share one word and have no other left.
    vectors = _unit_rows(vectors[:, is_shared]) if len(papers) > 1000 else _unit_rows(vectors)[:, is_shared]
    return titles[:, is_shared], words[:, is_shared], vectors


def _unit_rows(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    lengths = np.sqrt(matrix.power(2) @ np.ones(matrix.shape[1], np.float32))
    return sparse.diags(1 / lengths.clip(1e-9)) @ matrix


def _main_dimensions(vectors: sparse.csr_matrix) -> tuple[Vector, Vector]:
    """The leading left singular vectors and their values (Halko, Martinsson and Tropp, arXiv:0909.4061, section 4.5).

    scikit-learn has this too, but takes longer to import than the whole ranking takes to run.
    """
    is_wide = vectors.shape[0] < vectors.shape[1]
    tall = vectors.T if is_wide else vectors
    size = min(_DIMENSIONS, tall.shape[1]) + 10
    sample = np.random.RandomState(0).normal(size=(tall.shape[1], size)).astype(np.float32)
    for _ in range(3):
        sample = linalg.lu(tall.T @ (tall @ sample), permute_l=True, check_finite=False)[0]
    basis = linalg.qr(tall @ sample, mode="economic", check_finite=False)[0]
    inner, values, outer = linalg.svd(basis.T @ tall, full_matrices=False, check_finite=False)
    return outer.T if is_wide else basis @ inner, values


def _latent_kernel(vectors: sparse.csr_matrix) -> Kernel:
    """Nearness in the pool's main latent dimensions. It falls off quickly, so a group may have several interests."""
    left, values = _main_dimensions(vectors)
    latent = left[:, :_DIMENSIONS] * np.sqrt(values[:_DIMENSIONS])
    latent -= latent.mean(axis=0)
    lengths = np.linalg.norm(latent, axis=1, keepdims=True)
    latent /= np.where(lengths > 1e-6, lengths, 1)
    return lambda rows: np.exp(_SHARPNESS * latent @ latent[rows].T)


def _author_graph(papers: Sequence[Paper]) -> sparse.csr_matrix:
    """Papers joined by shared authors, who count for less in a long author list."""
    names = [[" ".join(name_parts(author)) for author in paper.authors] for paper in papers]
    authors = _unit_rows(_counts(names).sign())
    graph = authors @ authors.T
    return graph - sparse.diags(graph.diagonal())


def _walk(graph: sparse.csr_matrix, rows: Rows) -> Vector:
    scale = (graph @ np.ones((graph.shape[0], 1)) + 0.5) ** -0.5
    total = step = scale * graph[:, rows].toarray() * scale[rows].T
    for _ in range(_WALK_STEPS):
        step = 0.9 * scale * (graph @ (scale * step))
        total = total + step
    return total


def _blocks(rows: Rows) -> list[Rows]:
    """Few enough at a time to bound the memory of a dense kernel."""
    return [rows[start : start + 128] for start in range(0, len(rows), 128)]


def _mean(kernel: Kernel, rows: Rows, size: int) -> Vector:
    """Each paper's mean likeness to the given papers, itself left out."""
    total, number = np.zeros(size), np.full(size, len(rows))
    for block in _blocks(rows):
        likeness = kernel(block)
        likeness[block, np.arange(len(block))] = 0
        total += likeness.sum(axis=1)
    number[rows] -= 1
    return total / number.clip(1)


def _nearest(words: sparse.csr_matrix, rows: Rows, count: int) -> list[tuple[int, float]]:
    """For each of the first papers, the closest other one among `rows`, and their cosine."""
    best, cosines = np.zeros(count, dtype=int), np.zeros(count)
    for block in _blocks(rows):
        likeness = (words[:count] @ words[block].T).toarray() * (np.arange(count)[:, None] != block)
        best = np.where(likeness.max(axis=1) > cosines, block[likeness.argmax(axis=1)], best)
        cosines = np.maximum(cosines, likeness.max(axis=1))
    return list(zip(best.tolist(), cosines.tolist(), strict=True))


def _standard(values: Vector, usual: Rows | slice = slice(None)) -> Vector:
    return ((values - values[usual].mean()) / (values[usual].std() + 1e-9)).clip(-10, 10)


def _size(numbers: list[int]) -> Vector:
    """Standard logarithms. Zero means unknown, as with a work that came without its abstract, and is average."""
    sizes, is_known = np.zeros(len(numbers)), np.greater(numbers, 0)
    if is_known.any():
        sizes[is_known] = _standard(np.log(np.compress(is_known, numbers))).clip(-3, 3)
    return sizes


def _listing(paper: Paper) -> list[str]:
    """The categories, which one is first, and whether there are several."""
    if not paper.categories:
        return []
    return [*paper.categories, f"first: {paper.categories[0]}", f"several: {len(paper.categories) > 1}"]


def _odds(terms: sparse.csr_matrix, rows: Rows) -> Vector:
    """How much commoner each paper's terms are in the given papers than in the pool, as a sum of log ratios."""
    table, has_terms = terms.tocoo(), terms.getnnz(axis=1) > 0
    is_given = np.isin(np.arange(terms.shape[0]), rows) & has_terms
    own = is_given[table.row]
    seen = np.bincount(table.col, own)[table.col] - own
    expected = (is_given.sum() - own) * np.bincount(table.col)[table.col] / max(1, has_terms.sum())
    return np.bincount(table.row, np.log((seen + 1) / (expected + 1)), terms.shape[0]).astype(float)


def _fit_weights(liked: Vector, others: Vector) -> Vector:
    """The most probable weights, if each like was picked from the other papers with odds exp(weights · signals)."""
    prior, spread, floor = np.array(list(_PRIORS.values())).T
    evidence = min(len(liked) - 1, len(others) / 20)  # a small background cannot show what sets the likes apart
    if evidence <= 0:
        return prior
    centre = liked.mean(axis=0)

    def cost(weights: Vector) -> tuple[float, Vector]:
        scores, shift = others @ weights, (weights - prior) / spread
        value = evidence * (logsumexp(scores) - centre @ weights) + shift @ shift / 2
        return value, evidence * (softmax(scores) @ others - centre) + shift / spread

    return minimize(cost, prior, jac=True, bounds=[(low, None) for low in floor]).x
