#!/usr/bin/env bash
# Installs the last commit as packagers would, deletes the sources, and builds outside programs on it.
# shellcheck source=.ci/common.sh
. .ci/common.sh

share_builds

echo "-- from a git URL, with a packager's flags"
git clone -q "file://$repo" clone
echo 'const char note[] = "cppflags were here";' >flags.h
make -C clone all target/dist/profit LDFLAGS="-Wl,-rpath,/from/ldflags -Wl,--copy-dt-needed-entries" CPPFLAGS="-include $work/flags.h"
for file in libmax_profit.so profit; do
    expect "$(readelf -d "clone/target/dist/$file" | grep -c /from/ldflags)" 1
done
grep -q "cppflags were here" clone/target/dist/profit

echo "-- installed by a user without Cargo, who runs ldconfig only for a directory that it lists"
make -C clone
expect "$(readelf -d clone/target/dist/libmax_profit.so | grep -c /from/ldflags)" 0
# With these stand-ins, `make uninstall` acts as root and removes nothing.
mkdir fake
printf '#!/bin/sh\necho 0\n' >fake/id
printf '#!/bin/sh\necho ldconfig ran\n' >fake/ldconfig
ln -s /bin/true fake/rm
chmod +x fake/id fake/ldconfig
as_root() { PATH=$work/fake:$PATH make -s -C clone uninstall "$@"; }
expect "$(as_root PREFIX=/usr/local)" "ldconfig ran"
expect "$(as_root PREFIX="$work/one")$(as_root DESTDIR="$work/stage")" ""
for prefix in one "R&D 100%" moving; do
    make -C clone install PREFIX="$work/$prefix" CARGO=false
done
for prefix in 'a"b' "a'b" 'a#b' 'a;b' 'a\b' "a\$\$b"; do
    refuses "cannot install to" make -C clone install PREFIX="$work/refused/$prefix"
done
refuses "absolute path" make -C clone install PREFIX=refused
[ ! -e refused ]
expect "$(git -C clone status --porcelain)" ""

echo "-- for another target, after a build for this one"
PATH=$CROSS_RUST/bin:$PATH CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu CC=aarch64-linux-gnu-gcc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc make -C clone install PREFIX="$work/arm"
expect "$(readelf -h arm/lib/libmax_profit.{so,a} | awk '/Machine:/ { print $2 }' | xargs)" "AArch64 AArch64"

echo "-- from the crate archive, staged, with a library directory of its own"
(cd clone && cargo package --quiet --no-verify)
tar xmf "clone/target/package/max-profit-$version.crate"
multiarch=lib/$(cc -print-multiarch)
places=(-C "max-profit-$version" PREFIX="$work/two" LIBDIR="$work/two/$multiarch" DESTDIR="$work/stage")
make install "${places[@]}"
[ ! -e two ]
cp -a "stage$work/two" elsewhere
make uninstall "${places[@]}"
expect "$(find stage ! -type d)" ""

rm -rf clone "max-profit-$version" stage
mv moving moved
use_install "$work/R&D 100%" "$work/R&D 100%/lib"
use_install "$work/moved" "$work/moved/lib" --define-prefix
use_install "$work/elsewhere" "$work/elsewhere/$multiarch" --define-prefix
links_beside_another_archive one/lib/libmax_profit.a

echo "-- CMake stops where Cargo would build for another CPU"
configure() { rm -rf configured && cmake -S "$repo/tests/cmake" -B configured -DFOLDER="$repo" "$@"; }
refuses CARGO_BUILD_TARGET configure -DCMAKE_C_FLAGS=-m32 -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
for architectures in arm64 "x86_64;arm64"; do
    refuses "CMAKE_OSX_ARCHITECTURES is $architectures" configure -DCMAKE_SYSTEM_NAME=Darwin \
        -DCMAKE_C_COMPILER_FORCED=ON -DTRIPLE=x86_64-apple-darwin -DCMAKE_OSX_ARCHITECTURES="$architectures"
done

echo "-- what CMake may ask for"
ask() { rm -rf asked && cmake -S "$repo/tests/cmake" -B asked -DCMAKE_PREFIX_PATH="$work/one" "$@" >/dev/null; }
for wanted in 1.0 "$version;EXACT" "1.0...$version" "1.0...<2" "0.9...3"; do
    ask -DWANTED="$wanted"
done
for wanted in 0.9 2.0 1.99 "1.0;EXACT" "1.0...<$version" 1.0...1.0.9 1.99...2; do
    refuses "considered but not accepted" ask -DWANTED="$wanted"
done
refuses "8-byte pointers" ask -DCMAKE_C_COMPILER=i686-linux-gnu-gcc
