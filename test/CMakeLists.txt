find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(unit_sources)
  add_executable(mpitidy-unit ${unit_sources})
  target_link_libraries(mpitidy-unit PRIVATE
    mpitidy-checks mpitidy-engine mpitidy-mpi mpitidy-ir
    GTest::gmock GTest::gtest_main)
  target_precompile_headers(mpitidy-unit PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/model/CMakeLists.txt)
  add_subdirectory(model)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
# Tests also lint copies in the build folder, which may be inside the project.
configure_file(.clang-tidy .clang-tidy COPYONLY)
