"""Source archives as arXiv and Overleaf make them. They are read in memory, so no member ever becomes a file."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib

from ledger.records.errors import InputError

MAX_UNPACKED = 256 * 2**20
MAX_MEMBERS = 5_000


def is_archive(data: bytes) -> bool:
    """Whether the bytes are gzip, zip or tar."""
    return data.startswith((b"\x1f\x8b", b"PK\x03\x04")) or data[257:262] == b"ustar"


def unpack(data: bytes, name: str) -> dict[str, bytes]:
    """The regular files by path; links are left out. A lone gzipped file is `main.tex`. Raises InputError."""

    def require_small(size: int, members: int = 1) -> None:
        if size > MAX_UNPACKED or members > MAX_MEMBERS:
            raise InputError(f"{name}: holds more than the limit of {MAX_UNPACKED >> 20} MiB or {MAX_MEMBERS:,} files.")

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as zipped:
                entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
                require_small(sum(entry.file_size for entry in entries), len(entries))
                return {posixpath.normpath(entry.filename): _inflate(zipped, entry, name) for entry in entries}
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED + 1)
            require_small(len(data))
        if data[257:262] != b"ustar":
            return {"main.tex": data}
        files, size = {}, 0
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
            for number, member in enumerate(tar, 1):
                require_small(size := size + abs(member.size), number)
                if member.isfile() and (content := tar.extractfile(member)):
                    files[posixpath.normpath(member.name)] = content.read()
        return files
    except (OSError, EOFError, RuntimeError, ValueError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name}: the archive is damaged or locked ({error}).") from error


def _inflate(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    """No more than the size that the entry declares. Python cannot hold bzip2 or LZMA to a size."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name}: is packed by a method other than Deflate. Unpack it, and give its main .tex file.")
    with zipped.open(entry) as content:
        return content.read(entry.file_size)


def main_file(files: dict[str, bytes], name: str) -> str:
    """The TeX file that starts the paper, rather than a figure, a supplement or a letter. Raises InputError."""
    sources = [path for path in files if path.lower().endswith((".tex", ".ltx")) and "__MACOSX" not in path]
    if not sources:
        kind = "is a Word document. Save it as PDF" if "word/document.xml" in files else "holds no .tex file"
        raise InputError(f"{name}: {kind}.")

    def likelihood(path: str) -> tuple[bool, bool, bool, int]:
        starts = re.search(rb"^[ \t]*\\document(?:class|style)(?!.*\{(?:standalone|subfiles)\})", files[path], re.M)
        aside = re.search(r"supp|append|letter|response|reply|\bsi\b", path, re.I)
        return bool(starts), not aside, b"abstract" in files[path], len(files[path])

    return max(sources, key=likelihood)
