"""Arrow's tables. CI also runs this file on the oldest pyarrow that the manual states."""

import pandas as pd
import pyarrow as pa
import pytest

from max_profit import profit

FRAME = pd.DataFrame({"a": [1, 5, 2], "b": [3.0, None, 4.5]})
any_table = pytest.mark.parametrize("kind", [pa.Table, pa.RecordBatch])


@any_table
def test_each_column_is_an_asset(kind):
    assert profit(kind.from_pandas(FRAME)).tolist() == [4, 1.5]


@any_table
@pytest.mark.parametrize("index", [pd.Index([1, 9, 50]), pd.Index([1, 9, 50], name="time")])
def test_an_index_from_pandas_is_not_priced(kind, index):
    table = kind.from_pandas(FRAME.set_axis(index))
    with pytest.raises(TypeError, match=r"is an index from pandas.*to_pandas\(\)"):
        profit(table)
    assert profit(table.select(["a", "b"])).tolist() == [4, 1.5]


def test_columns_of_prices_and_keys():
    prices, keys = pa.chunked_array([[1, 10], [None, 12, 4]]), pa.array(list("ABABA"))
    assert profit(prices, by=keys) == {"A": 3, "B": 2}


def test_a_dictionary_column_as_keys():
    encoded = pd.arrays.ArrowExtensionArray(pa.array(list("BABABA")).dictionary_encode())
    keys, prices = pd.Series(encoded, name="symbol"), pd.Series([7, 1, 5, 3, 6, 4])
    for found in [
        profit(prices, by=keys),
        profit(prices.set_axis(pd.Index(keys)), by="symbol"),
    ]:
        assert list(found.items()) == [("A", 3), ("B", 1)]
