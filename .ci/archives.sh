#!/usr/bin/env bash
# Uses each archive as its users would, with no Cargo and from a folder with a space in its name.
# release.sh runs it, with the folder of the archives, zig, and the folder that they were built in.
archives=$1 zig=$2 built_in=$3
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=.ci/macos_file.sh
. "$repo/.ci/macos_file.sh"
unset MAX_PROFIT_LIBRARY LD_LIBRARY_PATH

IFS=: read -ra folders <<<"$PATH"
PATH=$(for folder in "${folders[@]}"; do [ -x "$folder/cargo" ] || printf '%s:' "$folder"; done)
PATH=${PATH%:}
refuses "not found" cargo --version
strict=(-std=c99 -Wall -Wextra -pedantic -Werror)

echo "-- five archives with their sums, each of one folder, with no path of this machine"
expect "$(cd "$archives" && sha256sum --check SHA256SUMS | grep -c OK)" 5
mkdir "my libraries"
for archive in "$archives"/*.tar.gz; do tar -C "my libraries" -xf "$archive"; done
python3 -m zipfile --extract "$archives/max_profit-$version-windows-x86_64.zip" "my libraries"
expect "$(cd "my libraries" && echo *)" "$(echo "max_profit-$version-"{linux-{aarch64,x86_64},macos-{arm64,x86_64},windows-x86_64})"
expect "$(grep -rlF -e "$built_in" -e "$HOME/" -e "$CROSS_RUST" "my libraries")" ""
expect "$(grep -rlI '@[A-Z_]*@' "my libraries")" ""

# Takes a platform, and sets $prefix and $flags, which pkg-config gives for the options after it.
use() {
    prefix="$work/my libraries/max_profit-$version-$1"
    eval "flags=($(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config "${@:2}" --cflags --libs max_profit))"
}
# Prints the blocks of one language in the README of $prefix.
from_readme() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$prefix/README.md"; }
flags=()

for cpu in x86_64 aarch64; do
    echo "-- Linux on $cpu"
    run=()
    [ "$cpu" = x86_64 ] || run=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    use "linux-$cpu"
    expect "$(readelf -d "$prefix/lib/libmax_profit.so" | grep -oP 'soname: \[\K[^]]+')" libmax_profit.so.1
    [ "$(readelf -V "$prefix/lib/libmax_profit.so" | grep -oP 'GLIBC_2\.\K\d+' | sort -n | tail -n 1)" -le 17 ]
    "$cpu-linux-gnu-gcc" "${strict[@]}" "$repo/tests/c/statuses.c" "${flags[@]}" -lm -o shared
    LD_LIBRARY_PATH=$prefix/lib "${run[@]}" ./shared
    use "linux-$cpu" --static
    "$cpu-linux-gnu-gcc" "${strict[@]}" -static -Wl,--fatal-warnings "$repo/tests/c/statuses.c" "${flags[@]}" -o static
    "${run[@]}" ./static
    expect "$("$cpu-linux-gnu-nm" -g --defined-only "$prefix/lib/libmax_profit.a" | awk 'NF == 3 && $3 !~ /^max_profit/')" ""
done

echo "-- the README, glibc 2.17, C++ and Node on x86-64"
use linux-x86_64 --static
links_beside_another_archive "$prefix/lib/libmax_profit.a"
"${OLD_GLIBC%/*/sysroot}/bin/x86_64-conda-linux-gnu-cc" -static "$repo/tests/c/statuses.c" "${flags[@]}" -o old
./old
expect "$(cd "$prefix" && from_readme c >main.c && sh -c "$(from_readme sh)")" 7
cmake -S "$repo/examples/cpp" -B cpp -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build cpp >/dev/null
cpp/example | diff "$repo/examples/cpp/expected.txt" -
cmake_user linux -DCMAKE_PREFIX_PATH="$prefix"
(cd "$repo/examples/node" && LD_LIBRARY_PATH=$prefix/lib node --test && LD_LIBRARY_PATH=$prefix/lib node main.js)

echo "-- Windows, with MinGW and for the MSVC ABI"
use windows-x86_64
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH=$prefix/bin
wineboot --init 2>/dev/null
cmake_user windows -DCMAKE_PREFIX_PATH="$prefix" -DLIBRARIES=max_profit -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CROSSCOMPILING_EMULATOR=wine
(cd "$prefix" && from_readme c >main.c && sh -c "x86_64-w64-mingw32-$(from_readme bat | head -n 1)")
expect "$(wine "$prefix/bin/main.exe" | tr -d '\r')" 7
# There is no C library for that ABI here, so the program's result is its exit status.
cat >msvc.c <<'END'
#include <max_profit.h>
int _fltused;
int start(void) {
    static const double prices[] = {7, 1, 5, 3, 6, 4};
    static max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    double profit;
    rules.fee = 1;
    return max_profit_f64(prices, 6, &rules, &profit) ? 1 : (int)profit;
}
END
clang --target=x86_64-pc-windows-msvc -ffreestanding "${strict[@]}" -I"$prefix/include" -c msvc.c -o msvc.obj
lld-link /entry:start /subsystem:console /nodefaultlib /out:msvc.exe msvc.obj "$prefix/lib/max_profit.lib"
expect "$(wine msvc.exe || echo $?)" 5
wineserver --wait

echo "-- macOS: the files are checked and a program is linked, but it is NOT RUN"
for row in "x86_64 x86_64 10.12" "arm64 aarch64 11.0"; do
    read -r cpu zig_cpu oldest <<<"$row"
    use "macos-$cpu"
    check_macos_library "$prefix/lib/libmax_profit.dylib" "$cpu" "$oldest"
    [ -f "$prefix/lib/libmax_profit.1.dylib" ] && [ ! -e "$prefix/lib/libmax_profit.a" ] || exit 1
    "$zig" cc -target "$zig_cpu-macos" "${strict[@]}" "$repo/tests/c/statuses.c" "${flags[@]}" -o mac
    grep -qF @rpath/libmax_profit.1.dylib mac
done
