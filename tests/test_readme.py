"""The README's examples, on the sample, and the links between the docs."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return re.findall(rf"^```{language}\n(.+?)^```", README, re.M | re.S)


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[2])
def test_a_command_prints_the_lines_shown(run, sample_corpus, monkeypatch, block):
    monkeypatch.chdir(sample_corpus.parent)
    command, *shown = block.splitlines()
    result = run(*shlex.split(command.removeprefix("$ warlex")))
    assert result.status == 0
    assert [line for line in shown if line not in result.out.splitlines()] == []


def test_the_program(sample_corpus, monkeypatch, capsys):
    monkeypatch.chdir(sample_corpus.parent)
    (program,) = blocks("python")
    exec(program, {})
    assert "Warmth of Command compiled" in capsys.readouterr().out


def test_every_page_is_listed():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in README] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
