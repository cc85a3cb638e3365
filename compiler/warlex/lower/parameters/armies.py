"""Lowers armies.lark."""

from dataclasses import dataclass

from warlex.lower.forest import require


@dataclass(frozen=True)
class ArmyLimit:
    """A limit for one battle size, or with no `size` for all."""

    name: str
    most: int
    size: str | None = None
    # The units that it is for. With `is_multiple`, they have `most` times the usual limit.
    keywords: tuple[str, ...] = ()
    is_multiple: bool = False


ArmyLimits = tuple[ArmyLimit, ...]


def is_mustering(*_parts: object) -> bool:
    return True


def thousands(high: int, low: int) -> int:
    require(low < 1000, "a comma parts the thousands")
    return high * 1000 + low


def limit_of(name: str, most: int) -> ArmyLimits:
    return (ArmyLimit(name, most),)


def once(name: str) -> ArmyLimits:
    return limit_of(name, 1)


def no_limit() -> ArmyLimits:
    return ()


def all_limits(first: ArmyLimits, second: ArmyLimits) -> ArmyLimits:
    return first + second


def double() -> int:
    return 2


def copies_by_role(usual: ArmyLimits, most: int, roles: tuple[str, ...]) -> ArmyLimits:
    return (*usual, ArmyLimit("keyword_copies", most, keywords=_keywords(roles)))


def multiplied_copies(roles: tuple[str, ...], times: int) -> ArmyLimits:
    return (ArmyLimit("keyword_copies", times, keywords=_keywords(roles), is_multiple=True),)


def lone_detachment(size: str, points: int) -> ArmyLimits:
    return (ArmyLimit("lone_detachment_points", points, size),)


def _keywords(roles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(role.replace("_", " ").upper() for role in roles))
