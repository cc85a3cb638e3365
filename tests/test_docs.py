"""Runs the examples in the README, in docs/ and in each command's help, and follows the docs' links.

The examples of `fetch` need a server, and so are run by its own tests.
"""

import doctest
import io
import re
import shlex
import shutil

import pytest

from tests.build.invented import STRATAGEM, write_export, write_stratagem
from tests.files import ROOT, SAMPLE, write
from warlex import load_corpus
from warlex.cli import COMMANDS

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
# The docs may name these. Help must work on the sample.
OF_THE_REAL_GAME = re.compile("Necrons|Death Guard|10e-2024-06-23")


def blocks(language):
    """The code blocks of every page, each named by its page and line."""
    return [
        pytest.param(found[1], id=f"{path.name}:{len(text[: found.start(1)].splitlines())}")
        for path, text in PAGES.items()
        for found in re.finditer(rf"^```{language}\n(.+?)^```", text, re.M | re.S)
    ]


def commands(texts):
    return [line for text in texts for line in re.findall(r"^warlex (?!fetch).+", text, re.M)]


@pytest.fixture
def beside_the_sample(sample_corpus, monkeypatch):
    monkeypatch.chdir(sample_corpus.parent)
    shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)


@pytest.fixture
def shell(run, sample_corpus, tmp_path, monkeypatch):
    """Runs a line in a folder that has the sample's corpus, and the inputs that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(sample_corpus, "output")
    shutil.copytree(SAMPLE, "raw/sample")
    shutil.copytree(ROOT / "examples", "examples")
    write_stratagem(tmp_path / "pages" / "11e" / "page.txt")
    write(tmp_path / "stratagems.txt", "Orks\n" + STRATAGEM.format(name="HOLD FAST"))
    write(tmp_path / "stratagem.txt", STRATAGEM[STRATAGEM.index("WHEN") :])
    shutil.make_archive("export", "zip", write_export(tmp_path / "tables"))

    def shell(line):
        command, _, source = line.partition(" > ")[0].partition(" < ")
        if source:
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((tmp_path / source).read_bytes())))
        return run(*shlex.split(command, comments=True)[1:])

    return shell


def check(result):
    assert result.status == 0, result.err
    assert result.out.strip() not in ("", "[]")
    assert not result.out.startswith(("status: unparsed", "status: partial"))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_ends_with_examples(run, name):
    assert f"warlex {name}" in run(name, "--help").out.partition("Examples:")[2]


@pytest.mark.parametrize("line", commands(module.EXAMPLES for module in COMMANDS.values()))
def test_an_example_in_the_help_works_on_the_sample(shell, line):
    check(shell(line))


@pytest.mark.parametrize("line", commands(block.values[0] for block in blocks("sh")))
def test_a_command_in_the_docs(shell, request, line):
    if OF_THE_REAL_GAME.search(line):
        corpus = shlex.quote(str(request.getfixturevalue("game_corpus")))
        line = re.sub(r"^warlex \w+", lambda start: f"{start[0]} --corpus {corpus}", line)
    result = shell(line)
    check(result)
    if line.startswith(("warlex attack", "warlex stratagems")):
        assert (result.err, "Ember Guard" in result.out) == ("", True)


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_prints_the_lines_shown(shell, block):
    command, *shown = block.splitlines()
    result = shell(command.removeprefix("$ "))
    assert result.status == 0
    assert [line for line in shown if line not in result.out.splitlines()] == []


@pytest.mark.usefixtures("beside_the_sample")
@pytest.mark.parametrize("program", [block for block in blocks("python") if ">>>" not in block.values[0]])
def test_a_program_prints_or_asserts_something(program, capsys):
    exec(program, {})
    printed = capsys.readouterr().out
    assert printed if "print(" in program else "assert " in program
    assert '"Kiln Marshal").rules' not in program or "Warmth of Command compiled" in printed


@pytest.mark.usefixtures("beside_the_sample")
def test_the_api_page_shows_what_the_sample_gives():
    page = PAGES[ROOT / "docs" / "api.md"].replace("```", "")
    session = doctest.DocTestParser().get_doctest(page, {}, "api.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("sql", blocks("sql"))
def test_a_query_finds_something_in_the_sample(sample_corpus, sql):
    with load_corpus(sample_corpus) as corpus:
        assert corpus.query(sql)


def test_every_page_is_listed():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in PAGES[readme]] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", PAGES[page])
    assert [link for link in links if not (page.parent / link).exists()] == []
