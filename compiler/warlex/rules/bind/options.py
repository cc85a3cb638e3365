"""Joins "select one of the Hymns listed below" to the options that follow, as one choice."""

from typing import NamedTuple

from warlex.lower.syntax import (
    Action,
    ActiveFor,
    Anaphor,
    Applies,
    Called,
    Choose,
    Clause,
    Gap,
    Grant,
    GrantRule,
    Group,
    Heading,
    IfDone,
    LimitAct,
    ListedAbilities,
    May,
    Offer,
    Option,
    Passage,
    Phrase,
    Relation,
    Role,
    Scope,
    Select,
    Sentence,
    Thing,
    Until,
    WhileChosen,
    WithChosen,
    noun_in,
)
from warlex.model.ir.base import SomeTree, Tree, children_of, map_children, span_over
from warlex.model.refusal import RefusalError
from warlex.rules.bind.mentions import THIS_MODEL, THIS_UNIT, YOU

NOT_AN_OPTION = "ambiguous: a part after the choice may or may not be one of its options"
_ABOUT_SOMETHING_ELSE = "a sentence between the choice and its options is about something else"


class Listed(NamedTuple):
    """One option as it is set out."""

    heading: Heading | None
    # Its paragraph, or each of its bullets.
    passages: tuple[Passage, ...]


def offer_in(sentence: Sentence) -> Offer | None:
    """The choice that a sentence ends by offering."""
    last = sentence[-1].inner[-1] if sentence and sentence[-1].inner else None
    return last if isinstance(last, Offer) else None


def speaks_of_its_owner(*nodes: Tree) -> bool:
    """Whether "this unit" or "this model" is used outside an ability that the words themselves grant."""
    for node in nodes:
        if isinstance(node, Clause) and any(isinstance(scope, GrantRule) for scope in node.inner):
            node = node.but(items=())
        if node in (THIS_UNIT, THIS_MODEL) or speaks_of_its_owner(*children_of(node)):
            return True
    return False


def joined(
    sentence: Sentence, offer: Offer, between: list[Sentence], options: list[Listed], *, owned: bool
) -> Sentence:
    """`between` are the sentences before the options. An `owned` rule has a unit of its own."""
    *earlier, clause = sentence
    scopes = list(clause.inner[:-1])
    for other in between:
        if len(other) != 1:
            raise RefusalError("unclear_layout", _ABOUT_SOMETHING_ELSE)
        offer = _with_terms(offer, scopes, other[0])
    if len(options) <= offer.choice.count:
        raise RefusalError("missing_text", "the options of the choice are missing")
    if len({speaks_of_its_owner(*option.passages) for option in options}) > 1:
        raise RefusalError("unclear_layout", NOT_AN_OPTION)
    items = tuple(_option(option, offer, owned=owned) for option in options)
    return (*earlier, clause.but(inner=(*scopes, offer.choice.but(span=offer.span)), items=items))


def selecting(sentence: Sentence, offer: Offer, listed: ListedAbilities) -> Sentence:
    """Where the options are plain abilities, the offer selects one, and the next sentence grants it."""
    *earlier, clause = sentence
    scopes = clause.inner[:-1]
    if offer.choice != Choose() or offer.beneficiary or any(isinstance(scope, Until) for scope in scopes):
        raise RefusalError("unclear_layout", "abilities are chosen one at a time")
    abilities = Group(conjunction="or", members=listed.abilities, span=listed.span)
    return (*earlier, clause.but(inner=scopes, effects=(Select(selected=abilities, span=offer.span),)))


