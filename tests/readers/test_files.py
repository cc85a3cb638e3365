import pytest

from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

TEXT = "Iron Host – Ka’ra’s “Walker”…\nKâhl’s café"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_usual_encoding_gives_the_same_text(encoding, line_end):
    assert InputFile("a", TEXT.replace("\n", line_end).encode(encoding)).text == TEXT


@pytest.mark.parametrize("start", ["Ka’ra – ", "Ka’ra “Walker” – ", "Ka’ra “Walker” –  "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_windows_byte_does_not_garble_the_rest(start, encoding):
    assert InputFile("a", start.encode(encoding) + "Kâhl’s".encode("cp1252")).text == f"{start}Kâhl’s"


def test_text_that_was_encoded_twice_is_repaired():
    assert InputFile("a", TEXT.encode().decode("latin-1").encode()).text == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"PNG\0\1\2", "binary"),
        ("id|näme|\0|\n".encode() * 4, "binary"),
        (b"abc\x81\x8d", "binary"),
        (b"\xff\xfe\0\xdcab", "binary"),
        (TEXT.encode()[:-1], "truncated"),
        (TEXT.encode("utf-16")[:-1], "truncated"),
    ],
)
def test_what_is_no_whole_text_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^a: .*{cause}"):
        _ = InputFile("a", data).text
