"""Files as people save and type them give the result of their clean form."""

import io

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import coincide
from coincide.data.dataset import Upload
from coincide.options.ratings import ReadingOptions
from coincide.reading.labels import Wanted
from coincide.reading.read import read_variables
from coincide.sources.series import factorize

from samples import as_long, noisy

ROWS = [["aidé", "aidé"], ["seul", "aidé"], ["seul", "seul"], ["refus", "refus"], ["seul", "seul"], ["aidé", "refus"]]
CLEAN = "Trial,Ann,Bo\n" + "".join(f"{i},{a},{b}\n" for i, (a, b) in enumerate(ROWS, 1))
BODY = CLEAN.partition("\n")[2]
VARIANTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "two spellings of an accent": CLEAN.replace("é", "e\u0301", 1),
    "quoted": "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("seul", "SEUL", 2),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title": "Agreement check\n\n" + CLEAN,
    "title with a comma": "Agreement check, March\n" + CLEAN,
    "title as wide as the table": "Client:,JD,2026-03-01\n" + CLEAN,
    "facts above": "Client,JD,\nBehavior,Dressing,\n,,\n" + CLEAN,
    "header in two rows": "Trial,Observer,\n,Ann,Bo\n" + BODY,
    "header repeated": CLEAN.replace("4,", "Trial,Ann,Bo\n4,"),
    "blank corner": ",Ann,Bo\n" + BODY,
    "no identifier": "".join(line.partition(",")[2] + "\n" for line in CLEAN.splitlines()),
    "an observer column left empty": "Trial,Ann,Bo,Cy\n" + BODY.replace("\n", ",\n"),
    "agreement column": "Trial,Ann,Bo,Agree?\n"
    + "".join(f"{i},{a},{b},{'YN'[a != b]}\n" for i, (a, b) in enumerate(ROWS)),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_text(write, name):
    result = coincide.ac1(write(VARIANTS[name]))
    assert (result.estimate, result.n_units, result.n_observers) == (coincide.ac1(ROWS).estimate, 6, 2)


def test_notes_list_what_was_skipped_or_merged(write):
    notes = " ".join(coincide.ac1(write("Title\n" + CLEAN.replace("seul", "Seul ", 1) + ",,\n")).notes)
    for expected in ("row 1 above the header", "1 empty row", "'Seul ', 'seul' as one label"):
        assert expected in notes


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_workbook(write):
    rows = [["Scores"], [], [None, "Item", "A", "B"], [None, 1, 0.1 + 0.2, "0.3"], [None, 2, 1, "1 "], [None, 3, 0, 1]]
    assert coincide.percent(write(workbook(March=rows), "a.xlsx")).estimate == pytest.approx(2 / 3)
    path = write(workbook(March=rows, April=rows[:5]), "b.xlsx")
    assert coincide.percent(path, sheet="april").estimate == 1
    with pytest.raises(coincide.Refusal, match="'March', 'April'"):
        coincide.percent(path)
    with pytest.raises(coincide.Refusal, match=r"row 4\): .#DIV/0!"):
        coincide.percent(write(workbook(S=[*rows[:3], [None, 1, "#DIV/0!", 1]]), "c.xlsx"))


def test_parquet(tmp_path):
    pd.DataFrame(ROWS, columns=["Ann", "Bo"], index=[9, 3, 4, 5, 1, 2]).to_parquet(tmp_path / "a.parquet")
    assert coincide.ac1(tmp_path / "a.parquet").estimate == coincide.ac1(ROWS).estimate


