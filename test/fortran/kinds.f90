! Kinds are gfortran's, which has no reals of two bytes.
! RUN: not mpi-tidy %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
! RUN: %mpif90 -fsyntax-only -fallow-argument-mismatch %s

subroutine by_range(x, y, z)
  use mpi
  real(selected_real_kind(r=30)) :: x(6)
  real(selected_real_kind(2)) :: y(6)
  complex(selected_real_kind(3, 4)) :: z(6)
  call MPI_Bcast(x, 6, MPI_REAL4, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(z, 6, MPI_COMPLEX, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'y' holds {{.*}} (4 bytes) but the datatype is MPI_REAL8
  call MPI_Bcast(y, 6, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine from_intrinsic_modules(x, y)
  use mpi
  use ieee_arithmetic
  use iso_fortran_env
  real(ieee_selected_real_kind(r=30)) :: x
  real(real_kinds(4)) :: y
  call MPI_Bcast(x, 1, MPI_REAL4, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(y, 1, MPI_REAL16, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine named_kinds(a, b, c, d)
  use mpi
  use iso_c_binding
  use iso_fortran_env
  integer(c_int_fast16_t) :: a
  integer(c_int_fast32_t) :: b
  integer(atomic_int_kind) :: c
  real(real128) :: d
  call MPI_Bcast(a, 1, MPI_INTEGER8, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(b, 1, MPI_INTEGER8, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(c, 1, MPI_INTEGER4, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'd' holds {{.*}} (16 bytes) but the datatype is MPI_REAL8
  call MPI_Bcast(d, 1, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
end subroutine
