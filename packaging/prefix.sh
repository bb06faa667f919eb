# shellcheck shell=sh disable=SC2154
# Lays out a prefix, for `make install` and `make archives` alike. The script that sources it sets:
#
#   version
#   built                           the folder of the libraries, and of libmax_profit.a if there is one
#   native_libs                     the file in which Rust lists what that archive needs
#   shared, soname, link_name       the shared library's file, and the two links to it
#   loaded_as                       the name that a program records for it
#   pointer_size
#   prefix, libdir                  where they will be, for CMake
#   pc_prefix, pc_lib, pc_include   the same, for pkg-config
#   include, lib                    the folders to write to

literal() { printf '%s\n' "$1" | sed 's/[&|]/\\&/g'; }

# Writes packaging/$1.in to the folder $2, with its @NAMES@ filled in.
fill() {
    sed -e "s|@PREFIX@|$(literal "$prefix")|; s|@LIBDIR@|$(literal "$libdir")|" \
        -e "s|@PC_PREFIX@|$(literal "$pc_prefix")|; s|@PC_LIB@|$(literal "$pc_lib")|" \
        -e "s|@PC_INCLUDE@|$(literal "$pc_include")|" \
        -e '/^[a-z]*=/s/ /\\ /g' \
        -e "s|@VERSION@|$version|; s|@MAJOR@|${version%%.*}|; s|@SHARED@|$shared|; s|@LOADED_AS@|$loaded_as|" \
        -e "s|@POINTER_SIZE@|$pointer_size|; s|@PRIVATE_LIBS@|$private_libs|" \
        "packaging/$1.in" >"$2/$1"
    chmod 644 "$2/$1"
}

lay_out() {
    umask 022
    mkdir -p "$include" "$lib/pkgconfig" "$lib/cmake/max_profit"
    install -m 644 include/max_profit.h include/max_profit.hpp "$include"
    case $shared in
    *.dll)
        mkdir -p "$lib/../bin"
        install -m 755 "$built/$shared" "$lib/../bin"
        # One import library serves both MinGW and MSVC, under the name that each looks for.
        install -m 644 "$built/libmax_profit.dll.a" "$lib"
        install -m 644 "$built/libmax_profit.dll.a" "$lib/max_profit.lib"
        ;;
    *)
        install -m 755 "$built/$shared" "$lib"
        ln -sf "$shared" "$lib/$soname"
        ln -sf "$soname" "$lib/$link_name"
        ;;
    esac

    private_libs=""
    if [ -f "$built/libmax_profit.a" ]; then
        install -m 644 "$built/libmax_profit.a" "$lib"
        # The C compiler adds its own run time, and libgcc_s has no static form.
        private_libs=$(tr ' ' '\n' <"$native_libs" | sed '/^-lgcc_s$/d; /^-lc$/d' | xargs)
    fi
    fill max_profit.pc "$lib/pkgconfig"
    fill max_profit-config.cmake "$lib/cmake/max_profit"
    fill max_profit-config-version.cmake "$lib/cmake/max_profit"
}
