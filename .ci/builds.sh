#!/usr/bin/env bash
# Builds the last commit inside other people's CMake and Cargo projects.
# shellcheck source=.ci/common.sh
. .ci/common.sh
commit=$(git -C "$repo" rev-parse HEAD)

echo "-- by FetchContent, with no make, inside a Cargo workspace"
cargo new --quiet --vcs none theirs
cd theirs
printf '[workspace]\n' >>Cargo.toml
cmake_user fetched -G Ninja -DFETCH="file://$repo" -DCOMMIT="$commit"
ships fetched
expect "$(objdump -p fetched/statuses-c-max_profit | awk '/NEEDED.*max_profit/ { print $2 }')" libmax_profit.so.1
expect "$(git -C fetched/_deps/max_profit-src status --porcelain --ignored)" ""
links_beside_another_archive fetched/_deps/max_profit-build/libmax_profit.a
cargo add --quiet --path fetched/_deps/max_profit-src
cargo metadata --quiet --format-version 1 >/dev/null
cd ..

echo "-- with a launcher in CC, at home and as a cross build"
CC="ccache gcc" cmake_user launched -DFOLDER="$repo"
links_beside_another_archive launched/max_profit/libmax_profit.a
CC="ccache gcc" cmake_user crossed -DFOLDER="$repo" -DCMAKE_SYSTEM_NAME=Linux -DTRIPLE=x86_64-unknown-linux-gnu
links_beside_another_archive crossed/max_profit/libmax_profit.a

echo "-- with a toolchain file's sysroot, and with its target"
cat >old.cmake <<END
set(CMAKE_C_COMPILER clang)
set(CMAKE_SYSROOT "$OLD_GLIBC")
set(CMAKE_C_COMPILER_TARGET x86_64-conda-linux-gnu)
set(CMAKE_C_COMPILER_EXTERNAL_TOOLCHAIN "${OLD_GLIBC%/*/sysroot}")
END
cmake_user old -DFOLDER="$repo" -DCMAKE_TOOLCHAIN_FILE="$PWD/old.cmake"
newest=$(objdump -T old/max_profit/libmax_profit.so.1 | grep -oP 'GLIBC_2\.\K\d+' | sort -n | tail -n 1)
[ "$newest" -le 17 ]
PATH=$CROSS_RUST/bin:$PATH cmake_user arm -DFOLDER="$repo" -DTRIPLE=aarch64-unknown-linux-gnu \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
# A sealed archive is one object.
expect "$(ar t old/max_profit/libmax_profit.a) $(ar t arm/max_profit/libmax_profit.a)" "max_profit.o max_profit.o"

echo "-- with a toolchain file's linker, and a sysroot that has no binutils"
mkdir -p sysroot/usr/{aarch64-linux-gnu,lib/gcc-cross}
cp -a /usr/aarch64-linux-gnu/{include,lib} sysroot/usr/aarch64-linux-gnu
cp -a /usr/lib/gcc-cross/aarch64-linux-gnu sysroot/usr/lib/gcc-cross
cat >lld.cmake <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET aarch64-unknown-linux-gnu)
set(CMAKE_SYSROOT "$PWD/sysroot")
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
END
PATH=$CROSS_RUST/bin:$PATH cmake_user lld -DFOLDER="$repo" -DTRIPLE=aarch64-unknown-linux-gnu \
    -DCMAKE_TOOLCHAIN_FILE="$PWD/lld.cmake" -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
[[ $(readelf -p .comment lld/max_profit/libmax_profit.so.1) == *LLD* ]]

echo "-- with a toolchain file's flags in CMake 4's own form, and one that only GNU ld takes"
cat >gnu.cmake <<'END'
set(CMAKE_POLICY_DEFAULT_CMP0181 NEW)
set(CMAKE_SHARED_LINKER_FLAGS_INIT [[LINKER:-z,nodelete "LINKER:SHELL:-rpath /from/toolchain" -Wl,--copy-dt-needed-entries]])
END
PATH=$NEW_CMAKE:$PATH cmake_user gnu -DFOLDER="$repo" -DCMAKE_TOOLCHAIN_FILE="$PWD/gnu.cmake"
expect "$(readelf -d gnu/max_profit/libmax_profit.so.1 | grep -cE 'NODELETE|/from/toolchain')" 2

echo "-- GNU-style clang for the MSVC ABI is not made Rust's linker. This one is only configured."
cmake -S "$repo/packaging/cmake" -B msvc -G Ninja -DCARGO_BUILD_TARGET=x86_64-pc-windows-msvc \
    -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=x86_64-pc-windows-msvc \
    -DCMAKE_RC_COMPILER=true -DCMAKE_AR="$(command -v ar)" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY >/dev/null
expect "$(grep -c -e '--crate-type cdylib' msvc/build.ninja) $(grep -c 'linker=' msvc/build.ninja)" "1 0"

