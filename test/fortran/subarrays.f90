! A test of MPI_SUBARRAYS_SUPPORTED is respected, but for where it has failed.
! RUN: not mpi-tidy --checks=mpi-noncontiguous-buffer %s | grep -v '^ ' \
! RUN:   | FileCheck %s --implicit-check-not=warning:

subroutine post(x, comm, req)
  use mpi_f08
  real, asynchronous :: x(4, 4)
  type(MPI_Comm) :: comm
  type(MPI_Request) :: req
  if (MPI_SUBARRAYS_SUPPORTED) then
    call MPI_Isend(x(1, :), 4, MPI_REAL, 1, 0, comm, req)
  else
    ! CHECK: :[[@LINE+1]]:10: warning: 'x(2, :)' is not contiguous
    call MPI_Isend(x(2, :), 4, MPI_REAL, 1, 0, comm, req)
  end if
  if (.not. MPI_SUBARRAYS_SUPPORTED) error stop
  call MPI_Isend(x(3, :), 4, MPI_REAL, 1, 0, comm, req)
end subroutine
