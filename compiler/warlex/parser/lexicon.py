"""Finds the names in a sentence: keywords, weapons, abilities, stratagems and named states."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from warlex.model.names import Names
from warlex.parser.cited import cited_orders, cited_states
from warlex.parser.glr import Token
from warlex.parser.known import FACTION_KEYWORDS, GAME_WORDS, KNOWN
from warlex.parser.terms import Term, declare, defined_terms, granted_keywords
from warlex.parser.terms.core import CORE_TERMS, in_core_words, is_core_word
from warlex.parser.terms.term import Phrase, joined
from warlex.parser.words import Word, word_texts
from warlex.text.inflect import with_s
from warlex.text.memory import remembered
from warlex.text.nouns import singular

KEYWORD, UNIT, WEAPON, FAMILY, NAME = "KEYWORD", "UNIT", "WEAPON", "FAMILY", "NAME"
# A verb that a rule defines, in the passive, and as said of the unit to which it is done.
PARTICIPLE, UNDERGOES = "PARTICIPLE", "UNDERGOES"
# The name of the rule that is being read.
OWN_NAME = "OWN_NAME"
# Marks the name of another faction's unit or model that, in this one, is a run of its own keywords.
_RUN = "RUN"
# Mark the names of the rule's own datasheet and its models, and those among them that only a model has.
_OWN_UNIT, _OWN_MODEL = "OWN_UNIT", "OWN_MODEL"
# Goes before a keyword in the index, for the keywords that go with it. No word of a text is spelt so.
_COMPANY = "\t"
# A run of capitals with one of these is a shouted clause, not a keyword.
_NO_KEYWORD = frozenset({"not", "if", "when", "unless", "while", "until", "only", "each", "warlord"})
# The last is the canonical English, in which a label follows.
_IN_THAT_UNIT = [f"models in {unit}".split() for unit in ("that unit", "this unit", "unit #")]
_ARMS = ("weapon", "attack", "ranged", "melee")

# A name's words, with a space between each two.
_Spelling = str
# What a spelling names, by terminal. The beginnings of names have none, so that a search knows when to stop.
_Values = dict[str, str]


class _Index(dict[_Spelling, _Values]):
    """One scope's names."""

    def add(self, terminal: str, names: Iterable[str], *, upper: bool = False) -> None:
        if ordered := sorted(names):
            self._add(terminal, [_entries(word_texts(n), n.upper() if upper else None) for n in ordered])

    def add_terms(self, terms: Iterable[Term]) -> None:
        self._add(NAME, [_entries(words, None) for words in sorted({term.words for term in terms})])

    def add_company(self, keyword_sets: Iterable[str]) -> None:
        """For each keyword, those that all of its datasheets have, and those that any has."""
        sheets: dict[str, list[set[str]]] = defaultdict(list)
        for keywords in (set(text.split("\t")) for text in keyword_sets):
            for keyword in keywords:
                sheets[keyword].append(keywords)
        if sheets:
            self[_COMPANY] = {}
        for keyword, sets in sheets.items():
            always, ever = set.intersection(*sets), set.union(*sets)
            self[_COMPANY + keyword] = {"always": "\t".join(sorted(always)), "ever": "\t".join(sorted(ever))}

    def is_run(self, words: Phrase) -> bool:
        """Whether the words are two or more of this scope's keywords, and no name of its own."""
        may_begin = not words or words[0] in self
        return may_begin and not self.get(" ".join(words)) and self._are_keywords(words)

    def _are_keywords(self, words: Phrase) -> bool:
        return not words or any(
            KEYWORD in self.get(" ".join(words[:end]), ()) and self._are_keywords(words[end:])
            for end in range(1, len(words) + 1)
        )

    def _add(self, terminal: str, names: list[tuple[tuple[_Spelling, str], ...]]) -> None:
        # A name as it stands goes before another name's plural or singular.
        for entries in zip_longest(*names):
            for spelling, value in filter(None, entries):
                beginning = spelling
                while beginning and beginning not in self:
                    self[beginning] = {}
                    beginning = beginning.rpartition(" ")[0]
                self[spelling].setdefault(terminal, value)


@remembered(1 << 14)
def _entries(phrase: Phrase, value: str | None) -> tuple[tuple[_Spelling, str], ...]:
    """A name's spellings, each with the name: as it stands, then in its other number."""
    spellings = (phrase, *_other_numbers(phrase)) if phrase else ()
    return tuple((" ".join(spelling), value or joined(phrase)) for spelling in spellings)


