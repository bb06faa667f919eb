#!/usr/bin/env bash
# Runs the C++ layer, and the Node and Go examples, against an install of the working tree.
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
make install PREFIX="$prefix"
export LD_LIBRARY_PATH=$prefix/lib PKG_CONFIG_PATH=$prefix/lib/pkgconfig
unset MAX_PROFIT_LIBRARY

for compiler in g++ clang++; do
    for source in tests/cpp/layer.cpp examples/cpp/main.cpp; do
        "$compiler" -std=c++20 -Wall -Wextra -pedantic -Wconversion -Wshadow -Werror -I"$prefix/include" "$source" \
            -L"$prefix/lib" -lmax_profit -o "$prefix/program"
        "$prefix/program" >"$prefix/printed"
    done
    diff examples/cpp/expected.txt "$prefix/printed"

    errors=$("$compiler" -std=c++17 -fsyntax-only -x c++ "$prefix/include/max_profit.hpp" 2>&1 | grep 'error:' || true)
    [[ $errors == *"needs C++20"* && $errors != *$'\n'* ]]
    # As under MSVC, __cplusplus says too little here.
    "$compiler" -std=c++11 -D_MSVC_LANG=202002L -E -x c++ "$prefix/include/max_profit.hpp" | grep -c 'namespace maxprofit' >/dev/null
done

(cd examples/node && npm test)

# Go's cache does not notice that pkg-config's answer has changed.
export GOCACHE=$prefix/go-cache
(cd examples/go && go vet . && go test .)
