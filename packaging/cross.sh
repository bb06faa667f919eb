# shellcheck shell=sh
# Builds the library for each platform that gets a wheel and an archive. Sourced by both their scripts.
# zig links them, as it can for any of these systems, and for an old glibc.

# Our name, Rust's target, the oldest glibc, Windows or macOS that Rust supports there, and the wheel's tag.
PLATFORMS="linux-x86_64 x86_64-unknown-linux-gnu 2.17 manylinux2014_x86_64.manylinux_2_17_x86_64
linux-aarch64 aarch64-unknown-linux-gnu 2.17 manylinux2014_aarch64.manylinux_2_17_aarch64
windows-x86_64 x86_64-pc-windows-gnu 10 win_amd64
macos-x86_64 x86_64-apple-darwin 10.12 macosx_10_12_x86_64
macos-arm64 aarch64-apple-darwin 11.0 macosx_11_0_arm64"
TOOLS="build==1.6.1 cargo-zigbuild==0.24.1 hatchling==1.33.0 twine==7.0.0 ziglang==0.17.1"

version=$1
if ! sysroot=$(rustc --print sysroot); then
    echo "the wheels and the archives are built with Rust 1.94 or later: install it from https://rustup.rs" >&2
    exit 1
fi
has_target() { [ -d "$sysroot/lib/rustlib/$1/lib" ]; }
missing=$(echo "$PLATFORMS" | while read -r _ triple _; do has_target "$triple" || printf ' %s' "$triple"; done)
if [ -n "$missing" ] && [ -z "${CARGO_UNSTABLE_BUILD_STD-}" ]; then
    echo "Rust lacks some targets. Add them with: rustup target add$missing" >&2
    exit 1
fi

tools=$PWD/target/release-tools
python3 -m venv "$tools"
# shellcheck disable=SC2086
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check $TOOLS
PATH=$tools/bin:$PATH

# Takes a crate type, a profile and flags for rustc. It builds in target/platforms/$target/PROFILE.
cross_build() (
    # Nothing of this machine may reach a library: not its folders, nor flags for its CPU. Unlike
    # RUSTFLAGS, this variable lets a flag hold spaces.
    CARGO_ENCODED_RUSTFLAGS=$(printf -- '--remap-path-prefix=%s\037' "$(pwd -P)=." "${CARGO_HOME:-$HOME/.cargo}=cargo")
    export CARGO_ENCODED_RUSTFLAGS="$CARGO_ENCODED_RUSTFLAGS--remap-path-prefix=$sysroot=rust"
    ! has_target "$target" || unset CARGO_UNSTABLE_BUILD_STD
    zig_target=$target
    case $platform in
    linux-*) zig_target=$target.$oldest ;;
    macos-*) export MACOSX_DEPLOYMENT_TARGET="$oldest" ;;
    esac
    crate_type=$1 profile=$2
    shift 2
    cargo-zigbuild rustc --locked --manifest-path target/make/Cargo.toml --target-dir target/platforms \
        --target "$zig_target" --lib --crate-type "$crate_type" --profile "$profile" -- "$@"
)

# Builds each platform's shared library, and then runs the command $1. That finds the platform's row of
# the table in $platform, $target, $oldest and $tag, the file in $library, and its names as prefix.sh has them.
# shellcheck disable=SC2034
for_each_platform() {
    while read -r platform target oldest tag <&3; do
        case $platform in
        linux-*)
            link_name=libmax_profit.so soname=libmax_profit.so.${version%%.*} shared=libmax_profit.so.$version
            loaded_as=$soname
            cross_build cdylib shared -Cstrip=symbols "-Clink-arg=-Wl,-soname,$loaded_as"
            ;;
        macos-*)
            link_name=libmax_profit.dylib soname=libmax_profit.${version%%.*}.dylib shared=libmax_profit.$version.dylib
            loaded_as=@rpath/$soname
            # Cargo.toml says why it is not stripped. So the linker must leave out its map to our object files.
            cross_build cdylib shared "-Clink-arg=-Wl,-install_name,$loaded_as" -Clink-arg=-Wl,-S
            ;;
        windows-*)
            link_name=max_profit.dll soname="" shared=max_profit.dll loaded_as=""
            cross_build cdylib shared -Cstrip=symbols
            ;;
        esac
        library=$PWD/target/platforms/$target/shared/$link_name
        "$1"
    done 3<<END
$PLATFORMS
END
}
