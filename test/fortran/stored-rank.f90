! A module keeps a communicator, assigned once, and the rank in it.
! RUN: not mpi-tidy %s -- | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
module grid
  use mpi
  implicit none
  integer :: comm, me
contains
  subroutine start()
    integer :: ierr
    comm = MPI_COMM_WORLD
    call MPI_Comm_rank(comm, me, ierr)
  end subroutine
  subroutine report()
    integer :: ierr
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [mpi-collective-mismatch]
    if (me == 0) call MPI_Barrier(comm, ierr)
  end subroutine
end module
