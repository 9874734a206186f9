"""Compiling a draft with pdfLaTeX, which may run no command and read no file outside the draft's folder and TeX's."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from ledger.records.base import Model
from ledger.records.errors import InputError, LedgerError
from ledger.writing.tex import without_comments

NO_TEX = (
    "no TeX engine: pdflatex is not on PATH. On Debian or Ubuntu, install texlive-latex-recommended, "
    "texlive-fonts-recommended and texlive-publishers"
)
TIMEOUT_SECONDS = 120
_MOST_PASSES = 4
_PASSED_ON = ("PATH", "HOME", "SYSTEMROOT", "TEXMFHOME", "TEXMFVAR", "TEXINPUTS", "BIBINPUTS", "BSTINPUTS")


class Compilation(Model):
    """The content of `compilation_quality.json`."""

    compiled: bool
    engine: str = "pdflatex -no-shell-escape"
    errors: list[str] = []
    page_count: int | None = None
    unresolved_references: list[str] = []
    unresolved_citations: list[str] = []
    overfull_boxes: int = 0
    orphan_figures: list[str] = []
    orphan_labels: list[str] = []


def has_tex() -> bool:
    """Whether a draft can be compiled here."""
    return bool(shutil.which("pdflatex"))


def is_installed(file: str) -> bool:
    """Whether TeX finds a class or package."""
    return bool(_kpsewhich(file))


def _kpsewhich(question: str) -> str:
    if not (program := shutil.which("kpsewhich")):
        return ""
    return os.fsdecode(subprocess.run([program, question], capture_output=True, timeout=60).stdout).strip()


def typeset(source: str, beside: Path) -> tuple[Compilation, bytes | None]:
    """The report and the PDF. Figures and bibliographies are looked for next to the file `beside`.

    Nothing is written there. Raises LedgerError if there is no TeX.
    """
    if not has_tex():
        raise LedgerError(f"There is {NO_TEX}.")
    with tempfile.TemporaryDirectory(prefix="ledger-") as name:
        scratch, folder = Path(name).resolve(), beside.resolve().parent
        main = scratch / "ledger-draft.tex"
        main.write_bytes(source.encode())
        if beside.with_suffix(".bbl").is_file():
            shutil.copyfile(beside.with_suffix(".bbl"), main.with_suffix(".bbl"))
        try:
            log = _passes(main, folder)
        except subprocess.TimeoutExpired:
            return Compilation(compiled=False, errors=[f"TeX was stopped after {TIMEOUT_SECONDS} s"]), None
        except InputError as error:
            return Compilation(compiled=False, errors=[str(error)]), None
        pdf = main.with_suffix(".pdf").read_bytes() if main.with_suffix(".pdf").exists() else None
    report = _report(without_comments(source), log.replace(f"{scratch}{os.sep}", ""), bool(pdf))
    return report, pdf if report.compiled else None


def _passes(main: Path, folder: Path) -> str:
    """The last pass's log. Raises InputError if a pass read what it may not."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    environ = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environ |= {"openin_any": "p", "openout_any": "p", "shell_escape": "f", "TEXMFOUTPUT": str(main.parent)}
    environ |= {"max_print_line": "10000", "MISSFONT_LOG": "0"}
    environ |= {name: f"{folder}{os.pathsep}{environ.get(name, '')}" for name in ("BIBINPUTS", "BSTINPUTS")}

    def run(command: list[str], cwd: Path) -> int:
        quiet, seconds = subprocess.DEVNULL, deadline - time.monotonic()
        return subprocess.call(command, cwd=cwd, env=environ, stdin=quiet, stdout=quiet, stderr=quiet, timeout=seconds)

    def written(suffix: str) -> bytes:
        return main.with_suffix(suffix).read_bytes() if main.with_suffix(suffix).exists() else b""

    flags = ["-no-shell-escape", "-no-parse-first-line", "-interaction=batchmode", "-halt-on-error", "-recorder"]
    aux = b""
    for number in range(_MOST_PASSES):
        failed = run(["pdflatex", *flags, f"-output-directory={main.parent}", str(main)], folder)
        _require_inside(os.fsdecode(written(".fls")), folder, main.parent)
        if failed or aux == (aux := written(".aux")):
            break
        if not number and rb"\bibdata" in aux and shutil.which("bibtex"):
            given = written(".bbl")
            if run(["bibtex", main.stem], main.parent) and given:  # the .bib may be missing, as in arXiv's sources
                main.with_suffix(".bbl").write_bytes(given)
    return written(".log").decode(errors="replace").replace("\r\n", "\n") or "! TeX wrote no log"


def _require_inside(recorded: str, folder: Path, scratch: Path) -> None:
    """From TeX Live 2026 on `openin_any` has no effect, so TeX's own list of the files that it read is checked."""
    listed = _kpsewhich(f"--expand-path={os.pathsep.join(('$TEXMF', '$TEXMFVAR', '$VARTEXFONTS'))}")
    trees = [Path(tree) for tree in f"{listed}{os.pathsep}{os.environ.get('TEXINPUTS', '')}".split(os.pathsep)]
    for name in sorted(set(re.findall(r"^INPUT ([^\r\n]+)", recorded, re.M))):
        file = Path(os.path.normpath(folder / name))  # links within TeX's own trees may lead anywhere
        if file.name == "texmf.cnf" or any(tree.is_absolute() and file.is_relative_to(tree) for tree in trees):
            continue
        if not any((folder / name).resolve().is_relative_to(own) for own in (folder, scratch)):
            raise InputError(f"{file.name} lies outside the draft's folder. Copy the file into it")


def _report(source: str, log: str, has_pdf: bool) -> Compilation:
    def undefined(kind: str) -> list[str]:
        return sorted(set(re.findall(rf"Warning: {kind} [`']([^']*)' on page \S+ undefined", log)))

    places = re.findall(r"^l\.(\d+) (.*)", log, re.M)
    errors = [error[:300] for error in re.findall(r"^!(?! +==>| Emergency) *(.+)", log, re.M)]
    errors = [error + "".join(f" (line {line}, at {words[-60:]})" for line, words in places[:1]) for error in errors]
    pages = re.search(r"Output written on .*\((\d+) pages?", log)
    used = {key.strip() for keys in re.findall(r"ref\*?\{([^{}]*)\}", source) for key in keys.split(",")}
    orphans = [label for label in re.findall(r"\\label\{([^{}]*)\}", source) if label not in used]
    figures = "".join(re.findall(r"\\begin\{figure.*?\\end\{figure", source, re.S))
    return Compilation(
        compiled=has_pdf and not errors,
        errors=errors if errors or has_pdf else ["TeX made no page"],
        page_count=pages and int(pages[1]),
        unresolved_references=undefined("Reference"),
        unresolved_citations=undefined("Citation"),
        overfull_boxes=len(re.findall(r"^Overfull \\[hv]box", log, re.M)),
        orphan_figures=[label for label in orphans if f"{{{label}}}" in figures],
        orphan_labels=orphans,
    )
