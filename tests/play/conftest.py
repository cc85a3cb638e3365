from itertools import count

import pytest

from tests.play.invented import corpus_of, unit
from warlex.play import Situation, attack_odds


@pytest.fixture
def table(tmp_path):
    """Compiles some records, with a plain Raider and Sentry where they have none, and gives a way to attack.

    A plain shot hits on 2/3, wounds on 1/2 and gets past the save on 1/2.
    """
    folders = (tmp_path / str(number) for number in count())

    def table(*records):
        names = {record.name for record in records}
        corpus = corpus_of(
            next(folders), *records, *(unit(n) for n in ("Raider", "Sentry") if n not in names)
        )

        def attack(weapon="Gun", *, by="Raider", at="Sentry", count=1, edition="10e", **situation):
            sheet = corpus.snapshot(edition).datasheet
            return attack_odds(sheet(by), weapon, sheet(at), count, Situation(**situation))

        attack.corpus = corpus
        return attack

    return table
