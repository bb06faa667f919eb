#!/bin/sh
# For `make archives`: packs a ready prefix for each platform, in target/archives. It takes the version.
# The single quotes keep pkg-config's variables from the shell.
# shellcheck disable=SC2016
set -eu
# shellcheck source=packaging/cross.sh
. packaging/cross.sh
# shellcheck source=packaging/prefix.sh
. packaging/prefix.sh

# Every path counts from the file that holds it, so the folder works wherever it is put.
prefix="" libdir=/lib pointer_size=8
pc_prefix='${pcfiledir}/../..' pc_lib='${prefix}/lib' pc_include='${prefix}/include'
archives=$PWD/target/archives

sealed_archive() {
    native_libs=$PWD/target/platforms/$target/native-libs
    cross_build staticlib release --print "native-static-libs=$native_libs"
    RUST_TOOLS=$sysroot/lib/rustlib/$(rustc --print host-tuple)/bin \
        sh packaging/seal.sh "target/platforms/$target/release/libmax_profit.a" "$built/libmax_profit.a"
    # seal.sh only warns if it fails.
    [ "$(ar t "$built/libmax_profit.a")" = max_profit.o ]
}

archive() {
    name=max_profit-$version-$platform stage=$PWD/target/platforms/stage
    built=$stage/built include=$stage/$name/include lib=$stage/$name/lib
    rm -rf "$stage"
    mkdir -p "$built"
    cp "$library" "$built/$shared"
    case $platform in
    linux-*) sealed_archive ;;
    windows-*) cp "${library%/*}/libmax_profit.dll.a" "$built" ;;
    esac
    lay_out
    fill README.md "$stage/$name"
    case $platform in
    windows-*) (cd "$stage" && python -m zipfile --create "$archives/$name.zip" "$name") ;;
    *) tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$archives/$name.tar.gz" "$name" ;;
    esac
}

rm -rf "$archives"
mkdir -p "$archives"
for_each_platform archive
(cd "$archives" && sha256sum max_profit-* >SHA256SUMS)
