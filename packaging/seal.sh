#!/bin/sh
# seal.sh FROM TO copies an ELF archive as one object that exports only the header's functions.
# Its copy of Rust's standard library then cannot collide with that of another archive.
# CC is the target's C compiler, with any arguments. It brings the linker and objcopy, unless
# RUST_TOOLS names the folder of Rust's own, which serve every CPU.
set -eu
from=$1 to=$2 object=$(dirname "$2")/max_profit.o
trap 'rm -f "$object"' EXIT
compiler() { eval "${CC:-cc}" '"$@"'; }
roots=$(grep -o 'max_profit[a-z0-9_]*(' "$(dirname "$0")/../include/max_profit.h" | sed 's/^/--undefined=/; s/(//')

# No root has a space in it.
# shellcheck disable=SC2086
if [ -n "${RUST_TOOLS-}" ]; then
    link() { "$RUST_TOOLS/rust-lld" -flavor gnu -r --gc-sections $roots "$@"; }
    objcopy=$RUST_TOOLS/rust-objcopy
else
    link() { compiler -r -nostdlib "-Wl$(printf ',%s' --gc-sections $roots)" "$@"; }
    objcopy=$(compiler -print-prog-name=objcopy || true)
fi

rm -f "$to"
if ! { link "$from" -o "$object" &&
    "$objcopy" -w --keep-global-symbol='max_profit*' -R .group -R .llvmbc -R .llvmcmd --strip-unneeded "$object" &&
    "$(compiler -print-prog-name=ar)" rcs "$to" "$object"; }; then
    echo "warning: $to may not link beside another Rust archive: set CC to the target's compiler" >&2
    cp "$from" "$to"
fi
