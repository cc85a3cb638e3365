import json
import re
import shutil

import pytest

import warlex
from tests.build.invented import STRATAGEM
from tests.files import ROOT, SAMPLE, tree, write
from warlex.readers import amendments
from warlex.readers.files import InputFile
from warlex.text.diagnostics import InputError

RULE = "orks/detachment/bulwark/stratagem/hold-fast"
GOOD = "Until the end of the phase, that unit has the Stealth ability."
ODD = "That unit melts into the scenery, forsooth."
BLOCKS = STRATAGEM[STRATAGEM.index("WHEN") :].strip()


def write_page(folder, effect=ODD):
    page = STRATAGEM.format(name="HOLD FAST").replace(GOOD, effect)
    write(folder / "page.txt", f"Orks\n{page}")


def amendment(rule=RULE, expected=ODD, text=GOOD, more=""):
    expected, text = (BLOCKS.replace(GOOD, effect) for effect in (expected, text))
    return (
        f'[[amendment]]\nrule = "{rule}"\nreason = "Too flowery."\n{more}'
        f"expected = '''\n{expected}\n'''\ntext = '''\n{text}\n'''\n"
    )


def read(text, encoding="utf-8"):
    return amendments.read(InputFile("mine.toml", text.encode(encoding)))


def test_the_starting_file_leads_to_a_preferred_wording_beside_the_source(run, raw, out):
    write_page(raw / "11e")
    run("compile", raw, "--out", out)
    starter = run("show", "Hold Fast", "--amendment", "--corpus", out).out
    assert starter in run("show", "Hold Fast", "--corpus", out).out

    write(raw / "mine.toml", starter)
    assert "mine.toml: amendment 1 (line 1) needs `reason`" in run("compile", raw, "--out", out).err

    edited = GOOD.join(starter.rsplit(ODD, 1)).replace('reason = ""', 'reason = "Too flowery."')
    write(raw / "mine.toml", edited)
    assert "11e-undated: 1 rule amended" in run("compile", raw, "--out", out).out
    with warlex.load_corpus(out) as corpus:
        rule = corpus.find("Hold Fast")
        mine, source = rule.wordings
        assert (rule.status, rule.text, mine.amendment.reason) == ("compiled", BLOCKS, "Too flowery.")
        assert [(place.path, place.first_line) for place in rule.provenance] == [("mine.toml", 1)]
        assert (source.status, source.preferred, source.provenance[0].path) == (
            "partial",
            False,
            "11e/page.txt",
        )
        assert corpus.query("SELECT rule_id, wording, reason FROM v_amendments") == [
            (RULE, 2, "Too flowery.")
        ]
    assert "Amended: Too flowery." in run("show", "Hold Fast", "--corpus", out).out


@pytest.mark.parametrize("text", [GOOD, "It does something else, forsooth."])
def test_coverage_counts_and_the_diff_do_not_see_it(run, raw, out, text):
    for edition in ("10e", "11e"):
        write_page(raw / edition, ODD if text == GOOD else GOOD)

    def seen():
        counts = [each.rules for each in warlex.compile_corpus(raw, out).snapshots]
        statuses = [
            each["counts"]["statuses"]
            for each in json.loads((out / "manifest.json").read_bytes())["snapshots"]
        ]
        printed = [
            run(*command, "--json", "--corpus", out) for command in (["coverage"], ["diff", "10e", "11e"])
        ]
        assert [each.status for each in printed] == [0, 0]
        return counts, statuses, [each.out for each in printed]

    before = seen()
    write(raw / "11e" / "mine.toml", amendment(expected=ODD if text == GOOD else GOOD, text=text))
    assert seen() == before
    with warlex.load_corpus(out) as corpus:
        assert corpus.query("SELECT snapshot FROM v_amendments") == [("11e-undated",)]


