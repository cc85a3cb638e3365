"""The units that a leader or a support unit can join: from `attachesTo`, and from the printed list."""

import re
from dataclasses import replace
from typing import NamedTuple

from warlex.model.raw import RawReference, RawRule
from warlex.readers.conventions import is_lead_in, make_rule
from warlex.readers.datacards.document import Node
from warlex.readers.datacards.markdown import prose
from warlex.text.normalise import fold

# The printed list has lost the line break that ends it.
_AFTER_LIST = re.compile(r"(?<=\*\*) {2,}")
_TYPES = ("leader", "support")


class Attachments(NamedTuple):
    leads: tuple[RawReference, ...] | None
    supports: tuple[RawReference, ...] | None
    # What is printed after the lists.
    rules: list[RawRule]


def read_attachments(sheet: Node) -> Attachments:
    special = sheet["abilities"]["special"]
    support = next((node["description"] for node in special if is_support(node)), sheet["support"])
    for entry in sheet["attachesTo"]:
        if entry["type"].text not in _TYPES:
            message = f"{entry.pointer} is left out: its type is neither leader nor support"
            entry.remark("unknown_type", message)
    leads, leader_rules = _units(sheet["leader"], _entries(sheet, "leader"))
    supports, support_rules = _units(support, _entries(sheet, "support"))
    return Attachments(leads, supports, leader_rules + support_rules)


def is_support(ability: Node) -> bool:
    """Whether an ability is the list of units that a support unit can join."""
    lead_in = prose(ability["description"].english).text.partition("\n")[0]
    return fold(ability.name) == "support" and is_lead_in(lead_in)


def _entries(sheet: Node, type_: str) -> list[RawReference]:
    """One reference for each target. A target has an entry for each detachment in which it is allowed."""
    found: dict[str, RawReference] = {}
    for entry in sheet["attachesTo"]:
        if entry["type"].text == type_ and (target := entry["target"].text):
            new = RawReference(
                name=target,
                only_in=_names(entry["requiresDetachment"]),
                not_in=_names(entry["excludesDetachment"]),
                with_keyword=entry["requiresKeyword"].text,
                place=entry.place,
            )
            found[target] = _either(found[target], new) if target in found else new
    return list(found.values())


def _names(node: Node) -> tuple[str, ...]:
    return tuple(filter(None, (name.text for name in (node if isinstance(node.value, list) else [node]))))


def _either(one: RawReference, other: RawReference) -> RawReference:
    """A reference that holds wherever one of two does."""
    only_in = tuple(dict.fromkeys(one.only_in + other.only_in)) if one.only_in and other.only_in else ()
    not_in = tuple(
        name
        for name in dict.fromkeys(one.not_in + other.not_in)
        if all(name in each.not_in or (each.only_in and name not in each.only_in) for each in (one, other))
    )
    keyword = one.with_keyword if one.with_keyword == other.with_keyword else None
    return one.model_copy(update={"only_in": only_in, "not_in": not_in, "with_keyword": keyword})


def _units(node: Node, entries: list[RawReference]) -> tuple[tuple[RawReference, ...] | None, list[RawRule]]:
    """The entries and then the printed list, which can add Legends units; and the rule after the list."""
    words = prose(_AFTER_LIST.sub("\n", node.english))
    lines = words.text.split("\n")
    names = []
    if has_list := is_lead_in(lines[0]):
        del lines[0]
        while lines and lines[0].startswith("- "):
            names.append(lines.pop(0).strip("-* "))
    text = "\n".join(lines)
    rules = [make_rule("leader", None, replace(words, text=text), node.place)] if text else []
    if has_list and not names and not entries:
        node.remark("unit_list_lost", f"{node.pointer} has no list of units after its opening words")
        return None, rules
    return (*entries, *(RawReference(name=name, place=node.place) for name in names)), rules
