import pytest

from tests.army.invented import hero, of, unit
from tests.files import write
from tests.link.invented import keywords, reading
from tests.store.invented import write_corpus
from warlex import load_army, load_corpus
from warlex.link.snapshot import link_snapshot

MARINES = "Space Marines"
PROMOTION = "Friendly WARDEN units gain the CHARACTER keyword if they are drawn from the Salamanders Chapter."


@pytest.mark.parametrize(("chapter", "can_lead"), [("Salamanders", True), ("Raven Guard", False)])
def test_a_unit_of_no_chapter_is_drawn_from_that_of_its_army(tmp_path, chapter, can_lead):
    warden = unit("Fen Warden", 60, faction=MARINES).model_copy(
        update={"keywords": keywords("WARDEN") + keywords("ADEPTUS ASTARTES", is_faction=True)}
    )
    records = reading(
        "fen.json", warden, of("Reed Watch", "detachment_rule", "Promotion", PROMOTION, MARINES)
    )
    write_corpus(tmp_path, link_snapshot("10e", None, [records]))
    header = f"Patrol (60 Points)\n\n{MARINES}\n{chapter}\nReed Watch\nIncursion (1,000 Points)\n\n"
    listed = write(tmp_path / "list", header + hero("Fen Warden", "Warlord", points=60))
    with load_corpus(tmp_path) as corpus:
        army = load_army(listed, corpus)
    assert any(each.kind == "warlord" for each in (*army.problems, *army.unchecked)) is not can_lead
