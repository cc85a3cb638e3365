"""Lowers clauses.lark."""

from collections.abc import Sequence

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._fit import sorts_of
from warlex.lower.prose._shared import GAP, THIS_ABILITY, YOU, Determiner, Effects, Passages, Per, without_not
from warlex.lower.prose._words import first_verb, forms_of
from warlex.lower.prose.conditions import noun_wanted
from warlex.lower.prose.descriptions import relation
from warlex.lower.prose.lists import Options, TitledItem
from warlex.lower.prose.orders import psychic_roll, roll_dice, roll_for_these
from warlex.lower.prose.outcomes import act, limit_act, may_have
from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Choose,
    Clause,
    Doing,
    Effect,
    Grant,
    GrantRule,
    Group,
    Heal,
    IgnoreModifiers,
    InTurnOf,
    Limit,
    LimitAct,
    Mark,
    May,
    ModifyCharacteristic,
    MortalWounds,
    Named,
    Passage,
    Phrase,
    Relation,
    Reroll,
    Role,
    RollDice,
    Scope,
    Select,
    SetState,
    State,
    Thing,
    Until,
    is_pronoun,
    noun_in,
    pointer_to,
    subject_of,
    walk,
)
from warlex.model.ir.base import SomeTree, map_children
from warlex.model.ir.sorts import HARM
from warlex.parser.words import Word

# The roles that can have an ability, a characteristic or wounds.
_CAN_HAVE = frozenset(
    {"this_model", "this_unit", "this_weapon", "your_unit", "your_model", "your_warlord", "that_use"}
    | {"the_attacking_model", "the_attacking_unit", "the_attacking_weapon", "the_target", "the_wounded_model"}
    | {"that_attack", "those_attacks"}
)
_USE_THIS_ABILITY = Action(verb="use", object=THIS_ABILITY)


def marked(mark: Mark, clause: Clause) -> Clause:
    return amend(clause, marks=(*clause.marks, mark))


def ordered(effects: Effects) -> Clause:
    scopes = tuple(effect for effect in effects if isinstance(effect, Scope))
    leaves: tuple[Effect, ...] = tuple(effect for effect in effects if not isinstance(effect, Scope))
    subject = subject_of(leaves[0]) if leaves else None
    shared = len(leaves) > 1 and all(subject_of(leaf) is subject for leaf in leaves)
    if subject not in (None, GAP) and (shared or (subject == YOU and isinstance(leaves[0], Act))):
        # It was written once, so it is bound once.
        return Clause(inner=scopes, effects=tuple(leaf.but(subject=GAP) for leaf in leaves), subject=subject)
    return Clause(inner=scopes, effects=leaves)


def carried_on(effects: Effects, *, words: list[Word]) -> Clause:
    """A verb with no subject shares the one before, unless it could be an order."""
    verb = first_verb(words)
    order = forms_of(verb) == {"base"} and isinstance(effects[0], Act) and effects[0].modality == "must"
    require(not order or verb in ("must", "are"), "a plain verb with no subject is an order")
    return ordered(_as_one(effects, words))


def you_can(effects: Effects, *, words: list[Word]) -> Clause:
    require("base" in forms_of(first_verb(words[2:])), "‘can’ needs a plain verb after it")
    if all(isinstance(effect, Reroll | IgnoreModifiers) for effect in effects):
        return ordered(tuple(amend(effect, optional=True) for effect in effects))
    if effects == (Act(subject=YOU, modality="must", action=_USE_THIS_ABILITY),):
        return ordered((May(),))
    return ordered((May(), *effects))


def you_can_instead(effects: Effects, *, words: list[Word]) -> Clause:
    return marked("instead", you_can(effects, words=words[1:]))


def you_choose_to(effects: Effects, *, words: list[Word]) -> Clause:
    return you_can(effects, words=words[2:])


def named_choice(name: str) -> Clause:
    """A choice that does nothing by itself, so nothing after it falls under it. Later words ask about it."""
    chosen = Act(subject=YOU, modality="must", action=Action(verb="perform", object=Named(name=name)))
    return ordered((chosen,)).but(closers=(May(),))


def you_must(effects: Effects) -> Clause:
    return ordered(effects)


def allowed(action: Doing, *, words: list[Word]) -> Clause:
    return ordered(act("can", (action,), words=words, subject=YOU))


def limited_use(action: Doing, limit: Limit) -> Clause:
    require(action == _USE_THIS_ABILITY, "only the use of this rule can be limited in that way")
    return said(YOU, limit_act(action, limit))