echo "-- vendored below a workspace that does not list it, in a folder whose name is no glob"
cargo new --quiet --vcs none vendoring
printf '[workspace]\n' >>vendoring/Cargo.toml
vendored="$work/vendoring/a[1] b/max_profit"
git clone -q "file://$repo" "$vendored"
expect "$(make -s -C "$vendored" all run | tail -n 1)" 7
pip install --quiet --no-deps --target installed "$vendored"
expect "$(PYTHONPATH=installed python3 -c 'import max_profit; print(max_profit.profit([1, 3]))')" 2
for library in "$vendored/target/dist" installed/max_profit; do
    expect "$(grep -cF "$vendored" "$library/libmax_profit.so")" 0
done

echo "-- the same with the oldest CMake, and again after an update that moves a file"
(
    PATH=$OLD_CMAKE:$PATH
    [[ $(cmake --version) == *" 3.18."* ]]
    cmake_user vendoring/build -DFOLDER="$vendored"
    ships vendoring/build
    expect "$(git -C "$vendored" status --porcelain)" ""
    mkdir "$vendored/src/slot"
    mv "$vendored/src/slot.rs" "$vendored/src/slot/mod.rs"
    sed -i 's/out of memory/was updated/' "$vendored/src/error.rs"
    cmake --build vendoring/build --target statuses-c-max_profit >/dev/null
    grep -q "was updated" vendoring/build/max_profit/libmax_profit.so.1
)

echo "-- make, where target is a link to another depth, and with a lock file that is out of date"
git clone -q "file://$repo" linked
mkdir -p far/away
ln -s "$work/far/away" linked/target
expect "$(make -s -C linked run | tail -n 1)" 7
expect "$(git -C linked status --porcelain)" ""
sed -i '/^ "libc",/d' linked/Cargo.lock
refuses --locked make -C linked
git -C linked checkout -q Cargo.lock

echo "-- pip, where the temporary folder runs no programs, and where the checkout is read-only too"
mkdir noexec
# Takes a command that mounts something more, and prints the build.
pip_in_mounts() {
    TMPDIR=$work/noexec unshare --map-root-user --mount sh -ec \
        "mount -t tmpfs -o noexec none noexec; $1; pip install --verbose --no-deps --upgrade --target mounted ./linked" 2>&1
}
[[ $(pip_in_mounts true) == *"Compiling max-profit"*"Successfully installed"* ]]
again=$(pip_in_mounts true)
[[ $again != *Compiling* ]]
CARGO_TARGET_DIR=$work/chosen pip_in_mounts "mount --bind -o ro far far; mount --bind -o ro linked linked" >/dev/null
cmp chosen/shared/libmax_profit.so mounted/max_profit/libmax_profit.so

echo "-- CMake, make and pip, offline after cargo vendor"
mkdir linked/.cargo
(cd linked && cargo vendor >../vendored.toml 2>/dev/null)
mv vendored.toml linked/.cargo/config.toml
(
    export CARGO_HOME=$work/no-registry CARGO_NET_OFFLINE=true
    cmake_user offline -DFOLDER="$work/linked"
    expect "$(make -s -C linked run | tail -n 1)" 7
    pip install --quiet --no-deps --target offline/python ./linked
)

# cbindgen 0.29.0 words the header differently, so a build that wrote it would show.
echo "-- as a Rust dependency, from git, vendored and by path"
cargo new --quiet --vcs none dependent
cd dependent
echo "max-profit = { git = \"file://$repo\", rev = \"$commit\" }" >>Cargo.toml
echo 'fn main() { println!("{:?}", max_profit::max_profit(&[7, 1, 5, 3, 6, 4])); }' >src/main.rs
cargo update --quiet cbindgen --precise 0.29.0
export CARGO_TARGET_DIR=$work/target
builds_and_keeps() {
    expect "$(cargo run --quiet)" "Some(7)"
    cmp "$1/include/max_profit.h" "$repo/include/max_profit.h"
}
builds_and_keeps "$(dirname "$(cargo metadata --format-version 1 | grep -oP '"name":"max-profit","version".*?"manifest_path":"\K[^"]+')")"

mkdir .cargo
cargo vendor >config.toml 2>/dev/null
mv config.toml .cargo
builds_and_keeps vendor/max-profit

rm -r .cargo
git clone -q "file://$repo" ../copy
sed -i 's|^max-profit = .*|max-profit = { path = "../copy" }|' Cargo.toml
builds_and_keeps ../copy

echo "-- built in place: a packaged copy keeps its header, and a checkout generates it"
cd ../copy
cargo update --quiet cbindgen --precise 0.29.0
export CARGO_TARGET_DIR=$work/in-place
cargo package --quiet --no-verify --allow-dirty
tar xf "$CARGO_TARGET_DIR/package/max-profit-$version.crate" -C ..
cargo check --quiet --manifest-path "../max-profit-$version/Cargo.toml"
cmp "../max-profit-$version/include/max_profit.h" "$repo/include/max_profit.h"
touch build.rs # Cargo takes the two for one package.
cargo check --quiet
refuses differ cmp include/max_profit.h "$repo/include/max_profit.h"
