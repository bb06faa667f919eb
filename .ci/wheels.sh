#!/usr/bin/env bash
# Builds the last commit's wheel in each way that users do, deletes the sources, and tests it.
# shellcheck source=.ci/common.sh
. .ci/common.sh
unset MAX_PROFIT_LIBRARY LD_LIBRARY_PATH PYTHONPATH
share_builds
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

answers() {
    expect "$("$1" -c 'import max_profit as m; print(m.profit([7, 1, 5, 3, 6, 4]), m.labels([1, 2]))')" "7 [1. 0.]"
}

git clone -q "file://$repo" clone
python3 -m venv oldest

echo "-- without Cargo"
refuses "Cargo, which is not on the PATH" env PATH=/nowhere oldest/bin/pip install --no-deps ./clone

echo "-- where Python and Cargo are for different CPUs"
refuses "is for linux_aarch64, but Cargo built max_profit for x86_64" \
    env _PYTHON_HOST_PLATFORM=linux-aarch64 oldest/bin/pip wheel --no-deps ./clone

echo "-- from a folder, with the oldest NumPy and no pandas"
oldest/bin/pip install ./clone numpy==1.23.5
expect "$(git -C clone status --porcelain)" ""

echo "-- from a git URL, on a newer Python"
"$NEW_PYTHON" -m venv newest
newest/bin/pip install "git+file://$repo"

echo "-- in place, and again while a Python has it loaded"
git clone -q "file://$repo" editable
python3 -m venv editing
editing/bin/pip install -e ./editable
editing/bin/python - <<'END'
import pathlib, subprocess, max_profit
assert max_profit.profit([1, 3]) == 2
loaded = pathlib.Path("editable/python/max_profit/libmax_profit.so").stat()
subprocess.run("editing/bin/pip install -e ./editable".split(), check=True)
assert pathlib.Path("editable/python/max_profit/libmax_profit.so").stat().st_ino != loaded.st_ino
assert max_profit.profit([1, 4], max_trades=1) == 3
END

echo "-- from a source archive"
python3 -m build --sdist --outdir . clone >/dev/null
pip wheel --no-deps "max_profit-$version.tar.gz"
wheel=max_profit-$version-py3-none-linux_x86_64.whl

mv clone/{README.md,CHANGELOG.md,docs,examples,include,tests,pyproject.toml} .
rm -rf clone
answers oldest/bin/python
answers newest/bin/python

echo "-- the wheel's tests, and those that need no more on the oldest pandas and pyarrow"
pip install --no-deps --target built "$wheel"
PYTHONPATH=$work/built pytest -q tests/python
oldest/bin/pip install numpy==1.23.5 pandas==2.0.0 pyarrow==12.0.1 polars pytest
oldest/bin/pytest -q tests/python/{data/test_{arrow,index,long_tables},solving/test_{calls,hold,settled}}.py \
    tests/python/{grading/test_{regrets,summary},test_streams}.py -k "not polars and not other_columns"

echo "-- the same wheel on the newer Python"
newest/bin/pip install --force-reinstall --no-deps "$wheel"
answers newest/bin/python

echo "-- frozen by PyInstaller, with no option"
newest/bin/pip install "$(grep ^pyinstaller tests/python/requirements.txt)"
echo 'import max_profit; print(max_profit.profit([7, 1, 5, 3, 6, 4]))' >frozen.py
newest/bin/pyinstaller --log-level ERROR frozen.py
expect "$(dist/frozen/frozen)" 7
