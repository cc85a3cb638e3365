"""Values that differ between two formats, where both snapshots suggest that one source has a slip."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from warlex.diff.changes import FieldChange
from warlex.diff.errata import errata_on, is_named
from warlex.diff.fields import Gap
from warlex.diff.owners import have_same_format
from warlex.diff.pairing import Pair
from warlex.diff.profiles import weapon_title
from warlex.diff.side import Side
from warlex.diff.words import spelling
from warlex.model.records import DatasheetRecord, WeaponRecord

Differences = Sequence[FieldChange | Gap]

# Fewer can agree by chance.
_FEWEST_PEERS = 3
_COMMON_SHARE = 0.8
_WEAPON_CELL = re.compile(r"weapons\[(.+)\]\.(range|attacks|skill|strength|ap|damage|abilities)")
_STAT = re.compile(r"models\[(.+)\]\.(move|toughness|save|wounds|leadership|oc)")
# What an erratum calls each column.
_HEADINGS = {
    "move": "M|Move",
    "toughness": "T|Toughness",
    "save": "Sv|Save",
    "wounds": "W|Wounds",
    "leadership": "Ld|Leadership",
    "oc": "OC|Objective Control",
    "range": "Range characteristic",
    "attacks": "A characteristic|Attacks",
    "skill": "BS|WS|Skill",
    "strength": "S|Strength",
    "ap": "AP|Armour Penetration",
    "damage": "D|Damage",
}
_TWINS = "other datasheets of this name"
# These depend on who carries a weapon, so other units' weapons of that name say nothing about them.
_OF_BEARER = ("attacks", "skill")


@dataclass(frozen=True)
class _Peers:
    """What should agree with a value. `values` has the peers' values on each side, and `own` the unit's."""

    title: str
    own: Sequence[object]
    values: Sequence[Sequence[object]]

    def odd_side(self) -> int | None:
        """The side whose value no peer has there, if the other's is the common one on both sides."""
        for side in (0, 1):
            odd, usual = self.own[side], self.own[not side]
            if not any(odd in values for values in self.values) and all(
                values.count(usual) >= max(_FEWEST_PEERS, _COMMON_SHARE * len(values))
                for values in self.values
            ):
                return side
        return None


