"""Codes for names: names are planted in every text that a user can enter, and no coded output may hold any part."""

import csv
import io
import itertools
import json
import random
import re
import unicodedata
import zipfile

import duckdb
import polars as pl
import pytest
import xlsxwriter
from click.testing import CliRunner
from record.plans import filled
from web.driving import file

import coincide
from coincide import cli, record, report
from coincide.data.dataset import Upload
from coincide.data.known_names import KnownNames
from coincide.record import Record
from coincide.record.figures import figures_of
from coincide.report.document import Chart
from coincide.web import actions

FIRST = "Ethan Marisol Thaddeus Jo Anne-Sophie José Wilhelmina Bo Ignatius Zofia DeShawn Oyelaran Yuki Priya".split()
LAST = "Brooks Lopez Wu Okafor-Smythe O'Keefe Ng Müller Quintana Vu Fenwick McAllister Rasmussen Haddad Iyer".split()
SEEDS = range(3)


class Cast:
    """People whom the data name, and strangers who appear only in free text."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        names = [" ".join(each) for each in zip(self.rng.sample(FIRST, 10), self.rng.sample(LAST, 10), strict=True)]
        self.observers, self.clients, self.strangers = names[:3], names[3:7], names[7:]
        self.parts = {part for name in names for part in words(name) if len(part) > 1}

    def spelled(self, name):
        """A name in full or in part, as someone might type it."""
        part = self.rng.choice(name.split())
        piece = max(re.split("[-']", part), key=len)
        forms = [name, part, f"{part}'s", f"{part}’s", f"{piece}-led", piece, name.replace(" ", "_"), f"{piece}2"]
        return self.rng.choice([str, str.upper, str.lower])(self.rng.choice(forms))

    def label(self, start, people=None):
        return f"{start} {self.spelled(self.rng.choice(people or self.observers + self.clients))}"

    def prose(self):
        everyone = self.observers + self.clients + self.strangers
        return f"{self.spelled(self.rng.choice(everyone))} and {self.spelled(self.rng.choice(self.strangers))}"

    def found_in(self, text):
        tokens = set(words(text))
        joined = " ".join(tokens)
        return sorted(part for part in self.parts if part in tokens or (len(part) > 4 and part in joined))


def words(text):
    return re.findall("[a-z]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).lower())


def upload(name, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return Upload(name + ".csv", text.getvalue().encode())


def workbook(name, sheet, rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        page = book.add_worksheet(re.sub("['’]", " ", sheet)[:31].strip())
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    return Upload(name + ".xlsx", content.getvalue())


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return " ".join([*book.namelist(), *(book.read(part).decode() for part in book.namelist())])


def every_output(outcome):
    """The terminal, JSON, HTML, Markdown, workbook, charts, paragraph and frames, as one text."""
    document = report.describe(outcome, report=True)
    charts = [each for section in document.sections for each in section.blocks if isinstance(each, Chart)]
    frames = [getattr(outcome, name)() for name in ("to_frame", "table") if hasattr(outcome, name)]
    texts = [str(outcome), repr(outcome), outcome.paragraph(), json.dumps(outcome.to_dict(), ensure_ascii=False)]
    texts += [report.fragment(document, lambda chart: ""), report.render(document, "md", outcome).decode()]
    texts += [unzipped(report.render(document, "xlsx", outcome)), *(frame.write_csv() for frame in frames)]
    texts += [f"{chart.caption} {chart.description} {chart.spec()}" for chart in charts]
    return "\n".join(texts)


def numbers(outcome):
    names = ("estimate", "low", "high", "n_units", "n_ratings")
    return [x for each in figures_of(outcome) for name in names if (x := getattr(each, name)) is not None]


def check(cast, command, source, **options):
    """The coded result has the plain one's numbers and none of its names."""
    plain, coded = (command(source, pseudonymize=each, **options) for each in (False, True))
    assert cast.found_in(str(plain) + json.dumps(plain.to_dict(), ensure_ascii=False))
    assert numbers(coded) == pytest.approx(numbers(plain), rel=1e-12)
    text = every_output(coded)
    assert cast.found_in(text) == []
    return coded, text


