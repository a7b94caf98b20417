"""The web layer: it carries calls and files between the page and the session."""

import json
import mimetypes
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from seedsort import reporting
from seedsort.errors import SeedsortError
from seedsort.review.calls import NOT_UNDERSTOOD, call
from seedsort.review.command import EXPORT_NAME
from seedsort.review.guard import PUBLIC, OwnPageOnly
from seedsort.review.session import Session

_STATIC = Path(__file__).parent / "static"
_REPORT_STYLE = Path(reporting.__file__).parent / "templates" / "page.css"
_MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}
_MOST_BYTES = 2**21  # of a request, which may list every text's id


def make_app(session: Session, port: int, token: str) -> Starlette:
    # Starlette asks `mimetypes`, which reads the Windows registry, where `.js` may be `text/plain`.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    def page(request: Request) -> Response:
        return FileResponse(_STATIC / "page.html")

    def report_style(request: Request) -> Response:
        return FileResponse(_REPORT_STYLE)

    def export(request: Request) -> Response:
        with TemporaryDirectory() as folder:
            session.export(path := Path(folder) / EXPORT_NAME)
            attachment = {"Content-Disposition": f'attachment; filename="{EXPORT_NAME}"'}
            return Response(path.read_bytes(), headers=attachment, media_type="text/csv")

    async def answer(request: Request) -> Response:
        tab, name = request.query_params.get("tab", ""), request.path_params["name"]
        return JSONResponse(await run_in_threadpool(call, session, tab, name, await _json(request)))

    def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    routes = [
        Route("/", page),
        Route(f"{PUBLIC}/report.css", report_style),
        Mount(PUBLIC, StaticFiles(directory=_STATIC)),
        Route("/export", export),
        Route("/call/{name}", answer, methods=["POST"]),
    ]
    guard = Middleware(OwnPageOnly, port=port, token=token)
    return Starlette(routes=routes, middleware=[guard], exception_handlers={SeedsortError: refuse})


async def _json(request: Request) -> object:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise SeedsortError(NOT_UNDERSTOOD)
    if request.headers.get("content-type") != "application/json":  # which no form on another site can send
        raise SeedsortError(NOT_UNDERSTOOD)
    try:
        arguments = json.loads(body)
        json.dumps(arguments, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except ValueError, RecursionError:
        raise SeedsortError(NOT_UNDERSTOOD) from None
    return arguments
