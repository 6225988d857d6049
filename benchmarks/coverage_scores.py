"""Coverage and width of the 95% intervals for numeric scores, and a check of sample-size, through the public functions.

python benchmarks/coverage_scores.py [complete] [reml] [cluster] [ccc] [nested] [size]
"""

import sys
from itertools import product

import numpy as np

import coincide

SEED = 2026
RNG = np.random.default_rng(SEED)  # made afresh for each part
ABSOLUTE = {"agreement": "absolute", "measure": "single"}
RATER_SHARE = 0.2  # of the error variance


def scores(n, k, icc, *, random=False, cluster=None, share=RATER_SHARE):
    """Normal scores of variance 1 whose ICC(A,1) is `icc`. Clusters hold half the target and error variance.

    With two fixed raters, their concordance is `icc` too.
    """

    def draw(width):
        own = RNG.normal(size=(n, width))
        return own if cluster is None else (own + RNG.normal(size=(cluster.max() + 1, width))[cluster]) / 2**0.5

    levels = RNG.normal(size=k) if random else np.arange(k) / np.arange(k).std(ddof=1)
    return icc**0.5 * draw(1) + (1 - icc) ** 0.5 * (share**0.5 * levels + (1 - share) ** 0.5 * draw(k))


def limits(intervals):
    """The lower and upper limits of these intervals."""
    return np.array([(ci.low, ci.high) for ci in intervals], float).T


def cell(low, high, truth):
    """The coverage, and the median width. A lower limit that is unbounded covers."""
    low = np.where(np.isnan(low), -np.inf, low)
    return np.mean((low <= truth) & (truth <= high)), np.median(high - low)


def by_study(function, studies, **options):
    """The lower and upper limits of many studies, in one call."""
    labels = np.repeat(np.arange(len(studies)), len(studies[0]))
    frame = function(np.vstack(studies), by=labels, **options).to_frame()
    return frame["ci_low"].to_numpy(), frame["ci_high"].to_numpy()


def row(name, cells):
    coverage, width = np.array(cells).T
    print(f"| {name} | {len(cells)} | {coverage.min():.3f} | {coverage.mean():.3f} | {width.mean():.2f} |", flush=True)


def complete():
    for raters in ("fixed", "random"):
        cells = {"calibrated": [], "classic": []}
        for n, k, icc, share in product([10, 30, 200], [2, 4], [0.5, 0.9], [0, 0.2, 0.8]):
            studies = [scores(n, k, icc, random=raters == "random", share=share) for _ in range(2000)]
            for ci, found in cells.items():
                found.append(cell(*by_study(coincide.icc, studies, raters=raters, ci=ci, **ABSOLUTE), icc))
        for ci, found in cells.items():
            row(f"ICC(A,1), {raters} raters, {ci}", found)


def reml():
    designs = {
        "fixed raters": ABSOLUTE,
        "random raters": ABSOLUTE | {"raters": "random"},
        "one-way": {"model": "one-way", "measure": "single"},
    }
    for name, options in designs.items():
        cells = []
        for (n, k, kept), (icc, share) in product([(15, 3, 0.8), (40, 8, 0.3)], [(0.4, 0.2), (0.9, 0.2), (0.7, 0.8)]):
            intervals = []
            for _ in range(300):
                y = scores(n, k, icc, random=name != "fixed raters", share=0 if name == "one-way" else share)
                y[RNG.random(y.shape) > kept] = np.nan
                intervals.append(coincide.icc(y, incomplete=True, **options).ci)
            cells.append(cell(*limits(intervals), icc))
        row(f"REML, {name}", cells)


