"""Damaged copies of a good file, for any reader. `pytest -k fuzz --hypothesis-profile=long` tries many more."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from ledger.records.errors import LedgerError

_PIECES = [
    *map(str.encode, "{}[]()<>\\\"'$%&#@=,;:*^_-+./ \t\n\0é²٣\u2028"),
    *b"0 -1 999999 /0 1e999 nan inf null true".split(),
    b"9" * 5000,
    b"(" * 2000,
    b"\xff",
]


@st.composite
def damaged(draw, sample):
    """The bytes, with up to four stretches cut out, repeated or replaced."""
    data, random = bytearray(sample), draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 4)):
        at, source = (random.randrange(len(data) + 1) for _ in range(2))
        new = random.choice([b"", random.choice(_PIECES), data[source : source + random.randint(1, 30)]])
        data[at : at + random.choice([0, 1, 1, 3, 20])] = new
    return bytes(data)


def fuzz(read, path, sample):
    """`read(path)` must accept the sample, and must accept each damaged copy or refuse it with a LedgerError."""
    sample = sample.encode() if isinstance(sample, str) else sample
    path.write_bytes(sample)
    read(path)

    @given(damaged(sample))
    def survives(data):
        path.write_bytes(data)
        with suppress(LedgerError):
            read(path)

    survives()
