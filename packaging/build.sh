#!/usr/bin/env bash
# The recipe's build. MPITIDY_OBJECTS is a folder that may outlive it.
set -euo pipefail

cmake -S . -B "$MPITIDY_OBJECTS" -G Ninja -DMPITIDY_BUNDLE=ON -DMPITIDY_FORTRAN=ON \
  -DCMAKE_C_COMPILER="$PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++" \
  -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_CXX_SCAN_FOR_MODULES=OFF \
  -DMPITIDY_OMP_LIB="$(find "$PREFIX/lib/gcc" -name omp_lib.f90)" \
  -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
cmake --build "$MPITIDY_OBJECTS" -- -k 0
cmake --install "$MPITIDY_OBJECTS" --strip
