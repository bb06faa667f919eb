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
