"""What goes to standard error."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from warlex.text.normalise import one_line

if TYPE_CHECKING:
    from warlex.store import Corpus, Snapshot


def complain(*lines: str) -> None:
    """Messages quote names and paths, which must not break a line or steer the terminal."""
    for line in lines:
        print(f"warlex: {one_line(line)}", file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    complain(*(f"warning: {warning}" for warning in warnings))


def note_older_snapshot(corpus: "Corpus", asked: str | None, used: "Snapshot") -> None:
    """Say so if the user named no snapshot, and the answer is not from the newest."""
    if asked is None and used is not (newest := corpus.snapshot()):
        complain(f"{newest.id}, the newest snapshot, has no match; this answer is from {used.id}")
