#!/usr/bin/env bash
# Installs the last commit as users would, deletes the sources, and builds outside programs on it.
set -euo pipefail
repo=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cp -r "$repo/examples/cpp" "$repo/examples/c/profit.c" .
strict=(-std=c99 -Wall -Wextra -pedantic -Werror)

expect() {
    [ "$1" = "$2" ] || { echo "expected '$2', got '$1'" >&2; return 1; }
}

# Takes a prefix and its library directory.
use_install() {
    local shared=$2/libmax_profit.so.1.1.0 flags
    expect "$(readlink "$2/libmax_profit.so") $(readlink "$2/libmax_profit.so.1")" \
        "libmax_profit.so.1 libmax_profit.so.1.1.0"
    expect "$(objdump -p "$shared" | awk '$1 == "SONAME" { print $2 }')" libmax_profit.so.1
    expect "$(readelf -S "$shared" | grep -cE 'symtab|debug_info')" 0
    echo "the shared library has $(stat -c %s "$shared") bytes"
    [ "$(stat -c %s "$shared")" -lt 450000 ]

    export PKG_CONFIG_PATH=$2/pkgconfig
    expect "$(pkg-config --modversion max_profit)" 1.1.0
    read -ra flags <<<"$(pkg-config --cflags --libs max_profit)"
    cc "${strict[@]}" profit.c "${flags[@]}" -o dynamic
    expect "$(LD_LIBRARY_PATH=$2 ./dynamic 7 1 5 3 6 4)" 7
    read -ra flags <<<"$(pkg-config --static --cflags --libs max_profit)"
    cc "${strict[@]}" -static profit.c "${flags[@]}" -o static
    expect "$(./static 7 1 5 3 6 4)" 7

    rm -rf build
    cmake -S cpp -B build -DCMAKE_PREFIX_PATH="$1"
    cmake --build build
    build/example | diff cpp/expected.txt -
}

echo "-- from a git URL, installed by a user without Cargo"
git clone -q "file://$repo" clone
make -C clone
make -C clone install PREFIX="$work/one" CARGO=false
expect "$(git -C clone status --porcelain)" ""

echo "-- from the crate archive, staged, with a library directory of its own"
(cd clone && cargo package --quiet)
tar xf clone/target/package/max-profit-1.1.0.crate
places=(PREFIX="$work/two" LIBDIR="$work/two/lib/$(cc -print-multiarch)")
make -C max-profit-1.1.0 install "${places[@]}" DESTDIR="$work/stage"
[ ! -e two ]
cp -a "stage$work/two" two
make -C max-profit-1.1.0 uninstall "${places[@]}" DESTDIR="$work/stage"
expect "$(find stage ! -type d)" ""

rm -rf clone max-profit-1.1.0 stage
use_install "$work/one" "$work/one/lib"
use_install "$work/two" "${places[1]#LIBDIR=}"

echo "-- as a Rust dependency"
cargo new --quiet --vcs none dependent
cd dependent
echo "max-profit = { git = \"file://$repo\", rev = \"$(git -C "$repo" rev-parse HEAD)\" }" >>Cargo.toml
echo 'fn main() { println!("{:?}", max_profit::max_profit(&[7, 1, 5, 3, 6, 4])); }' >src/main.rs
expect "$(cargo run --quiet)" "Some(7)"
