"""The edition and the date that the names of enclosing folders give a file."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from warlex.model.base import Edition

_DATE = r"([0-9]{4}-[0-9]{2}-[0-9]{2})"
_DATED = re.compile(rf".*{_DATE}", re.DOTALL)
_SNAPSHOT = re.compile(rf"(?:{'|'.join(get_args(Edition))})[-_ ]{_DATE}", re.IGNORECASE)


def folder_date(folders: Sequence[str], own: int) -> str | None:
    """The date that ends the name of the nearest folder to have one.

    The folders before the index `own` lie above what the user named. One of those could be a backup or
    the like, so it counts only if it is named like a snapshot.
    """
    for index in reversed(range(len(folders))):
        if match := (_DATED if index >= own else _SNAPSHOT).fullmatch(folders[index]):
            with suppress(ValueError):
                return datetime.date.fromisoformat(match[1]).isoformat()
    return None


def folder_edition(folders: Sequence[str]) -> Edition | None:
    editions: tuple[Edition, ...] = get_args(Edition)
    return next((e for folder in reversed(folders) for e in editions if folder.lower().startswith(e)), None)