class Sheet:
    """A row per unit and a column per observer, with a name in every heading, unit, group and remark."""

    def __init__(self, cast, marks):
        self.unit, self.group, self.remark = (f"{each} {cast.prose()}" for each in ("clip", "site", "notes"))
        self.units = [f"{cast.spelled(client)} {number}" for number, client in enumerate(cast.clients * 4, 10)]
        self.header = [self.unit, self.group, *cast.observers, self.remark]
        self.rows = [
            [unit, cast.clients[i % 4], *(cast.rng.choice(marks) for _ in cast.observers), cast.prose()]
            for i, unit in enumerate(self.units)
        ]
        self.options = {"id": self.unit, "observers": cast.observers}


def categories(cast):
    return ["sitting", cast.label("working with"), cast.label("asking")]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_coefficient_with_every_reading_option(seed):
    cast = Cast(seed)
    labels = categories(cast)
    sheet, slip, gap = Sheet(cast, labels), cast.prose(), f"with {cast.prose()}"
    sheet.rows[2][2], sheet.rows[4][3] = slip, gap
    source = workbook(cast.prose(), cast.prose(), [[f"Ratings by {cast.prose()}"], [], sheet.header, *sheet.rows])
    options = sheet.options | {"recode": {slip: labels[1]}, "missing": [gap], "exclude": {sheet.units[0]: cast.prose()}}
    options |= {"where": {sheet.group + "!": [cast.clients[3]]}, "diagnostics": True}
    command, own = [
        (coincide.ac1, {"complete_cases": True, "compare": "fleiss", "cluster": sheet.group}),
        (coincide.alpha, {"compare": "complete-cases", "level": "ordinal", "categories": labels, "by": sheet.group}),
        (coincide.cohen, {"incomplete": True, "full": True}),
    ][seed % 3]
    _, text = check(cast, command, source, **options | own)
    assert "these labels: 'sitting'." in text
    assert "Only the rows that meet a condition were used." in text


@pytest.mark.parametrize("seed", SEEDS)
def test_scores_with_a_what_if_and_a_group_that_has_no_result(seed):
    cast = Cast(seed)
    sheet = Sheet(cast, range(1, 30))
    for row in sheet.rows[::4]:
        row[2:5] = 7, 7, 7
    source, options = upload(cast.prose(), [sheet.header, *sheet.rows]), sheet.options | {"by": sheet.group}
    shift = {"what_if_shift": {cast.observers[1]: 2}, "agreement": "absolute", "measure": "single"}
    coded, text = check(cast, coincide.icc, source, **options | shift)
    assert coded[0].undefined
    assert "'O2' scores 2 higher" in text
    check(cast, coincide.ccc, source, id=sheet.unit, observers=cast.observers[:2], cluster=sheet.group)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("layout", ["counts", "table"])
def test_tables_whose_headings_are_categories(seed, layout):
    cast = Cast(seed)
    labels = ["sitting", cast.label("with", cast.clients), cast.label("asking", cast.clients)]
    names = cast.clients if layout == "counts" else labels
    rows = [[name, *cast.rng.sample([0, 1, 3], 3)] for name in names]
    title = [] if layout == "counts" else [[f"Client: {', '.join(cast.clients)}"], []]
    check(cast, coincide.fleiss, upload(cast.prose(), [*title, ["unit", *labels], *rows]), layout=layout)


def long_rows(cast):
    """Each variable has its observers and units in another order."""
    labels, rows = categories(cast), []
    for variable in ("posture", cast.label("near"), cast.label("talks to")):
        for client in cast.rng.sample(cast.clients, 4):
            for number in cast.rng.sample(range(4), 4):
                observers = cast.rng.sample(cast.observers, 3)
                rows += [[f"{client} {number}", client, each, variable, cast.rng.choice(labels)] for each in observers]
    header = [f"{each} {cast.prose()}" for each in ("clip", "child", "rater", "question", "answer")]
    return header, rows, dict(zip(("unit", "by", "observer"), header, strict=False)) | {"value": header[4]}


@pytest.mark.parametrize("seed", SEEDS)
def test_several_variables_in_memory_and_in_an_engine(seed):
    cast = Cast(seed)
    header, rows, options = long_rows(cast)
    frame = pl.DataFrame(rows, schema=header, orient="row")
    options |= {"layout": "long", "column": {"variable": header[3]}, "exclude": {rows[0][0]: cast.prose()}}
    source = [upload(cast.prose(), [header, *rows]), frame.lazy(), duckdb.from_arrow(frame.to_arrow())][seed % 3]
    coded, _ = check(cast, coincide.alpha, source, **options)
    assert {each.variable for each in coded} == {"posture", "V1", "V2"}
    check(cast, coincide.ac1, frame, pool=True, **options | {"by": None, "ignore": header[1]})


