"""Small pages of invented units, marked up as the site marks up each edition."""

from warlex.readers import html
from warlex.readers.files import InputFile


def read(text):
    return html.read(InputFile("page.html", text.encode()))


def page(body, heading="Space Marines – Gate Wardens", edition=10, filters="", tooltips=(), script=""):
    templates = "".join(
        f'<div class="tooltip_templates"><span id="tooltip_content{key}">{content}</span></div>'
        for key, content in dict(tooltips).items()
    )
    return f"""<!doctype html>
<html><head><link rel="stylesheet" href="/wh40k{edition}ed/css/main.css"><script>{script}</script></head>
<body><div id="wrapper"><div>Site menu</div>
<h1><span>{heading}</span><span class="noprint">{filters}</span></h1>
{body}
{templates}
</div><div class="noprint"><div class="author">Footer</div></div><div>Cookies</div></body></html>"""


def keyword(text):
    return " ".join(f'<span class="kwb">{word}</span>' for word in text.split())


def tip(key, text):
    return f'<span data-tooltip-content="#tooltip_content{key}">{text}</span>'


def profile(name="", values=('6"', "4", "3+", "2", "6+", "1")):
    cells = "".join(f'<div class="dsCharName">M</div><div class="dsCharValue">{v}</div>' for v in values)
    return f'<div class="dsProfileBaseWrap">{cells}<span class="dsModelName">{name}</span></div>\n'


def save(value, comment=None):
    box = f'<div class="dsCharInvulText">INSV</div><div class="dsCharInvulValue">{value}</div>'
    note = f'<div class="dsInvulComment">{comment}</div>' if comment else ""
    return f'<div class="dsInvulWrap">{box}</div>{note}'


def weapon(name, abilities=(), numbers=('24"', "2", "3+", "4", "-1", "D3")):
    title = name + "".join(f' <span class="kwb2 kwbw">{ability}</span>' for ability in abilities)
    cells = "".join(f'<td><div class="ct">{number}</div></td>' for number in numbers)
    return (
        f'<tr class="wTable2_long"><td></td><td colspan="6">{title}</td></tr>'
        f'<tr><td></td><td class="wTable2_short">{title}</td>{cells}</tr>\n'
    )


def weapons(*rows):
    head = '<tr><td class="wTable_WEAPON"><div class="dsHeader">RANGED WEAPONS</div></td></tr>'
    return f'<table class="wTable">{head}{"".join(rows)}</table>'


def section(heading, *boxes):
    return f'<div class="dsHeader">{heading}</div>\n' + "".join(
        f'<div class="dsAbility">{b}</div>' for b in boxes
    )


def card(body="", name="Gate Wardens", models=None, keywords="INFANTRY", faction="", below="", **layout):
    column = "dsLeftColFlat" if layout.get("edition") == 11 else "dsLeftСol"
    features = f'<div class="ds2col ShowDatasheetFeatures"><div class="{column}">{below}</div></div>'
    return f"""<div class="dsOuterFrame datasheet {layout.get("marks", "")}"><div class="dsBannerWrap">
<div class="picLegend" title="They keep the gate."></div><img class="logo3" title="Codex. Wardens">
<div class="dsH2Header"><div>{name}</div><span class="dsModelBase2">(&#8960;32mm)</span></div>
{models or profile()}</div>
<div class="ds2col"><div class="{column}">{body}</div></div>
<div class="dsLeftСolKW">{keywords if ":" in keywords[:30] else "KEYWORDS: " + keywords}</div>
<div class="dsRightСolKW">FACTION KEYWORDS:<br>{keyword("ADEPTUS ASTARTES")}{faction}</div>
{features if below else ""}</div>"""


def stratagem(name, printed_type, edition=10, cp="1CP"):
    cost = f'<div class="str{edition}CP">{cp}</div>' if cp else ""
    return f"""<div class=" str{edition}Wrap"><div class="str{edition}Name">{name}</div>{cost}
<div class="str{edition}Type str{edition}ColorEnemy">{printed_type}</div>
<div class="str{edition}Legend ShowFluff">Stand fast.</div>
<div class="str{edition}Text"><b>WHEN:</b> Fight phase.<br><br><b>EFFECT:</b> Bar the gate.</div></div>"""


def enhancement(title, text, detachment=None):
    owner = f'<div class="detachName">{detachment} Detachment</div>' if detachment else ""
    return f'<div><ul class="EnhancementsPts"><li>{title} <span>15 pts</span></li></ul>{owner}{text}</div>'


def rule_tooltip(title, link, text):
    arrow = f'<a href="{link}"><div class="tooltip_link"></div></a>'
    return f'<div class="tooltip_header">{title}</div>{arrow}{text}'


def listed(key, name, printed_type, marks=""):
    return (
        f'<div class="s10Wrap {marks}"><div class="s10Name">{tip(key, name)}</div><div>1CP</div>'
        f'<div class="s10Type">{printed_type}</div></div>'
    )


