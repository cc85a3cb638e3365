"""Settles what a rule's layout means: its headings, its listed options and its tables.

A heading can be a mere title, the name of an option, or a condition. Where that is in doubt, the sentences
under it do not compile.
"""

from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

from warlex.lower.outline import (
    Applies,
    Heading,
    LimitAbove,
    LimitBelow,
    ListedAbilities,
    Offer,
    WhileChosen,
    WithChosen,
)
from warlex.lower.syntax import Clause
from warlex.model.ir import Choose, GrantRule, Keyword, Scope, Select, walk
from warlex.model.ir.armies import ExclusiveTag, OneChapter, PointsLimit, SelectionLimit
from warlex.model.ir.base import shifted
from warlex.model.refusal import Refusal, RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.parser.terms.core import in_core_words
from warlex.rules.bind.options import Listed, joined, offer_in, selecting, speaks_of_its_owner
from warlex.rules.bind.such_phrases import Descriptions
from warlex.rules.sentences import ParsedSentence

_LOOSE_ENDS = {
    Offer: "the options of the choice are missing",
    LimitBelow: "nothing says how many can be selected",
    LimitAbove: "no selection waits for this limit",
    **dict.fromkeys(
        (Applies, ListedAbilities, WhileChosen, WithChosen), "it speaks of an option that no choice offers"
    ),
}
# With one of these, a heading says when its part applies, or that it is no part of the rule.
_TIMES = frozenset({"phase", "turn", "round", "step"})
_NOT_IN_A_TITLE = _TIMES | {
    *("if", "while", "when", "unless", "until", "during", "after", "before", "once", "only", "against"),
    *("unit", "units", "model", "models", "note", "example"),
}
_RULES = ("ability", "instance", "keyword", "rule")


@dataclass(eq=False)
class Entry:
    """A step and the nodes left for it to bind, with spans that count from the start of the rule."""

    step: ParsedSentence
    nodes: tuple[Any, ...]

    @property
    def heading(self) -> Heading | None:
        return self.nodes[0] if self.nodes and isinstance(self.nodes[0], Heading) else None

    @property
    def stands_apart(self) -> bool:
        """Whether it is said of the whole detachment, wherever it is printed."""
        effects = getattr(self.nodes[0], "effects", ()) if self.nodes else ()
        return any(isinstance(effect, ExclusiveTag | OneChapter) for effect in effects)


def arrange(steps: list[ParsedSentence], lexicon: Lexicon, *, owned: bool) -> list[Entry]:
    """An entry for each step. One that another has taken in is left with no nodes.

    An `owned` rule belongs to a unit or model, as an army's or a detachment's does not.
    """
    entries = [Entry(step, _nodes(step)) for step in steps]
    described = Descriptions()
    start = 0
    for at, entry in enumerate(entries):
        try:
            entry.nodes = tuple(map(described.spell_out, entry.nodes))
        except RefusalError as error:
            _fail([entry], error.refusal)
        start = at if entry.step.source.starts_paragraph else start
        _join_limit(entry, entries[start:at])
        if entry.step.refusal or entry.heading:
            described.forget()
    for at, entry in enumerate(entries):
        if offer_in(entry.nodes):
            _join_options(entry, entries[at + 1 :], owned=owned)
    for entry in entries:
        loose = (
            Refusal("unclear_layout", _LOOSE_ENDS[type(node)])
            for node in walk(entry.nodes)
            if type(node) in _LOOSE_ENDS
        )
        if entry.step.refusal is None:
            entry.step.refusal = next(loose, None)
    _check_headings(entries, lexicon, owned=owned)
    return entries


def _nodes(step: ParsedSentence) -> tuple[Any, ...]:
    if len(step.parsed.readings) != 1:
        return ()
    reading = step.reading
    nodes = reading if isinstance(reading, tuple) else (reading,)
    return tuple(shifted(node, step.source.start) for node in nodes)


def _fail(entries: list[Entry], why: Refusal) -> None:
    for entry in entries:
        entry.step.refusal = entry.step.refusal or why


def _join_options(offering: Entry, rest: list[Entry], *, owned: bool) -> None:
    listed = _only_effect(rest[0].nodes[-1]) if rest and rest[0].nodes else None
    if isinstance(listed, ListedAbilities):
        _join_abilities(offering, rest[0], listed)
        return
    terms = list(takewhile(lambda entry: not entry.step.source.starts_paragraph, rest))
    options, closed = _options(rest[len(terms) :], offering.step.source.indent)
    members = [*terms, *(entry for option in options for entry in option)]
    try:
        if any(entry.step.refusal for entry in (offering, *members)):
            raise RefusalError("follows_failure", "another part of its choice did not compile")
        if not closed:
            raise RefusalError(
                "unclear_layout", "ambiguous: the last option may or may not cover what follows it"
            )
        sentences = [term.nodes for term in terms]
        offering.nodes = joined(offering.nodes, sentences, list(map(_listed, options)), owned=owned)
    except RefusalError as error:
        _fail([offering, *members], error.refusal)
    for entry in members:
        entry.nodes = ()


def _join_abilities(offering: Entry, granting: Entry, listed: ListedAbilities) -> None:
    try:
        if offering.step.refusal or granting.step.refusal:
            raise RefusalError("follows_failure", "another part of its choice did not compile")
        offering.nodes, granting.nodes = selecting(offering.nodes, listed), granting.nodes[:-1]
    except RefusalError as error:
        _fail([offering, granting], error.refusal)


