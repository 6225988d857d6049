"""How often `study` points out a drifting observer, and how often it points out someone in a steady team.

Each of 20 technicians is checked once a week for 12 weeks, over 40 intervals. Steady technicians agree with their
partner on 88% to 96% of intervals, and each session has a difficulty of its own. The drifting one falls from 93% to
63%. Every simulated team goes through the public function, from interval values to the result.

    python benchmarks/drift.py [TEAMS]
"""

import sys
from datetime import date, timedelta

import numpy as np
import polars as pl

import coincide

TEAM, WEEKS = 20, 12
SCENARIOS = {
    "Checked by one supervisor, 40 intervals": {},
    "Checked by one supervisor, 20 intervals": {"intervals": 20},
    "Checked by one supervisor, 60 intervals": {"intervals": 60},
    "Checked by a random peer, 40 intervals": {"peers": True},
    "Checked every second week, 40 intervals": {"every": 2},
    "Easy and hard weeks come in runs, 40 intervals": {"memory": 0.5},
}


def team(
    rng: np.random.Generator,
    drifting: bool,
    intervals: int = 40,
    peers: bool = False,
    every: int = 1,
    memory: float = 0,
) -> pl.DataFrame:
    """An interval table in which T00 drifts, if anyone does. `memory` correlates the difficulty of successive weeks."""
    weeks = np.linspace(0, WEEKS - 1, WEEKS // every).round().astype(int)
    errors = np.repeat(rng.uniform(0.04, 0.12, (TEAM, 1)), len(weeks), 1)
    if drifting:
        errors[0] = 0.07 + 0.30 * weeks / (WEEKS - 1)
    difficulty = rng.normal(0, 0.3, errors.shape)
    for week in range(1, len(weeks)):
        difficulty[:, week] = memory * difficulty[:, week - 1] + np.sqrt(1 - memory**2) * difficulty[:, week]
    person, week = np.indices(errors.shape).reshape(2, -1)
    partner = (person + rng.integers(1, TEAM, len(person))) % TEAM if peers else np.full(len(person), TEAM)
    rate = np.maximum(errors[person, week], errors[partner, week] * (partner == 0)) if peers else errors[person, week]
    chance = 1 / (1 + (1 - rate) / rate * np.exp(-difficulty.ravel()))
    marks = rng.random((len(person), intervals)) < 0.4
    differs = rng.random(marks.shape) < chance[:, None]
    sessions = pl.DataFrame(
        {"client": person, "observation": week, "date": [date(2026, 1, 5) + timedelta(7 * int(w)) for w in weeks[week]]}
    )
    return pl.concat(
        sessions.with_columns(
            observer=pl.Series([f"T{i:02}" for i in who]), value=pl.Series(values.astype(int)).arr.to_list()
        )
        .with_columns(interval=pl.int_ranges(intervals))
        .explode("interval", "value")
        for who, values in ((person, marks ^ differs), (partner, marks))
    )


def pointed_out(table: pl.DataFrame) -> set[str]:
    """The observers whom the study's report would ask to review."""
    return {each.observer for each in coincide.study(table, method="interval-by-interval").observers if each.review}


def main(teams: int) -> None:
    print(f"{teams} teams each\n\n| Design | Drifter pointed out | Anyone else too | Anyone in a steady team |")
    print("|---|---|---|---|")
    for name, design in SCENARIOS.items():
        rng = np.random.default_rng(1)
        drifting = [pointed_out(team(rng, True, **design)) for _ in range(teams)]
        steady = [pointed_out(team(rng, False, **design)) for _ in range(teams)]
        rates = [
            ["T00" in each for each in drifting],
            [bool(each - {"T00"}) for each in drifting],
            list(map(bool, steady)),
        ]
        print(f"| {name} | " + " | ".join(f"{np.mean(rate):.1%}" for rate in rates) + " |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
