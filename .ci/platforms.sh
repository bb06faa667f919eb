#!/usr/bin/env bash
# Runs the C status tests and the frozen programs on Windows, under wine, and on 32-bit x86.
# They are built through packaging/cmake, against the shared library and the static one.
# shellcheck source=.ci/common.sh
. .ci/common.sh

# This toolchain has no standard library for either, so Cargo builds it from source.
export PATH=$CROSS_RUST/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind

echo "-- 32-bit x86"
libraries=/usr/i686-linux-gnu/lib
cmake_user i686 -DFOLDER="$repo" -DTRIPLE=i686-unknown-linux-gnu \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=i686-linux-gnu-gcc \
    -DCMAKE_CROSSCOMPILING_EMULATOR="$libraries/ld-linux.so.2;--library-path;$libraries"

echo "-- Windows"
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH=$work/windows/max_profit
export CARGO_BUILD_TARGET=x86_64-pc-windows-gnu
# Wine 8 lacks this part of Windows, which Rust's standard library imports. We never call it.
mkdir windows
echo '__declspec(dllexport) int ProcessPrng(void) { return 0; }' |
    x86_64-w64-mingw32-gcc -shared -x c - -o windows/bcryptprimitives.dll
wineboot --init 2>/dev/null
cmake_user windows -DFOLDER="$repo" -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CROSSCOMPILING_EMULATOR=wine
wineserver --wait

echo "-- the Windows wheel holds the library under the name that Python loads"
CARGO_TARGET_DIR=$work/windows/max_profit/cargo _PYTHON_HOST_PLATFORM=win-amd64 \
    pip wheel --quiet --no-deps "$repo"
python3 -m zipfile --list "max_profit-$version-py3-none-win_amd64.whl" | grep '^max_profit/max_profit.dll '
