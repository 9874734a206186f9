"""Agent programs as backends: each call runs in a new empty folder, with tools off and no other service's secrets."""

import json
import re
import shutil
import subprocess
import tomllib
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from ledger.llm.backend import MALFORMED, REFUSED, SECRET_NAME, TRUNCATED, Backend, BackendError, Reply, Request
from ledger.records.errors import InputError

USED_TOOL = "the agent used a tool although its tools were turned off"

_TRANSIENT = re.compile(r"\b(429|50[0234]|529)\b|rate.?limit|overloaded|stream disconnected", re.IGNORECASE)
_TURNED_AWAY = re.compile(r"\b40[13]\b|log.?in|logged in|api.?key|authenticat|unknown option|unexpected arg", re.I)
#: Codex has no one switch for its tools, so each feature that brings one is named.
_CODEX_FEATURES = (
    "shell_tool",
    "unified_exec",
    "view_image",
    "apps",
    "plugins",
    "hooks",
    "memories",
    "multi_agent",
    "browser_use",
    "computer_use",
    "image_generation",
    "code_mode",
    "js_repl",
)


class Program(Backend):
    """A backend that runs a program found on the given PATH."""

    program: str
    own_variables: tuple[str, ...]  # prefixes of the secrets that it may see

    def __init__(self, model: str, environ: Mapping[str, str]) -> None:
        super().__init__(model, environ)
        if not (found := shutil.which(self.program, path=environ.get("PATH", ""))):
            raise InputError(f"The {self.name} backend needs the program `{self.program}` on PATH.")
        self.path = str(Path(found).absolute())
        self.child_environ = {
            name: value
            for name, value in environ.items()
            if name not in ("PWD", "OLDPWD") and (name.startswith(self.own_variables) or not SECRET_NAME.search(name))
        }

    def send(self, request: Request, timeout: float) -> Reply:
        with TemporaryDirectory(prefix="ledger-model-", ignore_cleanup_errors=True) as scratch:
            (folder := Path(scratch, "empty")).mkdir()
            try:
                return self.converse(request, folder, timeout)
            except (TimeoutError, subprocess.TimeoutExpired):
                raise BackendError(f"no reply within {timeout:.0f} s") from None
            except OSError as error:
                raise BackendError(f"cannot run `{self.program}`", error.strerror or "", free=True) from None
            except MALFORMED:
                raise BackendError("the program's output is not in its documented format") from None

    @abstractmethod
    def converse(self, request: Request, folder: Path, timeout: float) -> Reply:
        """One exchange in an empty folder, whose parent is scratch space."""

    def run(
        self, arguments: list[str], prompt: str, folder: Path, timeout: float, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """The prompt goes to standard input, where other users of the machine cannot list it."""
        command, pipe = [self.path, *arguments, *(["--model", self.model] if self.model else [])], subprocess.PIPE
        environ = self.child_environ | variables
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environ, encoding="utf-8", errors="replace"
        ) as process:
            try:
                output, errors = process.communicate(prompt, timeout)
            except BaseException:
                with suppress(psutil.Error):  # the program may be a launcher, whose child would go on spending
                    for child in psutil.Process(process.pid).children(recursive=True):
                        child.kill()
                process.kill()
                raise
        return subprocess.CompletedProcess(command, process.returncode, output, errors)


def program_error(message: str, complaint: str) -> BackendError:
    """A program's failure, judged by its own words."""
    lines = complaint.strip().splitlines()
    detail = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "")
    transient = bool(_TRANSIENT.search(detail))
    return BackendError(message, detail, transient=transient, free=transient or bool(_TURNED_AWAY.search(detail)))


