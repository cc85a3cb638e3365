"""Joins "select one of the Hymns listed below" to the options that follow, as one choice."""

from dataclasses import dataclass
from typing import Any

from warlex.lower.outline import Applies, Heading, ListedAbilities, Offer, WhileChosen, WithChosen
from warlex.lower.syntax import Anaphor, Clause, Gap, IfDone, Passage, Phrase
from warlex.model.ir import (
    Called,
    Choose,
    Grant,
    GrantRule,
    Group,
    LimitAct,
    May,
    Option,
    Relation,
    Role,
    Select,
    Until,
    walk,
)
from warlex.model.ir.armies import ActiveFor
from warlex.model.ir.base import Node, map_children
from warlex.model.refusal import RefusalError

Sentence = tuple[Clause, ...]

_OWNERS = (Role(role="this_unit"), Role(role="this_model"))


@dataclass
class Listed:
    """One option as it is set out."""

    heading: Heading | None
    clauses: Sentence


def offer_in(sentence: tuple[Any, ...]) -> Offer | None:
    """The choice that a sentence ends by offering."""
    inner = getattr(sentence[-1], "inner", ()) if sentence else ()
    return inner[-1] if inner and isinstance(inner[-1], Offer) else None


def speaks_of_its_owner(value: object) -> bool:
    """Whether "this unit" or "this model" is used outside an ability that the words themselves grant."""
    if isinstance(value, tuple):
        return any(map(speaks_of_its_owner, value))
    if not isinstance(value, Node):
        return False
    if isinstance(value, Clause) and any(isinstance(scope, GrantRule) for scope in value.inner):
        value = value.but(items=())
    return value in _OWNERS or speaks_of_its_owner(tuple(value.__dict__[name] for name in value.DEFAULTS))


def joined(sentence: Sentence, terms: list[Sentence], options: list[Listed], *, owned: bool) -> Sentence:
    """`terms` are the sentences between the offer and its options. An `owned` rule has a unit of its own."""
    *earlier, clause = sentence
    for term in terms:
        if len(term) != 1:
            raise RefusalError(
                "unclear_layout", "a sentence between the choice and its options is about something else"
            )
        clause = _with_term(clause, term[0])
    *scopes, offer = clause.inner
    assert isinstance(offer, Offer)
    if len(options) <= offer.choice.count:
        raise RefusalError("unclear_layout", "the options of the choice are missing")
    if len({speaks_of_its_owner(option.clauses) for option in options}) > 1:
        raise RefusalError(
            "unclear_layout", "ambiguous: a part after the choice may or may not be one of its options"
        )
    items = tuple(_option(option, offer, owned=owned) for option in options)
    return (*earlier, clause.but(inner=(*scopes, offer.choice.but(span=offer.span)), items=items))


def selecting(sentence: Sentence, listed: ListedAbilities) -> Sentence:
    """Where the options are plain abilities, the offer selects one, and the next sentence grants it."""
    *earlier, clause = sentence
    *scopes, offer = clause.inner
    assert isinstance(offer, Offer)
    if offer.choice != Choose() or offer.beneficiary or any(isinstance(scope, Until) for scope in scopes):
        raise RefusalError("unclear_layout", "abilities are chosen one at a time")
    abilities: Any = listed.abilities
    select = Select(selected=Group(conjunction="or", members=abilities, span=listed.span), span=offer.span)
    return (*earlier, clause.but(inner=tuple(scopes), effects=(select,)))


