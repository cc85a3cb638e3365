"""The names that each rule of a snapshot can use: its datasheet's, then its faction's, then the rest.

The compiler and a loaded corpus both get their names here, so a text means the same to both.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from warlex.model.base import Listing
from warlex.model.names import Names
from warlex.model.records import DatasheetRecord, RuleRecord

_ABILITY_KINDS = ("ability", "army_rule", "detachment_rule", "enhancement")
# A stat line can stand for several sorts of model, which only the composition names.
_MODEL = re.compile(
    r"(?:^- |, | and )[\d-]+ ([A-Z][^\n,*(–]*?)(?= models?\b| and \d| –| ?[,*(]|\.?$)", re.MULTILINE
)
_DEFINING_KINDS = ("army_rule", "detachment_rule")


class Scopes:
    """The `Names` of a snapshot, of its factions and of its datasheets. Each is built once."""

    def __init__(
        self,
        datasheets: Sequence[DatasheetRecord],
        rules: Sequence[RuleRecord],
        listings: Sequence[Listing] = (),
    ) -> None:
        self.snapshot = _names(datasheets, rules, None, listings)
        self._listings = listings
        self._datasheets = {sheet.id: sheet for sheet in datasheets}
        self._rules_of_faction: dict[str | None, list[RuleRecord]] = defaultdict(list)
        self._rules_of_owner: dict[str | None, list[RuleRecord]] = defaultdict(list)
        for rule in rules:
            self._rules_of_faction[rule.faction].append(rule)
            self._rules_of_owner[rule.owner_id].append(rule)
        self._of_faction: dict[str, Names] = {}
        self._of_datasheet: dict[str, Names] = {}

    def faction(self, faction: str) -> Names:
        if faction not in self._of_faction:
            sheets = [sheet for sheet in self._datasheets.values() if sheet.faction == faction]
            listings = [listing for listing in self._listings if listing.faction == faction]
            self._of_faction[faction] = _names(
                sheets, self._rules_of_faction[faction], self.snapshot, listings
            )
        return self._of_faction[faction]

    def datasheet(self, datasheet_id: str) -> Names:
        if datasheet_id not in self._of_datasheet:
            sheet, rules = self._datasheets[datasheet_id], self._rules_of_owner[datasheet_id]
            self._of_datasheet[datasheet_id] = _names([sheet], rules, self.faction(sheet.faction))
        return self._of_datasheet[datasheet_id]

    def rule(self, rule: RuleRecord) -> Names:
        """The names with which a rule is compiled."""
        if rule.owner_id in self._datasheets:
            return self.datasheet(rule.owner_id)
        return self.faction(rule.faction) if rule.faction else self.snapshot


def _names(
    sheets: Sequence[DatasheetRecord],
    rules: Sequence[RuleRecord],
    parent: Names | None,
    listings: Sequence[Listing] = (),
) -> Names:
    army_rules = (link.name for sheet in sheets for link in sheet.army_rules or ())
    return Names(
        # A datasheet has its own name for a keyword.
        keywords=frozenset(keyword.keyword for sheet in sheets for keyword in sheet.keywords or ())
        | {name.upper() for listing in listings for name in listing.names},
        weapons=frozenset(
            weapon.name for owners in (sheets, rules) for owner in owners for weapon in owner.weapons or ()
        ),
        units=frozenset(sheet.name for sheet in sheets)
        | {model.name for sheet in sheets for model in sheet.models or ()}
        | {
            name
            for rule in rules
            if rule.kind == "composition"
            for name in _MODEL.findall(rule.source_wording.text)
        },
        abilities=_rule_names(rules, _ABILITY_KINDS).union(army_rules),
        stratagems=_rule_names(rules, ("stratagem",)),
        definitions=frozenset(rule.source_wording.text for rule in rules if rule.kind in _DEFINING_KINDS),
        keyword_sets=frozenset(
            "\t".join(sorted({sheet.name.upper(), *(k.keyword for k in sheet.keywords or ())}))
            for sheet in sheets
        ),
        parent=parent,
    )


def _rule_names(rules: Iterable[RuleRecord], kinds: tuple[str, ...]) -> frozenset[str]:
    return frozenset(rule.name for rule in rules if rule.name and rule.kind in kinds)
