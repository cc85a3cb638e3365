"""warlex fetch, against a server that each test starts on loopback."""

import os
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.readers.export.invented import ELEVENTH, TENTH
from warlex.cli.fetch import EXAMPLES
from warlex.fetch import client

CORE_RULES = "/wh40k11ed/the-rules/core-rules/"
STRATAGEMS = "/wh40k11ed/Stratagems.csv"
CUT, SILENT = "cut", "silent"


def pages(tables, folder):
    served = {f"/{folder}/{name}.csv": [text.encode("utf-8-sig")] for name, text in tables.items()}
    return served | {
        f"/{folder}/the-rules/core-rules/": [f'<html><a href="/{folder}/">Rules</a></html>'.encode()]
    }


class Handler(BaseHTTPRequestHandler):
    """Gives each path's answers in turn, and the last one from then on. A number is a status."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        answers = self.server.pages.get(self.path, [404])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == SILENT:
            self.server.finished.wait()
            return
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Length", str(len(answer)) if isinstance(answer, bytes) else "9")
        if answer == 429:
            self.send_header("Retry-After", "20")
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else b"id|")

    def handle(self):
        """The same port is a SOCKS 5 proxy that leads to this server."""
        if self.rfile.peek(1)[:1] == b"\x05":
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\x05\x00")
            self.server.tunnels.append(self.rfile.read(10))
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        super().handle()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages = pages(TENTH, "wh40k10ed") | pages(ELEVENTH, "wh40k11ed")
    server.requests, server.tunnels, server.finished = [], [], threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for, none of which is taken."""
    asked = []
    monkeypatch.setattr(client, "sleep", asked.append)
    return asked


@pytest.fixture
def fetch(run, site, raw):
    address = f"http://127.0.0.1:{site.server_port}"
    return lambda *options: run("fetch", "--base-url", address, "--into", raw, *options)


@pytest.mark.parametrize(("edition", "tables"), [("10e", TENTH), ("11e", ELEVENTH)], ids=["10e", "11e"])
def test_the_export_lands_in_a_dated_folder(fetch, raw, edition, tables):
    result = fetch("--edition", edition)
    (folder,) = raw.iterdir()
    assert (result.status, folder.name) == (0, f"{edition}-2031-03-04")
    assert {path.name for path in folder.iterdir()} == {f"{name}.csv" for name in tables} | {
        "core-rules.html"
    }
    assert (folder / "Stratagems.csv").read_bytes() == tables["Stratagems"].encode("utf-8-sig")
    assert "Powered by Wahapedia" in result.out
    assert f"/{len(tables) + 1}] Stratagems.csv" in result.err


