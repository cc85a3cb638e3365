"""What can go wrong in opening a corpus and in finding things there."""

from collections.abc import Iterable

from warlex.text.diagnostics import UsageError, WarlexError


class CorpusError(WarlexError):
    """A corpus that cannot be read: damaged, or written by a newer release."""


class NoCorpusError(CorpusError, UsageError):
    """A folder that holds no corpus."""


class NameLookupError(UsageError, LookupError):
    """A name that does not match exactly one thing. Each of `candidates` would."""

    def __init__(self, message: str, candidates: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class UnknownNameError(NameLookupError):
    """A name that fits nothing."""


class AmbiguousNameError(NameLookupError):
    """A name that fits several things."""
