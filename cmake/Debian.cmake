# The package that `cpack` makes.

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
