"""One invented study, and the many ways in which people lay such a study out."""

import csv
import json
from dataclasses import dataclass

import duckdb
import pandas as pd
import polars as pl
import xlsxwriter

import exact

SCALES = [
    ["ja", "nein"],
    ["sí", "no", "quizá"],
    ["agree", "neutral", "disagree"],
    ["total", "partial", "none"],
    ["+", "-"],
    ["R", "W", "P", "X"],
    [0, 1],
    [1, 2, 3, 4, 5],
]
OBSERVERS = [
    ["Ines", "Jon", "Kaz", "Lou"],
    ["Beurteiler 1", "Beurteiler 2", "Beurteiler 3", "Beurteiler 4"],
    ["k1", "k2", "k3", "k4"],
    ["gpt", "nurse", "parent", "teacher"],
]
VARIABLES = [["tone", "topic", "stance"], ["Lob", "Tadel", "Witz"], ["is_fair", "is_kind", "on_task"]]
HEADINGS = [("Aufsatz", "Wer", "Note"), ("vidéo", "juge", "avis"), ("tweet", "who", "pick"), ("Pen", "By", "Saw")]
UNIT_NAMES = ["{}", "P{:03}", "img_{}.png", "10{:02}"]
REMARKS = ["", "", "", "the sound of {} dropped out halfway through", "hard to tell in {}", ""]


@dataclass
class Study:
    """`ratings[variable][observer][i]` is the rating of `units[i]`."""

    units: list
    ratings: dict
    headings: tuple

    @classmethod
    def draw(cls, rng, n_variables):
        scale, observers = rng.choice(SCALES), rng.choice(OBSERVERS)[: rng.choice([2, 2, 3, 4])]
        units = list(map(rng.choice(UNIT_NAMES).format, range(1, rng.choice([17, 25, 41]))))
        ratings = {}
        for variable in rng.choice(VARIABLES)[:n_variables]:
            truth = rng.sample(scale * len(units), len(units))
            ratings[variable] = {
                who: [t if rng.random() < 0.8 else rng.choice(scale) for t in truth] for who in observers
            }
        return cls(units, ratings, rng.choice(HEADINGS))

    @property
    def observers(self):
        return list(next(iter(self.ratings.values())))

    def alphas(self):
        tables = [
            [[str(cell) for cell in row] for row in zip(*each.values(), strict=True)] for each in self.ratings.values()
        ]
        return sorted(float(exact.alpha(rows, "nominal")) for rows in tables)

    def of_observer(self, who, rng):
        """One observer's own table, in an order of their own."""
        rows = [[unit, *(each[who][i] for each in self.ratings.values())] for i, unit in enumerate(self.units)]
        return [[self.headings[0], *self.ratings], *rng.sample(rows, len(rows))]


def wide(study, rng):
    form = rng.choice(["{o}_{v}", "{v}_{o}", "{v} ({o})", "{o}: {v}", "{v}.{o}"]) if len(study.ratings) > 1 else "{o}"
    pairs = [(v, o) for v in study.ratings for o in study.observers]
    pairs.sort(key=lambda pair: pair[1] if form.startswith("{o}") else "")
    columns = [[form.format(o=o, v=v), *study.ratings[v][o]] for v, o in pairs]
    if (where := rng.choice([0, 0, len(columns), None])) is not None:
        columns.insert(where, [study.headings[0], *study.units])
    if rng.random() < 0.3:
        columns.append(["Bemerkung", *(rng.choice(REMARKS).format(unit) for unit in study.units)])
    return [list(row) for row in zip(*columns, strict=True)]


def turned(study, rng):
    [ratings] = study.ratings.values()
    return [[study.headings[1], *study.units], *([who, *own] for who, own in ratings.items())]


def long(study, rng):
    unit, observer, value = study.headings
    rows = [
        [u, o, *(each[o][i] for each in study.ratings.values())]
        for i, u in enumerate(study.units)
        for o in study.observers
    ]
    rng.choice([rng.shuffle, lambda _: None, lambda rows: rows.sort(key=lambda row: row[1])])(rows)
    rows = [[unit, observer, *(study.ratings if len(study.ratings) > 1 else [value])], *rows]
    return [[row[1], row[0], *row[2:]] for row in rows] if rng.random() < 0.5 else rows


def fully_long(study, rng):
    unit, observer, value = study.headings
    rows = [
        [u, v, o, own[i]]
        for v, each in study.ratings.items()
        for o, own in each.items()
        for i, u in enumerate(study.units)
    ]
    return [[unit, "Frage", observer, value], *rng.sample(rows, len(rows))]


def as_text(rows, rng, path):
    rows = [*([["Agreement study, spring"], []] if rng.random() < 0.3 else []), *rows, *[[]] * rng.randrange(3)]
    with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])) as file:
        csv.writer(
            file, delimiter=rng.choice(",;\t"), quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        ).writerows(rows)
    return path


def as_workbook(sheets, path):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def as_json_lines(rows, path):
    path.write_text("".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:]))
    return path


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def as_parquet(rows, path):
    frame(rows).to_parquet(path)
    return path


# Each takes the rows of one table, a random generator and a folder.
SOURCES = {
    "text": lambda rows, rng, folder: as_text(rows, rng, folder / "data.csv"),
    "workbook": lambda rows, _, folder: as_workbook({"Data": rows}, folder / "data.xlsx"),
    "JSON Lines": lambda rows, _, folder: as_json_lines(rows, folder / "data.jsonl"),
    "Parquet": lambda rows, _, folder: as_parquet(rows, folder / "data.parquet"),
    "pandas": lambda rows, *_: frame(rows),
    "Polars": lambda rows, *_: pl.from_pandas(frame(rows)),
    "a query": lambda rows, *_: pl.from_pandas(frame(rows)).lazy(),
    "DuckDB": lambda rows, *_: duckdb.from_df(frame(rows)),
    "dicts": lambda rows, *_: frame(rows).to_dict("records"),
}


def a_file_each(study, rng, folder):
    form = rng.choice(["{}.csv", "codes_{}.csv", "{} final.csv", "{}/codes.csv"])
    paths = [folder / form.format(who) for who in study.observers]
    for who, path in zip(study.observers, paths, strict=True):
        path.parent.mkdir(exist_ok=True)
        as_text(study.of_observer(who, rng), rng, path)
    return rng.choice([paths, folder])


def a_sheet_each(study, rng, folder):
    return as_workbook({who: study.of_observer(who, rng) for who in study.observers}, folder / "data.xlsx")
