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
    (cd "$1" && ctest --output-on-failure --no-tests=error | tail -n 20)
}

# Installs the application that `cmake_user` built in $1, with its library, and runs it there.
ships() {
    rm -rf shipped
    cmake --install "$1" --prefix shipped >/dev/null
    [[ $(ldd shipped/bin/statuses-c-max_profit) == *"$PWD/shipped/"*libmax_profit.so.1* ]]
    shipped/bin/statuses-c-max_profit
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

# Takes a prefix and its library directory. pkg-config escapes its answers for `eval`.
use_install() {
    local shared=$2/libmax_profit.so.$version flags strict=(-std=c99 -Wall -Wextra -pedantic -Werror)
    cp -r "$repo/examples/cpp" "$repo/examples/c/profit.c" .
    expect "$(readlink "$2/libmax_profit.so") $(readlink "$2/libmax_profit.so.1")" \
        "libmax_profit.so.1 libmax_profit.so.$version"
    expect "$(objdump -p "$shared" | awk '$1 == "SONAME" { print $2 }')" libmax_profit.so.1
    expect "$(readelf -S "$shared" | grep -cE 'symtab|debug_info')" 0
    echo "the shared library has $(stat -c %s "$shared") bytes"
    [ "$(stat -c %s "$shared")" -lt 1150000 ]

    export PKG_CONFIG_PATH=$2/pkgconfig
    expect "$(pkg-config --modversion max_profit)" "$version"
    eval "flags=($(pkg-config "${@:3}" --cflags --libs max_profit))"
    cc "${strict[@]}" profit.c "${flags[@]}" -o dynamic
    expect "$(LD_LIBRARY_PATH=$2 ./dynamic 7 1 5 3 6 4)" 7
    eval "flags=($(pkg-config "${@:3}" --static --cflags --libs max_profit))"
    cc "${strict[@]}" -static -Wl,--fatal-warnings profit.c "${flags[@]}" -o static
    expect "$(./static 7 1 5 3 6 4)" 7

    rm -rf build user
    cmake -S cpp -B build -DCMAKE_PREFIX_PATH="$1" >/dev/null
    cmake --build build >/dev/null
    build/example | diff cpp/expected.txt -
    cmake_user user -DCMAKE_PREFIX_PATH="$1"
    ships user
    expect "$(objdump -p user/statuses-c-static | grep -c 'NEEDED.*max_profit')" 0
}

# Lets Cargo build our dependencies once for all the copies that the checks make. It takes those
# for one package, and builds one anew only if its sources are newer than the last build.
share_builds() {
    export CARGO_BUILD_BUILD_DIR=$repo/target/copies
}
