#!/bin/sh
# What `make install` and `make uninstall` do. PREFIX, LIBDIR and DESTDIR are in the environment.
# The single quotes keep pkg-config's variables from the shell.
# shellcheck disable=SC2016
set -eu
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

literal() { printf '%s\n' "$1" | sed 's/[&|]/\\&/g'; }

# Installs packaging/$1.in in $lib/$2, with its @NAMES@ filled in.
fill() {
    sed -e "s|@PREFIX@|$(literal "$prefix")|; s|@LIBDIR@|$(literal "$libdir")|" \
        -e "s|@PC_LIB@|$(literal "$pc_lib")|; s|@PC_INCLUDE@|$(literal "$pc_include")|" \
        -e '/^[a-z]*=/s/ /\\ /g' \
        -e "s|@VERSION@|$version|; s|@MAJOR@|${version%%.*}|; s|@SHARED@|$shared|; s|@SONAME@|$soname|" \
        -e "s|@POINTER_SIZE@|$pointer_size|; s|@PRIVATE_LIBS@|$private_libs|" \
        "packaging/$1.in" >"$lib/$2/$1"
    chmod 644 "$lib/$2/$1"
}

if [ "$action" = install ]; then
    check_paths
    choose_pkg_config_paths
    # The fifth byte is 1 in a 32-bit ELF file alone.
    pointer_size=$(($(od -An -tu1 -j4 -N1 "target/dist/$shared") == 1 ? 4 : 8))
    # The C compiler adds its own run time, and libgcc_s has no static form.
    private_libs=$(tr ' ' '\n' <target/make/native-libs | sed '/^-lgcc_s$/d; /^-lc$/d' | xargs)

    umask 022
    mkdir -p "$include" "$lib/pkgconfig" "$lib/cmake/max_profit"
    install -m 644 include/max_profit.h include/max_profit.hpp "$include"
    install -m 644 target/dist/libmax_profit.a "$lib"
    install -m 755 "target/dist/$shared" "$lib"
    ln -sf "$shared" "$lib/$soname"
    ln -sf "$soname" "$lib/$link_name"
    fill max_profit.pc pkgconfig
    fill max_profit-config.cmake cmake/max_profit
    fill max_profit-config-version.cmake cmake/max_profit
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
