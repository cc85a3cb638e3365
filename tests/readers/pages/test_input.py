"""Files as people save them, files that they bring by mistake, and the account of every line."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files import query
from tests.fuzzing import tries
from tests.readers.pages.support import SAMPLE_PAGES, codes, file_of, page, read
from tests.readers.saving import ANY_TEXT
from tests.readers.support import without_places
from warlex.readers import pages
from warlex.readers.pages.card import LONGEST_CARD
from warlex.readers.pages.page import LARGEST_PAGE, LONGEST_LINE, Page
from warlex.readers.pages.reading import read_page
from warlex.text.diagnostics import InputError

SAMPLES = [path.read_text(encoding="utf-8") for path in SAMPLE_PAGES]
MARSHAL = next(text for text in SAMPLES if text.startswith("Cinder Host – Kiln Marshal"))


def newer_rows(text):
    """Rows as trafilatura 2.4 writes them: every cell padded, and the empty first one kept."""
    text = re.sub(r"(?m)^(\w+ WEAPONS \|.*) \|$", r"|  | \1 ", text)
    text = re.sub(r"(?m)^(\| .*) \|{7}$", r"|  \1" + "  |" * 6 + " ", text)
    return re.sub(r"(?m)^(\|(?: [^|]+ \|){7}) \|$", r"|  \1 ", text)


SAVED = ANY_TEXT | {
    "Windows-1252": lambda text: text.replace("\u2011", "-").encode("cp1252", "replace"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "colour codes": lambda text: text.replace(": ", ": \x1b[32m"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "tabs": lambda text: re.sub(r" ?\| ?", "\t", text),
    "newer rows": newer_rows,
}


@pytest.fixture(scope="module")
def real_pages(real_inputs):
    return [path.read_text(encoding="utf-8") for path in sorted(real_inputs.glob("pages/*.txt"))]


def check_saved(texts, save):
    for text in texts:
        assert pages.claims(file_of(save(text)))
        assert without_places(read(save(text))) == without_places(read(text))


@pytest.mark.parametrize("way", SAVED)
def test_the_sample_reads_the_same_however_it_is_saved(way):
    check_saved(SAMPLES, SAVED[way])


@pytest.mark.parametrize("way", SAVED)
def test_real_pages_read_the_same_however_they_are_saved(way, real_pages):
    check_saved(real_pages, SAVED[way])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("404 Not Found\nnginx", "an error page"),
        ("Just a moment...\nEnable JavaScript and cookies to continue", "an error page"),
        ("| MELEE WEAPONS | Atk | Hit | Wnd | Rnd | Dmg |\n| Club | 2 | 4+ | 4+ | - | 1 |", "Age of Sigmar"),
        ("Sentries\n| No | NAME | M | WS | BS | S | T |\nKEYWORDS: INFANTRY, CORE", "9th edition"),
        (MARSHAL[: MARSHAL.index("UNIT COMPOSITION")], "truncated"),
        (MARSHAL[: MARSHAL.index("just before you")], "truncated"),
        (MARSHAL + MARSHAL, "several datasheets"),
        (page(title=""), "no name"),
        (page("ABILITIES\n" + "x\n" * LONGEST_CARD), "lines, unlike any"),
        (page("x" * (LONGEST_LINE + 1)), "a line of over"),
        (page("ABILITIES\n" + "x\n" * (LARGEST_PAGE // 2)), "far more than any"),
    ],
    ids=lambda value: value[:20],
)
def test_wrong_input_is_refused_with_its_cause(text, cause):
    assert pages.claims(file_of(text))
    with pytest.raises(InputError, match=f"^page.txt: .*{cause}"):
        read(text)


@pytest.mark.parametrize("data", [b"", b"\x89PNG\0", b"eggs, flour", b"<p>\nWHEN: now", b"id|name|\n1|a|"])
def test_other_files_are_not_claimed(data):
    assert not pages.claims(file_of(data))


def test_a_page_cut_between_tooltips_is_read_with_a_warning():
    assert "stratagems_missing" in codes(read(MARSHAL[: MARSHAL.rindex("WHITE HEAT")]))


def test_the_sample_has_both_editions_and_nothing_unread():
    for path, text in zip(SAMPLE_PAGES, SAMPLES, strict=True):
        reading = read(text)
        assert (reading.edition, reading.sources[0].tally.reported) == (path.parent.name, 0)


def test_the_samples_only_warnings_are_for_its_one_page_with_a_lost_keyword(sample_corpus):
    found = query(sample_corpus, "SELECT DISTINCT code, path FROM v_diagnostics WHERE severity != 'info'")
    assert {code for code, _ in found} == {"keyword_restored", "keyword_loss_suspected"}
    assert all(path.endswith("10e/soot-stalker.txt") for _, path in found)


def placed_records(value):
    """Each record's lines, with all its fields as lower-case text."""
    if isinstance(value, dict):
        if place := value.get("place"):
            own = {key: held for key, held in value.items() if key not in ("place", "rules", "diagnostics")}
            words = str(own).lower()
            yield range(place["first_line"], place["last_line"] + 1), words
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from placed_records(item)


def check_account(text):
    """Every line is in a record that holds its words, or is named boilerplate, or is reported."""
    source = Page(file_of(text))
    reading = read_page(source)
    lines = text.removesuffix("\n").split("\n")
    records = list(placed_records(reading.model_dump()))
    tally = reading.sources[0].tally
    assert sorted(source.outcomes) == list(range(1, len(lines) + 1))
    assert tally.read == len(lines) == tally.kept + tally.boilerplate + tally.reported
    for number, line in enumerate(lines, 1):
        outcome, why = source.outcomes[number]
        if outcome == "kept":
            held = [words for span, words in records if number in span]
            # The end of a line may be the heading of the next tooltip, or navigation.
            own = re.split(
                r"The .{0,60}keywords? (?:is|are) used|Army List|Before selecting t|SEE ALSO", line
            )[0]
            lost = {word for word in re.findall(r"\b[a-z]{4,}\b", own) if word not in "".join(held)}
            assert held, line
            assert not lost, line
        elif outcome == "reported":
            assert any(found.code == why and found.line <= number for found in reading.diagnostics), line
        elif why == "doubled paragraph":
            assert sum(line.strip()[:40] in other for other in lines) > 1, line
        else:
            assert why
            assert len(line) < 160, line


def test_every_line_of_the_sample_is_accounted_for():
    for text in SAMPLES:
        check_account(text)


def test_every_line_of_every_real_page_is_accounted_for(real_inputs):
    paths = [
        path
        for pattern in ("pages/*.txt", "text/*/*.txt", "game/*/*.txt")
        for path in real_inputs.glob(pattern)
    ]
    assert paths
    for path in paths:
        check_account(path.read_text(encoding="utf-8"))


LINES = sorted({line for text in SAMPLES for line in text.split("\n")})
EDITS = st.tuples(
    st.integers(0, 200),
    st.integers(0, 3),
    st.one_of(st.sampled_from(LINES), st.text("|\t -*:.,;[]()AZaz19’\n", max_size=12), st.text(max_size=12)),
    st.sampled_from(["", "\n"]),
)


@tries(150)
@given(st.sampled_from(SAMPLES), st.lists(EDITS, max_size=12))
def test_any_damage_gives_a_reading_that_adds_up_or_a_refusal(text, edits):
    lines = text.splitlines(keepends=True)
    for start, removed, inserted, ending in edits:
        lines[start : start + removed] = [inserted + ending]
    with suppress(InputError):
        tally = read("".join(lines)).sources[0].tally
        assert tally.read == tally.kept + tally.boilerplate + tally.reported
