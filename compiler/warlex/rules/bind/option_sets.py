"""Gathers the headed sections that end a long rule into a named set of options, apart from any choice.

The sentences before them then speak of the set by its name, as other rules do.
"""

from itertools import takewhile

from warlex.lower import syntax
from warlex.lower.syntax import Clause, Passage, Phrase, walk
from warlex.model.ir.base import map_children, span_over
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.headings import Section, names_a_time
from warlex.rules.bind.options import speaks_of_its_owner, stems

# No source writes labels, and the English of an IR numbers them from 1.
_SPARE_LABEL = 999
_APPLYING_VERBS = ("perform", "attempt", "manifest", "activate", "use")
_OPTION_FAILED = Refusal("follows_failure", "another sentence of its option did not compile")


def define_option_set(sections: list[Section], entries: list[Entry], lexicon: Lexicon) -> bool:
    """Whether the rule ends in such a set. If so, its first option's heading takes all of them in."""
    options = _trailing_options(sections)
    if len(options) < 2:
        return False
    before = entries[: entries.index(options[0].title)]
    earlier = sections[: -len(options)]
    # A heading that has lost its text is one of the options, and not the name of them all.
    group = next((s for s in earlier[-1:] if s.name and not (s.body or s.title.refused)), None)
    name = group.name if group else _name_of_the_set(before, lexicon)
    if before and not (name and _applies_its_options(before)):
        return False
    if not before and not all(map(_has_a_trigger, options)):
        return False
    for entry in before:
        entry.nodes = _by_name(entry.clauses, name) if name and entry.clauses else entry.nodes
    items = tuple(filter(None, map(_option, options)))
    home = next((option.title for option in options if not option.title.refused), None)
    for entry in (*entries[len(before) :], *([group.title] if group else ())):
        entry.nodes = ()
    if home:
        scope = syntax.DefineOptions(name=name, span=span_over(*items))
        home.nodes = (Clause(inner=(scope,), items=items),)
    return True


def extend_option_set(sections: list[Section], entries: list[Entry]) -> None:
    """A sentence that adds "the Order below" to a set takes in the section after it."""
    for at, entry in enumerate(entries):
        match entry.nodes:
            case [Clause(inner=[syntax.DefineOptions(extends=True)], items=[]) as adding] if (
                not entry.refused
            ):
                section = next((s for s in sections if s.title in entries[at + 1 : at + 2]), None)
                option = _option(section) if section and _is_one_passage(section) else None
                if section is None or option is None:
                    refuse([entry], Refusal("missing_text", "the option that it adds is missing"))
                    continue
                entry.nodes = (adding.but(items=(option,)),)
                for member in (section.title, *section.body):
                    member.nodes = ()


def _trailing_options(sections: list[Section]) -> list[Section]:
    """Those at the end that all have a trigger, or a price, or are about a unit that nothing names."""
    for is_an_option in (_has_a_trigger, _has_a_price, _has_no_owner):
        if found := list(takewhile(is_an_option, reversed(sections))):
            return found[::-1]
    return []


def _has_a_trigger(section: Section) -> bool:
    return bool(section.name and section.body) and section.body[0].source.form == "when"


def _has_a_price(section: Section) -> bool:
    heading = section.title.heading
    return bool(heading and (heading.value or heading.needs)) and _is_one_passage(section)


def _has_no_owner(section: Section) -> bool:
    if not section.name or names_a_time(section.title) or not _is_one_passage(section):
        return False
    words = " ".join(word.text for entry in section.body for word in entry.sentence.parsed.words)
    failed = any(not entry.sentence.nodes for entry in section.body)
    return speaks_of_its_owner(*section.nodes) or (failed and ("this unit" in words or "this model" in words))


def _is_one_passage(section: Section) -> bool:
    """A second paragraph could be about the whole rule again."""
    later = (entry.source for entry in section.body[1:])
    return bool(section.body) and all(line.starts_item or not line.starts_paragraph for line in later)


