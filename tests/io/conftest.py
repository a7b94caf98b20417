import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def write(content, name="texts.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def run_python():
    """Run code in a new process, and give what it prints."""

    def run(code, *arguments):
        command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
