cmake_minimum_required(VERSION 3.16)
project(first C)

find_package(copse 0.2 REQUIRED)
add_executable(first main.c)
target_link_libraries(first PRIVATE copse::copse)
