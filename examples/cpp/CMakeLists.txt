cmake_minimum_required(VERSION 3.14)
project(max_profit_example CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(max_profit 1.5 REQUIRED)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE max_profit::max_profit)
