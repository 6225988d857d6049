import pytest

from coincide import report
from coincide.messages import Note, Remedy, mention
from coincide.report import wording
from coincide.report.document import Bullets, Chart, Document, Facts, Paragraph, Section, Table
from coincide.report.spelling import FLAGS, KEYWORDS, with_remedies

TEXT = "Give " + mention("no_id", True) + "."
NOTE = Note("It assumed two.", remedies=[Remedy("Declare them.", {"categories": ["on task", "a,b"], "seed": None})])


def document(text):
    blocks = [Paragraph(text), Bullets([text]), Facts([("Why", text)]), Table("", ["Why"], [[text]], note=text)]
    return Document("Title", [Section("Part", blocks)])


def test_each_interface_spells_an_option_its_own_way_in_every_block(capsys):
    report.show(document(TEXT))
    assert capsys.readouterr().out.count("Give --no-id.") == 5
    assert report.text(document(TEXT)).count("Give no_id=True.") == 5
    assert report.notebook(document(TEXT)).count("Give no_id=True.") == 5
    assert report.render(document(TEXT), "html").count(b"Give --no-id.") == 5
    chart = Document("", [Section("", [Chart("", "", TEXT, dict)])])
    assert FLAGS.apply(chart).sections[0].blocks[0].description == "Give --no-id."


@pytest.mark.parametrize(
    ("spelling", "settings"),
    [
        (FLAGS, """--categories 'on task,"a,b"', without --seed"""),
        (KEYWORDS, "categories=['on task', 'a,b'], without seed="),
    ],
)
def test_a_notes_remedy_can_be_copied(spelling, settings):
    assert spelling.sentences(NOTE) == f"It assumed two. Declare them ({settings})."


def test_remedies_can_be_left_out_or_become_buttons():
    assert "Declare" not in report.text(with_remedies(document(NOTE), lambda remedy: False))
    html = report.fragment(document(NOTE), button=lambda remedy: f"<button>{remedy.says}</button>")
    assert "<li>It assumed two. <button>Declare them.</button></li>" in html


def test_a_users_text_that_looks_like_an_option_stays():
    assert "Use --no-id or no_id=True" in report.text(document("Use --no-id or no_id=True"))


def test_joined_sentences_keep_their_options_and_remedies():
    assert FLAGS.sentences(wording.joined("First.", "", TEXT)) == "First. Give --no-id."
    assert wording.joined("First.", NOTE).remedies == NOTE.remedies