def said(subject: Thing, effects: Effects, *, words: Sequence[Word] = ()) -> Clause:
    several = isinstance(subject, Phrase) and (subject.plural or subject.noun == "dice")
    if several and first_verb(words) == "any" and words[1].text != "number":
        # "Any unspent tokens are lost" is said of all that there are.
        subject = subject.but(quantifier="all")
    if isinstance(subject, Phrase) and subject.noun == "attack":
        effects = tuple(_of_the_same_owner(effect, subject) for effect in effects)
    first = effects[0]
    require(not isinstance(subject, Phrase) or GAP in walk(effects), "nothing is said of the subject")
    if noun_in(subject) in ("attack", "weapon"):
        makes_attacks = Relation(relation="belonging_to", object=GAP) in walk(effects)
        require(not makes_attacks, "weapons and attacks make no attacks of their own")
    if isinstance(first, SetState) and without_not(first.state) == State(state="active"):
        require(not sorts_of(subject) & {"unit", "model", "attack", "weapon"}, "only a rule is active")
    if noun_in(subject) in HARM - {"attack"}:
        require(not isinstance(first, ModifyCharacteristic), "a hit or a wound has no characteristics")
    if subject == YOU:
        require(isinstance(first, Act | SetState | LimitAct), "that cannot be said of a player")
        require(
            not isinstance(first, Act) or first.modality not in ("can", "must"),
            "‘you can’ is read as an order",
        )
    if isinstance(first, Grant | MortalWounds | Heal | ModifyCharacteristic) and isinstance(subject, Role):
        require(subject.role in _CAN_HAVE, "the subject has no abilities, characteristics or wounds")
    if isinstance(subject, Anaphor) and subject.pointer == "it" and isinstance(first, SetState):
        subject = subject.but(noun=noun_wanted(first.state))
    if isinstance(first, Act) and first.modality == "can" and isinstance(action := first.action, Action):
        require(action.verb != "reroll", "a re-roll is read as an effect of its own")
        itself = action.object == THIS_ABILITY or is_pronoun(action.object)
        require(
            action.verb != "use" or action.details or not itself, "using this ability is read as a choice"
        )
    return ordered(effects).but(subject=subject)


def said_of(subject: Thing, effects: Effects, *, words: list[Word]) -> Clause:
    """What must be so of "any units that were hit" is so of all of them. What they can do, any one can."""
    any_one = words[0].text == "any" and isinstance(subject, Phrase) and subject.quantifier == "some"
    permits = any(
        isinstance(e, May) or (isinstance(e, Act) and e.modality in ("can", "eligible")) for e in effects
    )
    return said(
        subject.but(quantifier="all") if any_one and not permits else subject, _as_one(effects, words)
    )


def _as_one(effects: Effects, words: list[Word]) -> Effects:
    """One "can" over two steps in a row is one choice: "it can shoot and then move"."""
    match effects:
        case [Act(modality="can", action=Action(verb="be_removed")) as one, Act(modality="can") as other]:
            return May(), one.but(modality="must"), other.but(modality="must")
        case [
            Act(modality="can", action=Action() as first) as one,
            Act(modality="can", action=Action(verb="make") as second) as other,
        ] if noun_in(second.object) == "move" and InTurnOf not in map(type, walk(effects)):
            start, end = (first.span or (0, 0))[1], (second.span or (0, 0))[0]
            between = [word.text for word in words if start <= word.start < end]
            if "can" not in between and ("then" in between or first.verb in ("disembark", "shoot")):
                return May(), one.but(modality="must"), other.but(modality="must")
    return effects


def said_after_a_comma(subject: Phrase, effects: Effects) -> Clause:
    """ "Attacks that target it, can re-roll hit rolls"."""
    require(
        subject.relative and subject.noun in ("attack", "weapon"), "a comma parts the subject from its verb"
    )
    return said(subject, effects)


def _of_the_same_owner(effect: Effect | Scope, subject: Phrase) -> Effect | Scope:
    """In "this unit’s attacks can ignore modifiers to this unit’s BS", that is the BS of those attacks."""
    if not isinstance(effect, IgnoreModifiers):
        return effect
    owners = [f.object for f in subject.filters if isinstance(f, Relation) and f.relation == "belonging_to"]
    return effect.but(
        rolls=tuple(roll.but(subject=GAP) if roll.subject in owners else roll for roll in effect.rolls),
        characteristics=tuple(
            c.but(subject=GAP) if c.subject in owners else c for c in effect.characteristics
        ),
    )


