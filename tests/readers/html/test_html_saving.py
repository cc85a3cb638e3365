"""Pages as browsers save them in one file."""

import quopri
import re

import pytest

from tests.readers.html.invented import CORE_RULES, DATASHEET, FACTION
from tests.readers.support import without_places
from warlex.readers import html
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError


def mhtml(page):
    head = (
        b"From: <Saved by Blink>\nSubject: A page\nMIME-Version: 1.0\n"
        b'Content-Type: multipart/related;\n\ttype="text/html";\n\tboundary="--B"\n\n'
    )
    part = b"----B\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n%s\n"
    parts = part % quopri.encodestring(page.encode()) + part % b"<html>An advertisement</html>"
    return (head + parts + b"----B--\n").replace(b"\n", b"\r\n")


def minified(page):
    return re.sub(r"</body>|</html>", "", re.sub(r'="([\w#.-]+)"', r"=\1", page)).encode()


def read(data):
    file = InputFile("page", data)
    assert html.claims(file)
    return without_places(html.read(file))


@pytest.mark.parametrize("save", [mhtml, minified])
@pytest.mark.parametrize("page", [DATASHEET, FACTION, CORE_RULES], ids=["datasheet", "faction", "core"])
def test_a_page_saved_as_one_file_reads_as_the_page(page, save):
    assert read(save(page)) == read(page.encode())


@pytest.mark.parametrize("save", [mhtml, minified])
def test_one_that_is_cut_short_is_still_refused(save):
    with pytest.raises(InputError, match="cut short"):
        read(save(DATASHEET)[:1500])
