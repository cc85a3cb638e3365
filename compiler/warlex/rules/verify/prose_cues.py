"""The nodes that account for each cue word in prose."""

from collections.abc import Callable, Mapping

from warlex.model.ir import (
    Ability,
    Able,
    Across,
    Act,
    Action,
    ByDefault,
    Characteristic,
    Choose,
    Compare,
    DefineOptions,
    Despite,
    Distance,
    DoingSo,
    Either,
    Event,
    Grant,
    Group,
    Heal,
    Holds,
    If,
    IgnoreModifiers,
    Including,
    InPlaceOf,
    Instead,
    InTurnOf,
    Involving,
    Keyword,
    Limit,
    LimitAct,
    LimitAtOnce,
    Lookup,
    LookupRow,
    Manner,
    May,
    ModifyCharacteristic,
    MortalWounds,
    Named,
    NoBar,
    Node,
    Not,
    NotCumulative,
    Obscured,
    OnAttack,
    OnResult,
    Otherwise,
    Part,
    Proviso,
    Require,
    Reroll,
    Resource,
    Role,
    Roll,
    RollCounts,
    RollDice,
    Selector,
    SetDice,
    SetRoll,
    SetState,
    SuchThat,
    Trigger,
    Until,
    While,
    Within,
    WoundsLeft,
    walk,
)
from warlex.model.ir.armies import (
    ByBattleSize,
    ChapterKeyword,
    DetachmentBan,
    ExclusiveTag,
    Exempt,
    FactionBan,
    LostIfEmpty,
    OneChapter,
    PointsLimit,
    RaiseLimit,
    RangeLimit,
    SelectionLimit,
    SingleChapter,
    UnitLimit,
    UseMajority,
)
from warlex.model.ir.army_conditions import FromChapter
from warlex.model.values import TargetKeywords, WeaponAbility

_ARMY_LIMITS = (
    OneChapter | PointsLimit | SelectionLimit | UnitLimit | RaiseLimit | RangeLimit | Exempt | LostIfEmpty
)
_ARMY_BANS = ExclusiveTag | SingleChapter | FactionBan | DetachmentBan


def _permits(node: Node) -> bool:
    match node:
        case Act():
            # "The distance it can be moved" only names what is measured.
            return node.modality != "must" or Manner(manner="ignoring_vertical_distance") in walk(node.action)
        case Action():
            return node.purpose is not None
        case Reroll() | IgnoreModifiers():
            return node.optional
        case Choose():
            return bool(node.each or node.dice)
        case Part():
            return node.optional
        case DefineOptions():
            return node.extends
        case Despite():
            # It takes the place of "you can use this Stratagem on that unit even though…".
            return not node.effects
        case SetRoll(roll=roll) | InPlaceOf(action=Action(object=Roll() as roll)):
            # "The distance it can be moved" only names the roll.
            return roll.types == ("distance",)
        case Grant():
            return node.granted == Named(name="FLY", noun="keyword")
        case ModifyCharacteristic():
            return _is_bounded(node)
    # "That can FLY" is a keyword.
    return isinstance(node, May | Able | LimitAct | LimitAtOnce | Keyword | _ARMY_LIMITS)


def _is_bounded(node: ModifyCharacteristic) -> bool:
    return node.minimum is not None or node.maximum is not None


def _negates(node: Node) -> bool:
    match node:
        case Act():
            # "Cannot move more than 6\"" is "can only move up to 6\"".
            limited = node.modality == "only" and any(
                isinstance(part, Distance) for part in walk(node.action)
            )
            return limited or node.modality in ("cannot", "ineligible", "need_not")
        case Exempt() | Otherwise():
            return True
        case InPlaceOf(action=Action(verb="make", object=Roll())):
            # It takes the place of "do not make that roll".
            return True
        case InTurnOf():
            # It takes the place of "that move does not prevent…".
            return True
        case Grant():
            return node.operation == "deny"
        case ByDefault(effects=[Grant(operation="lose"), *_]):
            return True
        case IgnoreModifiers():
            return node.cause is not None
        case Manner():
            return node.manner in (
                "as_if_they_were_not_there",
                "in_a_battle_round_in_which_it_normally_could_not",
            )
    return _makes_an_exception(node) or isinstance(node, Obscured | NoBar | NotCumulative | LimitAct)


def _offers_one_of_two(node: Node) -> bool:
    return isinstance(node, Act) and isinstance(node.action, Either) and len(node.action.actions) == 2


def _forbids(node: Node) -> bool:
    if isinstance(node, Choose):
        return node.each is not None
    if isinstance(node, ModifyCharacteristic):
        return _is_bounded(node)
    if isinstance(node, IgnoreModifiers) and not node.optional:
        # What "cannot be modified" ignores its modifiers.
        return True
    return _negates(node) or isinstance(node, _ARMY_LIMITS | _ARMY_BANS)