@pytest.mark.parametrize("title", ["", "A title\n"])
@pytest.mark.parametrize("quoting", ["necessary", "always"])
def test_a_large_text_reads_like_a_small_one(write, title, quoting):
    matrix = noisy(1, 8000, missing=0.2)
    text = title + pl.DataFrame(matrix, ["R1", "R2", "R3"]).fill_nan(None).with_row_index("unit").write_csv(
        quote_style=quoting
    )
    assert coincide.alpha(write(text)).estimate == pytest.approx(coincide.alpha(matrix).estimate)
    with pytest.raises(coincide.Refusal, match=f"row {8002 + bool(title)}"):
        coincide.alpha(write(text + "8000,1,2\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("between", "ending"), [("\n", ""), ("\n", "\n"), ("\n", "\n\n"), ("\r\n", "\r\n"), ("\r\n", "\r\n\r\n")]
)
def test_a_large_text_may_end_in_any_way(write, encoding, between, ending):
    matrix = noisy(1, 8000, missing=0.2)
    matrix[-1] = 1, 1, np.nan
    lines = pl.DataFrame(matrix, ["R1", "R2", "R3"]).fill_nan(None).with_row_index("unit").write_csv().splitlines()
    result = coincide.alpha(write((between.join(lines) + ending).encode(encoding)))
    assert (result.estimate, result.n_ratings) == pytest.approx(
        (coincide.alpha(matrix).estimate, coincide.alpha(matrix).n_ratings)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id;A;B\n1;44,8;1.234,5\n2;−3;,5", [[44.8, 1234.5], [-3, 0.5]]),
        ('id,A,B\n1,"1,234.5",7\n2,"2,000",1 500', [[1234.5, 7], [2000, 1500]]),
        ('id,A,B\n1,"1,25","1,234"\n2,3,4', [[1.25, 1.234], [3, 4]]),
        ("id,A,B\n1,55%,63 %\n2,70,NA\n3,-,1e1", [[55, 63], [70, np.nan], [np.nan, 10]]),
        ("id,A,B,Mean,Total\n1,1,2,1.5,3\n2,2,2.25,2.1,4.25\nSD,0.71,0.18,,\nAverage,1.5,2.13,,", [[1, 2], [2, 2.25]]),
        ("id,Count A,Max\n1,1,2\n2,3,3", [[1, 2], [3, 3]]),
        ("pre,post\n1.5,2.5\n3.25,3", [[1.5, 2.5], [3.25, 3]]),
    ],
)
def test_numbers(write, text, expected):
    [variable] = read_variables(write(text), ReadingOptions(), wanted := Wanted(scores=True))
    np.testing.assert_array_equal(variable.scores(wanted).matrix, expected)


@pytest.mark.parametrize(
    ("rows", "options", "categories", "n_ratings"),
    [
        ([["+", "-"], ["–", "."]], {}, ["+", "–"], 3),
        ([["none", "0"], ["", "0.0"]], {}, ["0", "none"], 3),
        ([["NA", "a"], ["n/a", "a"]], {"categories": "a,NA"}, ["a", "NA"], 3),
        ([["NA", "a"], ["b", "a"]], {"missing": "na"}, ["a", "b"], 3),
        ([[99, 1], [2, 1]], {"missing": 99}, [1, 2], 3),
        ([["a", "A"], ["A", "A"]], {"categories": "a,A"}, ["a", "A"], 4),
        ([["1.10", "1.1"], ["1.1", "1.1"]], {"categories": "1.1,1.10"}, ["1.1", "1.10"], 4),
        ([["10", "9"], ["-1", "9"]], {}, [-1, 9, 10], 4),
        ([[2**60, 2**60 + 1], [2**60, 2**60]], {}, [str(2**60), str(2**60 + 1)], 4),
        (np.array([[5, 2**60 + 1], [2**60, 2**60]]), {}, ["5", str(2**60), str(2**60 + 1)], 4),
        ([[True, False], [True, True]], {"categories": [True, False]}, ["True", "False"], 4),
    ],
)
def test_labels(rows, options, categories, n_ratings):
    result = coincide.percent(rows, incomplete=True, **options)
    assert (result.categories, result.n_ratings) == (categories, n_ratings)


def test_long_names_in_another_case_are_one_name(write):
    result = coincide.percent(
        write("Unit,Observer,Value,Note\nu1,Ann,a,\nU1 ,Bo,a,late\nu2,ann,a,\nu2,Bo,b,\n"), layout="long"
    )
    assert (result.estimate, result.n_units, result.n_observers) == (0.5, 2, 2)


def test_long_names_that_lost_their_leading_zeros_are_one_name(write):
    text = "unit,observer,value\n01,A,x\n1,B,x\n2.0,A,y\n2,B,x\n2.10,A,y\n2.1,B,y\n"
    assert list(coincide.alpha(write(text), layout="long").data.units) == ["01", "2.0", "2.10", "2.1"]


def test_a_named_index_in_a_parquet_file_is_the_identifier(tmp_path):
    pd.DataFrame(noisy(1), pd.Index(range(100, 140), name="unit")).add_prefix("R").to_parquet(tmp_path / "a.parquet")
    assert coincide.ac1(tmp_path / "a.parquet").n_observers == 3


