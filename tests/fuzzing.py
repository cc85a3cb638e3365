"""How long the Hypothesis tests search: briefly and always alike, unless WARLEX_FUZZ_TRIES is set."""

import os

from hypothesis import settings

_LONGER = os.environ.get("WARLEX_FUZZ_TRIES")


def tries(usual):
    """A longer search takes a new seed each time, which `--hypothesis-seed` can fix."""
    return settings(max_examples=int(_LONGER or usual), derandomize=not _LONGER, database=None, deadline=None)
