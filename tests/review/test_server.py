import json
import mimetypes
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from seedsort import SeedsortError
from seedsort.review.server import listen


def ask(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
    headers = {"Content-Type": "application/json", **{name.replace("_", "-"): v for name, v in headers.items()}}
    connection.request(
        "GET" if body is None else "POST", f"{path}?{urlsplit(address).query}", body and json.dumps(body), headers
    )
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


def test_only_its_own_page_is_answered(session, serve):
    address, edit = serve(session), ("/call/add_word", ["refund", "seeds", "credit"])
    assert address.startswith("http://127.0.0.1:")
    for headers in [
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ]:
        assert ask(address, "/export", **headers).status == ask(address, *edit, **headers).status == 403
    assert ask(address, *edit, Content_Type="text/plain").status == 400
    for path, body in [("export", ["out.csv"]), ("confirm", [[0]]), ("rename", ["refund", "\ud800"])]:
        assert ask(address, f"/call/{path}", body).status == 400
    assert session.now.revision == 0
    assert ask(address, *edit, Origin=address.partition("/?")[0]).status == 200
    assert "default-src 'none'" in ask(address, "/").headers["Content-Security-Policy"]


def test_media_types_do_not_depend_on_the_system_registry(session, serve, monkeypatch):
    expected = {"/static/main.js": "text/javascript", "/static/page.css": "text/css", "/": "text/html"}
    expected["/static/report.css"] = "text/css"
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    address = serve(session)
    assert {path: ask(address, path).headers.get_content_type() for path in expected} == expected


def test_a_busy_port_is_one_message():
    with listen(0) as taken, pytest.raises(SeedsortError, match="Choose another"):
        listen(taken.getsockname()[1])


def test_changes_survive_a_kill(source, seeds, saved):
    command = [sys.executable, "-m", "seedsort", "review", source, "--seeds", seeds, "--no-browser", "--threads", "1"]
    with subprocess.Popen([*command, "--judge", "none"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            text = json.loads(ask(address, "/call/texts", [{}, []]).content)["texts"][3]
            assert ask(address, "/call/add_word", ["refund", "seeds", "credit"]).status == 200
            assert ask(address, "/call/code", [[text["id"]], [["refund", ""]]]).status == 200
        finally:
            server.kill()
    assert "credit]" in seeds.read_text()
    assert saved() == {"where is my stuff": "refund"}