def said_instead(subject: Thing, effects: Effects) -> Clause:
    return marked("instead", said(subject, effects))


def can_instead(subject: Thing, actions: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    return said_instead(subject, _as_one(act("can", actions, words=words), words))


def choose_for(instead: bool | None, subject: Thing, action: Doing, *, words: list[Word]) -> Clause:
    clause = said(subject, (May(), *act("must", (action,), words=words)))
    return marked("instead", clause) if instead else clause


def choose_to_have(subject: Thing, effects: Effects) -> Clause:
    return said(subject, may_have(effects))


def must_instead(subject: Thing, actions: tuple[Doing, ...], *, words: list[Word]) -> Clause:
    return marked("instead", said_of(subject, act("must", actions, words=words), words=words))


def grant_rule(subject: Thing, item: TitledItem) -> Clause:
    return Clause(inner=(GrantRule(subject=subject, name=item.name, tags=item.tags),), items=item.passages)


def grant_unnamed_rule(subject: Thing, passages: Passages) -> Clause:
    return Clause(inner=(GrantRule(subject=subject),), items=passages)


def sequence(passages: Passages) -> Clause:
    return Clause(items=passages)


def choice_of(size: Determiner) -> Choose:
    match size:
        case Determiner("exactly" | "up_to" | "at_least" as quantifier, int(count), ()):
            return Choose(count=count, quantifier=quantifier)
    raise MisfitError("a choice must say how many are chosen")


def choose(size: Determiner, beneficiary: Thing | None, scope: Scope | None, options: Options) -> Clause:
    choice = choice_of(Determiner("at_least", 1) if size.quantifier == "some" else size)
    require(choice.count <= len(options), "there are fewer options than are to be chosen")
    closers = (scope,) if scope else ()
    passages = tuple(option for option in options if isinstance(option, Passage))
    abilities = tuple(option.selected for option in options if isinstance(option, Select))
    require(not (passages and abilities), "some options are abilities and others are sentences")
    if passages:
        return Clause(inner=(*closers, choice), items=passages, subject=beneficiary or None)
    require(choice == Choose(), "abilities are chosen one at a time")
    require(beneficiary or not scope, "nothing has the ability for that time")
    select = Select(selected=Group(conjunction="or", members=abilities))
    if not beneficiary:
        return Clause(effects=(select,))
    return _select_and(select, Grant(subject=beneficiary, granted=pointer_to("ability")), closers)


def select_to_be_active(rule: Thing, beneficiary: Thing, duration: Scope | None) -> Clause:
    one_rule = isinstance(rule, Phrase) and rule.noun in ("instance", "ability") and not rule.plural
    require(one_rule, "only one named rule can be selected to be active")
    require(duration is None or isinstance(duration, Until), "that says when to choose, not for how long")
    active = SetState(
        subject=pointer_to("ability" if noun_in(rule) == "ability" else "instance"),
        state=relation("active_for", beneficiary),
    )
    return _select_and(Select(selected=rule), active, (duration,) if duration else ())


def _select_and(select: Select, effect: Effect, closers: tuple[Scope, ...]) -> Clause:
    clauses = Clause(effects=(select,)), Clause(link="and", closers=closers, effects=(effect,))
    return Clause(items=(Passage(clauses=clauses),))


def may_choose(choice: Clause) -> Clause:
    return amend(choice, inner=(May(), *choice.inner))


def can_either(subject: Thing, options: Options) -> Clause:
    """Each option is an order to the subject."""
    passages = tuple(_done_by_the_subject(option) for option in options if isinstance(option, Passage))
    require(subject != YOU and len(passages) == len(options), "the options are not things for a unit to do")
    return Clause(inner=(May(), Choose()), items=passages, subject=subject)


def _done_by_the_subject(node: SomeTree) -> SomeTree:
    is_an_order = isinstance(node, Clause) and node.subject == YOU
    return node.but(subject=None) if is_an_order else map_children(node, _done_by_the_subject)


def inline_ability(ability: Thing) -> Select:
    return Select(selected=ability)


def roll_and_list(rolled: RollDice, per: Per | None, maximum: int | None, passages: Passages) -> Clause:
    return ordered(roll_dice(rolled, per, maximum)).but(items=passages)


def psychic_roll_and_list(rolled: RollDice, passages: Passages) -> Clause:
    return ordered(psychic_roll(rolled)).but(items=passages)


def roll_for_and_list(rolled: RollDice, things: Thing, passages: Passages) -> Clause:
    return ordered(roll_for_these(rolled, things)).but(items=passages)


def no_name() -> None:
    return None
