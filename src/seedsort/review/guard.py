"""Keep other users and other sites away from the page, and the page away from other sites."""

import secrets

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PUBLIC = "/static"  # scripts and styles, which hold no data
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class OwnPageOnly:
    """The token stops other users, the Host check DNS rebinding, and the others requests that another page makes.

    The token is in each request's address. A cookie would also be sent to every other port of this machine.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token = app, token.encode()
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the address that `seedsort review` printed, with its token.", 403)
        await (self.app if self._is_own(scope) and self._has_token(scope) else refusal)(scope, receive, send_guarded)

    def _has_token(self, scope: Scope) -> bool:
        given = QueryParams(scope["query_string"]).get("token", "").encode()
        return scope["path"].startswith(f"{PUBLIC}/") or secrets.compare_digest(given, self.token)

    def _is_own(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host")
        # A link from elsewhere may open the page itself, which holds no data.
        own_site = scope["path"] == "/" or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return host in self.hosts and headers.get("origin", f"http://{host}") == f"http://{host}" and own_site