def _with_terms(offer: Offer, scopes: list[Scope], terms: Clause) -> Offer:
    """The offer with what a later sentence says of it. A duration is added to `scopes`."""
    effect = terms.effects[0] if len(terms.effects) == 1 and not (terms.inner or terms.items) else None
    around = (*terms.openers, *terms.closers)
    plain = not (around or offer.choice.each)
    if plain and isinstance(effect, LimitAct) and _limits_each_option(effect, terms.subject, offer):
        return offer.but(choice=offer.choice.but(each=effect.limit), span=span_over(offer, terms))
    if isinstance(effect, Grant) and _grants_the_choice(effect):
        effect = Applies(beneficiary=terms.subject)
    if (
        not isinstance(effect, Applies)
        or offer.beneficiary
        or terms.marks
        or not _names(effect.series, offer)
    ):
        raise RefusalError("unclear_layout", _ABOUT_SOMETHING_ELSE)
    for scope in around:
        if isinstance(scope, IfDone) and scopes and isinstance(scopes[0], May):
            scopes[0] = scopes[0].but(span=span_over(scopes[0], scope))
        elif isinstance(scope, Until) and not any(isinstance(other, Until) for other in scopes):
            scopes.append(scope)
        else:
            raise RefusalError("unclear_layout", "the option applies on terms that the choice cannot hold")
    return offer.but(beneficiary=effect.beneficiary)


def _grants_the_choice(grant: Grant) -> bool:
    that_ability = isinstance(grant.granted, Anaphor) and grant.granted.noun == "ability"
    return that_ability and grant == Grant(subject=Gap(), granted=grant.granted)


def _limits_each_option(limit: LimitAct, subject: Thing | None, offer: Offer) -> bool:
    action = limit.action
    if not isinstance(action, Action) or action.verb not in ("select", "be_selected"):
        return False
    if action.details or action.purpose:
        return False
    match action.object if action.verb == "select" and subject == YOU else subject:
        case Anaphor(noun="ability", plural=True, filters=[]):
            return True
        case Phrase(quantifier="all", filters=[Called(name=name)]):
            return _names(name, offer)
    return False


def _names(series: str | None, offer: Offer) -> bool:
    """Whether the words are the offer's own name for its options, or its last words, in either number."""
    return series is None or _stems(series) == _stems(offer.series or "")[-len(series.split()) :]


def _stems(name: str) -> list[str]:
    return [word.removesuffix("ies").removesuffix("s").removesuffix("y") for word in name.split()]


def _option(listed: Listed, offer: Offer, *, owned: bool) -> Passage:
    heading = listed.heading or Heading()
    body = tuple(_inside_the_option(passage, offer) for passage in listed.passages)
    clauses = [clause for passage in body for clause in passage.clauses]
    whom = None if offer.beneficiary == Role(role="your_army") else offer.beneficiary
    if whom and speaks_of_its_owner(*clauses):
        rule = GrantRule(subject=whom, name=heading.name if heading.tags else None, tags=heading.tags)
        body = (Passage(clauses=(Clause(inner=(rule,), items=body),)),)
    elif heading.tags or (speaks_of_its_owner(*clauses) and not owned):
        raise RefusalError("unclear_layout", "nothing says who has the option")
    elif whom:
        body = (Passage(clauses=(Clause(effects=(ActiveFor(subject=whom, span=whom.span),)),)), *body)
    option = Option(name=heading.name, span=span_over(heading, *clauses))
    return Passage(clauses=(Clause(inner=(option,), items=body),))


def _inside_the_option(node: SomeTree, offer: Offer) -> SomeTree:
    """There, "while this Hymn is active" adds nothing, and the beneficiary is "with this Hymn"."""
    whom = offer.beneficiary
    if isinstance(node, Clause) and node.openers and isinstance(opener := node.openers[0], WhileChosen):
        node = node.but(openers=node.openers[1:]) if _names(opener.series, offer) else node
    elif isinstance(node, Phrase) and node.noun == "model" and whom and noun_in(whom) == "unit":
        inside = Relation(relation="in", object=whom)
        chosen = (isinstance(part, WithChosen) and _names(part.series, offer) for part in node.filters)
        node = node.but(
            filters=tuple(inside if it else part for it, part in zip(chosen, node.filters, strict=True))
        )
    return map_children(node, lambda child: _inside_the_option(child, offer))
