# What `cmake --install` and `cpack` deliver.

include(GNUInstallDirs)

# Nothing that is installed refers to the prefix, so the tree can be moved. The
# search path is LLVM's.
set_target_properties(mpi-tidy mpi-clangd mpi-tidy-plugin PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mpi-tidy mpi-clangd)
install(TARGETS mpi-tidy-plugin DESTINATION lib)
install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png)

set(man_page ${PROJECT_BINARY_DIR}/mpi-tidy.1)
add_custom_command(OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:mpi-tidy>
    -DVERSION=${PROJECT_VERSION} -DOUTPUT=${man_page} -P cmake/ManPage.cmake
  DEPENDS mpi-tidy cmake/ManPage.cmake cmake/mpi-tidy.1.in
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
add_custom_target(man-page ALL DEPENDS ${man_page})
install(FILES ${man_page} cmake/mpi-clangd.1
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mpi-tidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static analyzer for MPI calls")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds and repairs wrong MPI calls without running the program: from the
command line, as a plugin of clang-tidy, and in the editor as a language server.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: the plugin's host and Clang's own headers. It
# also misses libLLVM when it finds the development package's link to it.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-tidy-${llvm}, libclang-common-${llvm}-dev, libllvm${llvm}")
# A cluster's MPI is seldom the distribution's.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libmpich-dev | libopenmpi-dev")
if(MPITIDY_FORTRAN)
  # For Flang's intrinsic modules, such as iso_c_binding.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libflang-${llvm}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