def _other_numbers(phrase: Phrase) -> list[Phrase]:
    *rest, last = phrase
    if last == "!":
        return [tuple(rest)] if rest else []
    return [(*rest, last[:-1] if last.endswith("s") and len(last) > 3 else with_s(last))]


def _looser_spellings(weapon: str) -> list[str]:
    """A name with "and" would be read as two, so it is also known without "the" or a first word's plural."""
    first, _, rest = weapon.partition(" ")
    if " and " not in weapon and not (first.lower() == "the" and " " in rest):
        return []
    return [rest] if first.lower() == "the" else [f"{first.removesuffix('s')} {rest}"]


_INDEXES: WeakKeyDictionary[Names, _Index] = WeakKeyDictionary()
_CHAINS: WeakKeyDictionary[Names, list[_Index]] = WeakKeyDictionary()


def _index(names: Names) -> _Index:
    if names not in _INDEXES:
        index = _INDEXES[names] = _Index()
        index.add(KEYWORD, (name.replace("'", "’") for name in names.keywords), upper=True)
        index.add(KEYWORD, {k for text in names.definitions for k in granted_keywords(text)}, upper=True)
        # One stat line can be for several sorts of model, with a slash between their names.
        units = {part.strip().replace("'", "’") for name in names.units for part in (name, *name.split("/"))}
        index.add(UNIT, units, upper=True)
        if names.parent and names.parent.parent:
            shared_by_all = "\t".join(names.keyword_sets).replace("'", "’").split("\t")
            index.add(_OWN_UNIT, units)
            index.add(_OWN_MODEL, (name for name in units if name.upper() not in shared_by_all))
        if names.parent and not names.parent.parent:
            index.add(
                _RUN, [name for name in names.parent.units - names.units if index.is_run(word_texts(name))]
            )
        if not names.parent:
            index.add_company(names.keyword_sets)
        index.add(WEAPON, names.weapons)
        index.add(WEAPON, (spelling for weapon in names.weapons for spelling in _looser_spellings(weapon)))
        shared = Counter(word for weapon in names.weapons for word in set(word_texts(weapon)))
        index.add(FAMILY, (word for word, count in shared.items() if count > 2 and not is_core_word(word)))
        index.add(NAME, names.abilities | names.stratagems)
        index.add_terms(term for text in names.definitions for term in _terms(text, defining=True))
    return _INDEXES[names]


def _terms(text: str, *, defining: bool) -> tuple[Term, ...]:
    found = defined_terms(text) if defining else declare(text, defining=False)
    # A core stratagem or keyword keeps its own name, in whichever number a rule cites it.
    return tuple(term for term in found if not _index(KNOWN).get(" ".join(term.words)))


def _indexes(names: Names | None) -> list[_Index]:
    """Those of a scope and of the scopes around it, nearest last."""
    if names is None:
        return [_index(KNOWN)]
    if (found := _CHAINS.get(names)) is None:
        found = _CHAINS[names] = [*_indexes(names.parent), _index(names)]
    return found


def _find(indexes: list[_Index], spelling: _Spelling) -> _Values | None:
    found = None
    for index in indexes:
        if spelling in index:
            found = found | index[spelling] if found else index[spelling]
    return found


class Lookups(NamedTuple):
    """All that a lexicon has asked of its scope: the spellings that begin no name, and those that do."""

    unknown: tuple[_Spelling, ...] = ()
    known: tuple[tuple[_Spelling, _Values], ...] = ()

    def hold_in(self, names: Names) -> bool:
        indexes = _indexes(names)
        return all(index.keys().isdisjoint(self.unknown) for index in indexes) and all(
            _find(indexes, spelling) == values for spelling, values in self.known
        )


class Declaration(NamedTuple):
    """A term and the text that its span points into. A term of the core rules has no text."""

    term: Term
    text: str | None


class Company(NamedTuple):
    """The keywords that every datasheet with some keyword has, and those that at least one has."""

    always: frozenset[str]
    ever: frozenset[str]


