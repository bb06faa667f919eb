#!/usr/bin/env bash
# Runs the Node and Go examples against an install of the working tree. install.sh runs the C++ one.
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
make install PREFIX="$prefix"
export LD_LIBRARY_PATH=$prefix/lib PKG_CONFIG_PATH=$prefix/lib/pkgconfig
unset MAX_PROFIT_LIBRARY

(cd examples/node && npm test)

# Go's cache does not notice that pkg-config's answer has changed.
export GOCACHE=$prefix/go-cache
(cd examples/go && go vet . && go test .)
