"""Joins the sentences that lean on one another: a choice and its options, a selection and its limit."""

from itertools import pairwise, takewhile
from typing import NamedTuple

from warlex.lower import syntax
from warlex.lower.syntax import Clause, LimitAbove, LimitBelow, ListedAbilities, Offer, Phrase, Select, walk
from warlex.model import ir
from warlex.model.ir.armies import SelectionLimit
from warlex.model.ir.scopes import Effect
from warlex.model.refusal import Refusal, RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.armies import join_army_sentences
from warlex.rules.bind.each_attack import spell_out_each_attack
from warlex.rules.bind.each_one import spell_out_each
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.headings import Section, names_a_time, settle_headings
from warlex.rules.bind.neighbours import join_neighbours
from warlex.rules.bind.option_sets import define_option_set, extend_option_set
from warlex.rules.bind.options import NOT_AN_OPTION, Listed, joined, offer_in, selecting, with_every_option
from warlex.rules.bind.phases import join_phase_lists
from warlex.rules.bind.such_phrases import SuchPhrases
from warlex.rules.bind.tables import join_tables
from warlex.rules.sentences import ParsedSentence
from warlex.text.document import Document

_NO_SELECTION = Refusal("unclear_layout", "no selection waits for this limit")
_NO_CHOICE = Refusal("unclear_layout", "it speaks of an option that no choice offers")
_WHOSE_UNIT = Refusal("ambiguous_reference", "ambiguous: ‘this unit’ may be the subject of the list")
_PART_FAILED = "another part of its choice did not compile"
# Each of these is left over only where nothing was found to join it to.
_LOOSE_ENDS: dict[type, Refusal] = {
    Offer: Refusal("missing_text", "the options of the choice are missing"),
    LimitBelow: Refusal("missing_text", "nothing says how many can be selected"),
    LimitAbove: _NO_SELECTION,
    syntax.ByPhase: Refusal("unclear_layout", "no list for a phase follows it"),
    syntax.PhaseList: Refusal("unclear_layout", "no sentence says who has what is listed for the phase"),
    syntax.HowChosen: _NO_CHOICE,
    syntax.EveryOption: _NO_CHOICE,
    syntax.PartsBelow: Refusal("missing_text", "the parts that it announces are missing"),
    **dict.fromkeys((syntax.Applies, ListedAbilities, syntax.WhileChosen, syntax.WithChosen), _NO_CHOICE),
}


class _Unjoined(NamedTuple):
    """A choice that could not take its options in, with the sentences that would have been part of it."""

    offering: Entry
    members: list[Entry]
    refusal: Refusal


def arrange(
    document: Document, sentences: list[ParsedSentence], lexicon: Lexicon, *, owned: bool
) -> list[Entry]:
    """An entry for each sentence. One that another has taken in is left with no nodes.

    An `owned` rule belongs to a unit or model, as an army's or a detachment's does not.
    """
    entries = [Entry.of(sentence) for sentence in sentences]
    spell_out_each_attack(entries, owned=owned)
    if owned:
        refuse(filter(_implies_an_ability, entries), _WHOSE_UNIT)
    else:
        spell_out_each(entries)
    if any("such" in entry.source.text.lower() for entry in entries):
        _spell_out_such(entries)
    join_neighbours(entries)
    join_tables(entries)
    join_phase_lists(entries)
    join_army_sentences(entries)
    entry_at = {entry.source.start: entry for entry in entries}
    for paragraph in (paragraph for section in document.sections for paragraph in section.paragraphs):
        for at, source in enumerate(paragraph):
            if isinstance(above := _only_effect(entry_at[source.start].clauses), LimitAbove):
                _join_limit(
                    entry_at[source.start], above, [entry_at[earlier.start] for earlier in paragraph[:at]]
                )
    sections = [
        Section(entry_at[section.heading.start], [entry_at[source.start] for source in section.body])
        for section in document.sections
        if section.heading
    ]
    unjoined = [
        _join_options(entry, offer, entries[at + 1 :], owned=owned)
        for at, entry in enumerate(entries)
        if (offer := offer_in(entry.clauses))
    ]
    extend_option_set(sections, entries)
    if owned or not define_option_set(sections, entries, lexicon):
        for offering, members, refusal in filter(None, unjoined):
            refuse([offering, *members], refusal)
            for entry in members:
                entry.nodes = ()
    settle_headings(sections, entries, lexicon, owned=owned)
    for entry in entries:
        if loose := next((node for node in walk(entry.nodes) if type(node) in _LOOSE_ENDS), None):
            refuse([entry], _LOOSE_ENDS[type(loose)])
    return entries


def _implies_an_ability(entry: Entry) -> bool:
    return any(
        isinstance(s, syntax.GrantRule) and s.implied for clause in entry.clauses for s in clause.inner
    )


def _spell_out_such(entries: list[Entry]) -> None:
    phrases = SuchPhrases()
    for entry in entries:
        try:
            entry.nodes = tuple(map(phrases.spell_out, entry.nodes))
        except RefusalError as error:
            refuse([entry], error.refusal)
        if entry.refused or entry.heading:
            phrases.forget()


