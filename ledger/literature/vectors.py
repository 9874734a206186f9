"""Hashed vectors of words and word pairs, which need no model. If they change, so must the index's `_TABLES`."""

import zlib

import numpy as np

from ledger.literature.words import content_terms
from ledger.store.index import Index

_BUCKETS = 2**20
_PAIR_WEIGHT = 0.5


def _embed(title: str, body: str) -> bytes:
    """Pairs of bucket and count. Words take the even buckets, and word pairs the odd ones."""
    words, pairs = content_terms(f"{title}. {title}. {body}")
    hashes = [zlib.crc32(word.encode()) & ~1 for word in words] + [zlib.crc32(pair.encode()) | 1 for pair in pairs]
    buckets = np.array(hashes, dtype=np.int64) % _BUCKETS
    return np.column_stack(np.unique(buckets, return_counts=True)).astype("<i4").tobytes()


def cosines(index: Index, text: str) -> dict[int, float]:
    """The TF-IDF cosine between the text and each row of the index that shares a word with it."""
    vectors = index.vectors(_embed)
    blobs = [*vectors.values(), _embed("", text)]
    buckets, counts = np.frombuffer(b"".join(blobs), dtype="<i4").reshape(-1, 2).T
    owners = np.repeat(np.arange(len(blobs), dtype=np.int32), [len(blob) // 8 for blob in blobs])
    rarity = np.log((len(blobs) + 1) / np.bincount(buckets, minlength=_BUCKETS).clip(1)).astype(np.float32)
    rarity[1::2] *= _PAIR_WEIGHT
    weights = (1 + np.log(counts, dtype=np.float32)) * rarity[buckets]
    query, own = np.zeros(_BUCKETS, dtype=np.float32), owners == len(vectors)
    query[buckets[own]] = weights[own]
    norms = np.sqrt(np.bincount(owners, weights**2, len(blobs)))
    products = np.bincount(owners, weights * query[buckets], len(blobs))
    return {
        row: float(product / norm / norms[-1])
        for row, product, norm in zip(vectors, products[:-1], norms[:-1], strict=True)
        if product > 0
    }
