"""Whether a datasheet fits a description, before any battle. None means that it cannot be told."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from warlex.model import ir
from warlex.model.records import DatasheetRecord
from warlex.model.values import CoreAbility
from warlex.text.normalise import fold

Answer = bool | None


def every(answers: Iterable[Answer]) -> Answer:
    found = set(answers)
    return False if False in found else None if None in found else True


def some(answers: Iterable[Answer]) -> Answer:
    found = set(answers)
    return True if True in found else None if None in found else False


def keyword_key(name: str) -> str:
    """Rules write a keyword in the singular or the plural."""
    return fold(name).replace(" ", "").removesuffix("s")


@dataclass(frozen=True)
class Candidate:
    """A unit, or one sort of model in it, with the keywords that it has and those that it might have."""

    sheet: DatasheetRecord
    keywords: frozenset[str]
    possible: frozenset[str] = frozenset()

    @classmethod
    def unit(cls, sheet: DatasheetRecord) -> "Candidate":
        """A rule can also name a unit by its datasheet or by one of its models."""
        names = [sheet.name, *(model.name for model in sheet.models or ())]
        names += (each.keyword for each in sheet.keywords or () if not each.only_in)
        limited = (each.keyword for each in sheet.keywords or () if each.only_in)
        return cls(sheet, frozenset(map(keyword_key, names)), frozenset(map(keyword_key, limited)))

    def models(self) -> Iterator["Candidate"]:
        """Each sort of model, without the keywords that only the others have."""
        listed = self.sheet.keywords or ()
        for model in {each.model for each in listed if each.model} or {""}:
            own = {keyword_key(each.keyword) for each in listed if each.model in (None, model)}
            others = {keyword_key(each.keyword) for each in listed} - own
            yield replace(self, keywords=self.keywords - others)

    def has(self, keyword: str) -> Answer:
        key = keyword_key(keyword)
        if key in self.keywords:
            return True
        return None if key in self.possible or self.sheet.keywords is None else False

    def gaining(self, keywords: Iterable[str], answer: Answer) -> "Candidate":
        keys = frozenset(map(keyword_key, keywords))
        if answer is None:
            return replace(self, possible=self.possible | keys)
        return replace(self, keywords=self.keywords | keys) if answer else self


def alternatives(thing: object, rule: ir.Node) -> Iterator[object]:
    """The descriptions behind a group, or behind a reference to another part of the rule."""
    match thing:
        case ir.Ref(label=label):
            labelled = (
                n for n in ir.walk(rule) if isinstance(n, ir.Selector | ir.Group) and n.label == label
            )
            yield from alternatives(next(labelled, None), rule)
        case ir.Group(members=members):
            for member in members:
                yield from alternatives(member, rule)
        case ir.UnitOf(model=model):
            yield from alternatives(model, rule)
        case _:
            yield thing


def fits(thing: object, candidate: Candidate, rule: ir.Node, *, in_battle: Answer = True) -> Answer:
    """`in_battle` is the answer to a filter that only play can settle, such as being engaged."""
    return some(_fits_one(each, candidate, in_battle) for each in alternatives(thing, rule))


def _fits_one(thing: object, candidate: Candidate, in_battle: Answer) -> Answer:
    if not isinstance(thing, ir.Selector):
        return None
    if thing.noun not in ("unit", "model", None):
        return False
    parts = candidate.models() if thing.noun == "model" else [candidate]
    return some(every(_passes(each, part, in_battle) for each in thing.filters) for part in parts)


def _passes(condition: object, candidate: Candidate, in_battle: Answer, wanted: bool = True) -> Answer:
    """Whether the condition can have the value `wanted`."""
    match condition:
        case ir.Not(condition=inner):
            return _passes(inner, candidate, in_battle, not wanted)
        case ir.AllOf(conditions=parts) | ir.AnyOf(conditions=parts):
            combine = every if isinstance(condition, ir.AllOf) == wanted else some
            return combine(_passes(part, candidate, in_battle, wanted) for part in parts)
        case ir.Keyword(keyword=keyword):
            answer = candidate.has(keyword)
        case ir.State(state="friendly" | "enemy" as side):
            answer = side == "friendly"
        case ir.Relation(relation="having", object=ir.Ability(ability=CoreAbility(name=name))):
            abilities = candidate.sheet.core_abilities
            answer = None if abilities is None else any(each.name == name for each in abilities)
        case ir.Relation(relation="equipped_with", object=ir.Selector(filters=(ir.Called(name=name),))):
            # Having the weapon on its datasheet does not say that the unit took it.
            weapons = candidate.sheet.weapons
            if weapons is None or any(keyword_key(each.name) == keyword_key(name) for each in weapons):
                return in_battle
            return None if wanted else True
        case _:
            return in_battle
    return None if answer is None else answer == wanted
