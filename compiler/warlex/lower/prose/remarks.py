"""Lowers remarks.lark."""

from warlex.lower.forest import require
from warlex.lower.syntax import Clause, Condition, Phrase, Sentence
from warlex.model.ir.holes import Hole
from warlex.model.ir.rule import Remark, RemarkSort

_SMALL_WORDS = ("of", "the", "and")


def remark(sort: RemarkSort, *_names: object) -> Remark:
    return Remark(sort=sort)


def page_reference(_place: str | None, book: str) -> Hole:
    return Hole(missing="full_text", name=book)


def with_remark(sentence: Sentence, aside: Remark) -> tuple[Clause | Remark, ...]:
    return (*sentence, aside)


def pool_reminder(kept: str, pool: str) -> Remark:
    require(kept == pool, "the pool is not named after what it holds")
    return Remark(sort="reminder")


def tag_signpost(_bearers: Condition, ability: str, tag: str) -> Remark:
    require(ability == tag, "the tag is not the name of the ability")
    return Remark(sort="signpost")


def title(*parts: str) -> str:
    capitalised = all(part[0].isupper() or part in _SMALL_WORDS for part in parts)
    require(capitalised and parts[0][0].isupper() and parts[-1][0].isupper(), "a name is capitalised")
    return " ".join(parts).lower()


def consequence(_things: Phrase) -> Remark:
    return Remark(sort="reminder")
