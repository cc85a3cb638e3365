from hypothesis import given
from hypothesis import strategies as st

from tests.fuzzing import tries
from tests.link.invented import (
    keywords,
    link,
    model,
    price,
    reading,
    reference,
    rule,
    sheet,
    stratagem,
    weapon,
)

_PIECES = [
    "1",
    "99999",
    "D",
    "6",
    "+",
    "-",
    "*",
    '"',
    " ",
    "(",
    ")",
    "per ",
    "3RD",
    " only",
    "a",
    "É",
    "٣",
    "/",
]
words = st.lists(st.sampled_from(_PIECES), max_size=4).map("".join)
texts = st.sampled_from(["", "Dig.", "Dig deep.", "DIG!"])


def some(strategy):
    return st.lists(strategy, max_size=3)


sheets = st.builds(
    sheet,
    name=words,
    legends=st.none() | st.booleans(),
    models=some(st.builds(model, words, words, words, move=words)),
    weapons=some(st.builds(weapon, words, attacks=words, ap=words, abilities=some(words))),
    prices=some(st.builds(price, words, words, words)),
    keywords=st.builds(keywords, words),
    core_abilities=some(st.builds(reference, words)),
    leads=some(st.builds(reference, words)),
    rules=some(st.builds(rule, texts, st.none() | words)),
)
records = some(sheets | st.builds(stratagem, texts, words, cp=words, detachment=words))


@tries(30)
@given(records, records)
def test_any_cells_give_unique_ids_and_links_that_lead_somewhere(tables, page):
    snapshot = link(reading("a.csv", *tables), reading("b.txt", *page))
    sheets = snapshot.datasheets
    weapons = [weapon for sheet in sheets for weapon in sheet.weapons]
    ids = [record.id for record in (*sheets, *weapons, *snapshot.detachments, *snapshot.rules)]
    named = {
        *(link.id for sheet in sheets for link in sheet.leads),
        *(
            save.rule_id
            for sheet in sheets
            for line in sheet.models
            for save in line.invulnerable_saves or ()
        ),
        *(rule.owner_id for rule in snapshot.rules),
        *(found.record_id for found in snapshot.diagnostics),
    }
    assert len(set(ids)) == len(ids)
    assert named <= {None, *ids}
