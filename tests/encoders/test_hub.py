"""Fetching, from a small stand-in for the hub on loopback."""

import hashlib
import json

import pytest

from seedsort.encoders.hub import DEFAULT_MODELS, JUDGE

COMMIT = "c" * 40
FILES = {"modules.json": b"[]", "config.json": b"{}", "model.safetensors": b"weights"}
LIST_FOLDER = """
from seedsort.encoders.hub import ModelFiles
from seedsort.errors import SeedsortError
files = ModelFiles("some/model", None, "do without.")
try:
    folder = files.folder("config.json", "absent.json", "modules.json", "model.safetensors")
    print(files.revision, *sorted(file.name for file in folder.iterdir()))
except SeedsortError as error:
    print(error)"""
RECORD_TIMEOUTS = """
import httpx2
timeouts, send = set(), httpx2.Client.send
def record_timeout(client, request, **options):
    if "/resolve/" in request.url.path:
        timeouts.add((request.method, request.extensions["timeout"]["connect"]))
    return send(client, request, **options)
httpx2.Client.send = record_timeout"""
WHOLE = f"{COMMIT} config.json model.safetensors modules.json"


@pytest.fixture
def hub(serve, python, tmp_path):
    """`failures` holds, for a file, the statuses that come before its content."""

    def answer(request):
        file = request.path.rpartition("/")[2]
        if server.failures.get(file):
            return server.failures[file].pop(), {"Retry-After": 0}, b""
        if file not in FILES:
            return 404, {}, b""
        return 200, {"X-Repo-Commit": COMMIT, "ETag": json.dumps(hashlib.sha1(FILES[file]).hexdigest())}, FILES[file]

    server = serve(answer)
    server.failures = {}
    environment = {
        "HF_HOME": tmp_path,
        "HF_HUB_CACHE": tmp_path / "hub",
        "HF_ENDPOINT": server.url,
        "HF_HUB_OFFLINE": 0,
    }
    server.run = lambda script=LIST_FOLDER, timeout=60: python(
        script, HF_HUB_ETAG_TIMEOUT=timeout, HF_HUB_DOWNLOAD_TIMEOUT=timeout, **environment
    )
    return server


@pytest.mark.parametrize("first_import", ["", "import huggingface_hub.file_download"])
@pytest.mark.parametrize(("timeout", "expected"), [(1_500_000_000, 86_400), (45, 45)])
def test_every_request_has_a_timeout_that_select_accepts(hub, first_import, timeout, expected):
    output = hub.run(f"{first_import}{RECORD_TIMEOUTS}{LIST_FOLDER}\nprint(sorted(timeouts))", timeout)
    assert output.splitlines() == [WHOLE, str([("GET", expected), ("HEAD", expected)])]


def test_a_busy_hub_is_waited_for_and_then_never_asked_again(hub):
    hub.failures["config.json"] = [429, 503, 429]
    assert hub.run() == WHOLE
    hub.requests.clear()
    assert (hub.run(), hub.requests) == (WHOLE, [])


def test_an_interrupted_download_is_taken_up_again(hub):
    hub.failures["modules.json"] = [403]
    assert hub.run().endswith("or do without.")
    assert hub.run() == WHOLE


def test_a_judge_that_cannot_be_fetched_names_the_ways_on(hub):
    hub.failures["config.json"] = [429] * 100
    message = hub.run("from seedsort.encoders.judge import *\ntry: open_judge()\nexcept ValueError as e: print(e)")
    assert all(words in message for words in ("HTTP 429", "seedsort fetch", "--judge FOLDER", "--judge none"))


def test_fetched_models_work_on_a_machine_with_no_network(run, python, tmp_path):
    run("fetch", "models")
    home = (tmp_path / "models").rename(tmp_path / "carried")
    assert not any(file.is_symlink() for file in home.rglob("*"))
    script = f"""
from seedsort.encoders.judge import open_judge
from seedsort.encoders.sentence_encoder import open_encoder
models = [open_judge(name) if name == {JUDGE!r} else open_encoder(name) for name in {list(DEFAULT_MODELS)}]
print(*(model.revision for model in models))"""
    revisions = python(script, HF_HOME=home, HF_HUB_CACHE=home / "hub", HF_HUB_OFFLINE=1).split()
    assert revisions == [pinned.revision for pinned in DEFAULT_MODELS.values()]
    assert "could not be written" in run("fetch", next(home.rglob("config.json")), status=2).stderr
