! A missing include file costs only what it could have changed.
! RUN: not mpi-tidy %s -- | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
subroutine among_declarations(x)
  use mpi
  include 'sizes.inc'
  integer x, request, ierr
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-request]
  call MPI_Isend(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
end subroutine

subroutine among_statements(x)
  use mpi
  integer x, request, ierr
  call MPI_Isend(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
  include 'wait.inc'
end subroutine

subroutine elsewhere(x)
  use mpi
  integer x, request, ierr
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-request]
  call MPI_Isend(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
end subroutine
