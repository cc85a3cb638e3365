"""How one compile was asked to run."""

from typing import NamedTuple

from warlex.model.base import Edition
from warlex.workers import Workers


class Options(NamedTuple):
    edition: Edition | None
    text: bool
    cache: bool
    workers: Workers