def test_a_unit_and_an_observer_keep_their_codes_from_variable_to_variable():
    cast = Cast(0)
    header, rows, options = long_rows(cast)
    options |= {"layout": "long", "column": {"variable": header[3]}, "by": None, "ignore": header[1]}
    plain, coded = (coincide.ac1(upload("x", [header, *rows]), pseudonymize=each, **options) for each in (False, True))
    for kind, count in (("units", 16), ("observers", 3)):
        both = ([name for each in side for name in getattr(each.data, kind)] for side in (plain, coded))
        pairs = set(zip(*both, strict=True))
        assert len(pairs) == len({code for _, code in pairs}) == count


@pytest.mark.parametrize("seed", SEEDS)
def test_a_folder_with_a_file_for_each_observer(seed, tmp_path):
    cast = Cast(seed)
    labels, folder = ["sitting", cast.label("with", cast.observers)], tmp_path / cast.prose()
    folder.mkdir()
    for observer in cast.observers:
        own = upload(f"codes {observer}", [["clip", "code"], *([i, cast.rng.choice(labels)] for i in range(1, 13))])
        (folder / own.name).write_bytes(own.content)
    (folder / f"{cast.prose()}.pdf").write_bytes(b"%PDF")
    check(cast, coincide.fleiss, folder, paths="codes {observer}")


def study_rows(cast, clients, sessions):
    behaviors, phases = (
        ["sitting", cast.label("token board of", clients)],
        ["baseline", cast.label("DRA with", clients)],
    )
    rows = [
        [client, phases[number % 2], session, observer, behavior, time, time + cast.rng.randint(1, 5), cast.prose()]
        for client in clients
        for number, session in enumerate(sessions)
        for observer in cast.observers[:2]
        for behavior in behaviors
        for time in range(0, 10 * cast.rng.randint(2, 5), 10)
    ]
    return [["client", "phase", "session", "observer", "behavior", "time", "stop", "notes"], *rows], behaviors


@pytest.mark.parametrize("seed", SEEDS)
def test_ioa_and_study_on_logs(seed):
    cast = Cast(seed)
    sessions = [f"{cast.prose()} {number}" for number in range(1, 5)]
    rows, behaviors = study_rows(cast, cast.clients[:2], sessions)
    options = {"method": {"*": "mean-count", behaviors[1]: "total-duration"}, "bin": 10, "duration": 60}
    excluded = {"exclude": {sessions[3]: cast.prose()}, "checklist": True}
    _, text = check(cast, coincide.study, upload(cast.prose(), rows), **options | excluded)
    assert "these labels: 'baseline', 'sitting'." in text
    rows, behaviors = study_rows(cast, cast.clients[:1], sessions[:1])
    files = [upload(cast.prose(), [rows[0], *(row for row in rows if row[3] == name)]) for name in cast.observers[:2]]
    own = [{"method": "ac1", "behavior": behaviors[1]}, {"method": "cohen", "states": behaviors}, {"method": "overlap"}]
    if seed % 3 == 1:  # states may not overlap
        moved = ([*row[:5], *(time + 5 * (row[4] == behaviors[1]) for time in row[5:7]), row[7]] for row in rows[1:])
        files = upload(cast.prose(), [rows[0], *moved])
    check(cast, coincide.ioa, files, bin=2, duration=60, **own[seed % 3])


