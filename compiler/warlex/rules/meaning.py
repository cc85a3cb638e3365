"""The hash by which two rules are known to mean the same."""

import hashlib
import json
from functools import lru_cache

from warlex.model.ir import Node, dump


def meaning_of(value: object) -> str:
    return hashlib.sha256(_spelling(value).encode()).hexdigest()[:16]


def _spelling(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{','.join(map(_spelling, value))}]"
    if not isinstance(value, Node):
        return _value_spelling(value)
    unordered, values = value.unordered(), value.__dict__
    parts = [value.kind]
    for name, default in value.DEFAULTS.items():
        child = values[name]
        if child is not default and (default is None or child != default):
            spelt = ",".join(sorted(map(_spelling, child))) if name in unordered else _spelling(child)
            parts.append(f"{name}=({spelt})")
    return f"<{' '.join(parts)}>"


@lru_cache(maxsize=1 << 12, typed=True)
def _value_spelling(value: object) -> str:
    return json.dumps(dump(value))
