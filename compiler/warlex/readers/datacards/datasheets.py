"""One datasheet of a faction file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from warlex.model.base import Mode, RuleKind
from warlex.model.factions import chapter_name
from warlex.model.raw import RawDatasheet, RawKeyword, RawReference, RawRule
from warlex.readers.conventions import (
    damaged_name,
    joined,
    make_rule,
    notes_attached,
    regroup,
    wargear_options,
)
from warlex.readers.datacards.attachments import is_support, read_attachments
from warlex.readers.datacards.document import Node
from warlex.readers.datacards.fields import TAG_FLAG
from warlex.readers.datacards.markdown import prose
from warlex.readers.datacards.profiles import (
    WEAPON_LISTS,
    read_models,
    read_prices,
    read_wargear,
    read_weapons,
    save_doubts,
)
from warlex.readers.markup import Prose
from warlex.text.diagnostics import Diagnostic
from warlex.text.normalise import fold

WEAPON_RULE = "Wargear profile"
# The export's type for each list of abilities.
_ABILITY_LISTS = {"other": "Datasheet", "wargear": "Wargear", "special": "Special"}
_OTHER_LISTS = ("core", "faction", "primarch", "invul", "damaged")
# Options and leader lists have lost their line breaks.
_BEFORE_FOOTNOTE = re.compile(
    r"(?<!\s\*)(?<!:\*\*)\s{1,20}(?=\*+ \*?[A-Z]|\*+[A-Z][a-z][^*]*(?:\*\.?)?\s*$|\* \*\*)"
)


def read_datasheet(sheet: Node, faction: str, mode: Mode) -> RawDatasheet:
    abilities = sheet["abilities"]
    keywords = list(_keywords(sheet))
    chapter = chapter_name(keyword.keyword for keyword in keywords if keyword.is_faction)
    attachments = read_attachments(sheet)
    return RawDatasheet(
        name=sheet.name,
        faction=faction,
        subfaction=chapter if faction == "Space Marines" else None,
        mode=mode,
        legends=bool(sheet["legends"]),
        flavour=prose(sheet["fluff"].english).text or None,
        models=read_models(sheet) or None,
        weapons=read_weapons(sheet),
        wargear=read_wargear(sheet),
        prices=read_prices(sheet) or None,
        keywords=tuple(keywords) or None,
        core_abilities=tuple(map(_reference, abilities["core"])),
        army_rules=tuple(map(_reference, abilities["faction"])),
        rules=(
            *notes_attached(_abilities(abilities)),
            *_weapon_rules(sheet),
            *_composition_and_loadout(sheet),
            *_section("transport", sheet["transport"]),
            *attachments.rules,
            *_section("damaged", abilities["damaged"]["description"], abilities["damaged"]["range"]),
            *_options(sheet["wargear"]),
        ),
        leads=attachments.leads,
        supports=attachments.supports,
        diagnostics=tuple(save_doubts(sheet)),
        external_id=sheet["id"].text,
        place=sheet.place,
    )


def _keywords(sheet: Node) -> Iterator[RawKeyword]:
    """`keywords` has those of any model, and `modelKeywords` says which are not on every model."""
    own = [
        RawKeyword(keyword=keyword.text, model=model.name, place=keyword.place)
        for model in sheet["modelKeywords"]
        for keyword in model["keywords"]
        if keyword.text
    ]
    not_shared = {fold(keyword.keyword) for keyword in own}
    for key in ("keywords", "factions"):
        for keyword in sheet[key]:
            if keyword.text and (key == "factions" or fold(keyword.text) not in not_shared):
                yield RawKeyword(keyword=keyword.text, is_faction=key == "factions", place=keyword.place)
    yield from own


def tagged_name(node: Node) -> str:
    """A rule's name as it is printed, with the tags that flags such as `isAura` stand for."""
    name = node.name
    flags = (TAG_FLAG.fullmatch(key) for key in sorted(node.fields) if node[key].value is True)
    tags = [flag[1] for flag in flags if flag and not re.search(rf"\([^)]*\b{flag[1]}\b", name)]
    return f"{name} ({', '.join(tags)})" if tags else name


def _reference(node: Node) -> RawReference:
    if isinstance(node.value, str):
        return RawReference(name=node.text or "", place=node.place)
    restriction = (node["restriction"].text or "").strip("()")
    return RawReference(name=f"{node.name} ({restriction})" if restriction else node.name, place=node.place)


def _ability(node: Node, label: str) -> RawRule:
    words = prose(node["description"].english)
    lost = lost_ending(node, words)
    incomplete = bool(lost) or not words.text
    return make_rule(
        "ability", tagged_name(node), words, node.place, label=label, incomplete=incomplete, diagnostics=lost
    )


def lost_ending(node: Node, words: Prose) -> tuple[Diagnostic, ...]:
    """A text that ends in a colon has lost what it introduces, which is usually a weapon's profile."""
    message = f"{node.name} is incomplete: the file lacks what its last sentence introduces"
    return (node.diagnostic("missing_text", message),) if words.text.endswith(":") else ()


def _abilities(abilities: Node) -> Iterator[RawRule]:
    for key, label in _ABILITY_LISTS.items():
        yield from (_ability(node, label) for node in abilities[key] if not is_support(node))
    for group in abilities["primarch"]:
        yield from (_ability(node, group.name) for node in group["abilities"])
    for key in sorted(abilities.fields - {*_ABILITY_LISTS, *_OTHER_LISTS}):
        if unknown := abilities[key]:
            unknown.remark(
                "unknown_type", f"{unknown.pointer} is a kind of ability that warlex does not know"
            )
        if isinstance(unknown.value, list):
            yield from (_ability(node, key) for node in unknown)


def _weapon_rules(sheet: Node) -> Iterator[RawRule]:
    """The rules of this unit's own weapon abilities, which the file repeats under each weapon."""
    nodes = (node for key in WEAPON_LISTS for weapon in sheet[key] for node in weapon["abilities"])
    rules = [_ability(node, WEAPON_RULE) for node in nodes]
    yield from {(rule.name, rule.text): rule for rule in rules}.values()


def _section(kind: RuleKind, node: Node, wounds: Node | None = None) -> Iterator[RawRule]:
    if (words := prose(node.english)).text:
        yield make_rule(kind, None if wounds is None else damaged_name(wounds.text or ""), words, node.place)


def _composition_and_loadout(sheet: Node) -> Iterator[RawRule]:
    """A newer datasheet can have its loadout as a last row of its composition."""
    rows: list[Node] = []
    loadouts = [sheet["loadout"]] if sheet["loadout"].text else []
    for row in sheet["composition"]:
        (loadouts if "equipped with:" in row.english else rows).append(row)
    counts = [prose(row.english) for row in rows]
    equipment = joined(list(dict.fromkeys(prose(row.english) for row in loadouts)))
    composition, loadout = regroup([words.text for words in counts], equipment.text)
    if composition:
        yield make_rule(
            "composition", None, replace(joined(counts), text=composition), sheet["composition"].place
        )
    if loadout:
        yield make_rule("loadout", None, replace(equipment, text=loadout), loadouts[0].place)


def _options(wargear: Node) -> Iterator[RawRule]:
    parts = [(node, part) for node in wargear for part in _BEFORE_FOOTNOTE.split(node.english)]
    for group, words in wargear_options([prose(part) for _, part in parts]):
        yield make_rule("wargear_option", None, words, parts[group[0]][0].place)
