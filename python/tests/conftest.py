import os
import signal
import sys
from pathlib import Path

import pytest


def pytest_configure() -> None:
    """Makes this process, and so all that it starts, the same however it was started itself."""
    for name in ["GRIDMILL_ISA", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "TERM"]:
        os.environ.pop(name, None)
    os.umask(0o022)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
