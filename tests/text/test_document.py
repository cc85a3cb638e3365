from warlex.text.document import prose_document
from warlex.text.lists import ItemList, lay_out


def document(text, *, stratagem=False, incomplete=False):
    return prose_document(text, stratagem=stratagem, incomplete=incomplete)


def shape(sentence, parts):
    return [
        [shape(sentence, item.parts) for item in part.items]
        if isinstance(part, ItemList)
        else sentence[part.start : part.end]
        for part in parts
    ]


def test_headings_open_sections_of_paragraphs():
    sections = document("It rows. It rests.\nIt sinks.\nLow Tide\nIt wades.").sections
    assert [section.heading and section.heading.text for section in sections] == [None, "Low Tide"]
    assert [[len(paragraph) for paragraph in section.paragraphs] for section in sections] == [[2, 1], [1]]


def test_each_label_of_a_stratagem_is_a_section_whose_first_sentence_has_its_own_form():
    found = document("WHEN: Dawn.\nTARGET: A raft. It floats.\nEFFECT: Row.", stratagem=True)
    assert [section.block for section in found.sections] == ["when", "target", "effect"]
    assert [sentence.form for sentence in found.sentences] == ["when", "target", "sentence", "sentence"]


def test_lists_nest():
    sentence = "It has:\n- Oars:\n  - Long.\n  - Short.\n- Sails."
    assert shape(sentence, lay_out(sentence)) == ["It has:", [["Oars:", [["Long."], ["Short."]]], ["Sails."]]]


def test_paragraphs_parted_by_or_are_one_list():
    (sentence,) = document("It rows. It rests.\nOr: It sinks.").sentences
    assert sentence.form == "alternatives"
    assert shape(sentence.text, lay_out(sentence.text)) == [[["It rows. It rests."], ["Or: It sinks."]]]


def test_a_table_belongs_to_the_sentence_before_it():
    (sentence,) = document("It depends on the size.\n| Incursion | 1 |\n| Onslaught | 3 |").sentences
    assert [part.is_a_row(sentence.text) for part in lay_out(sentence.text)] == [False, True, True]


def test_holes_are_where_the_text_shows_that_something_is_missing():
    holes = document("Low Tide\nHigh Tide\nIt has these:", incomplete=True).holes
    assert [hole.after and hole.after.text for hole in holes] == ["Low Tide", "It has these:", None]
    assert document("High Tide\nIt has these:\n- Oars.").holes == []
