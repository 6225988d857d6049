import pytest
from record.plans import filled, table

from coincide import record
from coincide.record import Record

RATINGS = "unit,Maria~Lopez,TW,A 1,A,A,A 2,B,B,A 3,C,C,C"
PEOPLE = {"analyst": "Sam Okafor, research coordinator", "verifier": "Dr. Ana Ruiz (clinical director)"}


def signed(verifier="Ana Ruiz", statistical="Lee Chan", **design):
    found = Record.freeze(filled("ac1", r=3, n=3, design=PEOPLE | design))
    found.run(table(RATINGS))
    found.sign(by=verifier)
    found.sign(gate="statistical", by=statistical)
    return found


def status(**signers):
    found = signed(**signers)
    found.sign(gate="clinical-measurement", by="Lee Chan")
    return record.status(found).removesuffix(" Planned in advance.")


@pytest.mark.parametrize("name", ["Ana Ruiz", "dr ana ruiz", "Clinical Director", "Ana Ruiz, clinical director"])
def test_the_planned_verifier_may_sign_by_name_or_role(name):
    assert status(verifier=name) == "Signed."


@pytest.mark.parametrize("name", ["Tom Ruiz", "Assistant clinical director", "Director", "Jo Day (clinical director)"])
def test_another_verifier_is_named_as_such(name):
    assert status(verifier=name) == "Signed, but not verified by the person planned."


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Lopez, Maria", "verified by an observer in the data"),
        ("Maria Lopez, BCBA", "verified by an observer in the data"),
        ("M. Lopez", "may be an observer in the data"),
        ("Tom Wu", "may be an observer in the data"),
        ("Sam Okafor", "verified by its own analyst"),
        ("Okafor", "may be its own analyst"),
    ],
)
def test_a_verifier_who_took_part_is_named_as_such(name, words):
    assert words in status(verifier=name)


def test_planning_an_observer_as_the_verifier_does_not_hide_it():
    found = Record.freeze(filled("ioa", method="total-count", design=PEOPLE | {"verifier": "Bo Lind"}))
    found.run(table("observer,time Ann,1 Bo~Lind,2"))
    found.sign(by="Bo Lind")
    assert record.status(found).endswith("So far it was verified by an observer in the data.")


def test_an_analyst_who_signs_a_review_shows_in_the_status_and_the_report():
    assert status(statistical="Research coordinator") == "Signed, but reviewed by its own analyst (statistical)."
    found = signed()
    found.sign(gate="clinical-measurement", by="Sam Okafor", not_applicable=True, note="No need")
    text = record.render(found, "md", pseudonymize=True).decode()
    assert (text.count("reviewed by its own analyst (clinical-measurement)"), "Okafor" in text) == (2, False)
