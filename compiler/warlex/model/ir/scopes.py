"""The nodes that say when, for how long and on what terms the effects inside them apply."""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

from warlex.model.ir.armies import (
    ActiveFor,
    ArmyLeaf,
    ChapterKeyword,
    DetachmentBan,
    ExclusiveTag,
    Exempt,
    FactionBan,
    OneChapter,
    SingleChapter,
)
from warlex.model.ir.base import Node
from warlex.model.ir.definitions import DefinitionLeaf, DicePattern, LimitAtOnce, Precedes
from warlex.model.ir.descriptions import TAGGED, Amount, Condition, Doing, Limit, Relation, Thing, Trigger
from warlex.model.ir.effects import (
    Act,
    Grant,
    IgnoreModifiers,
    Leaf,
    LimitAct,
    ModifyCharacteristic,
    ModifyRoll,
    NoBar,
    Reroll,
    RollCounts,
)
from warlex.model.ir.vocabulary import Extent
from warlex.model.values import Dice


class Scope(Node):
    """A node with effects inside it, in the order in which they happen."""

    effects: tuple[Effect, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return ("effects",) if in_any_order(self.effects) else ()


class When(Scope):
    """Each time that any of the triggers is met.

    A time and an event that must hold together are one `trigger`. A `when` inside another is armed each time
    that it is reached, and is met then or later. It stays armed to the end of an `until` around it, for as
    long as a `grant_rule` around it is had, or throughout an outer trigger that is only a whole period.
    Otherwise it belongs to that one occasion. A timing is met once, at the first such time; one with
    `onwards` only tests the round. An event is met only as part of the outer event or of the attacks, move or
    charge that that is in, or of the steps before it, or of the outer timing, and never by the steps inside.
    So `during` an `attack`, under "is selected to shoot", covers the attacks of that activation and no later
    ones.

    One that waits until `after` the attacks under way, or for the very moment at which an `until` around it
    ends, is met then and not again, even if that `until`, a `while` or an `on_attack` has ended. Attacks are
    under way from when their unit is selected to make them; with none, the wait is over at once, unless it is
    for `the_attacking_unit` or for attacks that an earlier step has put off. A stratagem's wait for `the`
    unit that `does` `attack` is one for the attacks under way, though it is in no other `when`. One that
    waits for a `next` time stays armed until that comes. Under the start of a period, a `before` event only
    gives the order: the effects happen once, at that start, ahead of any such event and whether or not one
    comes.

    Where the effects refer to `a` thing in a trigger's `condition`, or in its event's details, and several
    fit, they apply as they do under an `if`.
    """

    triggers: tuple[Trigger, ...]
    # All the triggers stay armed until one is met. Only that one counts.
    first_only: bool = False


class OnAttack(Scope):
    """For each attack `by` one thing `against` another that passes the filters. None is anyone.

    A change to a model's weapons is spelt as the same change to its attacks, so unless a roll decides it, the
    weapons that would make them have it too, before and after any attack. An Assault that is given here lets
    the unit shoot after Advancing, a Range decides what it can target, and a Hazardous calls for the usual
    tests.

    Until it is allocated, an attack is `against` or `targeting` a model if its target unit contains that
    model. Unless this is `allocated`, what it or a condition inside it asks of the two units, such as their
    distance, strength or number of models, is judged as the targets were selected. Any other `if` inside,
    such as one on what a unit `did`, is tested for each attack, after the earlier ones are resolved. A ban or
    an `only` on what is targeted binds as the targets are selected.
    """

    by: Thing | None = None
    against: Thing | None = None
    filters: tuple[Condition, ...] = ()
    # It applies once the attack is allocated to a model, and `against` is that model or its unit.
    allocated: bool = False

    @staticmethod
    def over(filters: tuple[Condition, ...]) -> OnAttack:
        """The scope over the attacks that pass the filters."""
        sides: dict[str, Any] = {}
        rest = []
        for part in filters:
            side = {"belonging_to": "by", "targeting": "against"}.get(getattr(part, "relation", ""))
            if isinstance(part, Relation) and side and side not in sides:
                sides[side] = part.object
            else:
                rest.append(part)
        return OnAttack(filters=tuple(rest), **sides)

    def unordered(self) -> tuple[str, ...]:
        return ("filters", *super().unordered())


class If(Scope):
    """If the condition holds at this point.

    Where the effects refer to `a` thing in the condition and several fit, they apply for each of those in
    turn. But if they open with a choice (`may`, `select` or an act that `can` be done), alone or under an
    `if`, they apply once, for one that you pick.
    """

    condition: Condition


class While(Scope):
    """For as long as the condition holds.

    Where the effects refer to `a` thing in the condition, they apply for each one that fits, while it does.
    An `on_attack` inside covers the attacks whose targets were selected while the condition was true, even
    just before this rule was used.
    """

    condition: Condition


class Despite(Scope):
    """Even if the condition holds, also for picking what it speaks of. With no effects, it is said of the
    stratagem's target.
    """

    condition: Condition


class ForPurposes(Scope):
    """Only as far as these rules, or this action, are concerned."""

    purposes: Thing | Doing


class InPlaceOf(Scope):
    """In place of doing this. If you decline an act inside that only `can` be done, this is done as usual.

    It never replaces the steps inside it, and they happen even if the rule also bans what they replace, or
    has just taken its subject off the battlefield. In place of a roll, they come at the time of that roll,
    which is not made. The action that it was for goes on, and a `roll_counts` gives its outcome unrolled.
    """

    action: Doing


class ByDefault(Scope):
    """Unless another rule says otherwise. Where one does, that rule wins."""


class AsAResult(Scope):
    """Only as the outcome of the step just before this one or, with none, of the trigger's event.

    An act that `can` be done here is allowed at its own usual time, wherever that step would make it
    possible. So a charge can be declared on the strength of the move that is to follow, though a trigger
    around this waits for that move.
    """


class Otherwise(Scope):
    """When the `if`, `while` or `on_result` just before this did not apply."""


class Until(Scope):
    """From now until the first of these ends. A whole phase or turn ends it by starting."""

    ends: tuple[Trigger, ...]


class May(Scope):
    """If you choose to; `by` is the model or unit of yours that uses the ability, where that is not its
    owner. If several could, you pick one.

    You can choose to only if you can pay in full what the steps directly inside make you `spend` or
    `discard`, and if a `select` that opens them has something to pick for each selector that needs one. What
    they open by removing from the battlefield must be on it. The same goes for using a stratagem, for
    choosing an `option`, and for an act that `can` be done, with the steps that need it `done`.
    """

    by: Thing | None = None


class Limited(Scope):
    """No more often than the limit.

    A use is checked and counted as the first step inside is carried out or, where that step is leave to do
    something later, as that is done. An occasion on which you decline the opening choice, even inside an
    `option`, uses up nothing, nor does an option that does nothing.

    Steps that offer no choice are taken on each occasion until the limit is reached. But you pick the
    occasions where the limit is for the whole battle, unless they are the owner's destruction, and where the
    trigger gives both the start and the end of a move.
    """

    limit: Limit


class ForEach(Scope):
    """Once for each of the things, or for every full `every` of them. Of a resource, each point is one.

    They are counted when it is reached. But where no trigger gives it a moment, or around a `modify_roll`
    alone, they are counted afresh each time that something inside would apply.
    """

    things: Thing
    every: int = 1


class RollDice(Scope):
    """Rolls `number` of these dice, once for each of `per`. Inside are its modifiers and results.

    Inside, a ref to `per` is the one that is rolled for. A `dice` roll is its result, after modifiers. Dice
    that are rolled together are added up and modified once, unless they are read with `each`: then each is
    modified.
    """

    dice: Dice
    number: Amount = 1
    per: Thing | None = None
    every: int = 1
    # The most dice that are rolled in all.
    maximum: int | None = None
    psychic: bool = False


class OnResult(Scope):
    """If the enclosing roll is from `lowest` to `highest`; with `each`, once for each such dice.

    Without `each`, dice that are rolled together are added up. With no `highest`, there is no upper bound.
    """

    lowest: int
    highest: int | None = None
    each: bool = False
    unmodified: bool = False
    # Once in all, if any of the dice that the roll makes, for whichever thing, shows such a result.
    any_dice: bool = False


class DoingSo(Scope):
    """How the step just before this one is carried out.

    It is part of that step, and not a later one. It applies each time that the step is done, and a ref to the
    step's subject is the one that does it. With no such ref, it applies once for all the models of a unit
    that move together. After leave to `move` `through` or `over` things, it is of the whole move, whether or
    not any are crossed, unless it speaks of those that are.
    """


class Instead(Scope):
    """If the condition holds, or there is none, the effects replace the `usual` ones.

    With no condition, they do so only when and while the scopes among them apply. With no usual effects,
    they replace what the core rules would have happen. If you decline a `may` among them, or an act that
    only `can` be done, the usual effects stand. But where the condition holds and the usual effect is such an
    act too, one offer replaces the other, and the usual one is gone. A ref to what only a usual effect picks
    is picked in the same way.

    A replacement that is reached again while it still applies does not apply twice.
    """

    usual: tuple[Effect, ...] = ()
    condition: Condition | None = None


class Choose(Scope):
    """You choose so many of the options inside.

    An option that is chosen is `active` for as long as its effects apply. It is then `active_for` each unit
    that they reach and, in an army's or a detachment's rule, for your army. Other rules know it by its name,
    and the whole set by `name`, in either number, or by the name of the rule.
    """

    count: int = 1
    quantifier: Extent = "exactly"
    # How often any one option can be chosen.
    each: Limit | None = None
    # While this holds, `each` does not apply.
    each_unless: Condition | None = None
    # You can roll these dice instead of choosing, and must if `count` is 0. Each dice gives the option with
    # its result, whatever `each` says, and that counts as choosing it. One that comes up twice, or is already
    # active, applies only once.
    dice: Dice | None = None
    # If this holds, you can re-roll any of those dice.
    reroll_if: Condition | None = None
    # What the text calls the set of options, in lower case.
    name: str | None = None


class Option(Scope):
    """One choice, with its name in lower case and what it adds to a stratagem's cost.

    Those of its effects that say how often `the_option` can be performed, or to whom it can be issued, are
    its terms: they hold before it is picked.
    """

    name: str | None = None
    extra_cp: int = 0
    # The results that give it, where it can be rolled for.
    lowest: int | None = None
    highest: int | None = None
    # The rest are for an option of a `define_options`. Its tags are those that an ability can have.
    tags: tuple[str, ...] = ()
    # A number that is listed for it, and what the rule calls that number.
    value: int | None = None
    value_name: str | None = None
    # To activate it takes dice that show any one of these. They cannot be used again.
    needs: tuple[DicePattern, ...] = ()
    # It can be performed only as one of these is met.
    when: tuple[Trigger, ...] = ()


class DefineOptions(Scope):
    """A set of options, which does nothing by itself. Elsewhere, its options are your own things called by
    its `name`, in either number. With no name, it has that of the rule.

    An option applies to each unit or model that it is `active_for` or granted to, that is `affected_by` it,
    or that performs, uses or manifests it. Inside it, `this_unit` and `this_model` mean that one. An option
    that is `active`, for nobody in particular, is active for your army. Where the rule says which units gain
    the options, one that is active for your army applies only to those. A model that is denied an option gets
    none of its effects, though its unit does.

    To `make` an `instance` of the set's name is a deed of its own, which uses none of the options. An option
    that a rule activates and then sets `active_for` some units is active only as that step says.
    """

    name: str | None = None
    # Where this applies, the options can be picked from another rule's set of that name. Once picked, they
    # last as its others do.
    extends: bool = False


class GrantRule(Scope):
    """The subject has the ability inside, in which `this_model` and `this_unit` mean the subject.

    If the subject is a model, `this_unit` is the whole unit that it is in. It has an ability of one name only
    once. One that fills an `option` has that option's name.
    """

    subject: Thing
    name: str | None = None
    tags: tuple[str, ...] = ()


class Part(Scope):
    """A named part of a long rule. It applies just as if it were a rule of its own: nobody picks among parts.

    One that only some units have holds a `grant_rule` for them.
    """

    name: str
    # Each time that it could apply, you choose whether it does.
    optional: bool = False


AnyScope: TypeAlias = (
    ByDefault |
    When | OnAttack | If | While | Otherwise | Until | May | Limited | ForEach | RollDice | OnResult
    | DoingSo | Instead | Choose | Option | GrantRule | Part | InPlaceOf | ForPurposes | Despite | AsAResult
    | DefineOptions
)  # fmt: skip
Effect: TypeAlias = Annotated[Leaf | AnyScope | ArmyLeaf | DefinitionLeaf, TAGGED]

_STANDING = (
    ChapterKeyword, SingleChapter, FactionBan, DetachmentBan, Exempt,
    ModifyRoll, Reroll, RollCounts, ModifyCharacteristic, IgnoreModifiers, Grant, LimitAct, NoBar,
    OnAttack, While, GrantRule, ForPurposes, ActiveFor, ExclusiveTag, OneChapter,
    DefineOptions, LimitAtOnce, Precedes,
)  # fmt: skip


def is_standing(effect: Node) -> bool:
    """Whether an effect stays in force, rather than happening once."""
    if isinstance(effect, Act):
        return effect.modality != "must"
    if isinstance(effect, If | Instead | Despite | ByDefault):
        return all(map(is_standing, effect.effects))
    return isinstance(effect, _STANDING)


def in_any_order(effects: tuple[Node, ...]) -> bool:
    """Whether the effects mean the same in any order. A unit that "can" do two things does them in order."""
    return all(is_standing(e) and not (isinstance(e, Act) and e.modality == "can") for e in effects)
