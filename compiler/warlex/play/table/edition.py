"""An edition's parameters: the snapshot's own, or else the packaged reference values for that edition."""

import json
from functools import cache
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import JsonValue

from warlex.store import Snapshot

_parameters: WeakKeyDictionary[Snapshot, dict[str, JsonValue]] = WeakKeyDictionary()


@cache
def reference_values() -> dict[str, dict[str, JsonValue]]:
    """By edition, the parameters that bear on play, as its core rules give them."""
    values: dict[str, dict[str, JsonValue]] = json.loads(
        files(__package__).joinpath("reference.json").read_text(encoding="utf-8")
    )
    return values


class Edition:
    def __init__(self, own: dict[str, JsonValue], reference: dict[str, JsonValue]) -> None:
        self._own = own
        self._reference = reference
        # The reference values that have been asked for.
        self.reference_used: dict[str, JsonValue] = {}

    @staticmethod
    def of(snapshot: Snapshot) -> "Edition":
        if (own := _parameters.get(snapshot)) is None:
            own = _parameters[snapshot] = snapshot.parameter_values
        return Edition(own, reference_values().get(snapshot.edition, {}))

    def get(self, name: str, absent: Any = None) -> Any:
        """The value, or `absent` where the edition has no such thing."""
        if name in self._own:
            return self._own[name]
        if name in self._reference:
            self.reference_used[name] = self._reference[name]
        return self._reference.get(name, absent)
