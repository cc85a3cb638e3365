"""The site's army filters, which say in which chapters and detachments a part of a page applies."""

import json
import re
from dataclasses import dataclass, field
from string import capwords

from warlex.model.factions import chapter_name
from warlex.model.raw import RawDetachment
from warlex.readers.html.tree import classes, inside, words
from warlex.readers.markup import Element
from warlex.text.normalise import fold, tidy

_BITS = re.compile(r"_wahaFBits\s*=\s*(\{[^;]*\})")
_MASK = re.compile(r"(\w\w):([0-9a-fA-F]{1,64})")
_CHAPTER_GROUP = "CH"
_NO_SUPPLEMENT = "C0"


@dataclass
class _Group:
    """One drop-down or list of tick boxes: its choices by code, without those of Boarding Actions."""

    names: dict[str, str] = field(default_factory=dict)
    of_detachments: bool = False


class Filters:
    """10th edition marks an element with a class for each choice; 11th, with a bit mask for each group."""

    def __init__(self, root: Element, source: str) -> None:
        self._groups: dict[str, _Group] = {}
        self._choices: dict[str, Element] = {}
        self._bits = _bits(source)
        group = None
        for select in root.iter("select"):
            if found := re.search(r"\bFilterSelect(\w\w)\b", select.get("class", "")):
                group = found[1]
                for option in select.iter("option"):
                    self._add(group, option.get("value", group), _spelling(option.text or ""), option)
        for label in root.iterfind(".//label[@data-det-name]"):
            group = label.get("data-det-group", "")
            self._add(group, label.get("data-det-code", ""), tidy(label.get("data-det-name", "")), label)
        # The detachments are the last filter of a page.
        if group in self._groups and group != _CHAPTER_GROUP:
            self._groups[group].of_detachments = True

    def _add(self, group: str, code: str, name: str, choice: Element) -> None:
        if code != group:
            self._choices[fold(name)] = choice
            if "dropShowBoardingActions" not in classes(choice):
                self._groups.setdefault(group, _Group()).names[code] = name

    def only_in(
        self, element: Element, card: Element | None = None, detachments: bool = False
    ) -> tuple[str, ...]:
        """The chapters or the like to which an element is limited, beyond its card's own limits.

        With `detachments`, the detachments to which it is limited, if no chapter limits it.
        """
        for code, group in self._groups.items():
            if group.of_detachments and not detachments:
                continue
            chosen = self._chosen(element, code)
            base = (card is not None and self._chosen(card, code)) or group.names.keys()
            if chosen and _NO_SUPPLEMENT not in chosen and not chosen >= base:
                return tuple(sorted(group.names[choice] for choice in chosen))
        return ()

    def _chosen(self, element: Element, group: str) -> set[str]:
        """The choices under which an element shows. Empty if it is not marked for that group."""
        codes, bits = self._groups[group].names, self._bits.get(group, {})
        for marked in (element, *element.iterancestors()):
            if mask := int(dict(_MASK.findall(marked.get("data-f", ""))).get(group, "0"), 16):
                return {code for code in codes if code in bits and mask >> bits[code] & 1}
            if chosen := {code for code in codes if group + code in classes(marked)}:
                return chosen
        return set()

    def detachment(self, detachment: RawDetachment, element: Element) -> RawDetachment:
        """A detachment with what the filters know of it, and of an element that belongs to it."""
        choice = self._choices.get(fold(detachment.name))
        marked = [element] if choice is None else [element, choice]
        facts: dict[str, object] = {}
        if any(inside(mark, "sShowBoardingActions", "dropShowBoardingActions") for mark in marked):
            facts["mode"] = "boarding_actions"
        elif choice is not None:
            facts["subfaction"] = _chapter_above(choice)
        elif len(only := self.only_in(element)) == 1:
            facts["subfaction"] = chapter_name(only)
        if choice is not None and choice.tag == "label":
            chapters = self._groups.get(_CHAPTER_GROUP, _Group()).names
            facts["detachment_points"] = choice.get("data-dp-base") or None
            facts["force_dispositions"] = force_dispositions(choice)
            facts["chapter_points"] = tuple(
                (name, points)
                for code, name in chapters.items()
                if (points := choice.get(f"data-dp-{code.lower()}"))
            )
        return detachment.model_copy(update=facts)


def force_dispositions(element: Element) -> tuple[str, ...]:
    titles = (image.get("title", "").partition("Force Disposition:")[2] for image in element.iter("img"))
    return tuple(tidy(title) for title in titles if title)


def _chapter_above(choice: Element) -> str | None:
    """The chapter under whose name a filter lists a detachment."""
    start = choice.getparent() if choice.tag == "label" else choice
    for before in start.itersiblings(preceding=True) if start is not None else ():
        if classes(before) & {"ctrlOptionHeader", "DetFilterGroupHeader"}:
            return chapter_name([words(before)])
    return None


def _spelling(name: str) -> str:
    return capwords(tidy(name)) if name.isupper() else tidy(name)


def _bits(source: str) -> dict[str, dict[str, int]]:
    """The bit of each choice in 11th edition's masks, from the page's script."""
    found = _BITS.search(source)
    try:
        table = json.loads(found[1]) if found else {}
        return {group: {code: abs(int(bit)) for code, bit in bits.items()} for group, bits in table.items()}
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}