def _options(entries: list[Entry], lead_in: int) -> tuple[list[list[Entry]], bool]:
    """The options that open the entries, and whether it is clear where the last one ends."""
    options: list[list[Entry]] = []
    indent = entries[0].step.source.indent if entries else -1
    bulleted = indent >= 0
    if lead_in >= max(indent, 0):
        return options, True
    for at, entry in enumerate(entries):
        stretch = entry.step.source
        if entry.heading == Heading() or entry.stands_apart:
            break
        if (stretch.starts_item if bulleted else stretch.is_heading) and stretch.indent == indent:
            options.append([entry])
        elif options and (not stretch.starts_paragraph or entries[at - 1].step.source.is_heading):
            options[-1].append(entry)
        else:
            return options, stretch.indent < indent or not options
    return options, True


def _listed(option: list[Entry]) -> Listed:
    heading = option[0].heading
    clauses = tuple(node for entry in option[bool(heading) :] for node in entry.nodes)
    if heading and _TIMES & {word.text for word in option[0].step.parsed.words}:
        raise RefusalError("unclear_layout", "ambiguous: the heading may name an option or a condition")
    if not clauses or any(node.kind != "clause" for node in clauses):
        raise RefusalError("unclear_layout", "an option has no effect")
    if any(type(node) in (Offer, PointsLimit) for node in walk(clauses)):
        raise RefusalError(
            "unclear_layout", "ambiguous: a part after the choice may or may not be one of its options"
        )
    return Listed(heading, clauses)


def _join_limit(limiting: Entry, paragraph: list[Entry]) -> None:
    """Puts "the maximum number you can select depends on the battle size" beside its selection."""
    above = _only_effect(limiting.nodes[0]) if len(limiting.nodes) == 1 else None
    if not isinstance(above, LimitAbove) or limiting.step.refusal:
        return
    selections = [node for entry in paragraph for node in walk(entry.nodes) if isinstance(node, Select)]
    if len(selections) != 1:
        return
    things: Any = selections[0].selected
    if getattr(things, "quantifier", None) not in ("any_number", "some") or things.noun != above.noun:
        return
    for entry in paragraph:
        for at, clause in enumerate(entry.nodes):
            if getattr(clause, "effects", ())[:1] == (selections[0],) and not entry.step.refusal:
                rest = (effect for effect in clause.effects[1:] if not isinstance(effect, LimitBelow))
                limited = clause.but(effects=(selections[0], above.limit, *rest))
                entry.nodes, limiting.nodes = (*entry.nodes[:at], limited, *entry.nodes[at + 1 :]), ()


def _only_effect(clause: Any) -> Any:
    plain = isinstance(clause, Clause) and not (clause.openers or clause.closers or clause.inner)
    return clause.effects[0] if plain and len(clause.effects) == 1 else None


def limits_follow_selections(effects: tuple[Any, ...]) -> bool:
    """Whether, in a bound rule, each `selection_limit` stands just after a `select`."""
    bodies = (effects, *(node.effects for node in walk(effects) if isinstance(node, Scope)))
    pairs = (pair for body in bodies for pair in pairwise((None, *body)))
    return all(isinstance(before, Select) for before, effect in pairs if isinstance(effect, SelectionLimit))


def _check_headings(entries: list[Entry], lexicon: Lexicon, *, owned: bool) -> None:
    starts = [at for at, entry in enumerate(entries) if entry.step.source.is_heading]
    named = [at for at in starts if (heading := entries[at].heading) and heading.name]
    for start, end in pairwise([*starts, len(entries)]):
        title, *body = entries[start:end]
        if title.step.refusal:
            _fail(
                body if title.nodes or not title.step.parsed.readings else [],
                Refusal("follows_failure", "its heading did not compile"),
            )
        elif title.heading and not body:
            _fail([title], Refusal("missing_text", "nothing follows the heading"))
        elif start in named and not _titles_allies(title, body, lexicon):
            alone = len(named) == 1 and not owned
            if not (
                alone and _is_a_title(title, body, lexicon) and all(map(_offers_nothing, entries[:start]))
            ):
                _fail(
                    [title, *body],
                    Refusal("unclear_layout", "ambiguous: the heading may name an option or a condition"),
                )


def _titles_allies(title: Entry, body: list[Entry], lexicon: Lexicon) -> bool:
    """A part that opens by letting the army include some units is about them, whatever it is called."""
    includes = any(getattr(node, "verb", None) == "include" for node in walk(body[0].nodes[:1]))
    capped = any(isinstance(node, PointsLimit) for entry in body for node in walk(entry.nodes))
    return includes and capped and _is_no_condition(title, lexicon, keyword=True)


def _is_a_title(title: Entry, body: list[Entry], lexicon: Lexicon) -> bool:
    nodes = tuple(node for entry in body for node in entry.nodes)
    says_whom = any(isinstance(node, Keyword) for node in walk(nodes)) and not speaks_of_its_owner(nodes)
    return says_whom and _is_no_condition(title, lexicon, keyword=False)


def _is_no_condition(title: Entry, lexicon: Lexicon, *, keyword: bool) -> bool:
    """A phase, a battle size or a state is in the core rules' words; a single word may be a keyword."""
    words, heading = title.step.parsed.words, title.heading
    if heading is None or heading.tags or any(word.text.isdecimal() for word in words):
        return False
    texts = [word.text for word in words if word.text != ":"]
    if in_core_words(texts) or _NOT_IN_A_TITLE & set(texts):
        return False
    return keyword or (len(texts) > 1 and not lexicon.is_keyword(words[: len(texts)]))


def _offers_nothing(entry: Entry) -> bool:
    selects = (node.selected for node in walk(entry.nodes) if isinstance(node, Select))
    rules = any(getattr(thing, "noun", None) in _RULES or thing.kind == "named" for thing in selects)
    return not (
        entry.step.refusal or rules or any(isinstance(node, Choose | GrantRule) for node in walk(entry.nodes))
    )
