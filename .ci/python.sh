#!/usr/bin/env bash
# Installs the last commit's Python package, deletes the sources, and tests it.
# shellcheck source=.ci/common.sh
. .ci/common.sh
share_builds
unset MAX_PROFIT_LIBRARY LD_LIBRARY_PATH

git clone -q "file://$repo" clone
pip install --quiet --no-deps --no-build-isolation --target installed ./clone
mv clone/{README.md,CHANGELOG.md,docs,examples,include,tests,pyproject.toml} .
rm -rf clone
export PYTHONPATH=$work/installed
pytest -q tests/python
# Before 0.6.0, backtesting.py put its commission into the prices.
pip install --quiet --no-deps --target old backtesting==0.5.0
PYTHONPATH=$work/old:$PYTHONPATH pytest -q tests/python/grading/test_grade_backtesting.py -k sweep_over_stops
pytest -q --doctest-modules --pyargs max_profit
