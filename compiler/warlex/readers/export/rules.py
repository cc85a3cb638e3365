"""The rules that no one datasheet owns: abilities, stratagems, enhancements and detachment rules."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from warlex.model.base import Edition, Mode, RuleKind
from warlex.model.raw import RawReference, RawRule
from warlex.readers.conventions import make_rule, notes_attached, split_stratagem_type
from warlex.readers.export.armies import MODES, Armies
from warlex.readers.export.edition import is_old_core_stratagem
from warlex.readers.export.folder import Folder
from warlex.readers.export.profiles import read_weapons
from warlex.readers.export.table import Row, by_owner, cells_of, distinct
from warlex.text.normalise import fold

_LONG_ID = 12


class SharedRules:
    """The rules of four tables, and for each table the reference that a datasheet makes to each id."""

    def __init__(self, folder: Folder, armies: Armies, edition: Edition | None) -> None:
        self._folder = folder
        self._armies = armies
        self._edition = edition
        self.rules: list[RawRule] = []
        self.references: dict[str, dict[str, RawReference]] = {}
        self.core_ability_ids: set[str] = set()
        for row in self._rows("Abilities"):
            self._ability(row)
        # A designer's note can have a row of its own, after the rules of its faction.
        by_faction = groupby(self.rules, key=lambda rule: rule.faction)
        self.rules = [rule for _, rules in by_faction for rule in notes_attached(rules)]
        for row in self._rows("Stratagems"):
            self._stratagem(row)
        for row in self._rows("Detachment_abilities"):
            self._add(row, "detachment_rule" if armies.detachment(row) else "army_rule")
        self._enhancements()

    def _rows(self, name: str) -> Iterator[Row]:
        if (table := self._folder.get(name)) is None:
            return
        self.references[name] = {}
        for row in distinct(table.rows, cells_of(*table.columns)):
            if row.text("name"):
                yield row
            else:
                row.report("empty_row", "it has no name")

    def _add(self, row: Row, kind: RuleKind, id_width: int = 9, **fields: Any) -> None:
        prose = fields.pop("prose", None) or row.prose("description")
        if not prose.text:
            row.remark("empty_rule", f"{row['name']} has no text")
        detachment = fields.pop("detachment", None) or self._armies.detachment(row)
        fields.setdefault("mode", self._armies.mode(row))
        rule = make_rule(
            kind,
            row.text("name"),
            prose,
            row.place("description"),
            faction=self._armies.faction(row),
            detachment=detachment,
            flavour=row.prose("legend").text,
            external_id=row.external_id(width=id_width),
            incomplete=not prose.text,
            **fields,
        )
        self.rules.append(rule)
        # One reference serves every datasheet that links to the rule: there are over 100,000 links.
        reference = RawReference(
            name=rule.name or "",
            external_id=rule.external_id,
            mode=rule.mode,
            detachment=rule.detachment,
            place=rule.place,
        )
        self.references[row.table.name].setdefault(row.key("id"), reference)

    def _ability(self, row: Row) -> None:
        if not row["faction_id"]:
            self.core_ability_ids.add(row.key("id"))
        self._add(row, "army_rule" if row["faction_id"] else "core_rule")

    def _stratagem(self, row: Row) -> None:
        label = row.text("type")
        group, category = split_stratagem_type(label) if label and label.endswith("Stratagem") else ("", None)
        if self._edition == "11e" and is_old_core_stratagem(label or ""):
            row.report("old_edition_row", f"{row['name']} is a 10th edition core stratagem", "info")
        elif label and "stratagem" not in label.lower() and not row["cp_cost"]:
            row.remark("not_a_stratagem", f"{row['name']} is a {label}, and is kept as a rule", "info")
            self._add(row, self._other_kind(row), _LONG_ID, label=label)
        else:
            self._add(
                row,
                "stratagem",
                _LONG_ID,
                mode=self._stratagem_mode(row, fold(group)),
                # The type names the detachment too, which serves where that column is blank.
                detachment=group
                if row["faction_id"] and not row["detachment"] and _is_detachment(group)
                else None,
                cp=row.text("cp_cost"),
                category=category,
                label=label,
                turn=row.text("turn"),
                phase=row.text("phase"),
            )

    def _other_kind(self, row: Row) -> RuleKind:
        if self._armies.detachment(row):
            return "detachment_rule"
        return "army_rule" if row["faction_id"] else "core_rule"

    def _stratagem_mode(self, row: Row, group: str) -> Mode:
        if row["detachment"] or group in ("", "core"):
            return self._armies.mode(row)
        # What is neither core nor a faction's comes with a mission pack, as New Orders does.
        return MODES.get(group, "standard" if row["faction_id"] else "mission")

    def _enhancements(self) -> None:
        rows = list(self._rows("Enhancements"))
        owners = {row.key("id"): row for row in rows}
        weapons = by_owner(self._folder.get("Enhancements_wargear"), "enhancement_id", owners, "enhancement")
        for row in rows:
            prose = row.prose("description")
            if attachments := row.text("support_leader"):
                prose = replace(prose, notes=(*prose.notes, attachments))
            self._add(
                row,
                "enhancement",
                _LONG_ID,
                prose=prose,
                points=row.text("cost"),
                label="Upgrade" if row.flag("upgrade") else None,
                weapons=read_weapons(weapons.get(row.key("id"), [])),
            )


def _is_detachment(group: str) -> bool:
    return fold(group) not in ("", "core", "core stratagem", *MODES)
