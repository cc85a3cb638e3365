"""English for unit composition and loadouts."""

from warlex.model.ir.equipment.composition import (
    Composition,
    DestroyedWith,
    Lineup,
    Loadout,
    ModelCount,
    ModelsRequire,
    UnitMaximum,
)
from warlex.render.english import english
from warlex.render.equipment.wargear import guards, is_several, models


@english.register
def _model_count(count: ModelCount) -> str:
    number = count.most if count.least == count.most else f"{count.least}-{count.most}"
    keyword = " – EPIC HERO" * count.epic_hero
    return f"{number} {models(count.most, count.name)}{keyword}{'*' * (count.mark or 0)}"


@english.register
def _lineup(lineup: Lineup) -> str:
    return "\n".join(f"- {english(count)}" for count in lineup.models)


@english.register
def _composition(composition: Composition) -> str:
    return "\nOR\n".join(map(english, composition.lineups))


@english.register
def _unit_maximum(maximum: UnitMaximum) -> str:
    return f"this unit can contain a maximum of {maximum.most} models"


@english.register
def _models_require(rule: ModelsRequire) -> str:
    return f"this unit can only contain {english(rule.models)} if it also contains {english(rule.requires)}"


@english.register
def _destroyed_with(rule: DestroyedWith) -> str:
    return (
        f"if this unit’s {rule.master} model is destroyed, "
        f"all of this unit’s remaining {rule.models} models are also destroyed"
    )


@english.register
def _loadout(loadout: Loadout) -> str:
    verb = f"{'are each' if is_several(loadout.holder) else 'is'}{' additionally' * loadout.additional}"
    items = "; ".join(map(english, loadout.items)) or "nothing"
    return f"{guards(loadout.every, loadout.size)}{english(loadout.holder)} {verb} equipped with: {items}"
