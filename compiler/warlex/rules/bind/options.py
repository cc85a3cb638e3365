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
    DoingSo,
    EveryOption,
    Gap,
    Grant,
    GrantRule,
    Group,
    Heading,
    HowChosen,
    If,
    IfDone,
    LimitAct,
    ListedAbilities,
    May,
    Not,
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
from warlex.model.values import Dice
from warlex.rules.bind.mentions import THIS_MODEL, THIS_UNIT, YOU

NOT_AN_OPTION = "ambiguous: a part after the choice may or may not be one of its options"
_NO_NAMES = ("abilities", "effects", "options", "rules")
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
        if len(other) > 1 and not all(isinstance(e, HowChosen) for c in other for e in c.effects):
            raise RefusalError("unclear_layout", _ABOUT_SOMETHING_ELSE)
        for terms in other:
            offer = _with_terms(offer, scopes, terms)
    if len(options) <= max(offer.choice.count, 1):
        raise RefusalError("missing_text", "the options of the choice are missing")
    _check_results(offer.choice, [option.heading or Heading() for option in options])
    if len({speaks_of_its_owner(*option.passages) for option in options}) > 1:
        raise RefusalError("unclear_layout", NOT_AN_OPTION)
    items = tuple(_option(option, offer, owned=owned) for option in options)
    # A heading can name the dice again.
    span = span_over(offer, *(o.heading for o in options if o.heading and o.heading.lowest))
    choice = offer.choice.but(name=None if offer.series in _NO_NAMES else offer.series, span=span)
    return (*earlier, clause.but(inner=(*scopes, choice), items=items))


def with_every_option(clause: Clause, options: list[Listed]) -> Clause:
    """ "It has both of the following abilities" gives what each option says."""
    if clause.effects != (EveryOption(),):
        return clause
    *scopes, rule = clause.inner
    items = []
    for heading, passages in options:
        if heading is None or not speaks_of_its_owner(*passages):
            raise RefusalError("unclear_layout", "the options are not abilities that a unit can have")
        named = rule.but(name=heading.name, tags=heading.tags)
        items.append(Passage(clauses=(Clause(inner=(named,), items=passages),)))
    return clause.but(inner=tuple(scopes), effects=(), items=tuple(items))


def _check_results(choice: Choose, headings: list[Heading]) -> None:
    """Each result of the dice gives just one option."""
    results = sorted(n for h in headings if h.lowest for n in range(h.lowest, (h.highest or h.lowest) + 1))
    if choice.dice is None and (results or not choice.count):
        raise RefusalError("unclear_layout", "nothing says how the options are chosen or rolled for")
    if choice.dice and results != list(range(1, choice.dice.sides + 1)):
        raise RefusalError("missing_text", "the options do not match the results of the dice")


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
    if isinstance(effect, HowChosen) and _names(effect.series, offer):
        return offer.but(choice=_chosen_so(offer.choice, effect, around), span=span_over(offer, terms))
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


def _chosen_so(choice: Choose, how: HowChosen, around: tuple[Scope, ...]) -> Choose:
    """The choice with what a later sentence says of choosing or rolling."""
    match how.choice, [scope for scope in around if not isinstance(scope, DoingSo)]:
        case Choose(dice=Dice()) as given, [] if choice == Choose(count=0):
            return given
        case Choose(dice=None) as given, [] if not choice.each:
            return choice.but(each=given.each)
        case Choose(dice=None) as given, [If(condition=Not() as unless)] if not choice.each:
            return choice.but(each=given.each, each_unless=unless.condition)
        case None, [If() as test] if how.rerolls and choice.dice and not choice.reroll_if:
            return choice.but(reroll_if=test.condition)
        case None, [] if choice.dice and not how.rerolls:
            # That a repeated result adds nothing is what `dice` means.
            return choice
    raise RefusalError("unclear_layout", "the choice cannot be made on those terms")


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
    return series is None or stems(series) == stems(offer.series or "")[-len(series.split()) :]


def stems(name: str) -> list[str]:
    words = (word.removesuffix("es") if word.endswith("sses") else word for word in name.split())
    return [word.removesuffix("ies").removesuffix("s").removesuffix("y") for word in words]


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
    # Its tags go on the ability that it grants.
    option = heading.as_a(Option, tags=()).but(span=span_over(heading, *clauses))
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