def _tests(node: Node) -> bool:
    match node:
        case Trigger() | Instead():
            return node.condition is not None
        case OnAttack():
            return node.against is not None
        case Choose():
            return node.dice is not None
        case OnResult():
            return node.any_dice
        case ChapterKeyword() | UseMajority():
            return True
        case Grant():
            # Losing an ability "if it has it" is losing it.
            asked = isinstance(node.subject, Selector) and FromChapter in map(type, node.subject.filters)
            return asked or node.operation == "lose" or node.instead_of is not None
        case Event() | InTurnOf():
            # These take the place of "if it is destroyed" and "if it Advanced this turn".
            return True
        case DoingSo(effects=[Act(action=Action(verb="be_set_up" | "set_up" | "end")), *_]):
            # It takes the place of "if it does, it must be set up…" or "…must end that move…".
            return True
        case DoingSo(effects=[RollDice(effects=steps)]):
            # And of "if it does, roll one D6: it can be moved up to the result".
            return any(isinstance(part, Distance) for part in walk(steps))
        case Act() | Reroll() | IgnoreModifiers():
            # One optional effect takes the place of "you can use this ability; if you do…".
            return node.modality == "can" if isinstance(node, Act) else node.optional
        case Manner():
            return node.manner == "as_if_they_were_not_there"
    return isinstance(
        node, Including | LookupRow | If | While | Despite | SuchThat | Require | Proviso | May | SetState
    )


def _makes_an_exception(node: Node) -> bool:
    if isinstance(node, Choose):
        return node.each_unless is not None
    if isinstance(node, ModifyCharacteristic):
        return node.operation == "raise"
    return isinstance(node, Not) or (isinstance(node, Proviso) and node.proviso == "unless")


def _excludes(node: Node) -> bool:
    match node:
        case Roll():
            return bool(node.excluding)
        case Ability(ability=WeaponAbility(against=TargetKeywords(negated=negated))):
            return negated
    return isinstance(node, Not)


def _replaces(node: Node) -> bool:
    match node:
        case Grant(operation="deny"):
            # "It does not have X, but instead" it has what follows.
            return True
        case Grant() | SetState() | RollCounts() | Within() | Distance() | SetDice():
            return node.instead_of is not None
        case Selector() | Limit() | Heal() | MortalWounds() | ModifyCharacteristic():
            return node.instead_of is not None
        case Involving():
            return node.preposition == "instead_of"
        case Group(conjunction="or", members=[_, Selector(filters=[*_, SuchThat(condition=paid)])]):
            # Other targets that are paid for.
            return isinstance(paid, Holds) and paid.subject == Role(role="you")
    return isinstance(node, Instead | InPlaceOf)


def _lasts(node: Node) -> bool:
    # An attack on something takes the place of "until that attack is resolved".
    return isinstance(node, Until | InTurnOf) or (isinstance(node, OnAttack) and node.against is not None)


def _is_unmodified(node: Node) -> bool:
    if isinstance(node, Reroll | RollCounts | SetRoll) and node.roll.unmodified:
        return True
    return isinstance(node, Roll | SetRoll | OnResult | Characteristic) and node.unmodified


def _caps(node: Node) -> bool:
    match node:
        case Selector(instead_of=int()) | Roll(up_to=True):
            return True
        case Selector() | Choose() | Resource():
            return node.quantifier == "up_to"
        case PointsLimit() | UnitLimit():
            return True
        case Heal():
            return node.up_to
    return isinstance(node, WoundsLeft | Distance | Limit | Within | ByBattleSize | Lookup | LimitAtOnce)


def _is_exact(node: Node) -> bool:
    return isinstance(node, Compare) or (isinstance(node, Selector) and node.quantifier == "exactly")


ACCOUNTS_FOR: Mapping[str, Callable[[Node], bool]] = {
    "can": _permits,
    "cannot": _forbids,
    "not": _negates,
    "not both": lambda node: _offers_one_of_two(node) or _negates(node),
    "if": _tests,
    "unless": lambda node: _makes_an_exception(node) or isinstance(node, ByDefault),
    "non": _excludes,
    "excluding": _excludes,
    "instead": _replaces,
    "until": _lasts,
    "unmodified": _is_unmodified,
    "wholly": lambda node: isinstance(node, Within | Across) and node.wholly,
    "once per": lambda node: isinstance(node, Limit) or (isinstance(node, Event) and bool(node.first_in)),
    "up to": _caps,
    "exactly": _is_exact,
}
