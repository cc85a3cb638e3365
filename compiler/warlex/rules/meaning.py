"""The hash by which two rules are known to mean the same."""

import hashlib
import json

from warlex.model.ir import Node, dump


def meaning_of(value: object) -> str:
    return hashlib.sha256(_spelling(value).encode()).hexdigest()[:16]


def _spelling(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{','.join(map(_spelling, value))}]"
    if not isinstance(value, Node):
        return json.dumps(dump(value))
    unordered = value.unordered()
    parts = [value.kind]
    for name, default in value.DEFAULTS.items():
        child = value.__dict__[name]
        if child != default:
            spelt = ",".join(sorted(map(_spelling, child))) if name in unordered else _spelling(child)
            parts.append(f"{name}=({spelt})")
    return f"<{' '.join(parts)}>"