def test_observers_are_chosen_by_name_in_every_layout(write):
    matrix = noisy(1)
    expected = coincide.ac1(matrix[:, [0, 2]]).estimate
    assert coincide.ac1(matrix, observers=[1, 3]).estimate == expected
    assert coincide.ac1(as_long(matrix), layout="long", observers="0,2").estimate == expected
    assert coincide.ac1(pd.DataFrame(matrix.T, list("xyz")), layout="observers", observers="x,z").estimate == expected


def test_units_keep_their_names_beside_named_observers_and_groups(write):
    text = "client,unit,A,B,C\nx,u1,1,1,1\nx,u2,2,2,1\ny,u1,1,2,1\ny,u2,2,2,2\n"
    assert list(coincide.ac1(write(text), observers="A,B", by="client")[1].data.units) == ["u1", "u2"]


def test_totals_of_a_contingency_table_are_skipped(write):
    text = "A \\ B,Average,High,Total\nHigh,1,6,7\nAverage,5,2,7\nTotal,6,8,14\n"
    assert coincide.percent(write(text), layout="table").estimate == pytest.approx(11 / 14)


def test_the_source_rows_of_each_unit_are_kept(write):
    origin = coincide.ac1(write("Title\n" + CLEAN.replace("3,", "\n3,"))).data.origin
    assert (origin.rows.tolist(), origin.columns.tolist(), origin.identifier) == ([3, 4, 6, 7, 8, 9], [2, 3], "Trial")


def test_very_many_names_are_coded_exactly_even_when_hashes_collide(monkeypatch):
    numbers = np.random.default_rng(0).integers(0, 60_000, 120_000)
    names, expected = "u" + pl.Series(numbers).cast(pl.String), pd.factorize(numbers)[0]
    assert (factorize(names).codes == expected).all()
    monkeypatch.setattr(pl.Series, "hash", lambda column: pl.Series(numbers % 50_000, dtype=pl.UInt64))
    codes, values = factorize(names)
    assert (codes == expected).all()
    assert values.gather(codes).equals(names)


def test_a_formula_saved_without_its_value_is_not_a_gap(write):
    rows = [["Item", "A", "B"], [1, 1, 1], [2, 2, 2], [3, "=1+1", 2]]
    path = write(workbook(Sums=rows, Plain=rows[:3]), "a.xlsx")
    with pytest.raises(coincide.Refusal, match=r"(?s)formula.*'A' \(row 4\)"):
        coincide.alpha(path, sheet="Sums")
    assert coincide.alpha(path, sheet="Plain").estimate == 1


def test_a_far_cell_is_refused_only_if_it_holds_something(write):
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=[["A", "B"], *ROWS])))
    book["S"]["XFD1048576"].number_format = "0%"
    book.save(path := write("", "a.xlsx"))
    assert coincide.ac1(path).estimate == coincide.ac1(ROWS).estimate
    book["S"]["XFD1048576"] = "x"
    book.save(path)
    with pytest.raises(coincide.Refusal, match="1,048,576 rows and 16,384 columns"):
        coincide.ac1(path)


@pytest.mark.parametrize(
    "index", [pd.period_range("2026", periods=6, freq="M"), pd.interval_range(0, 6), pd.to_timedelta(range(6), "D")]
)
def test_any_pandas_index_names_the_units(index):
    assert coincide.ac1(pd.DataFrame(ROWS, index, ["Ann", "Bo"])).estimate == coincide.ac1(ROWS).estimate


def test_a_named_index_saved_in_parquet_is_no_observer():
    matrix = noisy(1, 6)
    file = Upload("a", pd.DataFrame(matrix, pd.Index([3, 5, 6, 7, 8, 9], name="clip"), list("xyz")).to_parquet())
    assert coincide.ac1(file).estimate == coincide.ac1(matrix).estimate


def test_sparse_columns():
    matrix = noisy(1, missing=0.3)
    assert coincide.alpha(pd.DataFrame(matrix).astype(pd.SparseDtype())).estimate == coincide.alpha(matrix).estimate


@pytest.mark.parametrize("first", [["x", "x"], ["1a", "1a"], ["1a", "2"]])
def test_a_first_row_of_words_above_numbers_is_no_header(write, first):
    rows = [first, ["2", "2"], ["0", "2"], ["0", "0"], ["2", "2"], ["0", "0"], ["2", "1a"], ["0", "0"]]
    result = coincide.alpha(write("Ann,Bo\n" + "".join(",".join(row) + "\n" for row in rows)), accept="summary")
    assert (result.n_units, list(result.data.observers)) == (8, ["Ann", "Bo"])
