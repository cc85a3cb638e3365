"""An attack with too many dice is refused before any of the work."""

import pytest

from tests.build.invented import write_export
from warlex import attack_odds, compile_corpus, load_corpus
from warlex.play.dice import rolls
from warlex.text.diagnostics import UsageError


@pytest.mark.parametrize(
    ("attacks", "count", "message"), [("100D100", 1, "roll up to 10,000"), ("50D6", 100, "up to .* attacks")]
)
def test_too_many_attacks_are_refused_at_once(raw, out, monkeypatch, attacks, count, message):
    write_export(
        raw,
        Datasheets_models=['7|1|Siege Tank|6"|4|3+|-||2|6+|1||'],
        Datasheets_wargear=[f"7|1|1||Hail gun||12|Ranged|{attacks}|3|4|0|1"],
    )
    monkeypatch.delattr(rolls, "_then")
    with load_corpus(compile_corpus(raw, out).out) as corpus:
        tank = corpus.datasheet("Siege Tank")
        with pytest.raises(UsageError, match=message):
            attack_odds(tank, "Hail gun", tank, count)
