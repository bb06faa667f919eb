# For FetchContent and add_subdirectory. Cargo builds whichever of max_profit::max_profit and
# max_profit::static is linked. To cross-compile, set CARGO_BUILD_TARGET to Rust's target.
cmake_minimum_required(VERSION 3.18)
project(max_profit C)

get_filename_component(top "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(STRINGS "${top}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+" major "${version}")

find_program(CARGO cargo)
if(NOT CARGO)
  message(FATAL_ERROR "max_profit is built with Cargo, which was not found: install Rust 1.94 or later")
endif()

# The target is always named, so that Cargo's settings cannot move its output.
if(NOT DEFINED CARGO_BUILD_TARGET) # A new cache entry would erase a normal variable.
  set(CARGO_BUILD_TARGET "$ENV{CARGO_BUILD_TARGET}" CACHE STRING "Rust's name for the target")
endif()
set(triple "${CARGO_BUILD_TARGET}")
if(NOT triple AND CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To cross-compile max_profit, set CARGO_BUILD_TARGET, such as aarch64-unknown-linux-gnu")
elseif(NOT triple)
  execute_process(COMMAND "${CARGO}" -vV WORKING_DIRECTORY "${top}" OUTPUT_VARIABLE about)
  string(REGEX REPLACE ".*host: ([^\r\n]+).*" "\\1" triple "${about}")
endif()

# A library for another CPU would fail only when it is linked, and with no word of the cause.
string(REGEX MATCH "^[^-]+" cpu "${triple}")
set(pointer_size 4)
if(cpu MATCHES "64|s390x|sparcv9" AND NOT triple MATCHES "x32$|ilp32$")
  set(pointer_size 8)
endif()
if(CMAKE_SIZEOF_VOID_P AND NOT CMAKE_SIZEOF_VOID_P EQUAL pointer_size)
  message(FATAL_ERROR "The C compiler has ${CMAKE_SIZEOF_VOID_P}-byte pointers, but Cargo would build "
    "max_profit for ${triple}: set CARGO_BUILD_TARGET to Rust's name for the compiler's target")
endif()
string(REPLACE aarch64 arm64 apple_cpu "${cpu}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES AND NOT CMAKE_OSX_ARCHITECTURES STREQUAL apple_cpu)
  message(FATAL_ERROR "CMAKE_OSX_ARCHITECTURES is ${CMAKE_OSX_ARCHITECTURES}, but Cargo would build "
    "max_profit for ${triple}: name one architecture, and set CARGO_BUILD_TARGET to Rust's name for it")
endif()

set(out "${CMAKE_CURRENT_BINARY_DIR}")

# The flags that CMake itself adds to each link, for a toolchain file's target and system.
set(sysroot "${CMAKE_SYSROOT}")
if(CMAKE_SYSROOT_LINK)
  set(sysroot "${CMAKE_SYSROOT_LINK}")
endif()
set(toolchain_flags "")
if(sysroot AND CMAKE_C_COMPILE_OPTIONS_SYSROOT)
  list(APPEND toolchain_flags "${CMAKE_C_COMPILE_OPTIONS_SYSROOT}${sysroot}")
endif()
foreach(option TARGET EXTERNAL_TOOLCHAIN)
  if(CMAKE_C_COMPILER_${option} AND CMAKE_C_COMPILE_OPTIONS_${option})
    list(APPEND toolchain_flags "${CMAKE_C_COMPILE_OPTIONS_${option}}${CMAKE_C_COMPILER_${option}}")
  endif()
endforeach()

# With CC="ccache gcc", CMake takes ccache for the compiler and keeps the rest in ARG1.
separate_arguments(compiler_arguments NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
set(compiler_for_shell "")
foreach(word IN LISTS CMAKE_C_COMPILER compiler_arguments toolchain_flags)
  string(REPLACE "'" [['\'']] word "${word}")
  string(APPEND compiler_for_shell " '${word}'")
endforeach()

set(built "${out}/cargo/${triple}")
set(archive libmax_profit.a)
set(copy_archive "${CMAKE_COMMAND}" -E copy)
set(import_library "")
set(link_flags "")
set(loaded_as "")
set(system_libraries "")
if(WIN32)
  set(shared max_profit.dll)
  set(soname max_profit.dll)
  set(import_library "${built}/shared/libmax_profit.dll.a")
  if(triple MATCHES "msvc")
    set(import_library "${built}/shared/max_profit.dll.lib")
    set(archive max_profit.lib)
  endif()
  set(system_libraries ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
  set(shared libmax_profit.dylib)
  set(soname libmax_profit.${major}.dylib)
  set(loaded_as @rpath/${soname})
  set(link_flags -C link-arg=-Wl,-install_name,${loaded_as})
else()
  set(shared libmax_profit.so)
  set(soname libmax_profit.so.${major})
  set(loaded_as ${soname})
  set(link_flags -C link-arg=-Wl,-soname,${loaded_as})
  set(copy_archive env "CC=${compiler_for_shell}" sh "${top}/packaging/seal.sh")
  set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()
if(NOT APPLE) # Cargo.toml says why.
  list(APPEND link_flags -C strip=symbols)
endif()
# A toolchain's own link flags, such as -fuse-ld=lld, are for its C compiler. For the MSVC ABI, Rust
# writes options in link.exe's syntax, which no C compiler takes.
separate_arguments(shared_flags NATIVE_COMMAND "${CMAKE_SHARED_LINKER_FLAGS}")
if((CMAKE_CROSSCOMPILING OR toolchain_flags OR (CMAKE_TOOLCHAIN_FILE AND shared_flags))
    AND NOT triple MATCHES "msvc")
  # Those flags are for the toolchain's linker too. On this one target, Rust would use its own lld.
  if(triple STREQUAL x86_64-unknown-linux-gnu)
    list(APPEND link_flags -C linker-features=-lld)
  endif()
  foreach(flag IN LISTS CMAKE_C_USING_LINKER_${CMAKE_LINKER_TYPE} shared_flags)
    # CMake 4 lets these flags name the linker's options in its own way.
    if(flag MATCHES "^LINKER:SHELL:(.*)")
      separate_arguments(flag UNIX_COMMAND "${CMAKE_MATCH_1}")
      list(TRANSFORM flag PREPEND -Wl,)
    elseif(flag MATCHES "^LINKER:(.*)")
      set(flag "-Wl,${CMAKE_MATCH_1}")
    endif()
    list(TRANSFORM flag PREPEND -Clink-arg=)
    list(APPEND link_flags ${flag})
  endforeach()
  set(linker "${CMAKE_C_COMPILER}")
  # Rust takes one program as its linker, so a script holds any arguments.
  if(compiler_arguments AND CMAKE_HOST_UNIX)
    set(linker "${out}/linker")
    file(WRITE "${linker}" "#!/bin/sh\nexec${compiler_for_shell} \"$@\"\n")
    execute_process(COMMAND chmod +x "${linker}")
  else()
    list(TRANSFORM toolchain_flags PREPEND -Clink-arg= OUTPUT_VARIABLE link_arguments)
    list(APPEND link_flags ${link_arguments})
  endif()
  list(APPEND link_flags -C "linker=${linker}")
endif()

# Cargo.toml says why a copy of it is built.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${top}/Cargo.toml")
file(READ "${top}/Cargo.toml" manifest)
string(REPLACE [["build.rs"]] false manifest "${manifest}")
string(REPLACE [["src/lib.rs"]] "'''${top}/src/lib.rs'''" manifest "${manifest}")
file(WRITE "${out}/crate/Cargo.toml" "${manifest}\n[workspace]\n")
configure_file("${top}/Cargo.lock" "${out}/crate/Cargo.lock" COPYONLY)

# These two targets are private. Users link the imported ones below. Cargo runs in the checkout, as
# it finds its settings from there.
set(build "${CARGO}" rustc --locked --lib --target ${triple}
  --manifest-path "${out}/crate/Cargo.toml" --target-dir "${out}/cargo")
add_custom_target(_max_profit_build_shared
  COMMAND ${build} --crate-type cdylib --profile shared -- --remap-path-prefix "${top}=." ${link_flags}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/shared/${shared}" "${out}/${soname}"
  BYPRODUCTS "${out}/${soname}" ${import_library} WORKING_DIRECTORY "${top}" USES_TERMINAL VERBATIM)
add_custom_target(_max_profit_build_static
  COMMAND ${build} --crate-type staticlib --release -- --remap-path-prefix "${top}=."
  COMMAND ${copy_archive} "${built}/release/${archive}" "${out}/cargo/${archive}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${out}/cargo/${archive}" "${out}/${archive}"
  BYPRODUCTS "${out}/${archive}" WORKING_DIRECTORY "${top}" USES_TERMINAL VERBATIM)

add_library(max_profit::max_profit SHARED IMPORTED GLOBAL)
add_library(max_profit::static STATIC IMPORTED GLOBAL)
add_dependencies(max_profit::max_profit _max_profit_build_shared)
add_dependencies(max_profit::static _max_profit_build_static)
set_property(TARGET max_profit::max_profit max_profit::static
  PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${top}/include")
set_target_properties(max_profit::max_profit PROPERTIES
  IMPORTED_LOCATION "${out}/${soname}" IMPORTED_IMPLIB "${import_library}")
if(loaded_as)
  set_property(TARGET max_profit::max_profit PROPERTY IMPORTED_SONAME "${loaded_as}")
endif()
set_target_properties(max_profit::static PROPERTIES
  IMPORTED_LOCATION "${out}/${archive}" INTERFACE_LINK_LIBRARIES "${system_libraries}")