def cluster():
    for name, function, options in [("ICC(A,1)", coincide.icc, ABSOLUTE), ("Concordance", coincide.ccc, {})]:
        cells = {"with --cluster": [], "clusters ignored": []}
        for count, (icc, share) in product([2, 3, 5, 10, 30], [(0.5, 0.2), (0.9, 0.2), (0.7, 0.8)]):
            labels = np.repeat(np.arange(count), 10)
            studies = [scores(len(labels), 2, icc, cluster=labels, share=share) for _ in range(400)]
            cells["with --cluster"].append(
                cell(*limits(function(y, cluster=labels, **options).ci for y in studies), icc)
            )
            cells["clusters ignored"].append(cell(*by_study(function, studies, **options), icc))
        for how, found in cells.items():
            row(f"{name}, 2 or 3 clusters, {how}", found[:6])
            row(f"{name}, 5 to 30 clusters, {how}", found[6:])


def ccc():
    for ci in ("calibrated", "classic"):
        cells, outer = [], []
        for n, icc in product([10, 30, 100], [0.5, 0.9]):
            studies = [scores(n, 2, icc) for _ in range(2000)]
            cells.append(cell(*by_study(coincide.ccc, studies, ci=ci), icc))
            limit = (2 * (1 - icc)) ** 0.5 * (1.959964 * (1 - RATER_SHARE) ** 0.5 - RATER_SHARE**0.5)
            outer.append(cell(*limits(coincide.ccc(y, ci=ci).working.upper_limit_ci for y in studies[:600]), limit))
        row(f"Concordance, {ci}", cells)
        row(f"Limit of agreement, {ci}", outer)


def nested():
    """Differences of variance 1, with a share of it between clusters of 2, 4 and 10 units."""
    cells = {"with --cluster": [], "clusters ignored": []}
    for count, between in product([4, 9, 30], [0.1, 0.5, 0.9]):
        labels = np.repeat(np.arange(count), np.resize([2, 4, 10], count))
        first, within = RNG.normal(size=(2, 400, len(labels)))
        gaps = between**0.5 * RNG.normal(size=(400, count))[:, labels] + (1 - between) ** 0.5 * within
        studies = np.stack([5 * first, 5 * first - gaps], -1)
        for found, given in zip(cells.values(), (labels, None), strict=True):
            found.append(
                cell(*limits(coincide.ccc(y, cluster=given).working.upper_limit_ci for y in studies), 1.959964)
            )
    for how, found in cells.items():
        row(f"Limit of agreement, 4 to 30 clusters, {how}", found)


def labels(n, k, kappa, shares):
    truth, guess = (RNG.choice(len(shares), (n, width), p=shares) for width in (1, k))
    return np.where(RNG.random((n, k)) < kappa**0.5, truth, guess)


def size():
    print("\n| Planned for | Run as | Goal | Units | Met the goal |\n|---|---|---|---|---|")
    plans = [
        ("ac1", coincide.ac1, 2, [0.8, 0.2], 0.575),  # the kappa at which AC1 is 0.8
        ("kappa", coincide.cohen, 2, [0.8, 0.2], 0.8),
        ("kappa", coincide.fleiss, 4, [0.6, 0.3, 0.1], 0.8),
        ("alpha", coincide.alpha, 3, [0.5, 0.5], 0.8),
        ("icc", coincide.icc, 3, None, None),
    ]
    for (name, function, k, shares, kappa), goal in product(plans, [{"width": 0.2}, {"lower": 0.65}]):
        design = {"proportions": shares} if shares else ABSOLUTE | {"rater_share": RATER_SHARE}
        n = coincide.sample_size(coefficient=name, expected=0.8, ratings=k, **design, **goal).n_units
        studies = [labels(n, k, kappa, shares) if shares else scores(n, k, 0.8) for _ in range(2000)]
        low, high = by_study(function, studies, **({"categories": range(len(shares))} if shares else ABSOLUTE))
        met = np.mean(high - low <= 0.2 if "width" in goal else low >= 0.65)
        wanted = "width 0.2" if "width" in goal else "lower limit 0.65"
        print(f"| {name}, {k} ratings | `{function.__name__}` | {wanted} | {n} | {met:.3f} |", flush=True)


if __name__ == "__main__":
    print("| Interval | Cells | Least | Mean | Width |\n|---|---|---|---|---|")
    for part in (complete, reml, cluster, ccc, nested, size):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            RNG = np.random.default_rng(SEED)
            part()
