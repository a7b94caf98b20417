"""Serve a session on the loopback address, and refit it in the background."""

import html
import os
import secrets
import socket
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn

from seedsort.errors import SeedsortError
from seedsort.review.app import make_app
from seedsort.review.session import Session

_LOOPBACK = "127.0.0.1"
_PAUSE_SECONDS = 0.4  # a run of key presses causes one refit


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise SeedsortError(f"Port {port} cannot be used ({reason}). Choose another, or leave out --port.") from None


class Server(uvicorn.Server):
    def __init__(self, session: Session, listener: socket.socket) -> None:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.session, self.listener, self.address = session, listener, f"http://{_LOOPBACK}:{port}/?token={token}"
        app = make_app(session, port, token)
        super().__init__(
            uvicorn.Config(
                app, log_level="error", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
            )
        )

    def run_until_stopped(self) -> None:
        Thread(target=self._keep_fitted, daemon=True).start()
        self.run([self.listener])

    def _keep_fitted(self) -> None:
        changed, is_due = self.session.changed, False
        while not self.should_exit:
            if changed.wait(_PAUSE_SECONDS):
                changed.clear()
                is_due = True
            elif is_due:
                is_due = False
                self.session.refit()


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """Through a private file that redirects, for other users can read a browser's command line."""
    with TemporaryDirectory() as folder:
        link = Path(folder) / "review.html"
        link.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">', "ascii")
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[link.as_uri()], daemon=True).start()
        yield
