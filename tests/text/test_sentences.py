import pytest

from warlex.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It rows. It rests.\nIt sinks", ["It rows.", "It rests.", "It sinks"]),
        ("It rows.It rests.", ["It rows.", "It rests."]),
        ("It rows (slowly. Very slowly). It rests.", ["It rows (slowly. Very slowly).", "It rests."]),
        ("It rows, e.g. Upstream.", ["It rows, e.g. Upstream."]),
        ("It rows. Then:\n- Rest. Eat.\n- Sink.\nEnd.", ["It rows.", "Then:\n- Rest. Eat.\n- Sink.", "End."]),
        ("- One:\n  - Rest.\n- Two.", ["One:\n  - Rest.", "Two."]),
        ("", []),
    ],
)
def test_sentences_keep_their_lists_and_their_places(text, sentences):
    found = split_sentences(text)
    assert [stretch.text for stretch in found] == sentences
    assert [text[slice(*stretch.span)] for stretch in found] == sentences


def test_a_label_names_the_block_until_the_next_label():
    text = "WHEN: Dawn.\nEFFECT: Row. Rest.\nSink.\nRESTRICTIONS: None."
    assert [(stretch.block, stretch.text) for stretch in split_sentences(text, labelled=True)] == [
        ("when", "Dawn."),
        ("effect", "Row."),
        ("effect", "Rest."),
        ("effect", "Sink."),
        ("restrictions", "None."),
    ]
    assert {stretch.block for stretch in split_sentences(text)} == {None}


def test_a_lead_in_does_not_take_the_next_block():
    found = split_sentences("TARGET: These:\nEFFECT: Row.", labelled=True)
    assert [stretch.text for stretch in found] == ["These:", "Row."]


def test_a_sentence_knows_whether_it_opens_a_paragraph_or_an_item():
    found = split_sentences("Row. Rest.\n- Sink. Swim.")
    starts = [(stretch.starts_paragraph, stretch.starts_item) for stretch in found]
    assert starts == [(True, False), (False, False), (True, True), (False, False)]
