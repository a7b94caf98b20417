import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from seedsort.encoders.hub import DEFAULT_MODELS, ModelFiles


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    """A default model as a folder, with some of its JSON files replaced."""

    def copy_of(name, replaced=None, folder_name="model"):
        files = DEFAULT_MODELS[name].files
        source, folder = ModelFiles(name, None, "").folder(*files), tmp_path_factory.mktemp("copy") / folder_name
        for file in {*files, *(replaced or {})}:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            if file in (replaced or {}):
                old = json.loads((source / file).read_bytes()) if file in files else {}
                (folder / file).write_text(json.dumps(old | replaced[file]))
            else:
                shutil.copy2(source / file, folder / file)
        return folder

    return copy_of


@pytest.fixture
def python(monkeypatch):
    """Run a script in a process of its own, with more environment variables, and give what it prints."""

    def python(script, **environment):
        with monkeypatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, str(value))
            done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return python


@pytest.fixture
def serve():
    """Start a server on loopback. `answer(request)` gives a status, headers and bytes."""
    servers = []

    def serve(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
                requests.append(request)
                status, headers, content = answer(request)
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else content)

            do_HEAD = do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.handle_error = lambda *_: None  # a client that has stopped waiting
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
