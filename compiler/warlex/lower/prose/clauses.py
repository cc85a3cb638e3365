"""Lowers clauses.lark."""

from collections.abc import Iterable
from typing import Any

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import GAP, THIS_ABILITY, YOU, Effects, Passages
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.actions import detailed
from warlex.lower.prose.conditions import noun_wanted
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.nouns import modified, possessed
from warlex.lower.prose.orders import psychic_roll, roll_dice, roll_for_these
from warlex.lower.prose.outcomes import act, become, limit_act, may_ignore, may_ignore_each, may_reroll
from warlex.lower.prose.traits import gain
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Choose,
    Clause,
    Distance,
    Doing,
    Grant,
    GrantRule,
    Group,
    Heal,
    IgnoreModifiers,
    Limit,
    Mark,
    May,
    Modifier,
    ModifyCharacteristic,
    MortalWounds,
    Option,
    Passage,
    Phrase,
    Relation,
    Reroll,
    Role,
    Scope,
    Select,
    Sentence,
    SetState,
    Until,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.base import map_children
from warlex.parser.words import Word


def marked(mark: Mark, clause: Clause) -> Clause:
    return amend(clause, marks=(*clause.marks, mark))


def ordered(effects: Effects) -> Clause:
    scopes = tuple(effect for effect in effects if isinstance(effect, Scope))
    leaves = tuple(effect for effect in effects if not isinstance(effect, Scope))
    subject: Any = getattr(leaves[0], "subject", None) if leaves else None
    shared = len(leaves) > 1 and all(getattr(leaf, "subject", None) is subject for leaf in leaves)
    if subject not in (None, GAP) and (shared or (subject == YOU and isinstance(leaves[0], Act))):
        # It was written once, so it is bound once.
        return Clause(inner=scopes, effects=tuple(leaf.but(subject=GAP) for leaf in leaves), subject=subject)
    return Clause(inner=scopes, effects=leaves)


def carried_on(effects: Effects, *, words: list[Word]) -> Clause:
    """A verb with no subject shares the one before, unless it could be an order."""
    verb = first_verb(words)
    order = forms_of(verb) == {"base"} and isinstance(effects[0], Act) and effects[0].modality == "must"
    require(not order or verb in ("must", "are"), "that is an order")
    return ordered(effects)


def you_can(effects: Effects, *, words: list[Word]) -> Clause:
    require("base" in forms_of(first_verb(words[2:])), "‘can’ needs a plain verb")
    if all(isinstance(effect, Reroll | IgnoreModifiers) for effect in effects):
        return ordered(tuple(amend(effect, optional=True) for effect in effects))
    if effects == (Act(subject=YOU, modality="must", action=Action(verb="use", object=THIS_ABILITY)),):
        return ordered((May(),))
    return ordered((May(), *effects))


def you_can_instead(effects: Effects, *, words: list[Word]) -> Clause:
    return marked("instead", you_can(effects, words=words[1:]))


def you_must(effects: Effects) -> Clause:
    return ordered(effects)


def said(subject: Any, effects: Effects) -> Clause:
    first = effects[0]
    require(not isinstance(subject, Phrase) or GAP in walk(effects), "nothing is said of the subject")
    if getattr(subject, "noun", None) in ("attack", "weapon"):
        require(Relation(relation="belonging_to", object=GAP) not in walk(effects), "those make no attacks")
    if subject == YOU:
        require(isinstance(first, Act | SetState) or first.kind == "limit_act", "that is not said of you")
        require(getattr(first, "modality", "") not in ("can", "must"), "that is an order")
    if isinstance(first, Grant | MortalWounds | Heal | ModifyCharacteristic) and isinstance(subject, Role):
        require(
            subject.role.endswith(
                ("model", "unit", "target", "warlord", "attack", "attacks", "weapon", "use")
            ),
            "that has no such thing",
        )
    if isinstance(subject, Anaphor) and subject.pointer == "it" and isinstance(first, SetState):
        subject = subject.but(noun=noun_wanted(first.state))
    if isinstance(first, Act) and first.modality == "can" and isinstance(first.action, Action):
        require(first.action.verb != "reroll", "re-rolling has its own node")
        itself = first.action.object == THIS_ABILITY or getattr(first.action.object, "pointer", "") == "it"
        using = first.action.verb == "use" and itself and not first.action.details
        require(not using, "using an ability has its own node")
    return ordered(effects).but(subject=subject)


def said_instead(subject: Any, effects: Effects) -> Clause:
    return marked("instead", said(subject, effects))