def question(asked, answer):
    rows = f"<tr><td>Q:</td><td><i>{asked}</i></td></tr><tr><td>A:</td><td>{answer}</td></tr>"
    return spoiler(f'<div class="faq"><table>{rows}</table></div>')


def spoiler(content):
    return f'<div class="faqErrataSpoiler"><div class="faqErrataHead"><h3>FAQ</h3></div>{content}</div>'


FILTERS_10 = """<select class="FilterSelectCH"><option value="CH">No filter</option>
<option value="C0">No supplements</option><option value="DA">DARK ANGELS</option>
<option value="SW">SPACE WOLVES</option></select>
<select class="FilterSelectAA"><option value="AA">No filter</option><option value="GW">GATE WATCH</option>
<option class="ctrlOptionHeader">Dark Angels</option><option value="NV">NIGHT VIGIL</option>
<option class="dropShowBoardingActions" value="HC">HATCH CREW</option></select>"""

FILTERS_11 = """<select class="FilterSelectCH"><option value="DA">Dark Angels</option>
<option value="SW">Space Wolves</option></select><div>
<label data-det-group="AA" data-det-code="GW" data-det-name="Gate Watch" data-dp-base="2" data-dp-SW="3">
<img title="Force Disposition: Hold Fast"></label>
<label data-det-group="AA" data-det-code="NV" data-det-name="Night Vigil" data-dp-base="1"></label></div>"""
BITS_11 = 'window._wahaFBits = {"AA":{"AA":0,"GW":1,"NV":2},"CH":{"CH":0,"DA":1,"SW":2}};'

DATASHEET = page(
    card(
        weapons(weapon("Gate gun", ["heavy"]))
        + section("ABILITIES", "CORE: <b>Stealth</b>", "<b>Vigil:</b> Keep watch.\nThen rest.")
        + section(
            "UNIT COMPOSITION", '<table><tr><td>5 models</td><td><div class="PriceTag">90</div></table>'
        ),
        below=section("STRATAGEMS", listed("1", "BAR THE GATE", "Gate Watch – Wargear")),
    ),
    filters=FILTERS_10,
    tooltips={"1": stratagem("BAR THE GATE", "Gate Watch – Wargear Stratagem")},
)
FACTION = page(
    f"""<h2 class="outline_header">Books</h2><table><tr><td>Codex</td><td>1.0</td></tr></table>
<h2 class="outline_header">Army Rules</h2><h3>Sworn Watch</h3><p class="ShowFluff">Ever awake.</p>Pick a post.
<h4>HIGH POST</h4>See further.{question("Any post?", "Yes.")}
<div data-f="CH:3"><h3>Hooded Watch</h3>Hide.</div>
<h2 class="outline_header">Last Wall<span class="dpPts"><img title="Force Disposition: Siege">3DP</span></h2>
<h2>Detachment Rule</h2><h3>Hold</h3>Stay put.
{spoiler('<div class="errata_H">Hold</div><div class="errata">Change to: Stay.</div>')}
<h2>Enhancements</h2>
{enhancement("<span>Gate Key</span>", "<p>It has this weapon:</p>" + weapons(weapon("Key")))}
<h2>Stratagems</h2>{stratagem("BAR THE GATE", "Last Wall Stratagem", 11)}
<h2 class="outline_header">Crusade Rules</h2><h3 class="outline_header">Oaths</h3>
<h2>Enhancements</h2>Swear one.
<h2 class="outline_header">Boarding Actions</h2><h3 class="outline_header">Hatch Crew</h3>
<h3>Rules Adaptations</h3>No bikes.
<h3>Detachment Rule</h3><a name="Brace"></a><h4>Brace</h4>Lean in.""",
    heading="Space Marines",
    edition=11,
    filters=FILTERS_11,
    script=BITS_11,
    tooltips={"1": stratagem("BAR THE GATE", "Last Wall Stratagem", 11)},
)
CORE_RULES = page(
    f"""Welcome.<h2 class="outline_header">Duels <div class="h_number_red">31</div></h2>
<p class="legend">On duels.</p>
<h2>1. Parry Roll <span class="h_number">31.01</span></h2>Roll one D6.<br>
<table><tr><td>Even blades</td><td><div class="cruD4"></div> <b>+</b></td></tr></table>
<div class="blackComment">Parries are rare.</div>
<div class="img-opa"></div><div class="frameDark">A duel.</div>
{question("Twice?", "No.")}
<div class="abWrap"><div class="abName">RIPOSTE<span class="h_number">31.02</span></div>Strike back.</div>
{stratagem("SIDE STEP", "", 11, cp=None)}{stratagem("SECOND WIND", "Core Stratagem", 11)}""",
    heading="Core Rules",
    edition=11,
    tooltips={
        "1": rule_tooltip("31.01 Parry Roll", "/wh40k11ed/the-rules/core-rules/#Parry", "Roll one D6."),
        "2": stratagem("BAR THE GATE", "Last Wall Stratagem", 11).replace("Bar the", "Lock the"),
    },
)
