"""Reads the table of fills of a `Run`."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from .._data._arrays import Array, as_list
from .._data._copies import column_names
from .._data._layout import Layout
from .._data._table import Table
from .._native import _header as c
from .._warnings import warn
from . import _run_calls
from ._history import fills_of

# What the library gets for a bar or an asset that is none. It refuses that, unless it skips the row.
_NOWHERE = -1


def read(table: Any, closes: Table, fee_rate: float) -> Array:
    """An array of `FILL` that the library accepts. Fills that state no fee have paid the `fee_rate`."""
    if isinstance(table, Sized) and len(table) == 0:
        return np.empty(0, c.FILL)
    columns = {name: _numbers(table, name) for name in ("bar", "price", "size")}
    if _look_up(table, "fee") is not None:
        columns["fee"] = _numbers(table, "fee")
    else:
        _warn_of_other_fees(table)
    labels = _look_up(table, "asset")
    if labels is not None:
        columns["asset"] = np.fromiter(as_list(labels), object, len(labels))
    elif len(closes.columns) > 1:
        raise ValueError(
            f"the prices have {len(closes.columns)} columns, so the fills need a column 'asset' "
            "that says which each dealt in"
        )
    if len({len(column) for column in columns.values()}) > 1:
        *names, last = columns
        raise ValueError(f"the columns {', '.join(names)} and {last} of the fills differ in length")

    bars, prices, sizes = columns["bar"], columns["price"], columns["size"]
    with np.errstate(all="ignore"):  # The library refuses what is not finite.
        fees = columns["fee"] if "fee" in columns else fee_rate * np.abs(sizes) * prices
    is_row_number = (bars == np.floor(bars)) & (np.abs(bars) <= closes.bars)
    assets = _assets(columns["asset"], sizes, closes) if "asset" in columns else 0
    fills = fills_of(np.where(is_row_number, bars, _NOWHERE), prices, sizes, fees, assets)

    row = _run_calls.first_bad_fill(fills, len(closes.columns), closes.bars)
    if row is not None:
        values = ", ".join(f"{name} {_shown(column[row])}" for name, column in columns.items())
        raise c.refusal(c.BAD_FILL, f"row {row} of the fills has {values}, {_extent(closes)}: ")
    return fills


def _assets(labels: Array, sizes: Array, closes: Table) -> Array | int:
    """The number of each fill's column of closes."""
    if len(closes.columns) == 1:
        # One asset's closes need not be named as its fills name it.
        if len(named := set(labels[sizes != 0].tolist())) > 1:
            raise ValueError(
                f"the fills' column 'asset' has {len(named)} values, but the prices have one "
                "column: pass a frame with the closes of each"
            )
        return 0
    numbers = {label: number for number, label in enumerate(Layout(closes).labels)}
    if len(numbers) < len(closes.columns):
        raise ValueError("two columns of the prices have the same label: give each its own")
    return np.array([numbers.get(label, _NOWHERE) for label in labels.tolist()], np.intp)


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else repr(value)


def _extent(closes: Table) -> str:
    text = f"and the prices have {closes.bars} rows"
    if len(closes.columns) > 1:
        text += f" and {len(closes.columns)} columns, from {Layout(closes).labels[0]!r} on"
    return text


def _names(table: Any) -> list[str]:
    if isinstance(table, Mapping):
        names = list(table)
    else:
        names = getattr(getattr(table, "dtype", None), "names", None) or column_names(table)
    return [name for name in names if isinstance(name, str)]


def _look_up(table: Any, wanted: str) -> Any:
    """A column of the fills, or None. Its name may be in any letter case, but lower case wins."""
    names = _names(table)
    matches = [wanted] if wanted in names else [name for name in names if name.lower() == wanted]
    if len(matches) > 1:
        raise ValueError(f"the fills have the columns {matches}: keep only one of them")
    if names:
        return table[matches[0]] if matches else None
    try:
        return None if isinstance(table, Mapping) else table[wanted]
    except Exception:  # noqa: BLE001 - Each library of tables has an error of its own for this.
        return None


def _numbers(table: Any, name: str) -> Array:
    values = _look_up(table, name)
    if values is None:
        raise ValueError(
            f"the fills have no column {name!r}: pass a frame, or a dict of columns, "
            "with bar, price and size"
        )
    column = Table(values, f"the fills' {name}")
    if not column.is_flat:
        raise ValueError(f"the fills' {name} must be one column")
    return Layout(column).line(column.columns, np.float64)


def _warn_of_other_fees(table: Any) -> None:
    for name in _names(table):
        if "fee" in name.lower() or "commission" in name.lower():
            warn(
                f"the fills' column {name!r} is not read. If it is what each fill cost in money, "
                "name it 'fee'. Otherwise drop it"
            )
            return
