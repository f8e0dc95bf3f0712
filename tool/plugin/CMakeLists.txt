# Objects, because nothing refers to the module's registration.
add_library(mpitidy-module OBJECT
  BrokenCode.cpp HostedCheck.cpp HostedFixes.cpp Module.cpp Reparse.cpp
  StoredProject.cpp)
target_link_libraries(mpitidy-module PUBLIC mpitidy-index mpitidy-bridge mpitidy-clang)

add_library(mpi-tidy-plugin MODULE)
target_link_libraries(mpi-tidy-plugin PRIVATE mpitidy-module)
target_link_options(mpi-tidy-plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(mpi-tidy-plugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
