# What `cmake --install` delivers.

include(GNUInstallDirs)

# Nothing that is installed refers to the prefix, so the tree can be moved. The
# search path is LLVM's.
set_target_properties(mpi-tidy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mpi-tidy)
if(NOT MPITIDY_BUNDLE)
  set_target_properties(mpi-clangd mpi-tidy-plugin PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS mpi-clangd)
  install(TARGETS mpi-tidy-plugin DESTINATION lib)
  install(FILES cmake/mpi-clangd.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png)
install(DIRECTORY examples TYPE DOC)

set(man_page ${PROJECT_BINARY_DIR}/mpi-tidy.1)
add_custom_command(OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:mpi-tidy>
    -DVERSION=${PROJECT_VERSION} -DOUTPUT=${man_page} -P cmake/ManPage.cmake
  DEPENDS mpi-tidy cmake/ManPage.cmake cmake/mpi-tidy.1.in
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
add_custom_target(man-page ALL DEPENDS ${man_page})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
