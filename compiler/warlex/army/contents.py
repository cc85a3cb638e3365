"""Sorts the entries under a unit into its models, wargear, enhancements and choices, by its datasheet."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from warlex.army.catalogue import Catalogue, look_up, untagged
from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.findings import Findings
from warlex.army.formats.written import Entry
from warlex.army.header import Header
from warlex.army.names import stem, word_stems
from warlex.link.spelling import closest_name
from warlex.store import Rule
from warlex.text.normalise import fold

_CARRYING = re.compile(r"(?i) (?:w/ ?|with )| ?\(")
_LABEL_PARTS = re.compile(r"(?i)(?:^| )(?:w/ ?|with )|[()]")
_TOGETHER = re.compile(r"(?i), | and | & | \+ | w/ ?| with ")
# One export runs two names together: "Ash knifeSlag caster".
_GLUED = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_NUMBERED = re.compile(r"(?i)(?P<count>\d{1,2}|two|three|four) (?P<name>.+)")
_NUMBERS = {"two": 2, "three": 3, "four": 4}
_MOST_COMMAS = 3


@dataclass(frozen=True)
class Enhancement:
    name: str
    rule: Rule | None
    stated_points: int | None = None


@dataclass
class Contents:
    # The models by their names in the composition, and those with a name that fits none or several.
    named: Counter[str] = field(default_factory=Counter)
    others: list[Entry] = field(default_factory=list)
    wargear: Counter[tuple[str | None, Gear]] = field(default_factory=Counter)
    enhancements: list[Enhancement] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    warlord: bool = False
    # The entries that the datasheet does not account for.
    strays: list[Entry] = field(default_factory=list)
    # Whether the list itself shows which models have which wargear.
    is_nested: bool = True


class ContentsReader:
    """With no `armoury`, the datasheet is unknown, and only marks and enhancements are recognised."""

    def __init__(
        self, armoury: Armoury | None, header: Header, catalogue: Catalogue, findings: Findings
    ) -> None:
        self._armoury = armoury
        self._header = header
        self._catalogue = catalogue
        self._findings = findings
        self.contents = Contents()

    def read(self, entries: list[Entry]) -> Contents:
        entries = list(self._rejoined(entries))
        for at, entry in enumerate(entries):
            if self._is_another_unit(entry):
                message = f"‘{entry.name}’ has no points, so it and its lines are not read as a unit"
                self._findings.doubt("line", message, line=entry.line)
                entries = entries[:at]
                break
        models = [entry for entry in entries if self._is_model(entry)]
        self.contents.is_nested = any(c.line != m.line or m.sort for m in models for c in m.children)
        under: list[Entry] = []
        # Each model with all that is under it. Without indentation, that is all up to the next model.
        groups: list[tuple[Entry | None, list[Entry]]] = [(None, under)]
        for entry in entries:
            if any(entry is model for model in models):
                groups.append((entry, under := []))
            else:
                (groups[0][1] if self.contents.is_nested else under).append(entry)
        for model, items in groups:
            if model:
                self._add_model(model, items)
            else:
                self._add_all(items, None)
        return self.contents

    def add_enhancement(self, entry: Entry) -> None:
        def rank(rule: Rule) -> tuple[bool, ...]:
            return rule.owner in self._header.detachments, rule.faction is self._header.faction

        rule = look_up(self._catalogue.enhancements, entry.name, rank, self._findings, entry.line)
        if rule is None:
            self._findings.doubt("name", f"the snapshot has no enhancement ‘{entry.name}’", line=entry.line)
        self.contents.enhancements.append(Enhancement((rule and rule.name) or entry.name, rule, entry.points))

    def _gear(self, name: str) -> Gear | None:
        return next(iter(self._armoury.gear.exact(untagged(name))), None) if self._armoury else None

    def _is_another_unit(self, entry: Entry) -> bool:
        """Such as one that a player has added by hand."""
        if (
            not entry.is_bare
            or self._armoury is None
            or self._gear(entry.name)
            or self._models_like(entry.name)
        ):
            return False
        return bool(self._catalogue.datasheets.exact(entry.name))

    def _is_model(self, entry: Entry) -> bool:
        if entry.sort in ("model", "enhancement"):
            return entry.sort == "model"
        if self._armoury is None or self._is_enhancement(entry.name):
            return False
        is_named = self._model_in(entry.name)[1] is not None
        if gear := self._gear(entry.name):
            return bool(self._armoury.model_named(entry.name)) and not gear.weapons
        if is_named or entry.sort == "label":
            return is_named
        if any(child.line != entry.line for child in entry.children):
            return self._armoury.model_names[1:] != [] or entry.count > 1
        is_alone = all(row.most == 1 for lineup in self._armoury.lineups for row in lineup.models)
        is_like = self._models_like(entry.name) or stem(entry.name) == stem(self._armoury.sheet.name)
        return bool(is_like) and not is_alone and not self._near_gear(entry.name)

    def _models_like(self, name: str) -> list[str]:
        if model := self._model_in(name)[1]:
            return [model]
        return (
            next(filter(None, map(self._armoury.models_like, _shortenings(name))), [])
            if self._armoury
            else []
        )

    def _model_in(self, name: str) -> tuple[str, str | None]:
        """The start of a name that is a model's, and that model."""
        for plain in _shortenings(name):
            if model := self._armoury.model_named(plain) if self._armoury else None:
                return plain, model
        return "", None

    def _add_model(self, entry: Entry, following: list[Entry]) -> None:
        plain, name = self._model_in(entry.name)
        others = self._armoury.model_names if self._armoury else ()
        if name and any(other.startswith(f"{name} WITH ") for other in others):
            # The composition names its models by their weapons, and the list may not.
            name = None
            self.contents.others.append(replace(entry, sort="model"))
        elif name:
            self.contents.named[name] += entry.count
        else:
            self.contents.others.append(entry)
        # A model's name can say what it carries, whether or not the lines under it do.
        bracketed = [c for c in entry.children if c.line == entry.line and entry.sort is None]
        items = [child for child in entry.children if child not in bracketed] + following
        before = self.contents.wargear.copy()
        self._add_all(items, name)
        added = {gear for _, gear in self.contents.wargear - before}
        labels = [*_LABEL_PARTS.split(entry.name[len(plain) :])[1:], *(child.name for child in bracketed)]
        for label in filter(None, map(str.strip, labels)):
            found = self._label_gear(label)
            if not found and not items:
                self.contents.strays.append(Entry(label, entry.count, entry.line))
            self.contents.wargear.update(
                {_place(name, gear): entry.count for gear in found if gear not in added}
            )

    def _label_gear(self, label: str) -> list[Gear]:
        if gear := self._gear(label):
            return [gear]
        return [
            gear for part in _TOGETHER.split(label) if (gear := self._gear(part) or self._like_gear(part))
        ]

    def _add_all(self, entries: list[Entry], model: str | None) -> None:
        for entry in self._rejoined(entries):
            self._add(entry, model)

    def _rejoined(self, entries: list[Entry]) -> Iterator[Entry]:
        """The entries, with each name that has commas in it made whole again."""
        while entries:
            length = self._known_run(entries)
            run, entries = entries[:length], entries[length:]
            name = ", ".join(entry.name for entry in run)
            yield replace(run[0], name=name, points=run[-1].points, children=run[-1].children)

    def _known_run(self, entries: list[Entry]) -> int:
        """How many of the first entries are one name with commas in it."""
        for length in range(min(len(entries), _MOST_COMMAS + 1), 1, -1):
            name = ", ".join(entry.name for entry in entries[:length])
            if all(e.after_comma for e in entries[1:length]) and (
                self._gear(name) or self._is_enhancement(name)
            ):
                return length
        return 1

    def _add(self, entry: Entry, model: str | None) -> None:
        gear = self._gear(entry.name)
        if fold(entry.name) == "warlord":
            self.contents.warlord = True
        elif entry.sort == "model":
            self._add_model(entry, [])
        elif entry.sort == "enhancement" or (self._is_enhancement(entry.name) and not gear):
            self.add_enhancement(entry)
            self._add_all([c for c in entry.children if c.line not in (entry.line, None)], model)
        elif gear:
            self._add_gear(gear, entry, model)
        elif self._is_choice(entry):
            self.contents.choices.append(": ".join([entry.name, *(child.name for child in entry.children)]))
        elif parts := self._parts(entry):
            self._add_all(parts, model)
        elif gear := self._near_gear(entry.name):
            self._findings.near_name(entry.name, gear.name, entry.line)
            self._add_gear(gear, entry, model)
        elif entry.points and self._catalogue.enhancements.near(entry.name):
            self.add_enhancement(entry)
        else:
            self.contents.strays.append(entry)

    def _add_gear(self, gear: Gear, entry: Entry, model: str | None) -> None:
        """What is under an item is the item again, more wargear, or something that it brings with it."""
        if all(self._gear(child.name) is not gear for child in entry.children):
            self.contents.wargear[_place(model, gear)] += entry.count
        assert self._armoury
        for child in entry.children:
            own = self._gear(child.name)
            is_brought = not gear.weapons or child.line == entry.line
            if (
                (own and own not in self._armoury.unnamed)
                or not is_brought
                or self._is_enhancement(child.name)
            ):
                self._add(child, model)

    def _is_enhancement(self, name: str) -> bool:
        found = self._catalogue.enhancements.exact(untagged(name))
        # Some enhancements share their names with common weapons.
        return any(rule.faction is self._header.faction for rule in found) or (
            bool(found) and not self._catalogue.is_weapon(name)
        )

    def _is_choice(self, entry: Entry) -> bool:
        """Whether it records a chosen keyword, an ability, or the weapon that an enhancement is on."""
        name = fold(entry.name)
        if any(self._gear(child.name) for child in entry.children):
            return False
        if name.endswith(" upgrade") and self._is_enhancement(name.removesuffix(" upgrade")):
            return True
        if any(name.startswith(fold(each.name)) for each in self._header.detachments):
            return True
        abilities = self._armoury.sheet.abilities if self._armoury else ()
        if any(stem(rule.name or "") == stem(untagged(entry.name)) for rule in abilities):
            return not self._catalogue.is_weapon(name)
        values = [child.name for child in entry.children] or [name.removeprefix("mark of ")]
        return all(map(self._catalogue.snapshot.knows_keyword, values)) and not self._catalogue.is_weapon(
            name
        )

    def _parts(self, entry: Entry) -> list[Entry]:
        """The entries that one stands for, if it is a heading or holds several names."""
        if any(
            self._gear(child.name) or child.children or child.line != entry.line for child in entry.children
        ):
            return entry.children
        if (numbered := _NUMBERED.fullmatch(entry.name)) and self._gear(numbered["name"]):
            count = _NUMBERS.get(numbered["count"].lower()) or int(numbered["count"])
            return [replace(entry, name=numbered["name"], count=entry.count * count)]
        glued = _GLUED.split(entry.name, maxsplit=1)
        if len(glued) > 1 and (self._gear(glued[0]) or self._gear(glued[1])):
            return [Entry(name, entry.count, entry.line) for name in glued]
        names = _TOGETHER.split(entry.name)
        if len(names) > 1 and all(self._gear(_NUMBERED.sub(r"\g<name>", name)) for name in names):
            return [Entry(name, entry.count, entry.line) for name in names]
        return []

    def _near_gear(self, name: str) -> Gear | None:
        """A misspelling or, unless it is some other weapon's name, a name with a word more or less."""
        if self._armoury and (near := self._armoury.gear.near(untagged(name))):
            return near[0]
        gear = self._like_gear(name)
        return None if gear is None or self._catalogue.is_weapon(name) or self._models_like(name) else gear

    def _like_gear(self, name: str) -> Gear | None:
        names = [gear.name for gear in self._armoury.all_gear] if self._armoury else []
        closest = closest_name(name, names) if word_stems(name) else None
        return self._gear(closest) if closest else None


def _place(model: str | None, gear: Gear) -> tuple[str | None, Gear]:
    # Lists put icons, tokens and the like under whichever model they please.
    return model if gear.weapons else None, gear


def _shortenings(name: str) -> Iterator[str]:
    """A model's name, and then without each thing that it is said to carry."""
    yield name
    for found in reversed(list(_CARRYING.finditer(name))):
        yield name[: found.start()]
