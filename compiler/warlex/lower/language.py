"""Reads one sentence in one of the grammar's languages.

A language is a folder of warlex_grammar, and the package of the same name here that lowers it.
"""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from warlex.lower import common
from warlex.lower.aliases import check_aliases, check_words, functions_in
from warlex.lower.filler import filler_rows
from warlex.lower.forest import Lowering, MisfitError, WordLostError
from warlex.model.refusal import Refusal, word_lost
from warlex.parser.corrections import Correction, correct
from warlex.parser.glr import StuckError, Token, TooAmbiguousError, parse
from warlex.parser.lexicon import Lexicon
from warlex.parser.tables import END, tables_for
from warlex.parser.tokens import lattice
from warlex.parser.words import Word, split_words
from warlex.text.memory import remembered

MAX_WORDS = 600


@dataclass(frozen=True)
class Parsed:
    """A sentence's readings, with spans that count from its start; or else why it has none."""

    words: list[Word]
    names: tuple[Token, ...] = ()
    readings: tuple[Any, ...] = ()
    corrections: tuple[Correction, ...] = ()
    refusal: Refusal | None = None
    stuck: StuckError | None = None
    # Those of `names`, and of the other tokens with an open spelling, that the first reading is made from.
    names_read: tuple[Token, ...] = ()

    @property
    def stopped_at(self) -> int | None:
        """The offset of the word that no parse gets past."""
        if self.stuck is None or not self.words:
            return None
        at = self.stuck.position
        return self.words[at].start if at < len(self.words) else self.words[-1].end

    @property
    def expected(self) -> list[str]:
        """What could have come where parsing stopped."""
        names = self.stuck.expected if self.stuck else []
        return sorted({"the end" if n == END else n[1:-1].rstrip("*") if n[0] == '"' else n for n in names})


@cache
def lowering_for(language: str) -> Lowering:
    package = import_module(f"warlex.lower.{language}")
    found = pkgutil.iter_modules(package.__path__)
    names = [module.name for module in found if not module.name.startswith("_")]
    functions = functions_in([common, *(import_module(f"{package.__name__}.{name}") for name in names)])
    productions = tables_for(language).productions
    check_aliases(productions, functions)
    if language == "parameters":
        # It only picks values out of the core rules, and makes no IR that would claim to be whole.
        return Lowering(productions, functions, filler=None)
    check_words(productions, functions)
    return Lowering(productions, functions, filler_rows(language))


def read(language: str, start: str, sentence: str, lexicon: Lexicon | None = None) -> Parsed:
    """Parses and lowers a sentence from the rule `start`. Names are sought only with a lexicon."""
    words = _words(sentence)[0]
    if len(words) > MAX_WORDS:
        return Parsed(words, refusal=Refusal("too_long", f"the sentence has more than {MAX_WORDS} words"))
    return _read(language, start, sentence, tuple(lexicon.tokens(words)) if lexicon else ())


@remembered(1 << 12)
def _words(sentence: str) -> tuple[list[Word], tuple[Correction, ...]]:
    return correct(split_words(sentence))


@remembered(1 << 13)
def _read(language: str, start: str, sentence: str, names: tuple[Token, ...]) -> Parsed:
    words, corrections = _words(sentence)
    tables = tables_for(language)
    try:
        forest = parse(tables, start, lattice(tables, words, names))
        lowered = lowering_for(language).lower(forest, words)
        return Parsed(words, names, lowered.readings, corrections, names_read=lowered.names)
    except StuckError as stuck:
        where = f"at word {stuck.position + 1}" if stuck.position < len(words) else "at its end"
        refusal = Refusal("no_parse", f"no grammar rule fits {where}")
        return Parsed(words, names, refusal=refusal, stuck=stuck.with_traceback(None))
    except MisfitError as misfit:
        return Parsed(words, names, refusal=Refusal("parts_do_not_fit", str(misfit)))
    except WordLostError as lost:
        span = words[lost.start].start, words[lost.end - 1].end
        return Parsed(words, names, refusal=word_lost(sentence[slice(*span)], span))
    except (TooAmbiguousError, RecursionError):
        return Parsed(
            words, refusal=Refusal("too_long", "the sentence is too deeply nested or has too many readings")
        )
