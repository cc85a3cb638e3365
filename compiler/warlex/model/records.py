"""The records of a compiled corpus. None means unknown; an empty tuple means that there are none."""

from typing import Literal, Self

from pydantic import JsonValue

from warlex.model.base import Edition, Holding, Listing, Mode, Place, Record, RuleKind, Source
from warlex.model.compiled import CompiledText, NameTags
from warlex.model.values import CoreAbility, Dice, OtherWeaponAbility, WeaponAbility
from warlex.text.diagnostics import Diagnostic

# The `condition` of each of several prices for one size, where the source does not say when each applies.
UNSTATED_CONDITION = "condition not stated"

# A `part` is a named section of a rule, an `ability` one that a rule gives out, and a `rule` the rule itself.
TermSort = Literal[
    "state", "resource", "verb", "option_set", "option", "range", "area", "part", "ability", "rule"
]


class InvulnerableSave(Record):
    """An invulnerable save. `rule_id` names the footnote that limits it, where there is one."""

    value: int
    against: Literal["ranged", "melee"] | None = None
    conditional: bool = False
    rule_id: str | None = None
    # What the footnote excludes, such as a model that has no stat line of its own.
    excluding: str | None = None


class ModelRecord(Record):
    """One stat line. `printed` keeps each cell that says more than its number, such as 20+" or a dash."""

    name: str
    move: int | None
    toughness: int | None
    save: int | None
    wounds: int | None
    leadership: int | None
    oc: int | None
    invulnerable_saves: tuple[InvulnerableSave, ...] | None
    base_size: str | None = None
    printed: dict[str, str] = {}
    provenance: tuple[Place, ...]


class WeaponRecord(Record):
    """One weapon profile. `printed` keeps each cell that is no number or dice, such as N/A."""

    id: str
    name: str
    profile: str | None
    kind: Literal["ranged", "melee"]
    range: int | None
    attacks: int | Dice | None
    skill: int | None
    strength: int | Dice | None
    ap: int | None
    damage: int | Dice | None
    abilities: tuple[WeaponAbility | OtherWeaponAbility, ...]
    printed: dict[str, str] = {}
    provenance: tuple[Place, ...]


class Price(Record):
    """A price in points. `condition` is None for the plain price."""

    models: int | None
    points: int
    description: str
    condition: str | None = None
    # Which of an army's units of this datasheet pay it, counting from 1.
    first_unit: int | None = None
    last_unit: int | None = None
    # The wargear or model for each of which it is added.
    per_item: str | None = None
    provenance: tuple[Place, ...]


class Keyword(Record):
    """A keyword, in capitals, of the whole unit or of one model."""

    keyword: str
    is_faction: bool
    model: str | None = None
    only_in: tuple[str, ...] = ()


class Link(Record):
    """A name and the record that it means. `id` is None when the snapshot does not hold that record."""

    name: str
    id: str | None
    # The chapters or detachments to which the link is limited, and the detachments in which it does not hold.
    only_in: tuple[str, ...] = ()
    not_in: tuple[str, ...] = ()
    # A keyword that the named unit must have.
    with_keyword: str | None = None


class Term(Record):
    """A name that a rule defines, in lower case. `span` is where its preferred wording introduces it."""

    id: str
    name: str
    sort: TermSort | None
    span: tuple[int, int] | None
    provenance: tuple[Place, ...]

    def title_in(self, rule_name: str | None, text: str) -> str:
        """The name as it is written in its rule, which has this name and text."""
        if rule_name and rule_name.lower() == self.name:
            return rule_name
        return " ".join(text[slice(*self.span or (0, 0))].split()) or self.name


class TermUse(Record):
    """A name in a wording's IR, with its term and that term's rule.

    Both are null if no definition is in scope, or if several fit equally.
    """

    name: str
    term_id: str | None
    defined_by: str | None
    # Where the text has the name.
    spans: tuple[tuple[int, int], ...] = ()


class Amendment(Record):
    """Marks a wording as a user's own, and says why they wrote it."""

    reason: str


class Wording(CompiledText):
    """One way in which the sources, or an amendment, word a rule."""

    number: int
    preferred: bool
    amendment: Amendment | None = None
    # The weapons that the text names.
    items: tuple[Link, ...] = ()
    term_uses: tuple[TermUse, ...] = ()
    provenance: tuple[Place, ...]