def _join_options(offering: Entry, offer: Offer, rest: list[Entry], *, owned: bool) -> _Unjoined | None:
    if rest and isinstance(listed := _only_effect(rest[0].clauses[-1:]), ListedAbilities):
        _join_abilities(offering, offer, rest[0], listed)
        return None
    between = list(takewhile(lambda entry: not entry.source.starts_paragraph, rest))
    options, closed = _options(rest[len(between) :], offering.source.indent)
    granting = [entry for entry in between[-1:] if syntax.EveryOption() in walk(entry.nodes)]
    between = between[: len(between) - len(granting)]
    members = [*between, *(entry for option in options for entry in option)]
    try:
        if any(entry.refused for entry in (offering, *members)):
            raise RefusalError("follows_failure", _PART_FAILED)
        if not closed:
            raise RefusalError(
                "unclear_layout", "ambiguous: the last option may or may not cover what follows it"
            )
        sentences, listed_options = [entry.clauses for entry in between], list(map(_listed, options))
        offering.nodes = joined(offering.clauses, offer, sentences, listed_options, owned=owned)
        for entry in granting:
            entry.nodes = tuple(with_every_option(clause, listed_options) for clause in entry.clauses)
    except RefusalError as error:
        return _Unjoined(offering, members, error.refusal)
    for entry in members:
        entry.nodes = ()
    return None


def _join_abilities(offering: Entry, offer: Offer, granting: Entry, listed: ListedAbilities) -> None:
    try:
        if offering.refused or granting.refused:
            raise RefusalError("follows_failure", _PART_FAILED)
        offering.nodes, granting.nodes = selecting(offering.clauses, offer, listed), granting.nodes[:-1]
    except RefusalError as error:
        refuse([offering, granting], error.refusal)


def _options(entries: list[Entry], lead_in: int) -> tuple[list[list[Entry]], bool]:
    """The options that open the entries, and whether it is clear where the last one ends."""
    options: list[list[Entry]] = []
    indent = entries[0].source.indent if entries else -1
    bulleted = indent >= 0
    if lead_in >= max(indent, 0):
        return options, True
    for at, entry in enumerate(entries):
        source = entry.source
        if entry.heading == syntax.Heading() or entry.stands_apart:
            break
        if (source.starts_item if bulleted else source.is_heading) and source.indent == indent:
            options.append([entry])
        elif options and (not source.starts_paragraph or entries[at - 1].source.is_heading):
            options[-1].append(entry)
        elif options and not bulleted and source.starts_item and options[-1][1].source.starts_item:
            # The heading has bullets for its paragraph.
            options[-1].append(entry)
        else:
            return options, source.indent < indent or not options
    return options, True


def _listed(option: list[Entry]) -> Listed:
    heading = option[0].heading
    nodes = [node for entry in option[bool(heading) :] for node in entry.nodes]
    clauses = tuple(node for node in nodes if isinstance(node, Clause))
    if heading and names_a_time(option[0]):
        raise RefusalError("unclear_layout", "ambiguous: the heading may name an option or a condition")
    if not clauses or len(clauses) < len(nodes):
        raise RefusalError("unclear_layout", "an option has no effect")
    if any(isinstance(node, Offer | syntax.PointsLimit) for node in walk(clauses)):
        raise RefusalError("unclear_layout", NOT_AN_OPTION)
    passages: list[syntax.Sentence] = []
    for entry in option[bool(heading) :]:
        if entry.source.starts_item or not passages:
            passages.append(())
        passages[-1] += entry.clauses
    return Listed(heading, tuple(syntax.Passage(clauses=clauses) for clauses in passages))


def _join_limit(limiting: Entry, above: LimitAbove, paragraph: list[Entry]) -> None:
    """Puts "the maximum number you can select depends on the battle size" beside its selection."""
    if limiting.refused:
        return
    match [node for entry in paragraph for node in walk(entry.nodes) if isinstance(node, Select)]:
        case [Select(selected=Phrase(quantifier="any_number" | "some", noun=above.noun)) as selection]:
            for entry in paragraph:
                for at, clause in enumerate(entry.nodes):
                    if (
                        isinstance(clause, Clause)
                        and clause.effects[:1] == (selection,)
                        and not entry.refused
                    ):
                        rest = (effect for effect in clause.effects[1:] if not isinstance(effect, LimitBelow))
                        limited = clause.but(effects=(selection, above.limit, *rest))
                        entry.nodes, limiting.nodes = (*entry.nodes[:at], limited, *entry.nodes[at + 1 :]), ()


def _only_effect(clauses: syntax.Sentence) -> syntax.Effect | None:
    match clauses:
        case [Clause(openers=[], closers=[], inner=[], effects=[effect])]:
            return effect
    return None


def check_selection_limits(effects: tuple[Effect, ...]) -> None:
    """In a bound rule, each `selection_limit` stands just after a `select`."""
    for before, effect in pairwise((None, *effects)):
        if isinstance(effect, ir.Scope):
            check_selection_limits(effect.effects)
        elif isinstance(effect, SelectionLimit) and not isinstance(before, ir.Select):
            raise RefusalError(_NO_SELECTION.code, _NO_SELECTION.reason, effect.span)
