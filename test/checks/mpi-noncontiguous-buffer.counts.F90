! REQUIRES: fortran
! RUN: not mpi-tidy --checks='-*,mpi-noncontiguous-buffer' %s | grep -v '^ ' \
! RUN:   | FileCheck %s --implicit-check-not=warning:

subroutine gather(x, y, table, displs, request)
  use mpi
  integer :: x(*), y(*), table(4, 4), displs(4), request, ierr
  call MPI_Allgatherv(x, 1, MPI_INTEGER, y, table(1, :), displs, MPI_INTEGER, MPI_COMM_WORLD, ierr)
  call MPI_Iallgatherv(x, 1, MPI_INTEGER, y, table(:, 1), displs, MPI_INTEGER, MPI_COMM_WORLD, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the argument for 'recvcounts' is not contiguous
  call MPI_Iallgatherv(x, 1, MPI_INTEGER, y, table(1, :), displs, MPI_INTEGER, MPI_COMM_WORLD, request, ierr)
end
