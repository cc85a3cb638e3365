"""What a reader finds in a file: strings as printed, each with its place.

Rule text is in the normal form of `warlex.text.normalise`, with the keywords that the markup shows in
capitals. Names keep their spelling. None means that the source does not say; an empty tuple, that it says
there are none.
"""

from typing import Literal

from warlex.model.base import Edition, Holding, Listing, Mode, Place, Record, RuleKind, Source
from warlex.text.diagnostics import Diagnostic
from warlex.text.losses import Loss


class RawInvulnerable(Record):
    """An invulnerable save, with the footnote that limits it. A source can give the footnote alone."""

    value: str | None
    note: str | None = None


class RawModel(Record):
    """One stat line."""

    name: str | None
    move: str | None
    toughness: str | None
    save: str | None
    wounds: str | None
    leadership: str | None
    oc: str | None
    invulnerable: tuple[RawInvulnerable, ...] | None = None
    base_size: str | None = None
    place: Place


class RawWeapon(Record):
    """One row of a weapon table. `name` is without the profile and the abilities."""

    name: str
    profile: str | None = None
    kind: Literal["ranged", "melee"]
    range: str | None
    attacks: str | None
    skill: str | None
    strength: str | None
    ap: str | None
    damage: str | None
    abilities: tuple[str, ...] = ()
    # The dice results that select this profile, such as "1-2".
    dice: str | None = None
    place: Place


class RawPrice(Record):
    """One row of a points table: "5 models" or "per flamer", under a heading such as YOUR 3RD+ UNIT COSTS."""

    description: str
    points: str
    heading: str | None = None
    place: Place


class RawKeyword(Record):
    """A keyword of the whole unit or of one named model, everywhere or only in some armies."""

    keyword: str
    is_faction: bool = False
    model: str | None = None
    only_in: tuple[str, ...] = ()
    place: Place


class RawReference(Record):
    """The name of something that is defined elsewhere."""

    name: str
    external_id: str | None = None
    mode: Mode | None = None
    detachment: str | None = None
    # The chapters or detachments to which the reference is limited.
    only_in: tuple[str, ...] = ()
    # The detachments in which it does not hold, and a keyword that the named unit must have.
    not_in: tuple[str, ...] = ()
    with_keyword: str | None = None
    place: Place


class RawRule(Record):
    """One rule. A wargear option with its list is one rule; so is a datasheet's whole composition."""

    kind: RuleKind
    # With its tags, as in "Dread Hymn (Aura)". None where the source gives no name.
    name: str | None
    text: str
    mode: Mode = "standard"
    # None for core rules and core stratagems. A datasheet's own rules take the datasheet's faction.
    faction: str | None = None
    detachment: str | None = None
    cp: str | None = None
    points: str | None = None
    # A stratagem's category, such as "Battle Tactic".
    category: str | None = None
    # The heading or type under which the source files the rule, such as "WARGEAR ABILITIES".
    label: str | None = None
    # A core rule's section number, such as "13.08".
    number: str | None = None
    # The source's own summary of when a stratagem is used.
    turn: str | None = None
    phase: str | None = None
    # The title of the rule that a FAQ or an erratum is about.
    about: str | None = None
    flavour: str | None = None
    examples: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    only_in: tuple[str, ...] = ()
    # The weapons that an enhancement brings.
    weapons: tuple[RawWeapon, ...] = ()
    # Repairs and doubts that concern this rule; they follow it into the corpus.
    diagnostics: tuple[Diagnostic, ...] = ()
    # Set where the source is known to have lost part of the text, so that it never counts as compiled.
    incomplete: bool = False
    # Where, if the reader can tell.
    losses: tuple[Loss, ...] = ()
    external_id: str | None = None
    place: Place


class RawDatasheet(Record):
    """One datasheet, as far as one source shows it."""

    name: str
    faction: str
    # The chapter or the like whose own datasheet this is, such as Black Templars.
    subfaction: str | None = None
    mode: Mode = "standard"
    legends: bool | None = None
    role: str | None = None
    book: str | None = None
    flavour: str | None = None
    models: tuple[RawModel, ...] | None = None
    weapons: tuple[RawWeapon, ...] | None = None
    # All the wargear that the unit can have, where the source lists it apart from the profiles.
    wargear: tuple[RawReference, ...] = ()
    prices: tuple[RawPrice, ...] | None = None
    keywords: tuple[RawKeyword, ...] | None = None
    # With their values, as in "Deadly Demise D3".
    core_abilities: tuple[RawReference, ...] | None = None
    army_rules: tuple[RawReference, ...] | None = None
    rules: tuple[RawRule, ...] = ()
    # The kinds of rule that this source cannot show for this datasheet.
    unknown_rules: tuple[RuleKind, ...] = ()
    leads: tuple[RawReference, ...] | None = None
    supports: tuple[RawReference, ...] | None = None
    led_by: tuple[RawReference, ...] | None = None
    stratagems: tuple[RawReference, ...] | None = None
    enhancements: tuple[RawReference, ...] | None = None
    detachment_rules: tuple[RawReference, ...] | None = None
    # Doubts that concern this datasheet; they follow it into the corpus.
    diagnostics: tuple[Diagnostic, ...] = ()
    external_id: str | None = None
    place: Place


class RawDetachment(Record):
    """A detachment. One that only its rules name needs no record of its own."""

    name: str
    faction: str
    subfaction: str | None = None
    mode: Mode = "standard"
    detachment_points: str | None = None
    # Pairs of a chapter and what the detachment costs for it.
    chapter_points: tuple[tuple[str, str], ...] = ()
    force_dispositions: tuple[str, ...] = ()
    flavour: str | None = None
    external_id: str | None = None
    place: Place


class RawAmendment(Record):
    """A user's wording for the rules that have this id or name, where their text is the one expected."""

    rule: str
    edition: Edition | None
    expected: str
    text: str
    reason: str
    place: Place


class Reading(Record):
    """All that a reader found in one file, or in one folder of tables."""

    sources: tuple[Source, ...]
    # From evidence in the files alone; folder names and options are the build's business.
    edition: Edition | None
    date: str | None = None
    datasheets: tuple[RawDatasheet, ...] = ()
    detachments: tuple[RawDetachment, ...] = ()
    rules: tuple[RawRule, ...] = ()
    holdings: tuple[Holding, ...] = ()
    listings: tuple[Listing, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
