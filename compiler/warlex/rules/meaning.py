"""The hash by which two rules are known to mean the same."""

import hashlib
import json
from functools import lru_cache

from warlex.model.ir import Called, Named, Node, dump
from warlex.model.ir.base import set_fields
from warlex.text.inflect import without_s


def meaning_of(value: object) -> str:
    return hashlib.sha256(_spelling(value).encode()).hexdigest()[:16]


def _spelling(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{','.join(map(_spelling, value))}]"
    if not isinstance(value, Node):
        return _value_spelling(value)
    if isinstance(value, Called | Named):
        # Which number a name has depends on the other rules that were compiled with it.
        value = value.but(name=without_s(value.name))
    unordered, parts = value.unordered(), [value.kind]
    for name, child in set_fields(value).items():
        spelt = ",".join(sorted(map(_spelling, child))) if name in unordered else _spelling(child)
        parts.append(f"{name}=({spelt})")
    return f"<{' '.join(parts)}>"


@lru_cache(maxsize=1 << 12, typed=True)
def _value_spelling(value: object) -> str:
    return json.dumps(dump(value))