class Claude(Program):
    """Claude Code in print mode."""

    name = program = "claude"
    vendor = "anthropic"
    own_variables = ("ANTHROPIC_", "CLAUDE_", "AWS_")

    def converse(self, request: Request, folder: Path, timeout: float) -> Reply:
        arguments = [
            *("--print", "--output-format", "json", "--json-schema", json.dumps(request.schema), "--tools", ""),
            *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
            *("--system-prompt", "You read research in quantum computing, and answer in JSON."),
        ]
        # With attachments on, `@path` in a paper would pull that file into the prompt, tools or no tools.
        done = self.run(arguments, request.prompt, folder, timeout, CLAUDE_CODE_DISABLE_ATTACHMENTS="1")
        if done.returncode and not done.stdout.lstrip().startswith(("{", "[")):
            raise program_error(f"exit status {done.returncode}", done.stderr or done.stdout)
        result = json.loads(done.stdout)
        if isinstance(result, list):  # every message, if the user's settings say `verbose`
            result = result[-1]
        usage, models = result.get("usage") or {}, result.get("modelUsage") or {}
        problem = {"max_tokens": TRUNCATED, "refusal": REFUSED}.get(result.get("stop_reason"))
        if not problem and result.get("subtype", "success") != "success":
            problem = f"the run ended with {re.sub(r'[^a-z_]', '', result['subtype'])[:60]}"
        if not problem and (done.returncode or result.get("is_error")):
            raise program_error(f"exit status {done.returncode}", result.get("result") or done.stderr)
        structured = result.get("structured_output")
        inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        return Reply(
            text=(result.get("result") or "") if structured is None else json.dumps(structured, ensure_ascii=False),
            model=max(models, key=lambda name: models[name].get("outputTokens", 0), default=None),
            input_tokens=sum(usage.get(key) or 0 for key in inputs) if usage else None,
            output_tokens=usage["output_tokens"] if usage else None,
            cost_usd=result.get("total_cost_usd"),
            problem=problem,
        )


class Codex(Program):
    """`codex exec`."""

    name = program = "codex"
    vendor = "openai"
    own_variables = ("OPENAI_", "CODEX_")

    def overrides(self, user_config: bool) -> dict[str, Any]:
        """The settings that turn tools off, with each MCP server of the user's own configuration if that is read."""
        settings: dict[str, Any] = {f"features.{feature}": False for feature in _CODEX_FEATURES}
        settings |= {"web_search": "disabled", "project_doc_max_bytes": 0}
        settings |= {"sandbox_mode": "read-only", "approval_policy": "never"}
        home = self.environ.get("CODEX_HOME") or Path(self.environ.get("HOME") or Path.home(), ".codex")
        if user_config and (file := Path(home, "config.toml")).is_file():
            try:
                servers = tomllib.loads(file.read_text(encoding="utf-8")).get("mcp_servers", {})
            except ValueError:
                raise BackendError("cannot read Codex's config.toml to turn its MCP servers off", free=True) from None
            settings |= {f"mcp_servers.{name}.enabled": False for name in servers}
        return settings

    def converse(self, request: Request, folder: Path, timeout: float) -> Reply:
        (schema := folder.with_name("schema.json")).write_text(json.dumps(request.schema), encoding="utf-8")
        arguments = [
            *("exec", "--json", "--output-schema", str(schema), "--sandbox", "read-only", "--skip-git-repo-check"),
            *("--ephemeral", "--ignore-user-config", *config_flags(self.overrides(user_config=False)), "-"),
        ]
        done = self.run(arguments, request.prompt, folder, timeout)
        events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        last = {event["type"]: event for event in events}
        if done.returncode or "turn.completed" not in last:
            error = last.get("turn.failed", {}).get("error") or last.get("error") or {}
            raise program_error(f"no finished turn, exit status {done.returncode}", error.get("message", done.stderr))
        items, usage = [event["item"] for event in events if "item" in event], last["turn.completed"]["usage"]
        used = {item["type"] for item in items} - {"agent_message", "reasoning", "todo_list", "plan", "error"}
        return Reply(
            text=next((item["text"] for item in reversed(items) if item["type"] == "agent_message"), ""),
            input_tokens=usage["input_tokens"],
            output_tokens=usage["output_tokens"],
            problem=USED_TOOL if used else None,
        )


def config_flags(settings: Mapping[str, Any]) -> list[str]:
    """Codex's `-c key=value`, whose values are TOML."""
    return [word for key, value in settings.items() for word in ("-c", f"{key}={json.dumps(value)}")]