class RuleRecord(Record):
    """A rule with all its wordings, the preferred one first."""

    id: str
    kind: RuleKind
    mode: Mode
    faction: str | None
    # The datasheet or detachment that has the rule.
    owner: str | None
    owner_id: str | None
    name: str | None
    tags: NameTags = NameTags()
    cp: int | None = None
    points: int | None = None
    category: str | None = None
    label: str | None = None
    number: str | None = None
    turn: str | None = None
    phase: str | None = None
    about: str | None = None
    flavour: str | None = None
    examples: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    only_in: tuple[str, ...] = ()
    weapons: tuple[WeaponRecord, ...] = ()
    external_ids: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    wordings: tuple[Wording, ...]

    @property
    def source_wording(self) -> Wording:
        """The wording that would be preferred if there were no amendment."""
        return next(wording for wording in self.wordings if wording.amendment is None)

    def unamended(self) -> Self:
        if self.wordings[0].amendment is None:
            return self
        best = self.source_wording.model_copy(update={"preferred": True})
        return self.model_copy(update={"wordings": (best, *self.wordings[2:])})


class DatasheetRecord(Record):
    """A datasheet. Its own rules are the rules whose `owner_id` is its id."""

    id: str
    faction: str
    subfaction: str | None = None
    name: str
    mode: Mode
    legends: bool | None
    role: str | None = None
    book: str | None = None
    flavour: str | None = None
    models: tuple[ModelRecord, ...] | None
    weapons: tuple[WeaponRecord, ...] | None
    # Wargear that the sources name but give no profile for. If there is any, `weapons` is incomplete.
    unknown_weapons: tuple[str, ...] = ()
    prices: tuple[Price, ...] | None
    keywords: tuple[Keyword, ...] | None
    core_abilities: tuple[CoreAbility, ...] | None
    army_rules: tuple[Link, ...] | None
    # The kinds of rule that no source could show for this datasheet.
    unknown_rules: tuple[RuleKind, ...] = ()
    leads: tuple[Link, ...] | None = None
    supports: tuple[Link, ...] | None = None
    led_by: tuple[Link, ...] | None = None
    # What the sources list for this datasheet. A missing entry proves nothing.
    stratagems: tuple[Link, ...] | None = None
    enhancements: tuple[Link, ...] | None = None
    detachment_rules: tuple[Link, ...] | None = None
    external_ids: tuple[str, ...] = ()
    provenance: tuple[Place, ...]


class DetachmentRecord(Record):
    """A detachment. Its rules, enhancements and stratagems are the rules whose `owner_id` is its id."""

    id: str
    faction: str
    subfaction: str | None = None
    name: str
    mode: Mode
    detachment_points: int | None = None
    chapter_points: dict[str, int] = {}
    force_dispositions: tuple[str, ...] = ()
    flavour: str | None = None
    external_ids: tuple[str, ...] = ()
    provenance: tuple[Place, ...]


class Parameter(Record):
    """A number or switch of an edition, with the core rule and the sentence that give it."""

    name: str
    value: JsonValue
    rule_id: str
    wording: int
    span: tuple[int, int]
    provenance: tuple[Place, ...]


class SnapshotRecord(Record):
    """One edition at one date, complete in itself."""

    id: str
    edition: Edition
    date: str | None
    sources: tuple[Source, ...]
    holdings: tuple[Holding, ...]
    listings: tuple[Listing, ...] = ()
    datasheets: tuple[DatasheetRecord, ...]
    detachments: tuple[DetachmentRecord, ...]
    rules: tuple[RuleRecord, ...]
    parameters: tuple[Parameter, ...]
    diagnostics: tuple[Diagnostic, ...]

    def unamended(self) -> Self:
        """The snapshot with its rules as the sources alone word them."""
        amendments = (rule.wordings[0] for rule in self.rules if rule.wordings[0].amendment)
        paths = {place.path for wording in amendments for place in wording.provenance}
        rules = tuple(rule.unamended() for rule in self.rules)
        diagnostics = tuple(found for found in self.diagnostics if found.path not in paths)
        return self.model_copy(update={"rules": rules, "diagnostics": diagnostics})
