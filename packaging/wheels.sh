#!/bin/sh
# For `make wheels`: builds the source archive and a wheel for each platform, in target/wheels.
# zig links them, as it can for any of these systems, and for an old glibc.
set -eu

# Rust's target, the oldest glibc, Windows or macOS that Rust supports there, and the wheel's tag.
PLATFORMS="x86_64-unknown-linux-gnu 2.17 manylinux2014_x86_64.manylinux_2_17_x86_64
aarch64-unknown-linux-gnu 2.17 manylinux2014_aarch64.manylinux_2_17_aarch64
x86_64-pc-windows-gnu 10 win_amd64
x86_64-apple-darwin 10.12 macosx_10_12_x86_64
aarch64-apple-darwin 11.0 macosx_11_0_arm64"
TOOLS="build==1.6.1 cargo-zigbuild==0.24.1 hatchling==1.33.0 twine==7.0.0 ziglang==0.17.1"

if ! sysroot=$(rustc --print sysroot); then
    echo "the wheels are built with Rust 1.94 or later: install it from https://rustup.rs" >&2
    exit 1
fi
has_target() { [ -d "$sysroot/lib/rustlib/$1/lib" ]; }
missing=$(echo "$PLATFORMS" | while read -r target _; do has_target "$target" || printf ' %s' "$target"; done)
if [ -n "$missing" ] && [ -z "${CARGO_UNSTABLE_BUILD_STD-}" ]; then
    echo "Rust lacks some targets. Add them with: rustup target add$missing" >&2
    exit 1
fi

tools=$PWD/target/wheel-tools
python3 -m venv "$tools"
# shellcheck disable=SC2086
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check $TOOLS
PATH=$tools/bin:$PATH

rm -rf target/wheels
build() { python -m build --no-isolation --outdir target/wheels "$@"; }
build --sdist
# Unlike RUSTFLAGS, it lets a flag hold spaces.
flag() { CARGO_ENCODED_RUSTFLAGS=${CARGO_ENCODED_RUSTFLAGS:+$CARGO_ENCODED_RUSTFLAGS$(printf '\037')}$1; }
echo "$PLATFORMS" | while read -r target oldest tag; do
    (
        # Nothing of this machine may reach a wheel: not its folders, nor flags for its CPU.
        export CARGO_ENCODED_RUSTFLAGS="" MAX_PROFIT_ZIG_TARGET="$target" MAX_PROFIT_WHEEL_TAG="$tag"
        flag "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
        flag "--remap-path-prefix=$sysroot=rust"
        ! has_target "$target" || unset CARGO_UNSTABLE_BUILD_STD
        case $target in
        *linux*) MAX_PROFIT_ZIG_TARGET=$target.$oldest ;;
        *darwin)
            export MACOSX_DEPLOYMENT_TARGET="$oldest"
            flag -Clink-arg=-Wl,-install_name,@rpath/libmax_profit.dylib
            # The library is not stripped, so the linker must leave out its map to our object files.
            flag -Clink-arg=-Wl,-S
            ;;
        esac
        build --wheel
    )
done
twine check --strict target/wheels/*
