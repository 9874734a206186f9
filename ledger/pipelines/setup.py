"""Making a ledger, and keeping its generated files up to date."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.literature.sources.files import read_file
from ledger.pipelines.action import PERSON, act
from ledger.pipelines.add import Added, add
from ledger.pipelines.stage import Outcome
from ledger.publish.site.config import site_files
from ledger.records.errors import InputError
from ledger.records.generated import GENERATED, Generated
from ledger.records.parse import parse_toml
from ledger.records.serial import Content, to_bytes
from ledger.records.settings import Settings
from ledger.records.text import read_text
from ledger.scaffold.agents import agent_files
from ledger.scaffold.files import GIT_LINES, README, mcp_configuration, workflows
from ledger.scaffold.program import WHEEL_FOLDER, program_for
from ledger.scaffold.settings import settings_text
from ledger.store.commit import writing
from ledger.store.files import current
from ledger.store.git import merge_texts, start_repository
from ledger.store.layout import SETTINGS
from ledger.store.read import find, read_optional, read_settings
from ledger.store.schemas import schema_files


@dataclass(frozen=True)
class Refresh:
    """The generated files that are out of date."""

    files: dict[str, Content | None]
    conflicts: dict[str, str]  # the new text of files in which a person changed the same lines


def init(
    root: Path, topics: Sequence[str] = (), library: Path | None = None, *, agents: bool = False, stage: str = "init"
) -> tuple[Refresh, Added | None]:
    """Make a ledger in a new or existing folder, keeping the files there, and add a library's papers as liked.

    It needs no network: the first daily run fetches the abstracts that the library lacks.
    """
    if (root / SETTINGS).exists():
        raise InputError(f"{root} is a ledger already. `ledger upgrade` refreshes its generated files.")
    if root.is_file():
        raise InputError(f"{root} is a file. Name a folder.")
    text = settings_text(topics)
    settings = parse_toml(text, Settings, SETTINGS)
    if library:
        read_file(library)  # so that a wrong file is refused before anything is made
    root.mkdir(parents=True, exist_ok=True)
    start_repository(root)
    with writing(root):
        refresh = plan_refresh(root, settings, agents=agents)
        readme = {} if (root / "README.md").exists() else {"README.md": README}
        act(root, PERSON, stage, Outcome("Start the ledger", records={**refresh.files, **readme, SETTINGS: text}))
    return refresh, add(root, PERSON, [str(library)], offline=True, like=True) if library else None


def upgrade(root: Path, *, agents: bool = False) -> Refresh:
    """Commit this version's generated files, merged with people's edits. A file in conflict is left alone."""
    with writing(root):
        refresh = plan_refresh(root, read_settings(root), agents=agents)
        act(root, PERSON, "upgrade", Outcome("Refresh the generated files", records=refresh.files))
    return refresh


def conflict_advice(refresh: Refresh) -> str:
    """What to do about the files that were left alone."""
    return (
        f"Your text in {', '.join(refresh.conflicts)} is kept, but it overlaps the program's. To take the new text, "
        "remove the file in a commit, run `ledger upgrade`, and make your edit again."
    )


def plan_refresh(root: Path, settings: Settings, *, agents: bool = False) -> Refresh:
    """What `upgrade` would change. The agent definitions are written on request, and kept fresh from then on."""
    program = program_for(root)
    files: dict[str, Content | None] = dict.fromkeys(find(root, f"{WHEEL_FOLDER}/*.whl"))
    files |= schema_files() | program.files
    for path, needed in GIT_LINES.items():
        lines = read_text(root / path).splitlines() if (root / path).exists() else []
        if missing := [line for line in needed if line not in lines]:
            files[path] = "\n".join([*lines, *missing, ""])

    editable = workflows(settings, program) | site_files() | mcp_configuration()
    ancestors = dict((read_optional(root, GENERATED, Generated) or Generated()).files)
    if agents or agent_files().keys() & ancestors.keys():
        editable |= agent_files()
    conflicts = {}
    for path, new in editable.items():
        ancestor = "\n".join(ancestors.get(path, ()))
        if not (root / path).exists():
            if path not in ancestors or (agents and path in agent_files()):  # otherwise a person deleted it
                files[path] = new
        elif new != ancestor:
            if (merged := merge_texts(read_text(root / path), ancestor, new)) is None:
                conflicts[path] = new
                ancestors.pop(path, None)  # so that it is written afresh once it is removed
                continue
            files[path] = merged
        ancestors[path] = new.split("\n")
    files[GENERATED] = Generated(files=ancestors)
    stale = {
        path: new for path, new in files.items() if current(root / path) != (None if new is None else to_bytes(new))
    }
    return Refresh(stale, conflicts)
