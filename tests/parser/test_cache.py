"""A damaged, stale or unwritable cache only costs time."""

from unittest import mock

import pytest

from warlex.parser import grammar
from warlex.parser.grammar import grammar_text, load_productions


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARLEX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_grammar_is_compiled_only_once(cache):
    with mock.patch.object(grammar, "_compile", wraps=grammar._compile) as compile_grammar:
        assert load_productions("cells") == load_productions("cells")
    assert compile_grammar.call_count == 1


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda old: old[:200], lambda old: old.replace(b"melta", b"delta"), lambda _: b"\xff\n{"],
    ids=["empty", "truncated", "edited", "binary"],
)
def test_a_damaged_cache_is_made_again(cache, damage):
    productions = load_productions("cells")
    (file,) = cache.iterdir()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert load_productions("cells") == productions
    assert file.read_bytes() == whole


def test_a_changed_grammar_does_not_use_the_stale_cache(cache, monkeypatch):
    before = load_productions("cells")
    monkeypatch.setattr(grammar, "grammar_text", lambda name: grammar_text(name) + '\nstart_new: "oar"\n')
    assert [production.symbols for production in {*load_productions("cells")} - {*before}] == [('"oar"',)]


def test_a_cache_that_cannot_be_made_is_no_error(cache):
    cache.write_text("a file in the folder's place")
    assert load_productions("cells")


def test_a_read_only_cache_is_no_error(cache):
    # File modes do not stop the superuser, whom a container often runs as.
    with mock.patch("tempfile.NamedTemporaryFile", side_effect=PermissionError):
        assert load_productions("cells")
    assert list(cache.iterdir()) == []


def test_a_rule_that_can_be_empty_is_refused(cache, monkeypatch):
    monkeypatch.setattr(grammar, "grammar_text", lambda name: 'start_idle: "oar"?\n')
    with pytest.raises(grammar.GrammarError, match="start_idle can be empty"):
        load_productions("cells")
