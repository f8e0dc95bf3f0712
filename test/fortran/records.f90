! A record of the program's own where MPI wants a handle or a number.
! RUN: not mpi-tidy %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

module teams
  type team
    integer :: members, me, handle
  end type
  type wrapped
    integer :: handle
  end type
  type pair
    sequence
    integer :: sent, received
  end type
end module

subroutine in_place_of_a_part(everyone, n)
  use teams
  include 'mpif.h'
  type(team) :: everyone
  call MPI_Barrier(everyone%handle, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} must be an integer handle, but 'everyone' is a type(team) [mpi-call-signature]
  call MPI_Bcast(n, 1, MPI_INTEGER, 0, everyone, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} must be an integer, but 'everyone' is a type(team) [mpi-call-signature]
  call MPI_Bcast(n, 1, MPI_INTEGER, everyone, everyone%handle, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} must be an integer handle, but 'everyone' is a type(team) [mpi-call-signature]
  call MPI_Comm_dup(MPI_COMM_WORLD, everyone, ierr)
end subroutine

subroutine with_the_same_layout(comm, requests)
  use teams
  include 'mpif.h'
  type(wrapped) :: comm
  type(pair) :: requests
  call MPI_Barrier(comm, ierr)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
end subroutine
