# The checks' pages become initialisers, so that --explain needs no files.
file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(pages "")
foreach(page_file IN LISTS page_files)
  cmake_path(GET page_file STEM check)
  file(READ ${page_file} text)
  string(APPEND pages "{\"${check}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT CheckPages.inc CONTENT "@pages@" @ONLY)

# The page of --output-format=html becomes one string, with its style and scripts.
foreach(part IN ITEMS report.html report.css pictures.js report.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS output/page/${part})
  file(READ output/page/${part} ${part})
endforeach()
string(CONFIGURE "${report.html}" report_page @ONLY)
file(CONFIGURE OUTPUT ReportPage.inc CONTENT "R\"page(@report_page@)page\"" @ONLY)

if(MPITIDY_BUNDLE)
  set(clang_path clang)
  set(clang_resource_dir ../lib/mpi-tidy/clang)
else()
  set(clang_path ${LLVM_TOOLS_BINARY_DIR}/clang)
  set(clang_resource_dir ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
  execute_process(COMMAND gcc -print-file-name=include
    OUTPUT_VARIABLE gcc_include_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
configure_file(BuildConfig.h.in BuildConfig.h @ONLY)

# It leaves clangTidy to the program that it is linked into or loaded by.
add_layer(mpitidy-bridge bridge mpitidy-checks clang-cpp)

# The plugin and mpi-clangd read what mpi-tidy stores, if they are built from
# the same sources.
set(folders lib/ir lib/mpi lib/link lib/frontend tool/cache)
set(patterns "")
foreach(folder IN LISTS folders)
  foreach(ending IN ITEMS cpp h def)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.${ending})
  endforeach()
endforeach()
file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS ${patterns})
list(JOIN format_sources "\n" listed)
file(CONFIGURE OUTPUT StoredFormat.txt CONTENT "@listed@" @ONLY)
add_custom_command(OUTPUT StoredFormat.inc
  COMMAND ${CMAKE_COMMAND} -DSOURCES=StoredFormat.txt -DOUTPUT=StoredFormat.inc
    -P ${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake
  DEPENDS ${format_sources} ${CMAKE_CURRENT_BINARY_DIR}/StoredFormat.txt)
set(index_sources cache/Inputs.cpp cache/Manifest.cpp support/Digest.cpp support/Paths.cpp)
add_library(mpitidy-index STATIC ${index_sources} StoredFormat.inc)
target_include_directories(mpitidy-index SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(mpitidy-index PUBLIC mpitidy-link)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "^(bridge|clangd|plugin)/")
list(REMOVE_ITEM sources ${index_sources})
add_library(mpitidy-tool STATIC ${sources})
target_include_directories(mpitidy-tool SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(mpitidy-tool PUBLIC
  mpitidy-index mpitidy-bridge mpitidy-clang mpitidy-python clangTidy)
target_precompile_headers(mpitidy-tool PRIVATE
  <clang-tidy/ClangTidyDiagnosticConsumer.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Tooling/CompilationDatabase.h>
  <llvm/Support/FormatVariadic.h>)

add_executable(mpi-tidy Main.cpp)
target_link_libraries(mpi-tidy PRIVATE mpitidy-tool)
if(MPITIDY_FORTRAN)
  add_dependencies(mpi-tidy mpi-tidy-fortran)
endif()

if(NOT MPITIDY_BUNDLE)
  add_subdirectory(plugin)
  add_subdirectory(clangd)
endif()
