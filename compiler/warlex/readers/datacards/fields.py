"""The fields that the format is known to have, so that a new one is reported and not silently ignored."""

import re
from collections.abc import Iterable, Iterator

from warlex.readers.datacards.document import Document, Node
from warlex.text.diagnostics import Diagnostic

_RULE = "name rules source cardType"
_RULE_PART = "order type title subTitle text imageUrl"
_ABILITY = "name description restriction"
_IN_DETACHMENT = "id name cost fluff source cardType faction_id detachment detachment_id detachment_faction"
_PROFILE = "name range attacks skill strength ap damage keywords"
# The fields of the objects at each path. Those that only style a card or repeat another are not read.
_KNOWN = {
    "": "id name source updated compatibleDataVersion cardType isCombatPatrol parent_id parent_name colours "
    "datasheets detachments enhancements rules stratagems sections faqs keywords",
    "/datasheets": "id name source cardType faction_id factions fluff legends imperialArmour baseSize stats "
    "keywords modelKeywords abilities rangedWeapons meleeWeapons composition loadout wargear wargearOptions "
    "points additionalCost leader support attachesTo transport",
    "/datasheets/stats": "name m t sv w ld oc showName showDamagedMarker",
    "/datasheets/modelKeywords": "name keywords",
    "/datasheets/points": "cost models keyword faction detachment",
    "/datasheets/additionalCost": "cost afterSelections",
    "/datasheets/attachesTo": "type target targetType requiresDetachment excludesDetachment requiresKeyword",
    "/datasheets/wargearOptions": "instruction options",
    "/datasheets/wargearOptions/options": "name cost",
    **{f"/datasheets/{kind}Weapons": "profiles abilities" for kind in ("ranged", "melee")},
    **{f"/datasheets/{kind}Weapons/profiles": _PROFILE for kind in ("ranged", "melee")},
    **{f"/datasheets/{kind}Weapons/abilities": _ABILITY for kind in ("ranged", "melee")},
    **{
        f"/datasheets/abilities/{kind}": _ABILITY
        for kind in ("core", "faction", "other", "wargear", "special")
    },
    "/datasheets/abilities/primarch": "name abilities",
    "/datasheets/abilities/primarch/abilities": _ABILITY,
    "/datasheets/abilities/invul": "value info",
    "/datasheets/abilities/damaged": "range description",
    "/detachments": "id name faction detachmentPoints detachmentPointsOverrides forceDisposition "
    "forceDispositions",
    "/detachments/detachmentPointsOverrides": "faction detachmentPoints",
    "/enhancements": f"{_IN_DETACHMENT} description keywords excludes equipableByNonCharacter",
    "/stratagems": f"{_IN_DETACHMENT} type turn phase when trigger target effect restrictions",
    "/rules": "army detachment",
    "/rules/army": _RULE,
    "/rules/army/rules": _RULE_PART,
    "/rules/detachment": "detachment detachment_id faction rules",
    "/rules/detachment/rules": _RULE,
    "/rules/detachment/rules/rules": _RULE_PART,
    "/sections": "id name order containers",
    "/sections/containers": "id type order title subTitle components behaviour stratagem_id",
    "/sections/containers/components": _RULE_PART,
    "/faqs": "id order publication targets question answer errataHeader errataText",
    "/keywords": "key name nameLoc description descriptionLoc matchType appliesTo",
}
_FIELDS = {path: frozenset(names.split()) for path, names in _KNOWN.items()}
# The reader takes any kind of ability, and reports a new kind itself.
_OPEN = "/datasheets/abilities"
TAG_FLAG = re.compile(r"is([A-Z][a-z]+)")


def unknown_fields(documents: Iterable[Document]) -> list[Diagnostic]:
    """One warning for each unknown field, at the first place where any of the files has it."""
    first: dict[str, Node] = {}
    for document in documents:
        for path, node in _unknown(document.root, ""):
            first.setdefault(path, node)
    return [
        node.diagnostic("unknown_field", f"the field {path} is new to warlex, and is not read")
        for path, node in first.items()
    ]


def _unknown(node: Node, path: str) -> Iterator[tuple[str, Node]]:
    for item in node if isinstance(node.value, list) else [node]:
        for name in sorted(item.fields):
            inner = f"{path}/{name}"
            if inner in _FIELDS or inner == _OPEN:
                yield from _unknown(item[name], inner)
            elif path != _OPEN and name not in _FIELDS[path] and not _is_tag(path, name):
                yield inner, item[name]


def _is_tag(path: str, name: str) -> bool:
    """Whether a field such as `isAura` is a tag of a rule's name."""
    is_rule = "abilities" in path or path in ("/enhancements", "/rules/army", "/rules/detachment/rules")
    return is_rule and TAG_FLAG.fullmatch(name) is not None
