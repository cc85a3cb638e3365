"""make regress, on a copy of the compiler whose grammar is edited after its first commit."""

import re
import shutil
import subprocess

import pytest

from tests.files import SAMPLE
from tools.regress.__main__ import ROOT, main


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in ("compiler", "grammar"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Start")):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    common = folder / "grammar" / "warlex_grammar" / "common.lark"
    text = common.read_text(encoding="utf-8").replace('"stealth" ->', '"sneaking" ->')
    common.write_text(text.replace("weapon_rule__lethal_hits", "weapon_rule__lance"), encoding="utf-8")
    return folder


@pytest.fixture
def regress(repository, monkeypatch, capsys):
    monkeypatch.setenv("WARLEX_CACHE", str(repository.parent / "regress-cache"))

    def regress(*arguments):
        main(["--game", str(SAMPLE), *arguments], repository)
        return capsys.readouterr().out

    return regress


def test_lost_and_changed_rules_are_listed_with_their_english(regress):
    entries = regress().split("\n\n")
    lost = [entry for entry in entries if entry.startswith("lost: ")]
    changed = [entry for entry in entries if entry.startswith("changed: ")]
    assert lost
    assert all("Stealth" in entry and "after:  not compiled" in entry for entry in lost)
    assert changed
    assert all("[LANCE]" in entry.partition("after:")[2] for entry in changed)
    assert f"{len(lost)} lost, {len(changed)} changed, 0 gained" in entries[-1]


def test_what_only_one_text_uses_is_counted_and_listed(regress):
    output = regress("--one-offs")
    counts = re.findall(r"only one text uses: .* -> (\d+) of (\d+) in use", output)
    assert [0 < int(single) < int(used) for single, used in counts] == [True, True]
    assert output.count("one-off: ") == sum(int(single) for single, _ in counts)
    # Many of the sample's rules have a duration.
    assert 'one-off: scope: "until" ends' not in output
    assert "one-off: verb_phrase: " in output


def test_filters_leave_other_rules_out(regress):
    assert "0 lost, 0 changed, 0 gained" in regress("--kind", "composition,loadout")
    assert "\n0 lost" in regress("--words", "lethal hits", "--faction", "cinder")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--base", "no-such-branch"), "no-such-branch cannot be read"),
        (("--faction", "Moth"), "no rule passes"),
    ],
)
def test_a_wrong_call_says_why(regress, arguments, message):
    with pytest.raises(SystemExit, match=message):
        regress(*arguments)
