"""What warlex has to say about its input."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

Severity = Literal["error", "warning", "info"]


class Diagnostic(BaseModel):
    """An `error` rejects an input, a `warning` marks a repair, loss or doubt, and `info` is routine."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    severity: Severity
    code: str
    message: str
    path: str | None = None
    line: int | None = None
    record_id: str | None = None


class WarlexError(Exception):
    """A failure that is the user's to mend. Its message is one line and is shown without a traceback."""


class InputError(WarlexError):
    """A file that cannot be used."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.path, self.cause)


class UsageError(WarlexError):
    """A wrong call, such as a name that the corpus does not hold."""


def internal_error(error: Exception) -> str:
    """One line for an unexpected exception."""
    return f"internal error: {' '.join(f'{type(error).__name__}: {error}'.split())[:200]}; please report it"
