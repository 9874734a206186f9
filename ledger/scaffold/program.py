"""Where a ledger's workflows get the program: the very source and version that made the ledger, never a bare name."""

import base64
import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import ledger
from ledger.records.serial import digest

DISTRIBUTION = "quantum-research-ledger"
WHEEL_FOLDER = ".github/ledger"


@dataclass(frozen=True)
class Program:
    """What to give to pip, and the files that the ledger must hold for it."""

    requirement: str
    cache_key: str
    files: dict[str, bytes]


def program_for(root: Path) -> Program:
    """The repository's own code if it is the project; else the public Git commit installed from; else a wheel."""
    if (root / "ledger/__init__.py").exists() and (root / "pyproject.toml").exists():
        return Program(".", "${{ hashFiles('pyproject.toml', 'ledger/**') }}", {})
    installed = metadata.distribution(DISTRIBUTION)
    if requirement := git_requirement(installed.read_text("direct_url.json")):
        return Program(requirement, digest(requirement)[:16], {})
    path, wheel = f"{WHEEL_FOLDER}/{_stem()}-py3-none-any.whl", _wheel(installed)
    return Program(f"./{path}", digest(wheel)[:16], {path: wheel})


def git_requirement(direct_url: str | None) -> str | None:
    """From PEP 610's record of an installation. None unless a runner could fetch it: HTTPS, without credentials."""
    origin = json.loads(direct_url or "{}")
    url, commit = urlsplit(origin.get("url", "")), origin.get("vcs_info", {}).get("commit_id")
    if commit and url.scheme == "https" and "@" not in url.netloc and url.hostname in ("github.com", "gitlab.com"):
        return f"{DISTRIBUTION} @ git+{url.geturl()}@{commit}"
    return None


def _stem() -> str:
    return f"{DISTRIBUTION.replace('-', '_')}-{ledger.__version__}"


def _wheel(installed: metadata.Distribution) -> bytes:
    """The running package, packed again. It needs no build tool or network, and equal code gives equal bytes."""
    package, info = Path(ledger.__file__).parent, f"{_stem()}.dist-info"
    members = {
        file.relative_to(package.parent).as_posix(): file.read_bytes()
        for file in sorted(package.rglob("*"), key=lambda file: file.parts)  # Windows would ignore case
        if file.is_file() and not any(name.startswith((".", "__pycache__")) for name in file.relative_to(package).parts)
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            members[f"{info}/{name}"] = text.encode()
    members[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: ledger\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for name, data in members.items()
    ]
    members[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # a Unix file, wherever it is packed
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
