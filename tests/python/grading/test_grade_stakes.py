"""`grade` on random runs, against plain loops over their fills, their levels and their plans."""

import functools
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from vectorbt import Portfolio

from max_profit import Run, grade, grade_trades

pytestmark = pytest.mark.filterwarnings("ignore::max_profit.DataWarning")  # Fills may be anything.


def frontier_of(closes, fills, rate, allow_short, in_logs=False):
    """The best log for each number of trades. Every trade on the closes and the fills is tried."""
    deals = []  # a price, the way that it is open, and its rate of fees
    for bar, close in enumerate(closes):
        deals += [(price, np.sign(size), rate) for at, price, size in fills if at == bar]
        deals.append((close, 0, rate))
    if sum(size for _, _, size in fills):
        deals.append((closes[-1], 0, 0))

    @functools.cache
    def best(entry, left, barred_side=0):
        if entry == len(deals) or left == 0:
            return 0
        most = best(entry + 1, left)
        for end, side in itertools.product(
            range(entry + 1, len(deals)), (1, -1)[: 1 + allow_short]
        ):
            (first, way_in, _), (last, way_out, exit_rate) = deals[entry], deals[end]
            paid, got = first * (1 + side * rate), last * (1 - side * exit_rate)
            multiple = (got / paid) ** side
            if side < 0 and not in_logs:
                multiple = 1 + (paid - got) / (first * (1 + rate))
            if side not in (barred_side, -way_in, way_out) and multiple > 0:
                most = max(most, math.log(multiple) + best(end, left - 1, 0 if in_logs else side))
        return most

    return [best(0, limit) for limit in range(2 * len(deals))]


def tops_up_a_short(fills):
    units, entry = 0, None
    for bar, _, size in fills:
        if units < 0 and size < 0 and bar > entry:
            return True
        entry = bar if units >= 0 else entry
        units += size
    return False


def rises_of(fills):
    """A fill is its bar, its price, its size, its fee and the wealth just before it."""
    rises, stake, units = [], 0, 0
    for (_, price, _), parts in itertools.groupby(fills, lambda f: (f[0], f[1], f[2] > 0)):
        _, _, sizes, fees, wealths = zip(*parts, strict=True)
        size, fee, wealth = sum(sizes), sum(fees), wealths[0]
        if units * size < 0:
            closed = math.copysign(min(abs(size), abs(units)), size)
            stake *= 1 + closed / units
            closing_fee = fee * closed / size
            units, size = units + closed, size - closed
            fee, wealth = fee - closing_fee, wealth - closing_fee
        if size:
            low = min(stake, abs(units) * price / wealth)
            rises.append((low, low + (abs(size) * price + fee) / wealth))
            stake = max(stake, rises[-1][1])
            units += size
    return rises


def at_stake(stake, gain):
    return stake * gain if stake > 1 else math.log(1 + stake * (math.exp(gain) - 1))


def ceilings_of(rises, closes, fills, rate):
    stakes = np.zeros(len(rises) + 1)
    for low, high in itertools.pairwise(sorted({level for rise in rises for level in rise})):
        stakes[: sum(start <= low and high <= end for start, end in rises)] += high - low
    frontier = frontier_of(closes, fills, rate, allow_short=True, in_logs=tops_up_a_short(fills))
    if tops_up_a_short(fills):
        longs = frontier_of(closes, fills, rate, allow_short=False)
        steps = zip(stakes, np.diff(frontier), np.diff(longs))
        fair_ceiling = sum(s * both + at_stake(s, long) - s * long for s, both, long in steps)
    else:
        fair_ceiling = sum(map(at_stake, stakes, np.diff(frontier)))
    return np.array([max(stakes[0] * frontier[-1], fair_ceiling), fair_ceiling])