@pytest.mark.parametrize("seed", SEEDS)
def test_ioa_on_trials_whose_names_and_outcomes_hold_names(seed):
    cast = Cast(seed)
    label = cast.label("prompted by", cast.observers[:2])
    outcomes = ["independent", label, label.upper(), "no"]
    rows = [[f"{cast.prose()} {i}", *cast.rng.choices(outcomes, k=2)] for i in range(1, 20)]
    source = upload(cast.prose(), [["trial", *cast.observers[:2]], *rows])
    check(cast, coincide.ioa, source, method="trial-by-trial")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_study_in_folders_named_for_its_clients(seed, tmp_path):
    cast = Cast(seed)
    behaviors, stranger = ["sitting", cast.label("near", cast.clients[:2])], cast.strangers[0].split()[0]
    for client, number, observer in itertools.product(cast.clients[:2], (1, 2, 3), cast.observers[:2]):
        rows = [[cast.rng.choice(behaviors), time] for time in range(cast.rng.randint(5, 9))]
        own = upload(f"Visit with {stranger} {number} - {observer}", [["behavior", "time"], *rows])
        (tmp_path / client).mkdir(exist_ok=True)
        (tmp_path / client / own.name).write_bytes(own.content)
    (tmp_path / f"{cast.prose()}.csv").write_text(f"To do\n{cast.prose()}\n", "utf-8")
    check(cast, coincide.study, tmp_path, method="total-count", paths="{client}/* {observation} - {observer}")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_boris_export_with_subjects_and_modifiers(seed):
    cast = Cast(seed)
    header = "Observation id,Subject,Behavior,Modifier #1,Behavior type,Start (s),Stop (s),Total length,Comment start"
    behaviors, files = ["sitting", cast.label("near", cast.clients[:2])], []
    for observer in cast.observers[:2]:
        rows = [
            [observer, subject, behavior, cast.strangers[0], "STATE", time, time + 1, 60, cast.prose()]
            for subject, behavior in itertools.product(cast.clients[:2], behaviors)
            for time in range(0, 10 * cast.rng.randint(2, 5), 10)
        ]
        files.append(upload(observer, [header.split(","), *rows]))
    coded, _ = check(cast, coincide.ioa, files, method="total-count")
    assert coded[0].formats == ["BORIS"]
    assert {each.group.split(": ")[0] for each in coded} == {"S1", "S2"}


def wordy_plan(cast, command, labels, **analysis):
    plan = filled(command, labels, r=3, **analysis)
    plan["design"] = {name: cast.prose() if text == "Stated" else text for name, text in plan["design"].items()}
    plan["design"] |= {"analyst": cast.strangers[0], "verifier": cast.strangers[1]}
    plan["definitions"] = {label: cast.prose() for label in labels}
    plan["review"] |= {
        "threshold": 0.5,
        "threshold_justification": cast.prose(),
        "threshold_justified_by": cast.prose(),
    }
    return plan


def check_record(cast, found):
    found.sign(by=cast.strangers[1], note=cast.prose())
    found.sign(by=cast.observers[0], gate="statistical", not_applicable=True, note=cast.prose())
    assert set(words(" ".join(cast.strangers[:2]))) & cast.parts <= {
        *cast.found_in(record.render(found, "md").decode())
    }
    coded = found.outcome(pseudonymize=True)
    assert numbers(coded) == pytest.approx(numbers(found.outcome()), rel=1e-12)
    text = record.render(found, "md", pseudonymize=True).decode() + every_output(coded)
    assert cast.found_in(text + unzipped(record.render(found, "xlsx", pseudonymize=True))) == []
    return text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_record_with_every_kind_of_entry(seed):
    cast = Cast(seed)
    labels = [*categories(cast), cast.label("beside", cast.strangers[:2])]
    sheet, slip = Sheet(cast, labels), cast.prose()
    sheet.rows[2][2] = slip
    options = sheet.options | {"recode": {slip: labels[1]}, "exclude": {sheet.units[0]: cast.prose()}}
    options |= {["by", "cluster", "ignore"][seed % 3]: sheet.group}
    if seed % 3 == 2:
        options["weights"] = [labels, *([1 - abs(i - j) / 4 for j in range(4)] for i in range(4))]
    plan = wordy_plan(cast, "ac1", labels, n=17, **options)
    found, absent = Record.freeze(plan), {f"{cast.prose()} 99": cast.prose()}

    def correct(row):
        new = next(label for label in reversed(labels) if label != row[3])
        why = {"reason": cast.prose(), "source": cast.prose(), "by": cast.strangers[2]}
        found.correct(unit=row[0], observer=cast.observers[1], value=new, **why)

    found.run(upload(cast.prose(), [sheet.header, *sheet.rows]), absent=absent)
    correct(sheet.rows[5])
    plan["design"]["construct"], plan["definitions"][labels[1]] = cast.prose() + "!", cast.prose() + "!"
    found.amend(plan, reason=cast.prose(), by=cast.strangers[0])
    sheet.rows[7][2:5] = labels[:3]
    found.run(upload(cast.prose(), [sheet.header, *sheet.rows]), reason=cast.prose(), absent=absent)
    correct(sheet.rows[6])
    assert re.search(r"unit U6, (site [GC]\d, )?observer O2", check_record(cast, found))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_record_of_a_study_that_grows(seed):
    cast = Cast(seed)
    rows, behaviors = study_rows(cast, cast.clients[:2], [f"{cast.prose()} {number}" for number in range(1, 5)])
    methods = {"*": "total-count", behaviors[1]: "total-duration"}
    found = Record.freeze(wordy_plan(cast, "study", [*behaviors, cast.prose()], method=methods))
    found.run(upload(cast.prose(), [row for row in rows if not row[2].endswith("4")]))
    found.run(
        upload(cast.prose(), [rows[0], *(row for row in rows if row[2].endswith("4"))]), add=True, reason=cast.prose()
    )
    assert "B1: total-duration" in check_record(cast, found)