def _name_of_the_set(before: list[Entry], lexicon: Lexicon) -> str | None:
    offered = [n.series for entry in before for n in walk(entry.nodes) if isinstance(n, syntax.Offer)]
    names = list(filter(None, offered)) or [term.name for term in lexicon.terms if term.sort == "option_set"]
    return max(names, key=len) if len({tuple(stems(name)) for name in names}) == 1 else None


def _applies_its_options(before: list[Entry]) -> bool:
    """Some sentence must say whom an option reaches, unless it is one that did not compile."""
    for node in walk(tuple(entry.nodes for entry in before)):
        match node:
            case syntax.Applies() | syntax.Relation(relation="active_for" | "affected_by"):
                return True
            case syntax.Grant(granted=syntax.Anaphor() | Phrase()):
                return True
            case syntax.Action(verb=verb) if verb in _APPLYING_VERBS:
                return True
    return any(entry.refused for entry in before)


def _option(section: Section) -> Passage | None:
    heading, members = section.title.heading, [section.title, *section.body]
    passages: list[syntax.Sentence] = []
    for entry in section.body:
        if entry.source.starts_paragraph or not passages:
            passages.append(())
        passages[-1] += entry.clauses
    if heading is None or any(entry.refused for entry in members) or not any(passages):
        refuse(members, _OPTION_FAILED)
        return None
    items = tuple(Passage(clauses=clauses) for clauses in passages if clauses)
    when = tuple(node for node in section.nodes if isinstance(node, syntax.Trigger))
    span = span_over(heading, *section.nodes)
    return Passage(
        clauses=(Clause(inner=(heading.as_a(syntax.Option, when=when).but(span=span),), items=items),),
        span=span,
    )


def _by_name(clauses: syntax.Sentence, name: str) -> syntax.Sentence:
    """The sentence with each pointer to the list below as a mention of the set."""
    rolled_for = any(isinstance(node, syntax.HowChosen) for node in walk(clauses))
    kept = [c for c in clauses if not (rolled_for and _only_says_that_repeats_add_nothing(c))]
    return tuple(_granting(_selecting(clause, name)) for clause in kept)


def _only_says_that_repeats_add_nothing(clause: Clause) -> bool:
    """An option that is already active is not applied again anyway."""
    match clause:
        case Clause(openers=[], closers=[], effects=[syntax.HowChosen(choice=None, rerolls=False)]):
            return True
    return False


def _selecting(clause: Clause, name: str) -> Clause:
    offer = clause.inner[-1] if clause.inner else None
    if not isinstance(offer, syntax.Offer) or offer.choice.dice or offer.choice.each:
        return clause
    count, quantifier = offer.choice.count, offer.choice.quantifier
    # The core rules have a noun for an Order.
    options = (
        Phrase(noun="order", quantifier=quantifier, count=count)
        if stems(name) == ["order"]
        else Phrase(noun="instance", quantifier=quantifier, count=count, filters=(syntax.Called(name=name),))
    ).but(plural=count > 1, span=offer.span)
    effects: tuple[syntax.Effect, ...] = (syntax.Select(selected=options, span=offer.span),)
    if offer.beneficiary:
        chosen = syntax.Anaphor(pointer="that", noun=options.noun, plural=options.plural, selected=True)
        active = syntax.Relation(relation="active_for", object=offer.beneficiary)
        effects += (syntax.SetState(subject=chosen, state=active, span=offer.span),)
    return clause.but(inner=clause.inner[:-1], effects=effects)


def _granting(clause: Clause) -> Clause:
    """In "while a Hymn is active for a unit, that unit has the associated ability", it has that Hymn."""
    match clause:
        case Clause(
            openers=[
                syntax.While(condition=syntax.Holds(subject=Phrase(noun="instance") as option)) as opener
            ],
            effects=[syntax.Applies(series=None, beneficiary=holder) as applies],
        ) if holder is not None:
            labelled = map_children(
                opener.condition, lambda n: n.but(label=_SPARE_LABEL) if n is option else n
            )
            that_one = syntax.Ref(label=_SPARE_LABEL, noun="instance")
            grant = syntax.Grant(subject=holder, granted=that_one, span=applies.span)
            return clause.but(openers=(opener.but(condition=labelled),), effects=(grant,))
    return clause
