"""Who watched for which behavior in each observation, where a log shows only what occurred."""

import numpy as np
import polars as pl

from coincide.behavior.naming import Named
from coincide.behavior.times import refuse_any
from coincide.data.words import key
from coincide.messages import Refusal, counted, listed, quoted
from coincide.options.behavior import BehaviorOptions, StudyOptions

CELL = ["occasion", "behavior"]
MOST_CELLS = 5_000_000


def watching(
    named: Named, records: pl.DataFrame, is_log: bool, options: BehaviorOptions, notes: list[str]
) -> pl.DataFrame:
    """A row per observation, behavior and observer, with an `entry` of theirs and their `side`, 0 or 1.

    `records` has a row for each observer's entries for one behavior in one observation.
    """
    scope = ["occasion"] if is_log else CELL
    found = _observers(named, records, scope, options)
    if is_log:
        found = _in_log(named, records.join(found, on=[*scope, "observer"], how="semi"), found, options)
    if options.behavior is not None:
        [behavior] = named.chosen("behavior", [options.behavior], "--behavior")
        found = found.filter(behavior=behavior)
        if found.is_empty():
            raise Refusal(f"Neither of these observers has a row for {quoted(options.behavior)}.")
    if is_log and isinstance(options, StudyOptions):
        assumed = found.filter(pl.col("assumed").all().over(CELL))["occasion"].n_unique()
        if assumed:
            notes.append(
                f"In {counted(assumed, 'observation')}, a behavior that the client has elsewhere has no row, and "
                "counts as not having occurred. If it was not watched for, give --listed-only."
            )
    elif is_log and found["occasion"].n_unique() == 1:
        found = _shared(named, found, notes)
    return found.sort("standing", "entry").select(*CELL, "observer", "entry", side=pl.int_range(pl.len()).over(CELL))


def _observers(named: Named, records: pl.DataFrame, scope: list[str], options: BehaviorOptions) -> pl.DataFrame:
    """The one or two observers of each scope. `standing` puts the primary first."""
    watchers = records.unique([*scope, "observer"], keep="first", maintain_order=True)
    watchers = watchers.select(*scope, "observer", "entry")
    count = pl.len().over(scope)
    if options.observers and (watchers.select(count.max()).item() > 2 or not isinstance(options, StudyOptions)):
        wanted = pl.col("observer").is_in(named.chosen("observer", options.observers, "--observers"))
        if isinstance(options, StudyOptions):
            wanted |= (count <= 2) | ~wanted.any().over(scope)
        watchers = watchers.filter(wanted)
    crowded = watchers.filter(count > 2).group_by(scope, maintain_order=True).agg(pl.first("entry"), "observer")
    refuse_any(
        np.ones(crowded.height, bool),
        "These methods compare two observers, and there are more:",
        lambda i: named.place(
            crowded["entry"][i], listed([named.names["observer"][k] for k in crowded["observer"][i]])
        ),
        "Name the pair with --observers A,B.",
    )
    standing = np.array([{"primary": 0, "": 1}.get(key(role), 2) for role in named.names["role"]])
    return watchers.with_columns(standing=standing[named.codes["role"][watchers["entry"].to_numpy()]])


def _in_log(named: Named, records: pl.DataFrame, observers: pl.DataFrame, options: BehaviorOptions) -> pl.DataFrame:
    """An observer watched for all of the client's behaviors, unless their record lists those that they watched for.

    A row with only their name says that they watched for all. `assumed` marks the behaviors that no row speaks for.
    """
    repertoire = records.filter(pl.col("behavior") >= 0).select("client", "behavior").unique()
    entry, rows = observers["entry"].to_numpy(), named.entries.rows
    lists = rows["lists"].gather(entry).fill_null(False) if "lists" in rows.columns else False
    observers = observers.with_columns(
        client=named.codes["client"][entry], lists=pl.lit(lists) | getattr(options, "listed_only", False)
    )
    if observers.join(repertoire["client"].value_counts(), on="client")["count"].cast(pl.Int64).sum() > 2 * MOST_CELLS:
        raise Refusal(
            f"The observations and behaviors make over {MOST_CELLS:,} results, which is the limit. "
            "Check that the behavior column holds names of behaviors, or split the study by client."
        )
    own = ["occasion", "observer"]
    return (
        observers.join(repertoire, on="client", how="left")
        .with_columns(pl.col("behavior").fill_null(-1))
        .join(records.select(*own, "behavior", stated=True), on=[*own, "behavior"], how="left")
        .join(records.filter(behavior=-1).select(*own, quiet=True), on=own, how="left")
        .with_columns(assumed=pl.col("stated").is_null() & pl.col("quiet").is_null())
        .filter(~(pl.col("assumed") & pl.col("lists")))
    )


def _shared(named: Named, found: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """One observation's behaviors, without those that only one of its two observers watched for."""
    alone = pl.len().over(CELL) < 2
    shared, lone = found.filter(~alone), [named.names["behavior"][code] for code in found.filter(alone)["behavior"]]
    if lone and found["observer"].n_unique() > 1 and shared.is_empty():
        raise Refusal(f"Only one observer watched for each of {listed(sorted(lone))}. Check that the files are a pair.")
    if lone and shared.height:
        notes.append(f"Only one observer's file lists {listed(sorted(lone))}, so there is nothing to compare it with.")
    return shared if shared.height else found
