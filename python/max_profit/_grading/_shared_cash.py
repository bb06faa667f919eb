"""What the other assets of an account stand at, on each deal of one asset.

They are valued at that bar's close. To value each of them on each fill would take fills times assets.
But an amount of one asset changes in only two ways: from bar to bar with its close, and with each of
its own fills. So running sums of those two give the whole account's amount at every fill, and the
others' is that less the asset's own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._data._arrays import Array, latest
from ._account import Asset


class _Changes(NamedTuple):
    by_bar: Array  # from the close before, on the units that were held into the bar
    by_fill: Array


def profits_of_others(assets: list[Asset]) -> list[Array]:
    """For each asset, what the others have made so far, after their fees."""
    if len(assets) == 1:
        return [np.zeros(len(assets[0].prices))]
    at_fills = _of_others(assets, _profit_changes)
    finals = np.array([-asset.sizes @ asset.prices - asset.fills.fees.sum() for asset in assets])
    at_last_close = finals.sum() - finals
    return [np.append(*parts) for parts in zip(at_fills, at_last_close, strict=True)]


def holdings_of_others(assets: list[Asset]) -> list[Array]:
    """For each asset, the value that the others hold, long or short. No item is for the last deal."""
    if len(assets) == 1:
        return [np.zeros(len(assets[0].fills.bars))]
    return _of_others(assets, _holding_changes)


def are_others_done(assets: list[Asset]) -> list[Array]:
    """For each asset, the deals after which no other asset has a fill on that bar."""
    if len(assets) == 1:
        return [np.ones(len(assets[0].prices), bool)]
    bars = np.concatenate([asset.fills.bars for asset in assets])
    order = _order(assets)
    is_last_of_bar = np.empty(len(bars), bool)
    is_last_of_bar[order] = np.diff(bars[order], append=-1) != 0
    return [np.append(part, True) for part in _split(assets, is_last_of_bar)]


def _of_others(assets: list[Asset], changes_of: Callable[[Asset], _Changes]) -> list[Array]:
    all_by_bar = np.zeros(len(assets[0].closes))
    by_fill = []
    own_amounts = []
    for asset in assets:
        changes = changes_of(asset)
        all_by_bar += changes.by_bar
        by_fill.append(changes.by_fill)
        own_amounts.append(np.cumsum(changes.by_bar)[asset.fills.bars] + np.cumsum(changes.by_fill))

    bars = np.concatenate([asset.fills.bars for asset in assets])
    order = _order(assets)
    amounts = np.cumsum(all_by_bar)[bars]
    amounts[order] += np.cumsum(np.concatenate(by_fill)[order])
    return _split(assets, amounts - np.concatenate(own_amounts))


def _profit_changes(asset: Asset) -> _Changes:
    fills = asset.fills
    closes = _filled_closes(asset)
    by_bar = _units_into_bars(asset) * np.diff(closes, prepend=0)
    return _Changes(by_bar, fills.sizes * (closes[fills.bars] - fills.prices) - fills.fees)


def _holding_changes(asset: Asset) -> _Changes:
    closes = _filled_closes(asset)
    by_bar = np.abs(_units_into_bars(asset)) * np.diff(closes, prepend=0)
    added = asset.units_opened[:-1] - asset.units_closed[:-1]
    return _Changes(by_bar, added * closes[asset.fills.bars])


def _units_into_bars(asset: Asset) -> Array:
    earlier_fills = np.searchsorted(asset.fills.bars, np.arange(len(asset.closes)))
    return asset.units_before[earlier_fills]


def _filled_closes(asset: Asset) -> Array:
    """A missing close is the latest price, of a close or a fill. Before any, nothing is held."""
    prices = np.full(len(asset.closes), np.nan)
    prices[asset.fills.bars] = asset.fills.prices
    prices = np.where(np.isnan(asset.closes), prices, asset.closes)
    filled: Array = np.nan_to_num(prices[latest(~np.isnan(prices))])
    return filled


def _order(assets: list[Asset]) -> Array:
    """Sorts the fills of one asset after another into the order in which they happened."""
    return np.argsort(np.concatenate([asset.fills.turns for asset in assets]))


def _split(assets: list[Asset], values: Array) -> list[Array]:
    ends = np.cumsum([len(asset.fills.bars) for asset in assets])
    return np.split(values, ends[:-1])
