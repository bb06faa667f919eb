#!/usr/bin/env bash
# Installs the last commit as a user would, deletes the sources, and builds outside programs on it.
# shellcheck source=.ci/common.sh
. .ci/common.sh
share_builds

git clone -q "file://$repo" clone
make -C clone
make -C clone install PREFIX="$work/prefix" CARGO=false
expect "$(git -C clone status --porcelain)" ""
rm -rf clone
use_install "$work/prefix" "$work/prefix/lib"
