#!/usr/bin/env bash
# Runs `make wheels archives` on the last commit, and checks each wheel and archive as far as this machine can.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=.ci/macos_file.sh
. "$repo/.ci/macos_file.sh"
unset MAX_PROFIT_LIBRARY LD_LIBRARY_PATH PYTHONPATH CFLAGS CXXFLAGS
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

git clone -q "file://$repo" clone
PATH=$CROSS_RUST/bin:$PATH refuses "rustup target add x86_64-pc-windows-gnu" make -C clone wheels
# This toolchain has no standard library for Windows, so Cargo builds that one from source.
PATH=$CROSS_RUST/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind make -C clone wheels archives
expect "$(git -C clone status --porcelain)" ""
mv clone/target/release-tools/lib/python*/site-packages/ziglang .
mv clone/{target/wheels,target/archives,README.md,CHANGELOG.md,docs,examples,include,tests,pyproject.toml} .
rm -rf clone

echo "-- five wheels with no path of this machine, and a source archive with the manual"
wheels=(wheels/*.whl)
expect "${#wheels[@]}" 5
for wheel in "${wheels[@]}"; do
    tag=${wheel##*-}
    python3 -m zipfile --extract "$wheel" "unpacked/${tag%.whl}"
done
expect "$(grep -rlF -e "$work" -e "$HOME/" -e "$CROSS_RUST" unpacked)" ""
# The package's description is shown away from the repository, so it may have no link.
expect "$(cat unpacked/*/*.dist-info/METADATA | grep -cF '](')" 0
tar xf "wheels/max_profit-$version.tar.gz"
grep -oP '\]\(\K[^)#]+' README.md | sort -u | while read -r page; do
    [ -f "max_profit-$version/$page" ]
done

install=(-m pip install --no-index --no-deps --only-binary :all: --find-links wheels max_profit --target)
numpy_tests=(tests/python/{solving/test_hold,test_streams}.py)
pandas_tests=(tests/python/{data,solving/test_{calls,numbers,settled}.py,grading/test_{regrets,summary}.py})

echo "-- Linux"
for cpu in x86_64 aarch64; do
    auditwheel show wheels/*-manylinux2014_$cpu.manylinux_2_17_$cpu.whl | xargs | grep -F "consistent with the following platform tag: manylinux_2_17_$cpu"
done
PATH=/nowhere "$(command -v python3)" "${install[@]}" x86_64
PYTHONPATH=$work/x86_64 pytest -q tests/python
on_aarch64() { PYTHONPATH=$work/aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu "$ARM_PYTHON/bin/python3.11" "$@"; }
on_aarch64 "${install[@]}" aarch64
on_aarch64 -m pytest -q "${numpy_tests[@]}" tests/python/{native/test_header,grading/test_regrets}.py

echo "-- Windows"
export WINEPREFIX=$work/wine WINEDEBUG=-all
wineboot --init 2>/dev/null
# Under wine, Python starts only if its output is a pipe or a terminal.
on_windows() { PYTHONPATH=windows wine "$WINDOWS_PYTHON/python.exe" "$@" </dev/null 2>&1 | cat; }
on_windows "${install[@]}" windows
# The tests of polars need a later one than this wine can load.
on_windows -m pytest -q "${numpy_tests[@]}" "${pandas_tests[@]}" -k "not test_polars"
wineserver --wait

echo "-- macOS, which cannot be run"
for folder in unpacked/macosx_*; do
    IFS=_ read -r _ major minor cpu <<<"$folder"
    check_macos_library "$folder/max_profit/libmax_profit.dylib" "$cpu" "$major.$minor"
done

cd "$repo"
bash .ci/archives.sh "$work/archives" "$work/ziglang/zig" "$work"