@pytest.mark.parametrize(
    ("effects", "written", "code", "amended"),
    [
        ((ODD, f"{ODD} It cannot shoot."), amendment(), "amendment_outdated", 1),
        ((GOOD, ODD), amendment(rule="hold fast"), None, 1),
        ((ODD, ODD), amendment(rule="Hold Slow"), "amendment_unused", 0),
        ((ODD, ODD), amendment(more='edition = "10e"\n'), "amendment_unused", 0),
        ((ODD, ODD), amendment() + amendment(text="That unit cannot shoot."), "amendment_conflict", 0),
        ((ODD, ODD), amendment() * 2, None, 2),
        ((ODD, ODD), amendment(text="Still odd, forsooth."), "amendment_not_compiled", 2),
    ],
    ids=["outdated", "newer", "no rule", "no edition", "conflict", "copies", "not compiled"],
)
def test_what_does_not_fit_is_reported(raw, out, effects, written, code, amended):
    for date, effect in zip(("2026-01-01", "2026-02-02"), effects, strict=True):
        write_page(raw / "11e" / date, effect)
    write(raw / "mine.toml", written)
    summary = warlex.compile_corpus(raw, out)
    with warlex.load_corpus(out) as corpus:
        sql = "SELECT DISTINCT code FROM v_diagnostics WHERE severity = 'warning' AND path = 'mine.toml'"
        assert corpus.query(sql) == ([(code,)] if code else [])
        assert len(corpus.query("SELECT * FROM v_amendments")) == amended
    assert str(summary).count("mine.toml:1: ") == bool(code)


def test_without_text_neither_its_words_nor_its_reason_are_left(run, raw, out):
    write_page(raw / "11e")
    write(raw / "mine.toml", amendment())
    warlex.compile_corpus(raw, out, text=False)
    left = [path for path, data in tree(out).items() if re.search(b"flowery|forsooth|that unit has", data)]
    assert left == []
    with warlex.load_corpus(out) as corpus:
        assert corpus.find("Hold Fast").status == "compiled"
    assert "compiled without it" in run("show", "Hold Fast", "--amendment", "--corpus", out).err


def test_the_sample_has_one_and_can_be_given_more(raw, out):
    shutil.copytree(SAMPLE / "11e", raw / "sample" / "11e")
    shutil.copy(SAMPLE / "amendments.toml", raw / "sample")
    write(raw / "mine.toml.txt", amendment(rule="Hold Slow"))
    summary = warlex.compile_corpus(raw, out)
    assert summary.only_sample
    assert [code for code in summary.warnings if code.startswith("amendment")] == ["amendment_unused"]
    with warlex.load_corpus(out) as corpus:
        assert corpus.query("SELECT status FROM v_amendments") == [("compiled",)]


def test_the_example_in_the_docs_compiles():
    page = (ROOT / "docs" / "amendments.md").read_text(encoding="utf-8")
    [example] = read(re.search(r"```toml\n(.+?)```", page, re.S)[1])
    assert warlex.parse_rule(example.text).compiled.status == "compiled"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_it_is_typed_and_saved(encoding):
    typed = """rule =\u00a0'x'
reason = 'It’s lost.'
expected = ''
text = '''
    The bearer's unit
    can shoot:
    * Once.

    |A|B|
    |---|:-:|
    | 1  | 2 |
'''
"""
    [found] = read(typed.replace("\n", "\r\n"), encoding)
    assert found.text == "The bearer’s unit can shoot:\n- Once.\n| A | B |\n| 1 | 2 |"
    assert found.reason == "It’s lost."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rule = “x”", r"not valid TOML: .*line 1"),
        ("[project]\nname = 'x'", r"must hold \[\[amendment\]\] tables"),
        ("amendment = [1]", "amendment 1 .*is not a table"),
        (
            amendment() + amendment(more="raeson = 'x'\n"),
            r"amendment 2 \(line 14\) has the unknown key 'raeson'",
        ),
        (amendment(more="edition = 11\n"), "must have its edition in quotes"),
        (amendment(more="edition = '9e'\n"), "give 10e or 11e"),
        ("#" * (2 << 20), "larger than 1 MB"),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^mine.toml: .*{cause}"):
        read(text)
