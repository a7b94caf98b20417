import csv
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.review.server import Server, listen
from seedsort.review.session import Session

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def source(complaints, tmp_path):
    complaints.head(80).write_csv(tmp_path / "texts.csv")
    return tmp_path / "texts.csv"


@pytest.fixture
def seeds(tmp_path):
    return Path(shutil.copy(EXAMPLES / "seeds.yaml", tmp_path))


@pytest.fixture
def start(source, seeds):
    """Starts a session on the files as they are now."""

    def start(source=source, seeds=seeds, columns=None, judge="none", **settings):
        return Session(source, seeds, settings=ClassifierSettings(judge=judge, **settings), n_jobs=1, **columns or {})

    return start


@pytest.fixture
def session(start):
    return start()


@pytest.fixture
def saved(seeds):
    """Gives a column of the corrections file by text, read without seedsort."""

    def saved(column="category"):
        if not (path := seeds.with_suffix(".corrections.csv")).exists():
            return {}
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["text"].lstrip("'"): row.get(column) for row in csv.DictReader(file)}

    return saved


@pytest.fixture
def serve():
    """Serves a session from a thread, in place of the one before and on its port. Gives the address."""
    running, port = ExitStack(), 0

    def serve(session):
        nonlocal port
        running.close()
        server = Server(session, running.enter_context(listen(port)))
        port = server.listener.getsockname()[1]
        thread = threading.Thread(target=server.run_until_stopped)
        thread.start()
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        return server.address

    with running:
        yield serve


class Tab:
    """A page of a real browser. Each action waits until the page has saved it and drawn the result."""

    def __init__(self, page):
        self.page = page

    def __call__(self, selector):
        return self.page.locator(selector)

    def settle(self, *, refit=False):
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        expect(self("#status")).not_to_contain_text("Saving…")
        expect(
            self(
                "#total",
            ).filter(has_text="Loading…")
        ).to_have_count(0)
        self.page.evaluate(f"import('/static/sync.js').then((sync) => sync.{'refitted' if refit else 'sync'}())")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def click(self, selector):
        self(selector).first.click()
        return self.settle()

    def enter(self, selector, typed):
        self(selector).first.fill(typed)
        return self.press("Enter")

    def pick(self, typed):
        return self.enter("#picker input", typed)

    def open(self, name):
        return self.click(f"nav a:has(.name:text-is('{name}'))")

    def all(self, selector):
        return self(selector).all_text_contents()

    @property
    def texts(self):
        return self.all(".said")

    @property
    def categories(self):
        return self.all("#categories .name")

    def export(self):
        with self.page.expect_download() as download:
            self.page.click("#export")
        return Path(download.value.path()).read_bytes()


@pytest.fixture
def visit(browser, serve):
    """Opens a session, or an address, in a new tab. A script error or a request to elsewhere fails the test."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    context.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "blob:")) or faults.append(sent.url))
    expect.set_options(timeout=30_000)

    def visit(target):
        tab = Tab(context.new_page())
        tab.page.goto(target if isinstance(target, str) else serve(target))
        expect(tab("h1")).to_be_visible()
        return tab.settle()

    with context:
        yield visit
    assert faults == []


@pytest.fixture
def tab(visit, session):
    return visit(session)
