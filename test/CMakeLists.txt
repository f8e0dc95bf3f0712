find_package(GTest REQUIRED)

# One GoogleTest program from all the sources in a folder.
function(add_unit_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
endfunction()

add_unit_tests(mpitidy-unit unit
  mpitidy-checks mpitidy-engine mpitidy-mpi mpitidy-ir)
add_unit_tests(mpitidy-tool-unit unit/tool mpitidy-tool)

add_subdirectory(model)

if(MPITIDY_FORTRAN)
  set(has_fortran 1)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)
# Tests also lint copies in the build folder, which may be inside the project.
configure_file(.clang-tidy .clang-tidy COPYONLY)