class Slips:
    """Needs the differences of all datasheets, since one that several units share is no slip."""

    def __init__(
        self, sides: tuple[Side, Side], sheets: Sequence[tuple[Pair[DatasheetRecord], Differences]]
    ) -> None:
        self._sides = sides
        self._pairs = [pair for pair, _ in sheets]
        self._by_name: dict[str, list[Pair[DatasheetRecord]]] = defaultdict(list)
        self._by_faction: dict[str, list[Pair[DatasheetRecord]]] = defaultdict(list)
        for pair in self._pairs:
            self._by_faction[pair.new.faction].append(pair)
            self._by_name[spelling(pair.new.name)].append(pair)
        self._sharers = Counter(
            move
            for _, differences in sheets
            for move in {_move(each) for each in differences if isinstance(each, FieldChange)}
        )

    def sift(self, pair: Pair[DatasheetRecord], differences: Differences) -> Differences:
        """The differences, with a gap for each probable slip."""
        # A unit that enters or leaves Legends is often rewritten.
        if have_same_format(pair.old, pair.new, self._sides) or bool(pair.old.legends) != bool(
            pair.new.legends
        ):
            return differences
        stats = sum(isinstance(each, FieldChange) and each.path.startswith("models[") for each in differences)
        return [
            each if isinstance(each, Gap) else self._slip(each, pair, stats) or each for each in differences
        ]

    def _slip(self, field: FieldChange, pair: Pair[DatasheetRecord], stats: int) -> Gap | None:
        """`stats` is how many of the unit's stats differ. Several at once are a new stat line."""
        if self._sharers[_move(field)] > 1:
            return None
        if cell := _WEAPON_CELL.fullmatch(field.path):
            name, groups = cell[1].partition(" – ")[0], self._weapon_peers(cell[1], cell[2], field, pair)
        elif stats == 1 and (cell := _STAT.fullmatch(field.path)):
            name, groups = "profile", self._stat_peers(cell[2], pair)
        elif field.path == "core_abilities":
            name = re.sub(r" D?\d.*", "", str(field.old or field.new))
            groups = self._ability_peers(field, pair)
        else:
            return None
        for peers in groups:
            if (odd := peers.odd_side()) is None:
                continue
            errata = errata_on(pair.new, self._sides)
            heading = _HEADINGS.get(cell[2]) if cell else None
            if is_named(name, errata) or (heading and re.search(rf"\b(?:{heading})\b", "\n".join(errata))):
                return None
            values = peers.values[odd]
            return Gap(
                field.summary,
                f"{self._sides[odd].record.id} may have a slip: {values.count(peers.own[not odd])} of the "
                f"{len(values)} {peers.title} there agree with {self._sides[not odd].record.id}, "
                "and no erratum names it",
            )
        return None

    def _stat_peers(self, column: str, pair: Pair[DatasheetRecord]) -> Iterator[_Peers]:
        def values(pairs: Sequence[Pair[DatasheetRecord]]) -> list[list[object]]:
            sides = [each.old for each in pairs], [each.new for each in pairs]
            return [
                [getattr(model, column) for sheet in side for model in (sheet.models or ())[:1]]
                for side in sides
            ]

        if any(len(sheet.models or ()) != 1 for sheet in (pair.old, pair.new)):
            return
        own = [side[0] for side in values([pair])]
        yield _Peers(_TWINS, own, values(self._twins(pair)))
        for family in (each.keyword for each in pair.new.keywords or ()):
            if pair.new.name.upper().startswith(f"{family} "):
                others = (each for each in self._by_faction[pair.new.faction] if each is not pair)
                kin = [each for each in others if each.new.name.upper().startswith(f"{family} ")]
                yield _Peers(f"other {family} datasheets", own, values(kin))

    def _twins(self, pair: Pair[DatasheetRecord]) -> list[Pair[DatasheetRecord]]:
        return [each for each in self._by_name[spelling(pair.new.name)] if each is not pair]

    def _weapon_peers(
        self, title: str, column: str, field: FieldChange, pair: Pair[DatasheetRecord]
    ) -> Iterator[_Peers]:
        def value(weapon: WeaponRecord) -> object:
            if column == "abilities":
                return _held(field, [f"[{str(each).upper()}]" for each in weapon.abilities])
            return getattr(weapon, column)

        sheets, key = (pair.old, pair.new), spelling(title)
        own = [
            [weapon for sheet, weapon in side[key] if sheet is at]
            for side, at in zip(self._weapons, sheets, strict=True)
        ]
        if any(len(side) != 1 for side in own):
            return
        weapons = own[0][0], own[1][0]
        values = [value(weapon) for weapon in weapons]
        namesakes = [
            [
                (sheet, weapon)
                for sheet, weapon in side[key]
                if sheet is not at and weapon.kind == weapons[1].kind
            ]
            for side, at in zip(self._weapons, sheets, strict=True)
        ]
        twins = [
            [value(weapon) for sheet, weapon in side if spelling(sheet.name) == spelling(pair.new.name)]
            for side in namesakes
        ]
        yield _Peers(_TWINS, values, twins)
        if column not in _OF_BEARER:
            others = [[value(weapon) for _, weapon in side] for side in namesakes]
            yield _Peers("other weapons of this name", values, others)
        if column == "skill":
            skills = [
                [each.skill for each in sheet.weapons or () if each.skill and each.name != weapon.name]
                for sheet, weapon in zip(sheets, weapons, strict=True)
            ]
            yield _Peers("other skills of this datasheet", values, skills)

    def _ability_peers(self, field: FieldChange, pair: Pair[DatasheetRecord]) -> Iterator[_Peers]:
        def value(sheet: DatasheetRecord) -> object:
            return _held(field, [str(each) for each in sheet.core_abilities or ()])

        twins = self._twins(pair)
        values = [value(each.old) for each in twins], [value(each.new) for each in twins]
        yield _Peers(_TWINS, (value(pair.old), value(pair.new)), values)

    @cached_property
    def _weapons(self) -> Sequence[dict[str, list[tuple[DatasheetRecord, WeaponRecord]]]]:
        """The weapons of the datasheets that both sides have, by title. Retired units keep stale profiles."""
        found: Sequence[dict[str, list[tuple[DatasheetRecord, WeaponRecord]]]] = (
            defaultdict(list),
            defaultdict(list),
        )
        for pair in self._pairs:
            for side, sheet in zip(found, (pair.old, pair.new), strict=True):
                for weapon in sheet.weapons or ():
                    side[spelling(weapon_title(weapon))].append((sheet, weapon))
        return found


def _move(field: FieldChange) -> tuple[str, str, str]:
    return field.path.casefold(), str(field.old), str(field.new)


def _held(field: FieldChange, members: Sequence[str]) -> tuple[bool, bool]:
    """Whether a set has the member that went, and the one that came."""
    return field.old in members, field.new in members
