"""A year of a clinic's data, summarized, against the time that Polars takes only to read and sort the same file.

10,000 observations of 10 minutes, all with two observers, four behaviors and 2 million events, in shuffled rows.
Then a tenth of a year as a folder of exports or data sheets, against the time that `json` or Polars takes only
to read the files.

    python benchmarks/study.py
"""

import json
import tempfile
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from timing import best_time, table

import coincide

OBSERVATIONS, EVENTS, CLIENTS, LENGTH = 10_000, 2_000_000, 100, 600
FILES = 2000
RUNS = {
    "total-count": {},
    "mean-count": {"bin": 10},
    "scored-interval": {"bin": 10},
    "time-window": {"window": 2},
    "overlap": {},
    "duration-per-interval": {"bin": 10},
    "time-unit-kappa": {"bin": 5, "window": 5},
}


def clinic(rng: np.random.Generator) -> pl.DataFrame:
    """Each observer has 25 events of each behavior, one in every 24 seconds. One behavior lasts."""
    observation, behavior, side, slot = np.unravel_index(rng.permutation(EVENTS), (OBSERVATIONS, 4, 2, 25))
    client, session = np.divmod(observation, OBSERVATIONS // CLIENTS)
    start = (24 * slot + rng.uniform(0, 12, EVENTS)).round(2)

    def named(prefix: str, numbers: np.ndarray) -> pl.Series:
        return prefix + pl.Series(numbers).cast(pl.String)

    return pl.DataFrame(
        {
            "client": named("C", client),
            "behavior": pl.Series(["tantrum", "aggression", "request", "elopement"]).gather(behavior),
            "phase": named("phase ", 1 + session // 25),
            "observation": session + 1,
            "date": pl.date_range(date(2026, 1, 1), date(2026, 12, 31), eager=True).gather(3 * session),
            "observer": named("T", np.where(side, 20 + session % 2, client % 20)),
            "time": start,
            "stop": pl.Series(
                np.where(behavior, np.nan, (start + rng.uniform(1, 11, EVENTS)).round(2)), nan_to_null=True
            ),
            "duration": np.full(EVENTS, LENGTH),
        }
    )


def datatracker(session: int, role: str, times: list[float]) -> str:
    """With every field that the program writes for a key press."""
    press = {"KeyName": "a", "KeyCode": 65, "KeyDescription": "hit", "TimePressed": "2026-01-05T10:00:00.000Z"}
    press |= {"KeyScheduleRecording": "Primary", "KeyType": "Frequency"}
    settings = {"Initials": role[0], "Role": role, "Session": session, "Condition": "Demand"}
    presses = [press | {"TimeIntoSession": time} for time in times]
    return json.dumps(
        {"SessionSettings": settings, "FrequencyKeyPresses": presses, "DurationKeyPresses": [], "TimerMain": LENGTH}
    )


def boris(session: int, role: str, times: list[float]) -> str:
    """The tabular export."""
    header = "Observation id,Source,Media duration (s),Subject,Behavior,Behavior type,Time\n"
    return header + "".join(f"{role},player #1:{session}.mp4,{LENGTH},,hit,POINT,{time:.3f}\n" for time in times)


def data_sheet(session: int, role: str, times: list[float]) -> str:
    """Counts in intervals of 10 seconds, under the lines of a form."""
    counts = np.bincount(np.array(times, int) // 10, minlength=LENGTH // 10)
    rows = "".join(f"{i},{count}\n" for i, count in enumerate(counts, 1))
    return f"Session:,{session}\nObserver:,{role}\nInterval,hit\n{rows}"


def one_table(folder: Path, rng: np.random.Generator):
    path = folder / "clinic.csv"
    clinic(rng).write_csv(path)
    order = ["client", "behavior", "observation", "observer", "time"]
    floor = best_time(lambda: pl.read_csv(path).sort(order), 0.4)[0]
    yield "Polars reads and sorts it", f"{floor:.2f}", "1.0"
    for method, options in RUNS.items():
        taken = best_time(partial(coincide.study, path, method=method, checklist=True, **options), 0.4)[0]
        yield method, f"{taken:.2f}", f"{taken / floor:.1f}"


def folders(folder: Path, rng: np.random.Generator):
    kinds = ((datatracker, "json", json.loads), (boris, "csv", pl.read_csv), (data_sheet, "csv", pl.read_csv))
    for write, ending, read in kinds:
        top = folder / write.__name__
        paths = [top / f"C{i // 200}" / f"{i}.{ending}" for i in range(FILES)]
        for i, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            times = np.sort(rng.uniform(0, LENGTH - 1, 100)).tolist()
            path.write_text(write(i // 2, ("Primary", "Reliability")[i % 2], times))
        floor = best_time(lambda read=read, paths=paths: sum(len(read(path.read_bytes())) for path in paths), 0.4)[0]
        taken = best_time(partial(coincide.study, top, method="mean-count", bin=10), 0.4)[0]
        yield write.__name__, f"{FILES / taken:,.0f}", f"{taken / floor:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table(["One table", "Seconds", "Times Polars"], one_table(Path(scratch), np.random.default_rng(1)))
        table(["Folder", "Files a second", "Times reading"], folders(Path(scratch), np.random.default_rng(1)))