class Lexicon:
    """The names that one rule can use, nearest scope first, and the `terms` that its own `text` declares."""

    def __init__(
        self, names: Names | None = None, text: str = "", *, defining: bool = False, name: str | None = None
    ) -> None:
        self._names, self._text = names, text
        self._indexes = _indexes(names)
        self._own = _Index()
        self._own.add(OWN_NAME, [name] if name else [])
        self._asked: set[_Spelling] = set()
        self._known: dict[_Spelling, _Values] = {}
        self.terms = _terms(text, defining=defining) if text else ()
        if self.terms:
            self._own.add_terms(self.terms)

    @property
    def lookups(self) -> Lookups:
        return Lookups(tuple(self._asked - self._known.keys()), tuple(self._known.items()))

    def tokens(self, words: list[Word]) -> list[Token]:
        """Every name in the words. Where keywords overlap, the longest that starts first is taken."""
        texts = [word.text for word in words]
        found: list[Token] = []
        keyword_end = 0
        self._asked.update(texts)
        first_words = self._own.keys() & texts
        for index in self._indexes:
            first_words |= index.keys() & texts
        for at, word in enumerate(words):
            if word.text not in first_words:
                continue
            keyword = None
            for end, values in self._matches(texts, at):
                if OWN_NAME in values:
                    found.append(Token(OWN_NAME, values[OWN_NAME], at, end))
                if WEAPON in values:
                    # A name can open with an apostrophe, for a dropped letter.
                    found.append(Token(WEAPON, values[WEAPON], at - (texts[at - 1 : at] == ["’"]), end))
                elif FAMILY in values and texts[end : end + 1] and texts[end].startswith(_ARMS):
                    found.append(Token(FAMILY, values[FAMILY], at, end))
                if word.written.islower() and in_core_words(texts[at:end]):
                    continue
                is_unit = UNIT in values and _RUN not in values
                if (KEYWORD in values or is_unit) and not _is_game_word(words[at:end]):
                    name = _keyword(values, texts, at, end)
                    if KEYWORD not in values and not word.written.isupper() and self._is_only_a_models(name):
                        name = singular(name.lower()).upper()
                    keyword = Token(KEYWORD, name, at, end)
                if NAME in values:
                    found.append(Token(NAME, values[NAME], at, end))
            if keyword and at >= keyword_end:
                found.append(keyword)
                keyword_end = keyword.end
        found = [token for token in found if token.terminal != KEYWORD or token.value != "WARLORD"]
        found = [token for token in found if not _starts_an_unknown_name(token, words, found)]
        known = {(token.start, token.end) for token in found if token.terminal == NAME}
        found += [
            Token(NAME, *cited)
            for cited in (*cited_orders(words), *cited_states(words))
            if cited[1:] not in known
        ]
        return [*found, *_capitals(words, found), *_shortened(texts, found), *self._verb_forms(texts, found)]

    def _is_only_a_models(self, name: str) -> bool:
        """Whether datasheets are known, and none is called so. A stat line's name can be plural."""
        return name.endswith("S") and self._look_up(_COMPANY) is not None and self.company(name) is None

    def _verb_forms(self, texts: list[str], found: list[Token]) -> Iterator[Token]:
        """After "it can Temper one unit", "that unit is tempered" and "it tempers" say the same."""
        own = [term.words[0] for term in self.terms if term.sort == "verb" and len(term.words) == 1]
        done_to_units = {with_s(verb): verb for verb in own if f"can {verb.title()} one " in self._text}
        for at, text in enumerate(texts):
            if text in done_to_units:
                yield Token(UNDERGOES, done_to_units[text], at, at + 1)
            elif text.endswith("ed") and texts[at - 1] == "be" and not is_core_word(text):
                names = ((self._look_up(text[:cut]) or {}).get(NAME) for cut in (-1, -2))
                if (name := next(filter(None, names), None)) and all(t.start != at for t in found):
                    yield Token(PARTICIPLE, name, at, at + 1)

    def is_keyword(self, words: list[Word]) -> bool:
        """Whether the words are a keyword proper, not just the name of a unit or model."""
        return KEYWORD in (self._look_up(" ".join(word.text for word in words)) or ())

    def is_own_model(self, keyword: str) -> bool:
        """Whether it names a sort of model in the rule's own datasheet, and is no keyword proper."""
        values = self._look_up(" ".join(word_texts(keyword))) or {}
        return _OWN_MODEL in values and KEYWORD not in values

    def company(self, keyword: str) -> Company | None:
        """None for a keyword that no known datasheet has."""
        found = self._look_up(_COMPANY + keyword)
        return Company(*(frozenset(found[name].split("\t")) for name in Company._fields)) if found else None

    def declaration(self, name: str) -> Declaration | None:
        """The nearest one of a name: in the rule, its faction, the snapshot, then the core rules."""
        words = word_texts(name)
        for text, terms in self._declaring_texts():
            for term in terms:
                if words in (term.words, *_other_numbers(term.words)):
                    return Declaration(term, text)
        return Declaration(CORE_TERMS[words], None) if words in CORE_TERMS else None

    def _declaring_texts(self) -> Iterator[tuple[str, tuple[Term, ...]]]:
        yield self._text, self.terms
        names = self._names
        while names:
            yield from ((text, _terms(text, defining=True)) for text in sorted(names.definitions))
            names = names.parent

    def _matches(self, texts: list[str], at: int) -> Iterator[tuple[int, _Values]]:
        for end in range(at + 1, len(texts) + 1):
            values = self._look_up(" ".join(texts[at:end]))
            if values is None:
                return
            if values:
                yield end, values

    def _look_up(self, spelling: _Spelling) -> _Values | None:
        self._asked.add(spelling)
        found = self._known.get(spelling) or _find(self._indexes, spelling)
        if found is not None:
            self._known[spelling] = found
        return self._own[spelling] | (found or {}) if spelling in self._own else found


