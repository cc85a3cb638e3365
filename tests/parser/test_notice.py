"""Reading a grammar for the first time is announced, but only on a terminal and only if it is slow."""

import io
import sys
import threading

import pytest

from warlex.parser import grammar


class Stream(io.StringIO):
    def __init__(self, *, terminal):
        super().__init__()
        self.isatty = lambda: terminal


def wait_for_timers():
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.join()


@pytest.mark.parametrize(
    ("terminal", "slow", "expected"),
    [(True, True, "Reading the cells grammar. This happens once.\n"), (True, False, ""), (False, True, "")],
)
def test_the_notice(terminal, slow, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("WARLEX_CACHE", str(tmp_path))
    monkeypatch.setattr(sys, "stderr", Stream(terminal=terminal))
    monkeypatch.setattr(grammar, "PATIENCE", 0 if slow else 600)
    monkeypatch.setattr(grammar, "_compile", lambda text: (slow and wait_for_timers()) or [])
    grammar.load_productions("cells")
    grammar.load_productions("cells")
    wait_for_timers()
    assert sys.stderr.getvalue() == expected
