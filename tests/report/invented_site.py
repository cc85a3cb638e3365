"""The reports of a small invented game, with a case of each thing that the rules pages show."""

from tests.diff.invented import FACTION, datasheet, detachment, keywords, model, price, rule, snapshot, weapon
from tests.link import invented as linked
from tests.store.invented import write_corpus
from warlex import load_corpus
from warlex.export import without_text
from warlex.link.snapshot import link_snapshot
from warlex.model.records import Link
from warlex.report import write_reports

MARKUP = '<img src=x onerror="document.title=1"></script><!--'
GOOD = "Each time this model makes a melee attack, you can re-roll the Hit roll."
HUMS = f"This model hums 𝄞 tunes {MARKUP} loudly."
PLOY = "WHEN: Fight phase.\nTARGET: One unit from your army.\nEFFECT: Your unit has the Stealth ability."
TABLE = "The forge sings by battle size.\n| SIZE | VERSES |\n| Incursion | 2 |\n- Each verse is Stoked."
UNIT = "rules/11e/unit-iron-host-forge-warden.html"


def game(edition, points):
    oath = rule("Forge Song", TABLE, kind="army_rule", faction=FACTION)
    sentries = datasheet(keywords=keywords("INFANTRY", "BATTLELINE"))
    warden = datasheet(
        "Forge Warden",
        models=(model("Forge Warden", toughness=None),),
        weapons=(weapon("Kâra’s maul", kind="melee", range=None),),
        prices=(price(points, 1),),
        keywords=keywords("CHARACTER"),
        army_rules=(Link(name=oath.name, id=oath.id),),
        leads=(Link(name="Sentries", id=sentries.id, only_in=("Anvil Cohort",)), Link(name="Lost", id=None)),
    )
    ash, rust = (
        datasheet(f"{name} Guard", subfaction=f"{name} Clan", weapons=()) for name in ("Ash", "Rust")
    )
    mob = datasheet(MARKUP, "Scrap Horde", weapons=None, models=None, prices=None)
    anvil = detachment(detachment_points=2)
    return snapshot(
        *(sentries, warden, ash, rust, mob, anvil, oath),
        rule("Steady Hand", GOOD, warden),
        rule("Old Tune", f"{HUMS} This model has the Stealth ability.", warden, label="Wargear"),
        rule("Hold Fast", PLOY, anvil, "stratagem", cp=1),
        rule("Any Port", PLOY, kind="stratagem"),
        rule(None, "Q: May the Warden hum?\nA: Only softly.", kind="faq", faction=FACTION, id="faq/1"),
        edition=edition,
    )


def game_with_terms():
    """An army rule that defines a state and a resource, and rules that use them."""
    song = "In your Command phase, you gain 1 Ember token and one enemy unit is Sooty."
    meaning = "While a unit is Sooty, it cannot shoot."
    use = "Each time this model makes an attack that targets a Sooty unit, you gain 1 Ember token."
    army_rule = linked.rule(f"{song} {meaning}", "Forge Song", "army_rule", faction=FACTION)
    warden = linked.sheet("Forge Warden", FACTION, rules=(linked.rule(use, "Keen Eye"),))
    return link_snapshot("11e", None, [linked.reading("a.json", army_rule, warden)])


def write_site(folder, *snapshots, has_text=True):
    """Gives the reports folder."""
    snapshots = snapshots or (game("10e", 80), game("11e", 75))
    write_corpus(folder, *(snapshots if has_text else map(without_text, snapshots)), has_text=has_text)
    with load_corpus(folder) as corpus:
        write_reports(corpus, folder / "reports")
    return folder / "reports"