def _keyword(values: _Values, texts: list[str], start: int, end: int) -> str:
    """In a rule of the MIRE WARDENS, "a Mire Warden model" is not just any model in their unit."""
    name = values.get(KEYWORD) or values[UNIT]
    if word_texts(name)[-1] != f"{texts[end - 1]}s":
        return name
    own = _OWN_UNIT in values and texts[end : end + 1] in (["model"], ["models"])
    # In any rule, that holds of the one model that is picked: a target, or a destroyed one to return.
    picked = texts[:start] in (["one"], ["one", "friendly"]) or texts[start - 1 : start] == ["destroyed"]
    one = picked and _is_before_one_model(texts[end:])
    # So it does of those that are singled out in a unit.
    inside = name not in FACTION_KEYWORDS and any(texts[end : end + len(w)] == w for w in _IN_THAT_UNIT)
    return name[:-1] if own or (UNIT in values and (one or inside)) else name


def _is_before_one_model(later: list[str]) -> bool:
    """Whether the words are "model", or another name and then that: "or Reed Guard model"."""
    if later[:1] in (["or"], ["/"]):
        later = [text for text in later if text in ("model", "models", "unit", "units", ",", ".")]
    return later[:1] == ["model"]


def _is_game_word(words: list[Word]) -> bool:
    """Some datasheets have a keyword such as STEALTH, which outside capitals is the game's own word."""
    return len(words) == 1 and words[0].text in GAME_WORDS and not words[0].written.isupper()


def _starts_an_unknown_name(token: Token, words: list[Word], found: list[Token]) -> bool:
    """Where TYRANID WARRIORS is not known, its first word is still not the faction TYRANIDS."""
    if token.terminal != KEYWORD or token.value not in FACTION_KEYWORDS or token.end == len(words):
        return False
    singular = not token.value.endswith(words[token.end - 1].text.upper())
    following = words[token.end].written
    unknown = not any(other.start == token.end and other.terminal == KEYWORD for other in found)
    return singular and unknown and following.isupper() and following.isalpha()


def _shortened(texts: list[str], found: list[Token]) -> Iterator[Token]:
    """After "an Ember Rite", "that rite" goes by the same name."""
    for at in range(1, len(texts)):
        if texts[at - 1] != "that" or is_core_word(texts[at]) or any(t.start <= at < t.end for t in found):
            continue
        names = {
            t.value for t in found if t.terminal == NAME and t.end < at and texts[t.end - 1] == texts[at]
        }
        if len(names) == 1:
            yield Token(NAME, names.pop(), at, at + 1)


def _capitals(words: list[Word], found: list[Token]) -> Iterator[Token]:
    """Each run of words in capitals that no known keyword covers, as one keyword."""
    if not any(word.written.isupper() for word in words):
        return
    covered = {at for token in found if token.terminal == KEYWORD for at in range(token.start, token.end)}
    start = None
    for at in range(len(words) + 1):
        written = words[at].written if at < len(words) else ""
        capitals = written.isupper() and written[0].isalpha() and not written[-1].isdigit()
        if start is not None and written == "’S":
            continue
        is_article = written == "A" and start is None
        if capitals and at not in covered and written != "NON" and not is_article:
            start = at if start is None else start
        elif start is not None:
            run = {word.text for word in words[start:at]}
            if sum(map(len, run)) > 2 and not run & _NO_KEYWORD:
                yield Token(KEYWORD, _as_written(words[start:at]).upper(), start, at)
            start = None


def _as_written(words: list[Word]) -> str:
    """With its hyphens, as a datasheet would list it."""
    later = ("-" + word.text if word.hyphenated else word.text for word in words[1:])
    return joined((words[0].text, *later)).replace(" -", "-")
