"""Loads the .lark files as plain productions, cached by their hash so that Lark runs once a grammar."""

import contextlib
import hashlib
import json
import re
import sys
import threading
from collections.abc import Iterator
from importlib.resources import files
from typing import TYPE_CHECKING, Any, NamedTuple

from warlex import cache
from warlex.parser.verb_rules import verb_rules
from warlex.parser.words import word_texts
from warlex.text.diagnostics import WarlexError

if TYPE_CHECKING:
    import lark
    from lark.grammar import Rule

# Seconds without a word to the user.
PATIENCE = 1.0

_CACHE_VERSION = "1"
_DECLARED = frozenset({"number", "dice", "word", "heading", "keyword", "weapon", "name"})
_EXTENSION = re.compile(r"^%extend .*(?:\n +\|.*)*", re.MULTILINE)
_LITERAL = re.compile(r'//.*|"((?:[^"\\\n]|\\.)+)"')


class GrammarError(WarlexError):
    """A fault in the grammar or in the functions that lower it, found when they are loaded."""


class Production(NamedTuple):
    """One alternative of a rule. Terminals are "quoted" words or names in capitals."""

    rule: str
    symbols: tuple[str, ...]
    # The alias, else the rule's name.
    name: str
    # Which symbols give the children, in order; -1 stands for an absent [optional] part.
    children: tuple[int, ...]
    priority: int


def grammar_text(language: str) -> str:
    """A language's files as one grammar, each quoted phrase spelt out word by word.

    The files are joined rather than imported, since %import renames the rules that it brings along.
    """
    package = files("warlex_grammar")
    topics = sorted(package.joinpath(language).iterdir(), key=lambda file: file.name)
    sources = [package / "common.lark", *(file for file in topics if file.name.endswith(".lark"))]
    texts = [file.read_text(encoding="utf-8") for file in sources]
    if language == "prose":
        texts.append(verb_rules())
    # A rule must be defined before it is extended, in whichever file that is.
    text = "\n".join(texts)
    return _LITERAL.sub(_spell_out, "\n".join([_EXTENSION.sub("", text), *_EXTENSION.findall(text)]))


def _spell_out(literal: re.Match[str]) -> str:
    if literal[1] is None:
        return ""
    words: list[str] = []
    for word in word_texts(literal[1].replace('\\"', '"')) or (".",):
        if word == "*" and words:
            words[-1] += word
        else:
            words.append(word)
    # Lark would name the word "dice" DICE, in place of the declared terminal. With an apostrophe it cannot.
    words = [f"{word}'" if word in _DECLARED else word for word in words]
    quoted = " ".join(json.dumps(word, ensure_ascii=False) for word in words)
    return quoted if len(words) == 1 else f"({quoted})"


def start_rules(text: str) -> list[str]:
    return re.findall(r"^\??(start_\w+)", text, re.MULTILINE)


def load_productions(language: str) -> list[Production]:
    text = grammar_text(language)
    digest = hashlib.sha256((_CACHE_VERSION + text).encode()).hexdigest()[:24]
    name = f"{language}-{digest}.json"
    if kept := cache.read(name):
        rows = json.loads(kept)
    else:
        with _notice_if_slow(f"Reading the {language} grammar. This happens once."):
            rows = _compile(text)
        cache.write(name, json.dumps(rows).encode())
    return [Production(rule, tuple(symbols), name, tuple(kept), p) for rule, symbols, name, kept, p in rows]


@contextlib.contextmanager
def _notice_if_slow(message: str) -> Iterator[None]:
    """Tells someone at a terminal why nothing seems to happen."""
    timer = threading.Timer(PATIENCE, print, [message], {"file": sys.stderr})
    if sys.stderr and sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _compile(text: str) -> list[Any]:
    from lark.load_grammar import load_grammar

    grammar, _ = load_grammar(text, "<warlex>", [], False)  # type: ignore[no-untyped-call]
    terminals, rules, _ = grammar.compile(start_rules(text), set())
    spellings = terminal_spellings(terminals)
    return [_production(rule, spellings) for rule in rules]


def terminal_spellings(terminals: "list[lark.lexer.TerminalDef]") -> dict[str, str]:
    """Lark's names for the quoted words, each with the quoted word."""
    return {terminal.name: '"' + terminal.pattern.value.rstrip("'") + '"' for terminal in terminals}


def _production(rule: "Rule", spellings: dict[str, str]) -> Production:
    if not rule.expansion:
        raise GrammarError(f"the rule {rule.origin.name} can be empty, which the GLR driver does not allow")
    symbols = iter(enumerate(rule.expansion))
    children = []
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        index, symbol = (-1, None) if absent else next(symbols)
        if not getattr(symbol, "filter_out", False):
            children.append(index)
    return Production(
        rule=str(rule.origin.name),
        symbols=tuple(spellings.get(symbol.name, str(symbol.name)) for symbol in rule.expansion),
        name=str(rule.alias or rule.origin.name),
        children=tuple(children),
        priority=rule.options.priority or 0,
    )
