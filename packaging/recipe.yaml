# The conda package, for rattler-build. scripts/package builds it.
context:
  llvm: 22.1.0
  # The oldest that the package runs on: Rocky 8's.
  glibc: "2.28"

package:
  name: mpi-tidy
  version: ${{ env.get("MPITIDY_VERSION") }}

source:
  path: ..

build:
  number: 0
  # The compiler is the Clang whose libraries the program links.
  merge_build_and_host_envs: true
  script:
    file: build.sh
    env:
      MPITIDY_OBJECTS: ${{ env.get("MPITIDY_OBJECTS", default="build") }}
      CMAKE_BUILD_PARALLEL_LEVEL: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}

requirements:
  host:
    - cmake
    - ninja
    - patchelf >=0.18
    - clangdev ==${{ llvm }}
    - flang ==${{ llvm }}
    # For omp.h, and for the source of omp_lib, which this Flang lacks.
    - llvm-openmp 22.*
    - gfortran_impl_linux-64 14.*
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - sysroot_linux-64 ${{ glibc }}.*
  run:
    - __glibc >=${{ glibc }}
    - libclang-cpp22.1 >=${{ llvm }},<22.2
    - libllvm22 >=${{ llvm }},<22.2
    - libgcc >=14
    - libstdcxx >=14
  ignore_run_exports:
    from_package: [clangdev, flang, llvm-openmp, gfortran_impl_linux-64]

about:
  summary: Static analyzer for MPI programs in C, C++, Fortran and Python
