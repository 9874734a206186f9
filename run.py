"""Start from a fresh clone, with only Python and Git: `python3 run.py demo [DIR]` or `python3 run.py test`.

Each command keeps a virtual environment of its own beside this file. Further arguments go to the tool that it runs.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this file is what tells the user)
    sys.exit("ledger needs Python 3.11 or later.")

import tomllib

PROJECT = Path(__file__).resolve().parent
PYPROJECT = (PROJECT / "pyproject.toml").read_text(encoding="utf-8")
GROUPS = tomllib.loads(PYPROJECT)["dependency-groups"]
# PySCF has no Windows build, and needs h5py, which has no wheel for Python 3.15.
EXTRAS = "mcp,dask" if os.name == "nt" or sys.version_info >= (3, 15) else "mcp,dask,chem"
# Command -> (what pip installs, what then runs)
COMMANDS = {
    "demo": (["-e", str(PROJECT)], ["ledger", "demo"]),
    "test": (["-e", f"{PROJECT}[{EXTRAS}]", *GROUPS["test"], *GROUPS["lint"]], ["pytest", "-n", "auto"]),
}


def main(command: str = "", *arguments: str) -> int:
    """Install if `pyproject.toml` changed since the last time, then run. Returns the exit status."""
    if command not in COMMANDS:
        print(__doc__, file=sys.stderr)
        return 2
    requirements, (tool, *options) = COMMANDS[command]
    folder = PROJECT / f".venv-{command}"
    programs, stamp = folder / ("Scripts" if os.name == "nt" else "bin"), folder / "installed.toml"
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != PYPROJECT:
        print(f"Installing into {folder.name}. This takes a minute or two, once.", file=sys.stderr)
        venv.create(folder, with_pip=True)
        if status := subprocess.call([programs / "python", "-m", "pip", "install", "--quiet", *requirements]):
            return status
        stamp.write_text(PYPROJECT, encoding="utf-8")
    return subprocess.call([programs / tool, *options, *arguments], cwd=PROJECT if command == "test" else None)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
