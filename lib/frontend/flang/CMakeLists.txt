# The Fortran front end is a module that mpi-tidy loads when it meets Fortran,
# so that Flang's size costs other runs nothing.

set(output ${PROJECT_BINARY_DIR}/lib/mpi-tidy)

# Flang's intrinsic modules. A relative path begins at this module's folder.
if(MPITIDY_BUNDLE)
  set(modules flang)
else()
  set(modules ${MPITIDY_FLANG_INCLUDE_DIR}/flang)
endif()

file(GLOB reader_sources CONFIGURE_DEPENDS reader/*.cpp)
add_library(mpitidy-flang-reader OBJECT ${reader_sources})
target_compile_definitions(mpitidy-flang-reader PRIVATE
  FLANG_${CMAKE_CXX_BYTE_ORDER}=1
  MPITIDY_FLANG_MODULES="${modules}")
target_precompile_headers(mpitidy-flang-reader PRIVATE reader/Flang.h)
# Its time goes into Flang's libraries, and optimising it takes minutes.
target_compile_options(mpitidy-flang-reader PRIVATE -O1)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set_target_properties(mpitidy-flang-reader PROPERTIES CXX_STANDARD 17)
  target_compile_options(mpitidy-flang-reader PRIVATE -Wno-c++20-extensions)
endif()

add_library(mpitidy-bindings STATIC bindings/Bindings.cpp)
target_link_libraries(mpitidy-bindings PUBLIC mpitidy-mpi)

file(GLOB sources CONFIGURE_DEPENDS
  *.cpp lowering/*.cpp openmp/*.cpp signatures/*.cpp source/*.cpp syntax/*.cpp)
add_library(mpi-tidy-fortran MODULE ${sources})
target_precompile_headers(mpi-tidy-fortran REUSE_FROM mpitidy-engine)
target_link_directories(mpi-tidy-fortran PRIVATE ${LLVM_LIBRARY_DIR})
target_link_libraries(mpi-tidy-fortran PRIVATE
  mpitidy-flang-reader mpitidy-bindings
  "$<LINK_GROUP:RESCAN,FortranSemantics,FortranEvaluate,FortranParser>"
  FortranSupport FortranDecimal LLVM)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86|AMD64")
  target_link_libraries(mpi-tidy-fortran PRIVATE quadmath)
endif()
# FlangFiles.cpp stands in for the two functions that Flang reads sources with.
set(is_directory _ZN4llvm3sys2fs12is_directoryERKNS_5TwineERb)
set(get_file _ZN4llvm20WritableMemoryBuffer7getFileERKNS_5TwineEbSt8optionalINS_5AlignEE)
set_source_files_properties(source/FlangFiles.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "MPITIDY_IS_DIRECTORY=\"${is_directory}\";MPITIDY_GET_FILE=\"${get_file}\"")
target_link_options(mpi-tidy-fortran PRIVATE LINKER:--wrap=${is_directory},--wrap=${get_file})
if(MPITIDY_BUNDLE)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/wrapped-symbols.txt CONTENT
    "@is_directory@ __wrap_@is_directory@\n@get_file@ __wrap_@get_file@\n" @ONLY)
endif()
# Flang's libraries carry 400 MB of debugging information.
target_link_options(mpi-tidy-fortran PRIVATE
  LINKER:--exclude-libs,ALL,--gc-sections,--no-undefined,--strip-debug)
set_target_properties(mpi-tidy-fortran PROPERTIES
  PREFIX "" OUTPUT_NAME fortran LIBRARY_OUTPUT_DIRECTORY ${output}
  INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(mpitidy-write-bindings bindings/WriteBindings.cpp)
target_link_libraries(mpitidy-write-bindings PRIVATE mpitidy-bindings)
set(bindings ${output}/bindings)
add_custom_command(OUTPUT ${bindings}/mpif.h
  COMMAND ${CMAKE_COMMAND} -E make_directory ${bindings}
  COMMAND mpitidy-write-bindings ${bindings}
  DEPENDS mpitidy-write-bindings)
add_custom_target(fortran-bindings DEPENDS ${bindings}/mpif.h)
add_dependencies(mpi-tidy-fortran fortran-bindings)

install(TARGETS mpi-tidy-fortran DESTINATION lib/mpi-tidy)
install(DIRECTORY ${bindings} DESTINATION lib/mpi-tidy)
