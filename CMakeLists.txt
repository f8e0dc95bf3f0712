cmake_minimum_required(VERSION 3.25)

# Clang builds this project several times as fast as GCC, so it is the default.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(MPITIDY_CLANGXX clang++-22)
  if(MPITIDY_CLANGXX)
    set(CMAKE_CXX_COMPILER ${MPITIDY_CLANGXX})
  endif()
endif()

project(mpi-tidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Clang 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# libstdc++ 12 draws this warning from inside its own std::stable_sort.
add_compile_options(-Wno-deprecated-declarations)

# Before glibc 2.34, threads are a library of their own.
add_link_options(-pthread)

option(MPITIDY_ASSERTIONS "Check the IR and the engine's invariants at run time" OFF)
if(MPITIDY_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

option(MPITIDY_BUNDLE
  "Build mpi-tidy alone, to be installed with Clang's headers and Flang's files" OFF)

# A library of all the sources in one folder.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN})
  else()
    add_library(${name} INTERFACE)
  endif()
endfunction()

add_layer(mpitidy-ir lib/ir LLVM)
add_layer(mpitidy-mpi lib/mpi mpitidy-ir)
add_layer(mpitidy-link lib/link mpitidy-mpi)
add_layer(mpitidy-analysis lib/analysis mpitidy-link)
add_layer(mpitidy-engine lib/engine mpitidy-analysis)
add_layer(mpitidy-checks checks mpitidy-engine)
target_precompile_headers(mpitidy-link PRIVATE
  <algorithm> <deque> <map> <set> <unordered_map> <llvm/ADT/DenseSet.h>
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h> <llvm/Support/FormatVariadic.h>)
foreach(layer IN ITEMS analysis engine checks)
  target_precompile_headers(mpitidy-${layer} REUSE_FROM mpitidy-link)
endforeach()
add_layer(mpitidy-clang lib/frontend/clang mpitidy-mpi clang-cpp)
# Clang's headers take far longer to compile than any file that includes them.
target_precompile_headers(mpitidy-clang PRIVATE lib/frontend/clang/ast/Clang.h)

add_layer(mpitidy-python lib/frontend/python mpitidy-mpi)
target_precompile_headers(mpitidy-python PRIVATE lib/frontend/python/lowering/Lowering.h)
# The script that parses Python becomes a string, so that it needs no file.
set(dump_tree ${PROJECT_SOURCE_DIR}/lib/frontend/python/parser/dump_tree.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dump_tree})
file(READ ${dump_tree} script)
file(CONFIGURE OUTPUT python/DumpTree.inc CONTENT "R\"script(@script@)script\"" @ONLY)
target_include_directories(mpitidy-python SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/python)

find_path(MPITIDY_FLANG_INCLUDE_DIR flang/Semantics/semantics.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(MPITIDY_FLANG_INCLUDE_DIR)
  set(has_flang ON)
endif()
option(MPITIDY_FORTRAN "Build the Fortran front end, which needs Flang" ${has_flang})
if(MPITIDY_FORTRAN)
  if(NOT has_flang)
    message(FATAL_ERROR "MPITIDY_FORTRAN needs Flang (Debian: libflang-22-dev)")
  endif()
  add_subdirectory(lib/frontend/flang)
endif()

add_subdirectory(tool)
include(cmake/Install.cmake)
if(MPITIDY_BUNDLE)
  include(cmake/Bundle.cmake)
  return()
endif()
include(cmake/Debian.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
