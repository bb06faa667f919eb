# shellcheck shell=bash disable=SC2154
# Checks a library for macOS by its bytes, since it cannot be run here. Sourced after common.sh.

# Takes the file, its CPU and the oldest macOS that it is for.
check_macos_library() {
    local library=$1 cpu=$2 oldest=$3 commands declared exported
    local objdump=$CROSS_RUST/lib/rustlib/x86_64-unknown-linux-gnu/bin/llvm-objdump
    declared=$(grep -v '^ *//' "$repo/include/max_profit.h" | grep -oP 'max_profit\w*(?=\()' | sort | xargs)
    commands=$("$objdump" --macho --private-headers "$library")
    expect "$(awk '/^MH_MAGIC_64/ { print tolower($2) }' <<<"$commands")" "$cpu"
    expect "$(grep -A4 -E 'LC_VERSION_MIN|LC_BUILD_VERSION' <<<"$commands" | awk '$1 ~ /^(version|minos)$/ { print $2 }')" "$oldest"
    # macOS 27 refuses a library whose string table is misaligned.
    expect "$(awk '$1 == "stroff" { print $2 % 8 }' <<<"$commands")" 0
    # Its own name, and what it needs.
    expect "$(awk '$1 == "name" { print $2 }' <<<"$commands" | grep -v '^/usr/lib/')" @rpath/libmax_profit.1.dylib
    # zig also exports two names of its own, and two of Rust's.
    exported=$("$objdump" --macho --exports-trie "$library" | awk '/^0x/ { print substr($2, 2) }' |
        grep -vE 'mh_dylib_header|dso_handle|rust_eh_personality|EMPTY_PANIC' | sort | xargs)
    expect "$exported" "$declared"
    [ "$cpu" != arm64 ] || python3 - "$library" "$(grep -A2 LC_CODE_SIGNATURE <<<"$commands" | awk '/dataoff/ { print $2 }')" <<'END'
"""The signature holds the right hash for each page before it."""
import hashlib, pathlib, struct, sys
data, end = pathlib.Path(sys.argv[1]).read_bytes(), int(sys.argv[2])
directory = data[data.index(bytes.fromhex("fade0c02"), end) :]
start, _, _, pages, limit, _, _, _, shift = struct.unpack_from(">5I4B", directory, 16)
hashes = [hashlib.sha256(data[:end][at : at + 2**shift]).digest() for at in range(0, end, 2**shift)]
assert (limit, pages) == (end, len(hashes)) and directory[start:].startswith(b"".join(hashes))
END
}
