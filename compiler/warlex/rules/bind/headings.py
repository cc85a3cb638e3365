"""Settles what a heading is: a mere title, the name of a part, the name of an option, or a condition.

Where that is in doubt, the sentences under it do not compile.
"""

from typing import NamedTuple

from warlex.lower import syntax
from warlex.lower.syntax import Phrase, walk
from warlex.model import ir
from warlex.model.ir.base import Tree, children_of, span_over
from warlex.model.ir.scopes import Effect
from warlex.model.refusal import Refusal, RefusalError
from warlex.parser.lexicon import OWN_NAME, Lexicon
from warlex.parser.terms.core import in_core_words
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.mentions import FRIENDLY, THIS_MODEL, THIS_UNIT
from warlex.rules.bind.options import speaks_of_its_owner, stems

# With one of these, a heading says when its part applies, or that it is no part of the rule.
_TIMES = frozenset({"phase", "turn", "round", "step"})
_NOT_IN_A_TITLE = _TIMES | {
    *("if", "while", "when", "unless", "until", "during", "after", "before", "once", "only", "against"),
    *("unit", "units", "model", "models", "note", "example"),
}
# A sentence that did not compile, and has one of these, may be what says how the headed parts apply.
_POINTING = frozenset({"following", "below", "above", "opposite", "listed", "select", "choose"})
_IN_DOUBT = "ambiguous: the heading may name an option or a condition"


class Section(NamedTuple):
    """A heading with the sentences under it."""

    title: Entry
    body: list[Entry]

    @property
    def name(self) -> str | None:
        return self.title.heading.name if self.title.heading else None

    @property
    def nodes(self) -> tuple[Tree, ...]:
        return tuple(node for entry in self.body for node in entry.nodes)


def settle_headings(sections: list[Section], entries: list[Entry], lexicon: Lexicon, *, owned: bool) -> None:
    """Gives the heading of each part the scopes that it opens."""
    named = [section for section in sections if section.name and section.body]
    lead_in = _lead_in(entries, named)
    terms = _only_effect(lead_in) if lead_in else None
    for section in sections:
        title = section.title
        if title.refused:
            # The name of an option that failed with its choice has been taken out, and heads nothing.
            if title.nodes or not title.sentence.nodes:
                refuse(section.body, Refusal("follows_failure", "its heading did not compile"))
        elif len(sections) == 1 and title is entries[0] and _is_its_own_name(title):
            continue
        elif section in named and not _titles_allies(section, lexicon):
            if owned or _may_be_an_option(section, entries):
                refuse([title, *section.body], Refusal("unclear_layout", _IN_DOUBT))
            elif len(named) > 1 or terms or not _is_a_title(section, lexicon):
                try:
                    title.opens = _part(section, entries, lexicon, terms)
                except RefusalError as error:
                    refuse([title, *section.body], error.refusal)
    if lead_in and any(section.title.opens for section in named):
        lead_in.nodes = ()


def _only_effect(entry: Entry) -> syntax.Effect | None:
    match entry.nodes:
        case [syntax.Clause(openers=[], closers=[], inner=[], effects=[effect])]:
            return effect
    return None


def _lead_in(entries: list[Entry], named: list[Section]) -> Entry | None:
    """The sentence just before a named heading that says who has the parts, or that they are optional."""
    for section in named:
        before = entries[: entries.index(section.title)][-1:]
        if before and not before[0].refused:
            match _only_effect(before[0]):
                case syntax.PartsBelow() | syntax.Applies(series=None):
                    return before[0]
    return None


def _part(
    section: Section, entries: list[Entry], lexicon: Lexicon, terms: syntax.Effect | None
) -> tuple[syntax.Scope, ...]:
    heading, name = section.title.heading, section.name
    # "The following rules" says that the headings are names, even one that is made of core words.
    announced = isinstance(terms, syntax.PartsBelow) and not names_a_time(section.title)
    if heading is None or name is None or not (announced or _is_no_condition(section.title, lexicon)):
        raise RefusalError("unclear_layout", _IN_DOUBT)
    part = syntax.Part(name=name, span=heading.span)
    if isinstance(terms, syntax.PartsBelow):
        # Only the first part is next to the words that announce them all.
        first = not any(entry.heading for entry in entries[: entries.index(section.title)])
        part = part.but(optional=True, span=span_over(terms, heading) if first else heading.span)
    elsewhere = [e.nodes for e in entries if e is not section.title and e not in section.body]
    if holders := _holders(section, terms, elsewhere):
        return part, syntax.GrantRule(subject=holders, span=heading.span)
    # A name that only other parts use may be a state or ability, without which this part does not apply.
    gated = _is_named_in(tuple(elsewhere), name) and not _speaks_of(section, name)
    if gated or isinstance(terms, syntax.Applies) or speaks_of_its_owner(*section.body[0].nodes):
        raise RefusalError("unclear_layout", _IN_DOUBT)
    return (part,)


