"""Codex over the Agent Client Protocol and over the Model Context Protocol, each through its own SDK."""

import asyncio
import json
import logging
from abc import abstractmethod
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TextIO

from ledger.llm.backend import REFUSED, TRUNCATED, BackendError, Reply, Request
from ledger.llm.programs import USED_TOOL, Codex, config_flags, program_error
from ledger.records.errors import InputError

MAX_MESSAGE_BYTES = 2**24

for _name in ("acp", "mcp.client"):  # with no handler, Python prints their tracebacks, which repeat the peer's output
    logging.getLogger(_name).addHandler(logging.NullHandler())


class _OverStdio(Codex):
    ended_early = "the program ended without a reply"

    def converse(self, request: Request, folder: Path, timeout: float) -> Reply:
        errors = folder.with_name("stderr")
        try:
            with errors.open("w", encoding="utf-8") as file:
                return asyncio.run(asyncio.wait_for(self.talk(request, folder, file), timeout))
        except (ConnectionError, ExceptionGroup):
            raise program_error(self.ended_early, errors.read_text(encoding="utf-8", errors="replace")) from None

    @abstractmethod
    async def talk(self, request: Request, folder: Path, errors: TextIO) -> Reply:
        """Start the program, ask, and stop it."""


class _Listener:
    """An ACP client that offers no files and no terminal, and grants no permission."""

    def __init__(self) -> None:
        self.text = ""
        self.message: str | None = None
        self.used_tool = False
        self.tokens: tuple[int | None, int | None] = (None, None)
        self.cost: float | None = None

    async def request_permission(self, session_id: str, **_: Any) -> Any:
        from acp.schema import DeniedOutcome, RequestPermissionResponse

        self.used_tool = True
        return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))

    async def session_update(self, session_id: str, update: Any, **_: Any) -> None:
        if update.session_update == "agent_message_chunk" and update.content.type == "text":
            self.text = (self.text if update.message_id == self.message else "") + update.content.text
            self.message = update.message_id
        elif update.session_update == "tool_call":
            self.used_tool = True
        elif update.session_update == "usage_update":
            if usage := update.cumulative_usage:
                self.tokens = (usage.input_tokens, usage.output_tokens)
            if update.cost and update.cost.currency == "USD":
                self.cost = update.cost.amount


class CodexAcp(_OverStdio):
    """The `codex-acp` adapter. Its npm build reads CODEX_CONFIG, and its older Rust build reads `-c`."""

    name = program = "codex-acp"

    async def talk(self, request: Request, folder: Path, errors: TextIO) -> Reply:
        import acp
        from acp.schema import TextContentBlock

        settings = self.overrides(user_config=True) | ({"model": self.model} if self.model else {})
        environ = self.child_environ | {"CODEX_CONFIG": json.dumps(settings), "INITIAL_AGENT_MODE": "read-only"}
        listener: Any = _Listener()
        transport = {"stderr": errors.fileno(), "limit": MAX_MESSAGE_BYTES}
        try:
            async with acp.spawn_agent_process(
                listener, self.path, *config_flags(settings), env=environ, cwd=folder, transport_kwargs=transport
            ) as (agent, _):
                await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)
                session = await agent.new_session(cwd=str(folder), mcp_servers=[])
                block = TextContentBlock(type="text", text=request.prompt)
                answer = await agent.prompt(session_id=session.session_id, prompt=[block])
        except acp.RequestError as error:
            raise program_error("the agent gave an error", f"{error} {error.data or ''}") from None
        problems = {"end_turn": None, "max_tokens": TRUNCATED, "refusal": REFUSED}
        problem = USED_TOOL if listener.used_tool else problems.get(answer.stop_reason, "the turn was cut short")
        read, written = listener.tokens
        return Reply(
            text=listener.text, input_tokens=read, output_tokens=written, cost_usd=listener.cost, problem=problem
        )


class CodexMcp(_OverStdio):
    """The `codex` tool of `codex mcp-server`, which reports no token counts."""

    name = "codex-mcp"
    ended_early = "`codex mcp-server` gave no reply (Codex 0.154 removed it; the codex backend works without it)"

    def __init__(self, model: str, environ: Mapping[str, str]) -> None:
        super().__init__(model, environ)
        if not find_spec("mcp"):
            raise InputError("The codex-mcp backend needs the mcp extra: pip install 'quantum-research-ledger[mcp]'.")

    async def talk(self, request: Request, folder: Path, errors: TextIO) -> Reply:
        import mcp

        arguments = {"prompt": request.prompt, "cwd": str(folder), "sandbox": "read-only", "approval-policy": "never"}
        arguments |= {"model": self.model} if self.model else {}
        settings = self.overrides(user_config=True)
        server = mcp.StdioServerParameters(command=self.path, args=["mcp-server"], env=self.child_environ, cwd=folder)
        result: Any
        async with mcp.stdio_client(server, errors) as streams, mcp.ClientSession(*streams) as session:
            await session.initialize()
            try:
                result = await session.call_tool("codex", {**arguments, "config": settings})
            except mcp.MCPError as error:
                result = program_error("the server gave an error", str(error))
        if isinstance(result, BackendError):  # raised inside, the SDK's task groups would wrap it
            raise result
        text = "".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise program_error("the tool gave an error", text)
        return Reply(text=text)
