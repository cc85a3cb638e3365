"""English for the models and units that leader and transport text speak of."""

from warlex.model.ir.equipment.filters import KeywordSet, ModelFilter
from warlex.render.english import english, listed


@english.register
def _keyword_set(keywords: KeywordSet) -> str:
    return f"non-{keywords.without}" if keywords.without else " ".join(keywords.keywords)


@english.register
def such(models: ModelFilter, noun: str = "models") -> str:
    # With the longest first, no keyword at the end can seem to belong to every alternative.
    kinds = sorted(models.any_of, key=lambda kind: -len(kind.keywords))
    parts = [listed(map(english, kinds), "or"), noun] if kinds else [noun]
    bounds = (
        (models.least_wounds, "{} or more"),
        (models.most_wounds, "{} or less"),
        (models.wounds_above, "more than {}"),
    )
    parts += [f"with a Wounds characteristic of {words.format(n)}" for n, words in bounds if n is not None]
    if models.began_attached_to:
        parts.append(f"that began the battle attached to a {english(models.began_attached_to)} unit")
    if models.excluding:
        parts.append(f"(excluding {such(models.excluding, 'units' if 'unit' in noun else 'models')})")
    return " ".join(parts)
