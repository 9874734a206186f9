"""Showing a built site on this machine."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ledger.records.errors import LedgerError


class _Quiet(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, which may call a script plain text. No browser would then run it.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

    def log_message(self, format: str, *args: object) -> None:
        pass


def open_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server that only this machine can reach. Port 0 takes any free one."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Quiet, directory=str(folder)))
    except OSError as error:
        raise LedgerError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from error