def test_the_command_line_lists_what_remains_and_draws_no_name(tmp_path):
    cast = Cast(7)
    labels = categories(cast)
    sheet = Sheet(cast, labels)
    data = tmp_path / f"{cast.prose()}.csv"
    data.write_bytes(upload("", [sheet.header, *sheet.rows]).content)
    found = Record.freeze(wordy_plan(cast, "ac1", labels, **sheet.options))
    found.run(data)
    (tmp_path / "record.json").write_bytes(found.to_bytes())
    page = tmp_path / "report.html"
    for arguments in (
        ["ac1", data, "--id", sheet.unit, "--observers", ",".join(cast.observers), "--report", page],
        ["record", "report", tmp_path / "record.json", "-o", page],
    ):
        printed = CliRunner().invoke(cli.coincide, [*map(str, arguments), "--pseudonymize"]).output
        assert "these labels: 'sitting'." in " ".join(printed.split())
        assert cast.found_in(printed.replace(str(tmp_path), "") + page.read_text("utf-8")) == []


@pytest.mark.parametrize("planned", [False, True])
def test_the_pages_downloads(planned):
    cast = Cast(8)
    labels = categories(cast)
    sheet = Sheet(cast, labels)
    data = upload(cast.prose(), [sheet.header, *sheet.rows])
    found = Record.freeze(wordy_plan(cast, "ac1", labels, **sheet.options))
    found.run(data)
    sent = {"record": found.to_bytes().decode()} if planned else {"files": [file(data.name, data.content)]}
    options = {"id": sheet.unit, "observers": ",".join(cast.observers), "pseudonymize": True}
    body = json.dumps({"command": "ac1", "options": options} | sent).encode()
    texts = [actions.act(ending, body).content.decode() for ending in ("html", "md")]
    for text in [*texts, unzipped(actions.act("xlsx", body).content)]:
        assert "Codes stand for names" in text
        assert cast.found_in(text) == []


def test_a_refusal_has_the_users_own_names():
    source = upload("x", [["clip", "Marisol", "Thaddeus"], ["a1", "x", "y"], ["b2", "x", ""], ["c3", "y", "y"]])
    with pytest.raises(coincide.Refusal, match="unit 'b2', observer 'Thaddeus'"):
        coincide.ac1(source, pseudonymize=True)


def test_a_client_in_a_column_that_is_not_used_is_known():
    rows = [[i, "Ethan Brooks", "Ethan" if i % 2 else "peer", "peer"] for i in range(1, 9)]
    source = upload("x", [["clip", "Client name", "P", "Q"], *rows])
    assert coincide.ac1(source, observers=["P", "Q"], pseudonymize=True).categories == ["K1", "peer"]


def test_a_code_never_takes_the_name_of_a_label_that_remains():
    source = upload("x", [["clip", "Jo Wu", "Bo Ng"], [1, "K1", "Wu"], [2, "Wu", "Wu"], [3, "K1", "K1"]])
    assert coincide.ac1(source, pseudonymize=True).categories == ["K1", "K2"]


@pytest.mark.parametrize(
    ("label", "gives_away"),
    [
        *((each, True) for each in ["Ethan's token board", "DRA with maria", "EthanTokens", "ethans turn", "with WU"]),
        *((each, True) for each in ["Anne only", "JOSE", "DRA with ML", "mlopez", "王明的代币", "with 417", "joann"]),
        *((each, True) for each in ["Fenwick's turn", "with Priya", "lessons with Zofia"]),
        *((each, False) for each in ["engagement", "hand flapping", "second request", "A", "level 2", "wuthering"]),
        *((each, False) for each in ["peer's turn", "chin press", "off task", "session break"]),
    ],
)
def test_which_labels_share_a_word_with_a_name(label, gives_away):
    known = KnownNames()
    known.names.append(["Ethan Brooks", "Maria Lopez", "Li Wu", "Marie-Anne", "José", "王明", "417", "JoAnn"])
    known.names.append(["Second observer", "Observer A", "session 2"])
    known.mentions += ["engagement", "Priya chin press week 2", "Ratings by zofia", "on task"]
    assert known.occur_in(label) is gives_away