def _with_term(clause: Clause, term: Clause) -> Clause:
    *scopes, offer = clause.inner
    assert isinstance(offer, Offer)
    effect = term.effects[0] if len(term.effects) == 1 and not (term.inner or term.items) else None
    around = (*term.openers, *term.closers)
    plain = not (around or offer.choice.each)
    if plain and isinstance(effect, LimitAct) and _limits_each_option(effect, term.subject, offer):
        offer = offer.but(choice=offer.choice.but(each=effect.limit))
        return clause.but(inner=(*scopes, _reaching(offer, term)))
    if isinstance(effect, Grant) and _is_the_choice(effect):
        effect = Applies(beneficiary=term.subject)
    if not isinstance(effect, Applies) or offer.beneficiary or term.marks or not _names(effect.series, offer):
        raise RefusalError(
            "unclear_layout", "a sentence between the choice and its options is about something else"
        )
    for scope in around:
        if isinstance(scope, IfDone) and scopes and isinstance(scopes[0], May):
            scopes[0] = _reaching(scopes[0], scope)
        elif isinstance(scope, Until) and not any(isinstance(other, Until) for other in scopes):
            scopes.append(scope)
        else:
            raise RefusalError("unclear_layout", "the option applies on terms that the choice cannot hold")
    return clause.but(inner=(*scopes, offer.but(beneficiary=effect.beneficiary)))


def _reaching(node: Any, later: Any) -> Any:
    return node.but(span=(node.span[0], later.span[1]))


def _is_the_choice(grant: Grant) -> bool:
    that_ability: Any = grant.granted
    plain = grant == Grant(subject=grant.subject, granted=that_ability) and isinstance(grant.subject, Gap)
    return plain and isinstance(that_ability, Anaphor) and that_ability.noun == "ability"


def _limits_each_option(limit: LimitAct, subject: Any, offer: Offer) -> bool:
    action: Any = limit.action
    verb = getattr(action, "verb", None)
    if verb not in ("select", "be_selected") or action.details or action.purpose:
        return False
    each = action.object if verb == "select" and subject == Role(role="you") else subject
    if isinstance(each, Anaphor):
        return each.noun == "ability" and each.plural and not each.filters
    names = [part.name for part in getattr(each, "filters", ()) if isinstance(part, Called)]
    every = isinstance(each, Phrase) and each.quantifier == "all" and len(each.filters) == len(names) == 1
    return every and _names(names[0], offer)


def _names(series: str | None, offer: Offer) -> bool:
    """Whether the words are the offer's own name for its options, singular or plural."""
    return series is None or _stems(series) == _stems(offer.series or "")


def _stems(name: str) -> list[str]:
    return [word.removesuffix("ies").removesuffix("s").removesuffix("y") for word in name.split()]


def _option(listed: Listed, offer: Offer, *, owned: bool) -> Passage:
    heading = listed.heading or Heading()
    clauses = tuple(_within(clause, offer) for clause in listed.clauses)
    whom = offer.beneficiary
    for_units = whom is not None and whom != Role(role="your_army")
    body: tuple[Passage, ...] = (Passage(clauses=clauses),)
    if speaks_of_its_owner(clauses) and for_units:
        rule = GrantRule(subject=whom, name=heading.name if heading.tags else None, tags=heading.tags)
        body = (Passage(clauses=(Clause(inner=(rule,), items=body),)),)
    elif heading.tags or (speaks_of_its_owner(clauses) and not owned):
        raise RefusalError("unclear_layout", "nothing says who has the option")
    elif for_units:
        body = (Passage(clauses=(Clause(effects=(ActiveFor(subject=whom, span=whom.span),)),)), *body)
    span = (heading.span or clauses[0].span or (0, 0))[0], (clauses[-1].span or (0, 0))[1]
    return Passage(clauses=(Clause(inner=(Option(name=heading.name, span=span),), items=body),))


def _within(node: Any, offer: Offer) -> Any:
    """Inside an option, "while this Hymn is active" adds nothing, and the beneficiary is "with this Hymn"."""
    opener = node.openers[0] if isinstance(node, Clause) and node.openers else None
    if isinstance(opener, WhileChosen) and _names(opener.series, offer):
        node = node.but(openers=node.openers[1:])
    if isinstance(node, Phrase) and node.noun == "model" and getattr(offer.beneficiary, "noun", "") == "unit":
        inside = Relation(relation="in", object=offer.beneficiary)
        has = [f for f in walk(node.filters) if isinstance(f, WithChosen) and _names(f.series, offer)]
        node = node.but(filters=tuple(inside if part in has else part for part in node.filters))
    return map_children(node, lambda child: _within(child, offer))