def _holders(
    section: Section, terms: syntax.Effect | None, elsewhere: list[tuple[Tree, ...]]
) -> Phrase | None:
    """Who has the part: those that its first sentence names, or those that the rule gives it to by name."""
    first = section.body[0]
    if first.nodes and isinstance(only := first.nodes[0], syntax.Eligibility) and not first.refused:
        given = terms.beneficiary if isinstance(terms, syntax.Applies) else only.bearer
        if not isinstance(only.bearer, Phrase) or not isinstance(given, Phrase):
            raise RefusalError("unclear_layout", "the part is for several sorts of unit or model")
        first.nodes = ()
        sort = only.bearer.filters
        wider = tuple(part for part in dict.fromkeys((FRIENDLY, *given.filters)) if part not in sort)
        return only.bearer.but(quantifier="all", plural=True, filters=(*wider, *sort))
    grants = (node.granted for node in walk(tuple(elsewhere)) if isinstance(node, syntax.Grant))
    ability = next((g for g in grants if isinstance(g, syntax.Named) and g.name == section.name), None)
    if ability is None or not speaks_of_its_owner(*section.nodes):
        return None
    having = syntax.Relation(relation="having", object=ability.but(span=None))
    return Phrase(noun="unit", quantifier="all", filters=(FRIENDLY, having), plural=True)


def _speaks_of(section: Section, name: str) -> bool:
    """A part called "Kindled By Ash" does so too if it says how a unit comes to be Kindled."""
    given = (node.state for node in walk(section.nodes) if isinstance(node, syntax.SetState))
    gives_it = any(isinstance(state, syntax.Called) and name.startswith(f"{state.name} ") for state in given)
    return gives_it or _is_named_in(section.nodes, name)


def _is_named_in(nodes: object, name: str) -> bool:
    return any(
        stems(n.name) == stems(name) for n in walk(nodes) if isinstance(n, syntax.Named | syntax.Called)
    )


def checked_parts(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Without the parts in which nothing compiled. No part may speak of a unit that nothing names."""
    for effect in effects:
        if isinstance(effect, ir.Part) and _has_no_owner(effect):
            raise RefusalError("unclear_layout", _IN_DOUBT, effect.span)
    return tuple(effect for effect in effects if not (isinstance(effect, ir.Part) and _is_empty(effect)))


def _has_no_owner(node: Tree) -> bool:
    inside = (node.subject,) if isinstance(node, ir.GrantRule) else children_of(node)
    return node in (THIS_UNIT, THIS_MODEL) or any(map(_has_no_owner, inside))


def _is_empty(effect: Effect) -> bool:
    return isinstance(effect, ir.Part | ir.GrantRule) and all(map(_is_empty, effect.effects))


def names_a_time(title: Entry) -> bool:
    return any(word.text in _TIMES for word in title.sentence.parsed.words)


def _titles_allies(section: Section, lexicon: Lexicon) -> bool:
    """A part that opens by letting the army include some units is about them, whatever it is called."""
    includes = any(
        isinstance(node, syntax.Action) and node.verb == "include" for node in walk(section.body[0].nodes[:1])
    )
    capped = any(isinstance(node, syntax.PointsLimit) for node in walk(section.nodes))
    return includes and capped and _is_no_condition(section.title, lexicon, keyword=True)


def _is_a_title(section: Section, lexicon: Lexicon) -> bool:
    """The only heading of a rule parts nothing from anything, if its sentences say whom they are about."""
    nodes = section.nodes
    says_whom = any(isinstance(node, syntax.Keyword) for node in walk(nodes))
    plain = not speaks_of_its_owner(*nodes) and not any(isinstance(n, syntax.Eligibility) for n in nodes)
    return says_whom and plain and _is_no_condition(section.title, lexicon)


def _is_no_condition(title: Entry, lexicon: Lexicon, *, keyword: bool = False) -> bool:
    """A phase, a battle size or a state is in the core rules’ words; a word with a colon may be a keyword."""
    words, heading = title.sentence.parsed.words, title.heading
    if heading is None or heading.tags or any(word.text.isdecimal() for word in words):
        return False
    texts = [word.text for word in words if word.text != ":"]
    if (in_core_words(texts) and texts[-1] != "abilities") or _NOT_IN_A_TITLE & set(texts):
        return False
    return keyword or ((len(texts) > 1 or len(words) == 1) and not lexicon.is_keyword(words[: len(texts)]))


def _may_be_an_option(section: Section, entries: list[Entry]) -> bool:
    """Whether a sentence outside the section leaves a choice or an ability for its heading to name."""
    at = entries.index(section.title)
    runs_in = section.title.source.text.endswith(":")
    for entry in entries[:at]:
        if entry.refused and not entry.heading and _says(entry, _POINTING):
            return True
        for node in walk(entry.nodes):
            listing = runs_in and isinstance(node, syntax.Choose | syntax.GrantRule)
            selecting = isinstance(node, syntax.Select) and _is_a_rule(node.selected)
            if listing or selecting or isinstance(node, syntax.Offer):
                return True
    return any(entry.refused and _says(entry, frozenset({"above"})) for entry in entries[at:])


def _says(entry: Entry, words: frozenset[str]) -> bool:
    return any(word.text in words for word in entry.sentence.parsed.words)


def _is_a_rule(thing: syntax.Thing) -> bool:
    return isinstance(thing, syntax.Named) or syntax.noun_in(thing) in (
        "ability",
        "instance",
        "keyword",
        "rule",
    )


def _is_its_own_name(title: Entry) -> bool:
    """Some sources print a rule's name again at the start of its text."""
    parsed = title.sentence.parsed
    length = sum(word.text != ":" for word in parsed.words)
    return any((name.terminal, name.start, name.end) == (OWN_NAME, 0, length) for name in parsed.names)
