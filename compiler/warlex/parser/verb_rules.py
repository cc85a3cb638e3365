"""The grammar's plain alternatives for each verb, written from the table of verbs."""

from warlex.model.ir.verbs import VERBS, Row


def verb_rules() -> str:
    """Lines such as `%extend verb_phrase: "set* up" thing -> verb__set_up`."""
    return "".join(
        f"%extend {'passive_verb' if row.passive else 'verb_phrase'}: "
        f'"{_quoted_words(wording, row)}" {_object(row)} -> verb__{verb}\n'
        for verb, row in VERBS.items()
        for wording in row.wordings
    )


def _quoted_words(wording: str, row: Row) -> str:
    first, *rest = wording.split()
    return wording if row.passive else " ".join((f"{first}*", *rest))


def _object(row: Row) -> str:
    if not row.objects:
        return ""
    beyond_things = "roll" in row.objects or "resource" in row.objects
    rule = "roll_thing" if row.objects == {"roll"} else "object" if beyond_things else "thing"
    words = f'"{row.before_object}" {rule}' if row.before_object else rule
    return f"[{words}]" if row.object_optional else words
