# What MPITIDY_BUNDLE installs besides: all that the program takes from Clang's
# and Flang's installations. LLVM's shared libraries are expected in `lib`.

set(private lib/mpi-tidy)
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)

# omp.h is a link out of the folder.
install(DIRECTORY ${clang_headers} DESTINATION ${private}/clang PATTERN omp.h EXCLUDE)
file(REAL_PATH ${clang_headers}/omp.h omp_header)
install(FILES ${omp_header} DESTINATION ${private}/clang/include)

file(GLOB modules ${MPITIDY_FLANG_INCLUDE_DIR}/flang/*.mod)
install(FILES ${modules} DESTINATION ${private}/flang)

set(MPITIDY_OMP_LIB "" CACHE FILEPATH "omp_lib.f90, with omp_lib.h beside it")
cmake_path(REPLACE_EXTENSION MPITIDY_OMP_LIB h OUTPUT_VARIABLE omp_include)
set(omp_modules ${PROJECT_BINARY_DIR}/omp_lib.mod ${PROJECT_BINARY_DIR}/omp_lib_kinds.mod)
add_custom_command(OUTPUT ${omp_modules}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/flang -fsyntax-only ${MPITIDY_OMP_LIB}
  DEPENDS ${MPITIDY_OMP_LIB})
install(FILES ${omp_modules} ${omp_include} DESTINATION ${private}/flang)

# Flang's libraries are shared here, and the linker's --wrap does not reach into
# those. So the same symbols are renamed in copies.
find_program(MPITIDY_PATCHELF patchelf REQUIRED)
set(wrapped ${PROJECT_BINARY_DIR}/wrapped-symbols.txt)
file(STRINGS ${wrapped} unversioned)
list(TRANSFORM unversioned REPLACE " .*" "")
list(TRANSFORM unversioned PREPEND "--clear-symbol-version;")
set(copies "")
foreach(part IN ITEMS Decimal Evaluate Parser Semantics Support)
  set(name libFortran${part}.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
  set(copy ${PROJECT_BINARY_DIR}/${private}/${name})
  add_custom_command(OUTPUT ${copy}
    COMMAND ${MPITIDY_PATCHELF} --force-rpath --set-rpath "$ORIGIN:$ORIGIN/.."
      --output ${copy} ${LLVM_LIBRARY_DIR}/${name}
    DEPENDS ${LLVM_LIBRARY_DIR}/${name} ${wrapped}
    VERBATIM)
  if(part STREQUAL Parser)
    add_custom_command(OUTPUT ${copy} APPEND
      COMMAND ${MPITIDY_PATCHELF} ${unversioned} ${copy}
      COMMAND ${MPITIDY_PATCHELF} --rename-dynamic-symbols ${wrapped} ${copy})
  endif()
  list(APPEND copies ${copy})
endforeach()
add_custom_target(flang-files ALL DEPENDS ${copies} ${omp_modules})
install(PROGRAMS ${copies} DESTINATION ${private})

set_target_properties(mpi-tidy PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(mpi-tidy-fortran PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
foreach(target IN ITEMS mpi-tidy mpi-tidy-fortran)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF)
  # A cluster's LD_LIBRARY_PATH often has an older libstdc++, and must not win.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
