#!/bin/sh
# What `make install` and `make uninstall` do. PREFIX, LIBDIR and DESTDIR are in the environment.
# The single quotes keep pkg-config's variables from the shell.
# shellcheck disable=SC2016
set -eu
# shellcheck source=packaging/prefix.sh
. packaging/prefix.sh
action=$1 version=$2 shared=$3 soname=$4 link_name=$5

tidy() { printf '%s\n' "$1" | sed 's|//*|/|g; s|/$||'; }
prefix=$(tidy "${PREFIX?}") libdir=$(tidy "${LIBDIR?}")
include=${DESTDIR:-}$prefix/include lib=${DESTDIR:-}$libdir

check_paths() {
    for path in "$prefix" "$libdir"; do
        case $path in
        *[\"\'\\\$\#\;[:cntrl:]]*) fault="pkg-config and CMake cannot take quotes, \\, \$, # or ;" ;;
        /* | "") continue ;;
        *) fault="it must be an absolute path" ;;
        esac
        printf 'cannot install to %s: %s\n' "$path" "$fault" >&2
        exit 1
    done
}

# `pkg-config --define-prefix` takes the prefix to be two levels above pkgconfig/.
# From a deeper LIBDIR, the paths count from the file itself instead.
choose_pkg_config_paths() {
    case $libdir in
    "$prefix"/*/*)
        up=$(printf '%s\n' "${libdir#"$prefix"}" | sed 's|/[^/]*|/..|g')
        pc_lib='${pcfiledir}/..' pc_include='${pcfiledir}/..'$up/include
        ;;
    "$prefix"/*) pc_lib='${prefix}'${libdir#"$prefix"} pc_include='${prefix}/include' ;;
    *) pc_lib=$libdir pc_include=$prefix/include ;;
    esac
}

if [ "$action" = install ]; then
    check_paths
    choose_pkg_config_paths
    built=target/dist native_libs=target/make/native-libs pc_prefix=$prefix loaded_as=$soname
    # The fifth byte is 1 in a 32-bit ELF file alone.
    pointer_size=$(($(od -An -tu1 -j4 -N1 "$built/$shared") == 1 ? 4 : 8))
    lay_out
    case $shared in *.dylib) install_name_tool -id "$libdir/$soname" "$lib/$shared" ;; esac
else
    rm -f "$include/max_profit.h" "$include/max_profit.hpp" "$lib/libmax_profit.a" "$lib/pkgconfig/max_profit.pc"
    rm -f "$lib/$shared" "$lib/$soname" "$lib/$link_name"
    rm -rf "$lib/cmake/max_profit"
fi

# The loader's cache lists only the directories of its configuration, and only root may write it.
if [ -z "${DESTDIR:-}" ] && [ "$(id -u)" = 0 ] && [ -f /etc/ld.so.conf ]; then
    for cached in /lib /lib64 /usr/lib /usr/lib64 $(grep -sho '^/[^ #]*' /etc/ld.so.conf /etc/ld.so.conf.d/*.conf); do
        # shellcheck disable=SC3013
        if [ "$cached" -ef "$lib" ]; then
            PATH=$PATH:/sbin ldconfig || true
            break
        fi
    done
fi
