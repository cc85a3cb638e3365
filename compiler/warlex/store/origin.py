"""Whose data a corpus holds, and of which version."""

from collections.abc import Iterable

from warlex.model.base import Format, Source

# Wahapedia asks for these words.
CREDIT = "Powered by Wahapedia"


def credit_for(formats: Iterable[Format]) -> str:
    """The credit for sources of these formats. The JSON is game-datacards', and the rest Wahapedia's."""
    used = set(formats)
    if "json" not in used:
        return CREDIT
    return "Data from game-datacards" if used == {"json"} else f"{CREDIT}, with data from game-datacards"


def data_version_of(sources: Iterable[Source]) -> int | None:
    """The version of the official app's data. Of several the oldest counts, as that part may be stale."""
    return min((source.data_version for source in sources if source.data_version is not None), default=None)
