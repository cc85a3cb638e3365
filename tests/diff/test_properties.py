import random
import re
import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import warlex
from tests.diff.invented import WHOLE, datasheet, detachment, keywords, model, price, rule, snapshot, weapon
from tests.files import SAMPLE
from tests.fuzzing import tries
from warlex import diff_snapshots, load_corpus

OPPOSITE = {"added": "removed", "removed": "added", "better": "worse", "worse": "better"}
TEXTS = (
    "Each time a model in this unit makes an attack, add 3 to the Hit roll.",
    "Each time a model in this unit makes an attack, add 3 to the Wound roll.",
    "Each time a model in this unit makes a ranged attack, re-roll a Hit roll of 5.",
    "The furnace hums for 3 hours.",
    "The furnace hums for 4 hours.",
)
numbers = st.integers(1, 3)


def some(*names):
    return st.lists(st.sampled_from(names), unique=True, max_size=3)


@st.composite
def snapshots(draw):
    records = []
    for name in draw(some("Sentries", "Iron Host Sentries", "Sentry Tank", "Keeper")):
        guns = draw(some("Arc gun", "Heavy arc gun", "The Arc Gun", "Hook"))
        tiers = draw(st.sets(numbers, min_size=1))
        sheet = datasheet(
            name,
            legends=draw(st.booleans()),
            models=tuple(
                model(each, toughness=draw(numbers)) for each in draw(some("Sentry", "Sentry Chief"))
            ),
            weapons=draw(st.sampled_from([None, tuple(weapon(gun, damage=draw(numbers)) for gun in guns)])),
            prices=tuple(price(80 + draw(numbers), first_unit=unit) for unit in sorted(tiers)),
            keywords=keywords(*draw(some("INFANTRY", "FLY", "SMOKE"))),
        )
        abilities = draw(some("Watchful", "Ever Watchful", "Grim"))
        records += [sheet, *(rule(each, draw(st.sampled_from(TEXTS)), sheet) for each in abilities)]
    for name in draw(some("Anvil Cohort", "Forge Sworn")):
        cohort = detachment(name, detachment_points=draw(numbers))
        records.append(cohort)
        for each in draw(some("Crown", "Iron Crown", "Sigil")):
            records.append(
                rule(each, draw(st.sampled_from(TEXTS)), cohort, "enhancement", points=draw(numbers))
            )
    return snapshot(*records, holdings=draw(st.sampled_from([WHOLE, WHOLE, ()])))


def facts(diff, *, mirrored=False):
    """What a diff says, without the names and paths, which follow the new side."""

    def turned(old, new):
        return (new, old) if mirrored else (old, new)

    def word(value):
        return OPPOSITE.get(value, value) if mirrored else value

    return Counter(
        (
            change.kind,
            word(change.change),
            word(change.verdict),
            turned(change.provenance.old, change.provenance.new) if not change.shared_by else None,
            turned(change.old_id, change.new_id) if not change.shared_by else len(change.shared_by),
            *sorted(repr((*turned(field.old, field.new), word(field.verdict))) for field in change.fields),
        )
        for change in diff.changes
    )


@tries(60)
@given(snapshots())
def test_a_snapshot_against_itself_is_empty(one):
    assert diff_snapshots(one, one).changes == ()


@tries(60)
@given(snapshots(), snapshots())
def test_the_reverse_diff_mirrors_the_forward_one(old, new):
    assert facts(diff_snapshots(old, new)) == facts(diff_snapshots(new, old), mirrored=True)


@tries(60)
@given(snapshots(), snapshots())
def test_the_order_of_records_plays_no_part(old, new):
    backwards = {part: getattr(old, part)[::-1] for part in ("datasheets", "detachments", "rules")}
    assert facts(diff_snapshots(old.model_copy(update=backwards), new)) == facts(diff_snapshots(old, new))


@pytest.mark.parametrize("corpus", ["sample_corpus", "pages_corpus"])
def test_compiled_snapshots_have_both_properties(corpus, request):
    corpus = load_corpus(request.getfixturevalue(corpus))
    old, new = corpus.snapshot("10e"), corpus.snapshot("11e")
    assert diff_snapshots(old, old).changes == diff_snapshots(new, new).changes == ()
    assert facts(diff_snapshots(old, new)) == facts(diff_snapshots(new, old), mirrored=True)


# The numbers of a page that belong to one datasheet.
EDITS = {
    "price": r"(?m)^\| \d+ models? \| (\d+) \|",
    "weapon range": r'(?m)^\| [^|]+ \| (\d+)" \|',
    "weapon strength": r"(?m)\| \d\+ \| (\d+) \| -?\d \|",
    "ability": r"(?m)^(?!EFFECT|WHEN|TARGET)[A-Z][\w ]+: [^\n]*?[Aa]dd (\d)",
}


def edited_sample(folder, edit):
    """The sample's 10th edition, compiled after `edit` has changed some of its pages' texts."""
    pages = shutil.copytree(SAMPLE / "10e", folder / "10e")
    texts = {page: page.read_text(encoding="utf-8") for page in sorted(pages.glob("*.txt"))}
    for page, text in edit(texts).items():
        page.write_text(text, encoding="utf-8")
    warlex.compile_corpus([pages], folder / "output")
    return load_corpus(folder / "output").snapshot("10e")


@pytest.mark.parametrize(("seed", "what"), list(enumerate(EDITS)))
def test_a_seeded_edit_to_a_source_is_reported_exactly_once(seed, what, sample_corpus, tmp_path):
    numbers = []

    def edit(texts):
        places = [(page, found) for page, text in texts.items() for found in re.finditer(EDITS[what], text)]
        page, found = random.Random(seed).choice(places)
        numbers.append((int(found[1]), int(found[1]) + 1))
        return {page: f"{texts[page][: found.start(1)]}{numbers[0][1]}{texts[page][found.end(1) :]}"}

    (change,) = diff_snapshots(
        load_corpus(sample_corpus).snapshot("10e"), edited_sample(tmp_path, edit)
    ).changes
    assert [(field.old, field.new) for field in change.fields] == numbers


def test_an_edit_to_a_core_rule_on_every_page_is_reported_exactly_once(sample_corpus, tmp_path):
    def edit(texts):
        return {page: text.replace('1" horizontally', '4" horizontally') for page, text in texts.items()}

    (change,) = diff_snapshots(
        load_corpus(sample_corpus).snapshot("10e"), edited_sample(tmp_path, edit)
    ).changes
    assert change.summary == 'Engagement range: 1" horizontally -> 4" horizontally.'
