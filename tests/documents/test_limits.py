"""Input past each stated limit is refused, under a cap on memory."""

import gzip
import json
import struct
import tarfile
import zipfile
import zlib
from itertools import pairwise

import pytest

from ledger.documents.read import parse_document
from ledger.records.errors import InputError
from tests.capped import capped
from tests.documents.pdfs import make_pdf
from tests.documents.test_read import tarred, zipped

MIB = 2**20


def zip_bomb(declared):
    """One member that inflates to 1.5 GiB, whatever size it declares."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)
    data = bytearray(zipped({"main.tex": block * 1536 + packer.flush()}, zipfile.ZIP_STORED))
    entry = data.rindex(b"PK\x01\x02")
    struct.pack_into("<H", data, entry + 10, zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", data, entry + 24, declared)
    return data


def tar_bomb():
    member = tarfile.TarInfo("main.tex")
    member.size = 2**32
    return member.tobuf() + bytes(1024)


def macro_bomb():
    names = [f"\\{letter * 2}" for letter in "abcdefghijkl"]
    return "".join(f"\\def{outer}{{{f'{inner} and so on ' * 10}}}" for inner, outer in pairwise(names)) + names[-1]


def input_bomb():
    return zipped(
        {f"{n}.tex": "\\documentclass{a}" * (not n) + f"\\input{{{n + 1}}}" * 9 * (n < 12) for n in range(13)}
    )


BOMBS = {
    "gigabytes.gz": (lambda: gzip.compress(bytes(MIB)) * 2048, "limit of 256 MiB"),
    "lines.gz": (lambda: gzip.compress(b"\n" * MIB) * 100, "limit of 4,000,000"),
    "honest.zip": (lambda: zip_bomb(1536 * MIB), "limit of 256 MiB"),
    "lying.zip": (lambda: zip_bomb(100), "damaged"),
    "huge.tar": (tar_bomb, "limit of 256 MiB"),
    "long.pdf": (lambda: make_pdf([[]] * 501), "limit is 500"),
    "macros.tex": (macro_bomb, "limit of 4,000,000"),
    "long.txt": (lambda: "word " * 400_001, "limit of 2,000,000"),
    "large.pdf": (lambda: bytes(64 * MIB + 1), "limit of 64 MiB"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_manuscript_past_a_limit(tmp_path, name):
    make, cause = BOMBS[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content := make(), str) else content)
    result = capped(tmp_path, "audit", name)
    assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tarred({f"{n}.tex": "" for n in range(5001)}), "5,000 files"),
        (lambda: zipped({f"{n}.tex": "" for n in range(5001)}), "5,000 files"),
        (lambda: zipped({"main.tex": "Words"}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (input_bomb, "limit of 4,000,000"),
        (lambda: tarred({"a/main.tex": "\\documentclass{a}\\input{../b}", "b.tex": "Words"}), "outside"),
    ],
)
def test_an_archive_past_a_limit(make, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(make(), "source")


@pytest.mark.parametrize("name", ["a.txt", "a.json"])
def test_a_patent_past_the_limit(tmp_path, name):
    claims = [{"claim_number": n, "text": "A device comprising a lid."} for n in range(1, 1002)]
    as_text = " ".join(f"{claim['claim_number']}. {claim['text']}" for claim in claims)
    (tmp_path / name).write_text(as_text if name == "a.txt" else json.dumps({"claims": claims}), encoding="utf-8")
    result = capped(tmp_path, "chain", "--pipeline", "patent-audit", "--patent", name)
    assert result.returncode == 2 and "limit of 1,000" in result.stderr
