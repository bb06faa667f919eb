#!/bin/sh
# seal.sh FROM TO copies an ELF archive as one object that exports only the header's functions.
# Its copy of Rust's standard library then cannot collide with that of another archive.
# CC is the target's C compiler, with any arguments.
set -eu
object=$(dirname "$2")/max_profit.o
trap 'rm -f "$object"' EXIT
compiler() { eval "${CC:-cc}" '"$@"'; }
roots=$(grep -o 'max_profit[a-z0-9_]*(' "$(dirname "$0")/../include/max_profit.h" | sed 's/^/,-u,/; s/(//' | tr -d '\n')

rm -f "$2"
if ! { compiler -r -nostdlib "-Wl,--gc-sections$roots" "$1" -o "$object" &&
    "$(compiler -print-prog-name=objcopy)" -w --keep-global-symbol='max_profit*' \
        -R .group -R .llvmbc -R .llvmcmd --strip-unneeded "$object" &&
    "$(compiler -print-prog-name=ar)" rcs "$2" "$object"; }; then
    echo "warning: $2 may not link beside another Rust archive: set CC to the target's compiler" >&2
    cp "$1" "$2"
fi
