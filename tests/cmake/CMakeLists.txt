# A user's project: the status tests and each frozen program, on both targets.
# It takes max_profit from a git URL (FETCH), a folder (FOLDER) or an install. TRIPLE cross-compiles.
cmake_minimum_required(VERSION 3.21)
project(user C)
enable_testing()

if(TRIPLE)
  set(CARGO_BUILD_TARGET "${TRIPLE}")
endif()
if(FETCH)
  include(FetchContent)
  FetchContent_Declare(max_profit GIT_REPOSITORY "${FETCH}" GIT_TAG "${COMMIT}" SOURCE_SUBDIR packaging/cmake)
  FetchContent_MakeAvailable(max_profit)
elseif(FOLDER)
  add_subdirectory("${FOLDER}/packaging/cmake" max_profit)
else()
  find_package(max_profit ${WANTED} REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -pedantic -Werror)

file(GLOB frozen ../abi/*/program.c)
foreach(source ../c/statuses.c ${frozen})
  string(REGEX REPLACE ".*/([^/]+)/([a-z]+).c" "\\2-\\1" program "${source}")
  foreach(library max_profit static)
    set(name ${program}-${library})
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE max_profit::${library} m)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endforeach()

get_target_property(soname max_profit::max_profit IMPORTED_SONAME)
if((WIN32 AND soname) OR (NOT WIN32 AND NOT soname STREQUAL libmax_profit.so.1))
  message(FATAL_ERROR "IMPORTED_SONAME is ${soname}")
endif()

# An application that ships the library beside itself.
set_property(TARGET statuses-c-max_profit PROPERTY INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS statuses-c-max_profit DESTINATION bin)
install(IMPORTED_RUNTIME_ARTIFACTS max_profit::max_profit DESTINATION lib)