def expected_of(closes, fills, cash, rate):
    """`earned` and both ceilings. `closes` has a column for each asset, and a fill starts with one."""
    units = np.zeros(closes.shape[1])
    by_asset = [[] for _ in units]
    balance = cash
    for done, (asset, bar, price, size) in enumerate(fills, 1):
        prices = closes[bar].astype(float)
        # The latest fill of the bar wins, and else the first that is to come.
        for other, at, own_price, _ in [*reversed(fills[done:]), *fills[:done]]:
            prices[other] = own_price if at == bar else prices[other]
        fee = rate * abs(size) * price
        by_asset[asset].append((bar, price, size, fee, balance + units @ prices))
        units[asset] += size
        balance -= size * price + fee

    wealth = balance + units @ closes[-1]
    earned = math.log(wealth / cash)
    ceilings = np.zeros(2)
    for asset, own in enumerate(by_asset):
        ceilings += ceilings_of(rises_of(own), closes[:, asset], [fill[:3] for fill in own], rate)
    return [earned, *np.maximum(ceilings, earned)]


def any_run(random):
    closes = random.integers(90, 110, 5)
    bars = np.sort(random.integers(0, 5, 6))
    sizes = random.choice([-3, -2, -1, 1, 2, 3], 6)
    fills = pd.DataFrame({"bar": bars, "price": random.integers(90, 110, 6), "size": sizes})
    return closes, fills, random.choice([500, 1000, 20_000]), random.choice([0, 0.01])


def test_a_run_is_a_plain_sum_over_its_levels():
    random = np.random.default_rng(1)
    leveraged = 0
    for _ in range(150):
        closes, fills, cash, rate = any_run(random)
        run = Run(closes, fills, 1, cash)
        found = grade(run, fee_rate=rate, allow_short=True)
        listed = [(0, *fill) for fill in fills.to_numpy()]
        expected = expected_of(closes[:, np.newaxis], listed, cash, rate)
        assert found[["earned", "ceiling", "fair_ceiling"]].tolist() == pytest.approx(expected)
        rows = grade_trades(run, fee_rate=rate)
        assert rows[["trades", "earned"]].sum().tolist() == pytest.approx(found.tolist()[:2])
        leveraged += rows["stake"].max() > 1
    assert 20 < leveraged < 130


@pytest.mark.parametrize("gives_cash", [True, False])
def test_splitting_a_fill_or_scaling_the_account_changes_nothing(gives_cash):
    random = np.random.default_rng(2)
    for _ in range(150):
        closes, fills, cash, rate = any_run(random)
        closes = np.where(np.arange(5) > random.integers(2, 9), np.nan, closes)
        at, share, scale = random.integers(6), random.uniform(0.1, 0.9), random.uniform(1e-3, 1e3)
        split = fills.iloc[sorted([*range(6), at])].reset_index(drop=True)
        split["size"] = split["size"] * np.insert(np.ones(5), at, [share, 1 - share])
        scaled = fills.assign(size=fills["size"] * scale)
        plain, *others = (
            grade(Run(closes, own, 1, own_cash if gives_cash else None), fee_rate=rate).tolist()
            for own, own_cash in [(fills, cash), (split, cash), (scaled, cash * scale)]
        )
        assert others == [pytest.approx(plain, nan_ok=True)] * 2


@pytest.mark.parametrize("seed", range(30))
def test_shared_cash_is_a_plain_sum_over_its_columns(seed):
    random = np.random.default_rng(seed)
    closes = random.uniform(95, 105, (5, 3))
    rate = random.choice([0, 0.002])
    portfolio = Portfolio.from_orders(
        pd.DataFrame(closes),
        random.choice([np.nan, -2, -1, 1, 2, 3], closes.shape),
        price=random.uniform(95, 105, closes.shape),
        fees=rate,
        init_cash=random.choice([500.0, 5000.0]),
        group_by=True,
        cash_sharing=True,
        call_seq="random",
        seed=seed,
    )
    orders = np.sort(portfolio.order_records, order="id")
    sizes = np.where(orders["side"] == 0, orders["size"], -orders["size"])
    fills = list(zip(orders["col"], orders["idx"], orders["price"], sizes, strict=True))
    found = grade(portfolio, allow_short=True).loc["group"]
    expected = expected_of(closes, fills, portfolio.init_cash, rate)
    assert found[["earned", "ceiling", "fair_ceiling"]].tolist() == pytest.approx(expected)
    assert found["run"] == pytest.approx(math.log1p(portfolio.total_return()))
