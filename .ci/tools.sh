# shellcheck shell=bash
# Installs what the checks need beyond Rust, Python 3.11 and micromamba. Sourced by .ci/run.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/max_profit-ci
export CROSS_RUST=$TOOLS/rust-1.94
export KERNEL=$TOOLS/vmlinuz NEW_PYTHON=$TOOLS/python-3.14/bin/python OLD_CMAKE=$TOOLS/cmake-3.18/bin
export NEW_CMAKE=$TOOLS/cmake-4/bin
export OLD_GLIBC=$TOOLS/glibc-2.17/x86_64-conda-linux-gnu/sysroot
export ARM_PYTHON=$TOOLS/python-aarch64 WINDOWS_PYTHON=$TOOLS/python-windows

apt_get() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq "$@"
}

need_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    apt_get update
    apt_get install "$@"
}

install_tools() {
    need_packages build-essential clang cmake gcc-aarch64-linux-gnu git golang-go libc6-dev-arm64-cross \
        pkg-config qemu-user shellcheck valgrind
    command -v npm >/dev/null || need_packages npm
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
    cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt

    if [ ! -d "$CROSS_RUST/lib/rustlib/src" ]; then
        rm -rf "$CROSS_RUST"
        micromamba create -y -q -p "$CROSS_RUST" -c conda-forge \
            rust=1.94.0 rust-src=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
    fi

    [ -x "$TOOLS/python/bin/pip" ] || python3 -m venv "$TOOLS/python"
    "$TOOLS/python/bin/pip" install -q -r tests/python/requirements.txt build==1.6.1 hatchling==1.33.0 ruff==0.17.8
    PATH=$TOOLS/python/bin:$PATH

    (cd examples/node && npm install --silent --no-audit --no-fund)
}

install_slow_tools() {
    need_packages bochs bochsbios bochs-term busybox-static ccache cpio isolinux syslinux-common vgabios xorriso \
        gcc-i686-linux-gnu gcc-mingw-w64-x86-64-win32 libc6-dev-i386-cross lld ninja-build wine wine64
    if [ ! -f "$KERNEL" ]; then
        apt_get update
        mkdir -p "$TOOLS/kernel"
        (cd "$TOOLS/kernel" && rm -f ./*.deb &&
            apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')" &&
            dpkg-deb -x ./*.deb . && cp boot/vmlinuz-* "$KERNEL")
    fi
    [ -x "$NEW_PYTHON" ] || micromamba create -y -q -p "${NEW_PYTHON%/bin/*}" -c conda-forge python=3.14
    [ -x "$OLD_CMAKE/cmake" ] || micromamba create -y -q -p "${OLD_CMAKE%/bin}" -c conda-forge cmake=3.18
    [ -x "$NEW_CMAKE/cmake" ] || micromamba create -y -q -p "${NEW_CMAKE%/bin}" -c conda-forge cmake=4
    [ -d "$OLD_GLIBC" ] || micromamba create -y -q -p "$TOOLS/glibc-2.17" -c conda-forge sysroot_linux-64=2.17 gcc_impl_linux-64=12
    [ -d "$CROSS_RUST/lib/rustlib/aarch64-apple-darwin" ] || micromamba install -y -q -p "$CROSS_RUST" \
        -c conda-forge rust-std-{x86_64,aarch64}-apple-darwin=1.94.0
    pip install -q auditwheel==6.8.2
    foreign_python "$ARM_PYTHON" linux-aarch64 manylinux2014_aarch64 lib/python3.11
    foreign_python "$WINDOWS_PYTHON" win-64 win_amd64 Lib pip colorama pyarrow==12.0.1 polars==0.20.3
}

# Takes a prefix, conda's and pip's names for a platform, its library folder, and more packages.
foreign_python() {
    [ ! -f "$1/complete" ] || return 0
    rm -rf "$1"
    micromamba create -y -q -p "$1" --platform "$2" -c conda-forge python=3.11
    pip install -q --no-warn-conflicts --upgrade --only-binary :all: --python-version 3.11 --platform "$3" \
        --target "$1/$4/site-packages" numpy==1.26.4 pandas==2.2.3 pytest==9.2.0 "${@:5}"
    touch "$1/complete"
}
