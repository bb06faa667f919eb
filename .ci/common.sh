# shellcheck shell=bash
# Sourced by the checks that act as a user would. It moves to an empty directory.
set -euo pipefail
repo=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck disable=SC2034
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$repo/Cargo.toml" | head -n 1)

expect() {
    [ "$1" = "$2" ] || { echo "expected '$2', got '$1'" >&2; return 1; }
}

# Takes some text and a command, which must fail and print that text.
refuses() {
    local printed
    if printed=$("${@:2}" 2>&1) || [[ $printed != *"$1"* ]]; then
        printf "expected a refusal with '%s' from: %s\n%s\n" "$1" "${*:2}" "$printed" >&2
        return 1
    fi
}

# Builds tests/cmake in the directory $1 with the options after it, and runs its programs.
cmake_user() {
    cmake -S "$repo/tests/cmake" -B "$@" >/dev/null
    cmake --build "$1" --parallel 2 >/dev/null
    ctest --test-dir "$1" --output-on-failure --no-tests=error | tail -n 20
}

# Takes our static archive, and links it on either side of an archive from another Rust with LTO.
links_beside_another_archive() {
    echo '#[no_mangle] pub extern "C" fn other() -> usize { std::env::args_os().map(|a| a.len()).sum() }' >other.rs
    "$CROSS_RUST/bin/rustc" -O -C lto --edition 2021 --crate-type staticlib other.rs
    cc -I"$repo/include" "$repo/tests/c/statuses.c" -Wl,-u,other "$1" libother.a -lm -o beside
    ./beside
    cc -I"$repo/include" "$repo/tests/c/statuses.c" -Wl,-u,other libother.a "$1" -lm -o beside
    ./beside
}
