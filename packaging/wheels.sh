#!/bin/sh
# For `make wheels`: builds the source archive and a wheel for each platform, in target/wheels.
# It takes the version.
set -eu
# shellcheck source=packaging/cross.sh
. packaging/cross.sh

build() { python -m build --no-isolation --outdir target/wheels "$@"; }
wheel() { MAX_PROFIT_WHEEL_LIBRARY=$library MAX_PROFIT_WHEEL_TAG=$tag build --wheel; }

rm -rf target/wheels
build --sdist
for_each_platform wheel
twine check --strict target/wheels/*