@pytest.mark.parametrize("line", re.findall(r"^warlex fetch(.*)", EXAMPLES, re.M))
def test_an_example_in_the_help_fills_raw(fetch, raw, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    assert fetch(*line.split()).status == 0
    assert len(list(raw.glob("1?e-2031-03-04/Datasheets.csv"))) == 1


def test_requests_are_honest_and_spaced(fetch, site, waits):
    fetch()
    assert all(agent.startswith("warlex/") for _, agent in site.requests)
    assert waits == [0] + [1] * (len(site.requests) - 1)


def test_passing_faults_are_tried_again_after_longer_waits(fetch, site, waits):
    site.pages[STRATAGEMS][:0] = [503, CUT, 429]
    assert fetch().status == 0
    assert [wait for wait in waits if wait > 1] == [2, 4, 20]


@pytest.mark.parametrize(
    ("answer", "tries", "words"),
    [
        (403, 1, ["403", "browser"]),
        (404, 1, ["404", "--edition"]),
        (503, 4, ["503", "try again later"]),
        (CUT, 4, ["connection broke"]),
        (b"<html>Are you human?</html>", 1, ["a web page"]),
        (b"", 1, ["empty"]),
        (ELEVENTH["Factions"].encode(), 1, ["not the CSV table Stratagems"]),
        (ELEVENTH["Stratagems"].encode()[:-20], 1, ["cut short"]),
    ],
    ids=["403", "404", "503", "reset", "page", "empty", "other table", "cut"],
)
def test_a_table_that_fails_leaves_nothing(fetch, site, raw, answer, tries, words):
    site.pages[STRATAGEMS] = [answer]
    result = fetch()
    assert result.status == 1
    assert all(word in result.err.splitlines()[-1] for word in [STRATAGEMS, *words])
    assert [path for path, _ in site.requests].count(STRATAGEMS) == tries
    assert not raw.exists()


@pytest.mark.parametrize("status", range(520, 525))
def test_a_site_that_is_down_behind_its_front_is_tried_again(fetch, site, status):
    site.pages[STRATAGEMS][:0] = [status]
    assert fetch().status == 0


def test_a_web_page_in_place_of_an_optional_table_is_a_warning(fetch, site, raw):
    site.pages["/wh40k11ed/Enhancements_wargear.csv"] = [b"<html>No such page</html>"]
    result = fetch()
    assert (result.status, "Enhancements_wargear.csv is left out" in result.err) == (0, True)
    assert len(list(raw.glob("*/*.csv"))) == len(ELEVENTH) - 1


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_proxy_is_used_or_the_message_says_how(fetch, site, monkeypatch, scheme):
    monkeypatch.setattr(client, "_LOOPBACK", ())
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{site.server_port}")
    result = fetch()
    if scheme == "socks5":
        assert (result.status, len(site.tunnels)) == (0, len(site.requests))
    else:
        assert (result.status, "socks5://HOST:PORT" in result.err) == (1, True)


def test_a_silent_server_times_out(fetch, site):
    site.pages = {path: [SILENT] for path in site.pages}
    assert "timed out" in fetch("--timeout", "0.05").err


def test_no_network_says_so(run, raw):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        result = run(
            "fetch", "--base-url", f"http://127.0.0.1:{not_listening.getsockname()[1]}", "--into", raw
        )
    assert (result.status, "check your network" in result.err, raw.exists()) == (1, True, False)


def test_a_huge_answer_is_dropped(fetch, monkeypatch):
    monkeypatch.setattr(client, "LARGEST_FILE", 10)
    assert "it is over" in fetch().err


@pytest.mark.parametrize("links", ["wh40k10ed", "wh40k11ed"])
def test_the_other_edition_is_refused_whatever_its_links_say(fetch, site, raw, links):
    site.pages = pages({name: text.replace("wh40k10ed", links) for name, text in TENTH.items()}, "wh40k11ed")
    result = fetch()
    assert (result.status, "served 10e data, not 11e" in result.err, raw.exists()) == (1, True, False)


@pytest.mark.parametrize("answer", [404, b'<html><a href="/wh40k10ed/">Rules</a></html>'], ids=["404", "10e"])
def test_the_export_is_kept_without_a_late_table_or_the_core_rules(fetch, site, raw, answer):
    site.pages |= {CORE_RULES: [answer], "/wh40k11ed/Enhancements_wargear.csv": [404]}
    result = fetch()
    assert result.status == 0
    assert "no core rules page" in result.err
    assert "no Enhancements_wargear.csv" in result.err
    assert len(list(raw.glob("*/*"))) == len(ELEVENTH) - 1


def test_fetching_again_renews_the_tables_and_keeps_other_files(fetch, raw):
    fetch()
    (folder,) = raw.iterdir()
    (folder / "notes.md").write_text("mine")
    (folder / "Factions.csv").write_text("spoilt")
    assert fetch().status == 0
    assert list(raw.iterdir()) == [folder]
    assert (folder / "notes.md").read_text() == "mine"
    assert (folder / "Factions.csv").read_text("utf-8-sig") == ELEVENTH["Factions"]


def test_a_full_disk_leaves_no_folder(fetch, raw, monkeypatch):
    def full(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    result = fetch()
    assert (result.status, "No space left" in result.err, list(raw.iterdir())) == (1, True, [])


def test_wrong_calls_ask_for_nothing(fetch, run, site, raw):
    assert fetch("--edition", "9e").status == 2
    assert run("fetch", "--base-url", "not an address", "--into", raw).status == 2
    raw.write_text("a file")
    assert "--into" in fetch().err
    assert site.requests == []
