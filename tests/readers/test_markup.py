import pytest

from warlex.readers.markup import Prose, markup_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('a <span class="kwb">Character</span> , add 1', "a CHARACTER, add 1"),
        ("<ky>Iron Host</ky> or <k>Walker</k>", "IRON HOST or WALKER"),
        ('<span class="tt kwbu">Normal</span> move', "Normal move"),
        ("The bearer's\naxe.", "The bearer’s axe."),
        ("6&#34;&nbsp;away", '6" away'),
        ("One.<br><br>Two.<p>Three.</p>", "One.\nTwo.\nThree."),
        ("Pick:<ul><li>a<br>b<ul><li>c</li></ul></li><li>d</ul>Then.", "Pick:\n- a b\n  - c\n- d\nThen."),
        ("<table><tr><td>D6</td><td>Boon</td><tr><td>1</td><td>a<br>b</td>", "| D6 | Boon |\n| 1 | a b |"),
        ('<table><tr><td><p class="impact18">Zeal</p><p>Add 1.</p></td></tr></table>', "Zeal\nAdd 1."),
        ('On <span class="cruD4w"></span><span class="cruPlusw"></span>, win.', "On 4+, win."),
        ('<table><tr><td><img src="/img/d2.png"></td><td>Flee.</td></tr></table>', "| 2 | Flee. |"),
        (
            "<b>WHEN:</b> Now.<b>TARGET:</b>One unit.<br><b>EFFECT:</b><br>Win.<br><br>Rest:<ul><li>a</ul>",
            "WHEN: Now.\nTARGET: One unit.\nEFFECT: Win. Rest:\n- a",
        ),
        ("Keep<script>x()</script><!-- y --> this.", "Keep this."),
        ('<span class="snFl AAAA">HOST</span><span class="snFl AABB">HOST</span> only.', "HOST only."),
        pytest.param("<div>" * 2000 + "Deep down.", "Deep down.", id="too deep to parse"),
        ("", ""),
        ("1 < 2", "1 < 2"),
    ],
)
def test_text(html, text):
    assert markup_text(html) == Prose(text)


def test_what_stands_beside_a_rule_leaves_its_text():
    prose = markup_text(
        '<div class="abName">BURROW<span class="h_number">24.99</span></div>'
        '<p class="ShowFluff legend2">They dig.</p>Dig 3".<br>'
        "<b>Designer's Note:</b> <i>Use a token.<br><br>Any will do.</i><br>Then rest."
        '<div class="redExample"><b>Example:</b> A mole digs.<br>It rests.</div>Then wake.'
    )
    assert prose == Prose(
        text='Dig 3".\nThen rest.\nThen wake.',
        flavour="They dig.",
        examples=("A mole digs.\nIt rests.",),
        notes=("Use a token.\nAny will do.",),
        title="BURROW",
        number="24.99",
    )


def test_a_reminder_in_italics_after_a_rule_is_a_note():
    reminder = "Place one Mole token next to this model, so that you remember."
    assert markup_text(f"Dig.<br><br><i>{reminder}</i>") == Prose("Dig.", notes=(reminder,))
    assert markup_text(f"Dig.<br><br>{reminder}") == Prose(f"Dig.\n{reminder}")
    assert markup_text(f"<i>{reminder}</i>") == Prose(reminder)
    assert markup_text("Dig.<br><br><i>Then rest.</i>") == Prose("Dig.\nThen rest.")


def test_the_mark_that_points_to_a_note_leaves_the_text_with_it():
    prose = markup_text("Dig 3\".*<br>*<b>Designer's Note:</b> <i>Use a token.</i>")
    assert prose == Prose(text='Dig 3".', notes=("Use a token.",))
