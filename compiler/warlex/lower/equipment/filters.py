"""Lowers filters.lark."""

from typing import Literal

from warlex.lower.forest import amend, require
from warlex.model.ir.equipment.filters import KeywordSet, ModelFilter


def keyword_set(*keywords: str) -> KeywordSet:
    return KeywordSet(keywords=keywords)


def keyword_lacking(keyword: str) -> KeywordSet:
    return KeywordSet(without=keyword)


def kinds(*sets: KeywordSet) -> ModelFilter:
    # In "SCOUT or RANGER INFANTRY", INFANTRY may or may not belong to both.
    shared = len(sets) > 1 and len(sets[-1].keywords) > 1 and all(len(s.keywords) == 1 for s in sets[:-1])
    require(not shared, "the last keyword may belong to every alternative, or to the last alone")
    return ModelFilter(any_of=sets)


def model_groups(*groups: ModelFilter) -> tuple[ModelFilter, ...]:
    """The groups, with those that are only keywords made one."""
    plain = [group for group in groups if group.any_of and group == ModelFilter(any_of=group.any_of)]
    merged = [ModelFilter(any_of=tuple(each for group in plain for each in group.any_of))] if plain else []
    return (*merged, *(group for group in groups if group not in plain))


def such_models(
    models: ModelFilter, qualifier: ModelFilter | None, excluding: ModelFilter | None
) -> ModelFilter:
    if qualifier is None:
        return amend(models, excluding=excluding)
    require(not (qualifier.any_of and models.any_of), "the keywords are given in two places")
    return amend(qualifier, any_of=models.any_of or qualifier.any_of, excluding=excluding)


def wounds(bound: Literal["least_wounds", "most_wounds", "wounds_above"], count: int) -> ModelFilter:
    return ModelFilter().but(**{bound: count})


def able_to(keyword: str) -> ModelFilter:
    require(keyword == "FLY", "FLY is the only keyword that can follow ‘can’")
    return kinds(keyword_set(keyword))


def began_attached(unit: KeywordSet) -> ModelFilter:
    return ModelFilter(began_attached_to=unit)