def can_instead(subject: Any, deeds: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    return said_instead(subject, act("can", deeds, words=words))


def said_of_each(subject: Any, *clauses: Clause) -> Clause:
    return said_in_list(subject, tuple(Passage(clauses=(clause,)) for clause in clauses))


def said_in_list(subject: Any, passages: Passages) -> Clause:
    require(_is_about_the_lead(passages[0].clauses[0]), "the list says nothing of its subject")
    own = [clause.subject for passage in passages for clause in passage.clauses if clause.subject is not None]
    require(
        isinstance(subject, Role | Anaphor) or not any(_says_this(thing) for thing in own),
        "ambiguous: ‘this unit’ may be the subject of the list",
    )
    return Clause(subject=subject, items=passages)


def _is_about_the_lead(clause: Clause) -> bool:
    if clause.subject is not None:
        return False
    return _is_about_the_lead(clause.items[0].clauses[0]) if clause.items else GAP in walk(clause)


def _says_this(thing: Any) -> bool:
    return any(isinstance(part, Role) and part.role in ("this_unit", "this_model") for part in walk(thing))


def grant_rule(subject: Any, name: str, tags: tuple[str, ...] | None, passage: Passage) -> Clause:
    return Clause(inner=(GrantRule(subject=subject, name=name, tags=tags or ()),), items=(passage,))


def grant_unnamed_rule(subject: Any, passages: Passages) -> Clause:
    return Clause(inner=(GrantRule(subject=subject),), items=passages)


def sequence(passages: Passages) -> Clause:
    return Clause(items=passages)


def choose(size: Any, beneficiary: Any, scope: Scope | None, options: Passages) -> Clause:
    quantifier, count, _ = ("at_least", 1, ()) if size[0] == "some" else size
    require(quantifier in ("exactly", "up_to", "at_least") and isinstance(count, int), "that is no number")
    require(count <= len(options), "there are too few options")
    closers = (scope,) if scope else ()
    if all(isinstance(option, Select) for option in options):
        require((quantifier, count) == ("exactly", 1), "abilities are chosen one at a time")
        members = tuple(option.selected for option in options)  # type: ignore[attr-defined]
        select = Clause(effects=(Select(selected=Group(conjunction="or", members=members)),))
        require(beneficiary or not scope, "nothing has the ability for that time")
        if not beneficiary:
            return select
        have = Clause(
            link="and", closers=closers, effects=(Grant(subject=beneficiary, granted=pointer_to("ability")),)
        )
        return Clause(items=(Passage(clauses=(select, have)),))
    require(all(isinstance(option, Passage) for option in options), "the options are of two sorts")
    return Clause(
        inner=(*closers, Choose(count=count).but(quantifier=quantifier)),
        items=options,
        subject=beneficiary or None,
    )


def select_to_be_active(rule: Any, beneficiary: Any, duration: Scope | None) -> Clause:
    require(isinstance(rule, Phrase) and rule.noun == "instance" and not rule.plural, "that is no one rule")
    require(duration is None or isinstance(duration, Until), "that says when to choose, not for how long")
    active = SetState(subject=pointer_to("instance"), state=relation("active_for", beneficiary))
    have = Clause(link="and", closers=(duration,) if duration else (), effects=(active,))
    return Clause(items=(Passage(clauses=(Clause(effects=(Select(selected=rule),)), have)),))


def may_choose(choice: Clause) -> Clause:
    return amend(choice, inner=(May(), *choice.inner))


def can_either(subject: Any, options: Passages) -> Clause:
    """Each option is an order to the subject."""
    require(subject != YOU and all(isinstance(o, Passage) for o in options), "those are not things to do")
    return Clause(inner=(May(), Choose()), items=tuple(map(_done_by_the_subject, options)), subject=subject)


def _done_by_the_subject(node: Any) -> Any:
    if isinstance(node, Clause) and node.subject == YOU:
        return node.but(subject=None)
    return map_children(node, _done_by_the_subject)


def inline_ability(ability: Any) -> Select:
    return Select(selected=ability)


def roll_and_list(rolled: Any, per: Any, maximum: int | None, passages: Passages) -> Clause:
    return Clause(inner=roll_dice(rolled, per, maximum), items=passages)


def psychic_roll_and_list(rolled: Any, passages: Passages) -> Clause:
    return Clause(inner=psychic_roll(rolled), items=passages)


def passage(*sentences: Sentence) -> Passage:
    return Passage(clauses=tuple(clause for sentence in sentences for clause in sentence))


def listed(effects: Effects) -> Clause:
    return ordered(effects)


def listed_abilities(*abilities: Any) -> Clause:
    return ordered(gain(Group(conjunction="and", members=abilities), None, None))


def listed_can(action: Any, *, words: list[Word]) -> Clause:
    require(getattr(action, "verb", "") != "reroll", "re-rolling has its own node")
    return ordered(act("can", (action,), words=words))


def listed_reroll(rolls: Any, *, words: list[Word]) -> Clause:
    return ordered(may_reroll(rolls, words=words))


def listed_ignore(ignored: tuple[IgnoreModifiers]) -> Clause:
    return ordered(may_ignore(ignored))


def option_of(extra_cp: int | None, name: str | None, body: Passage) -> Passage:
    return listed_option(extra_cp, name, (body,))


def listed_option(extra_cp: int | None, name: str | None, passages: Passages) -> Passage:
    first = passages[0].clauses[0]
    heading = first.items and not first.openers and getattr(first.subject, "bare", False)
    require(name or not heading or noun_in(first.subject) != "weapon", "that is the option’s name")
    return Passage(clauses=(Clause(inner=(Option(name=name, extra_cp=extra_cp or 0),), items=passages),))


def granted_option(extra_cp: int | None, granted: Any) -> Select:
    require(extra_cp is None, "an ability has no surcharge")
    return Select(selected=granted)


def rendered_option(name: str | None, extra_cp: int | None, passages: Passages) -> Passage:
    return listed_option(extra_cp, name, passages)


def grant_listed_rule(subject: Any, name: str, tags: tuple[str, ...] | None, passages: Passages) -> Clause:
    return Clause(inner=(GrantRule(subject=subject, name=name, tags=tags or ()),), items=passages)


def heading(name: str) -> str:
    require(name != "option", "that is no name")
    return name


def no_name() -> None:
    return None


def can_do_each(subject: Any, *deeds: Sentence, words: list[Word]) -> Clause:
    return said_in_list(subject, _under_can(deeds, words))


def can_do_one(subject: Any, *deeds: Sentence, words: list[Word]) -> Clause:
    return _one_of(_under_can(deeds, words)).but(subject=subject)


def _under_can(deeds: tuple[Sentence, ...], words: list[Word]) -> Passages:
    """Each effect stands for the lead-in's "can" too, so it takes the span of the whole list."""
    span = words[0].start, words[-1].end
    return tuple(
        Passage(clauses=(first.but(effects=tuple(effect.but(span=span) for effect in first.effects)), *rest))
        for first, *rest in deeds
    )


def but_then(deeds: Sentence, clause: Clause) -> Sentence:
    return (*deeds, clause.but(link="but"))


def moves_one_of(
    subject: Any, effects: tuple[Act, ...], *lengths: tuple[Any, Any], words: list[Word]
) -> Clause:
    """ "Can make a move of:" leads to the distances that can be chosen."""
    move, *others = effects
    require(isinstance(move, Act) and not others, "that is no one move")
    span = words[0].start, words[-1].end
    moves = (
        Clause(
            openers=(test,) if test else (),
            effects=(move.but(action=detailed(move.action, Distance(up_to=length), words=words), span=span),),
        )
        for test, length in lengths
    )
    return said_of_one(subject, *moves)


def ignores_each(subject: Any, duration: Scope | None, *lists: tuple[Any, ...], words: list[Word]) -> Clause:
    require(duration is None or isinstance(duration, Until), "that is no duration")
    lead = next(at for at, word in enumerate(words) if word.text == "ignore")
    (effect,) = may_ignore_each(*lists, words=words[lead:])
    clause = said(subject, (effect.but(span=(words[0].start, words[-1].end)),))
    return clause.but(closers=(duration,) if duration else ())


def said_of_its(owner: Any, *items: tuple[Phrase, Effects]) -> Clause:
    """ "This unit’s:" leads to several of its weapons, each with what is said of it."""
    require(isinstance(owner, Role | Anaphor), "each item would have an owner of its own")
    return _each_by_itself(said(possessed(owner, nominal), effects) for nominal, effects in items)


def said_of_sorts(things: Phrase, *items: tuple[Any, Effects]) -> Clause:
    """ "Its attacks that:" leads to several sorts of them, each with what is said of it."""
    require(things.noun in ("attack", "weapon") and things.quantifier == "all", "that has no sorts")
    return _each_by_itself(
        said(modified(things, Modifier(condition=sort, relative=True)) if sort else things, effects)
        for sort, effects in items
    )


def for_all(effects: Effects) -> tuple[None, Effects]:
    return None, effects


def _each_by_itself(clauses: Iterable[Clause]) -> Clause:
    return Clause(items=tuple(Passage(clauses=(clause,)) for clause in clauses))


def allowed(action: Any, *, words: list[Word]) -> Clause:
    return ordered(act("can", (action,), words=words, subject=YOU))


def said_of_one(subject: Any, *clauses: Clause) -> Clause:
    require(all(map(_is_about_the_lead, clauses)), "an option says nothing of its subject")
    return _one_of(tuple(Passage(clauses=(clause,)) for clause in clauses)).but(subject=subject)


def one_of_the_list(*passages: Passage) -> Passages:
    return (Passage(clauses=(_one_of(passages),)),)


def _one_of(passages: Passages) -> Clause:
    return Clause(inner=(Choose(),), items=tuple(listed_option(None, None, (item,)) for item in passages))


def listed_eligible(deeds: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    return ordered(act("eligible", deeds, words=words))


def listed_become(state: Any) -> Clause:
    return ordered(become(state))


def you_choose_to(effects: Effects, *, words: list[Word]) -> Clause:
    return you_can(effects, words=words[2:])


def limited_use(action: Any, limit: Limit) -> Clause:
    require(action == Action(verb="use", object=THIS_ABILITY), "that is no limit on this rule")
    return said(YOU, limit_act(action, limit))


def roll_for_and_list(rolled: Any, things: Any, passages: Passages) -> Clause:
    return Clause(inner=roll_for_these(rolled, things), items=passages)
