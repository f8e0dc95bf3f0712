! Code is checked whichever way a jump leads to it.
! RUN: not mpi-tidy %s --  | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
subroutine backward(n, x)
  use mpi
  integer n, ierr
  double precision x
  goto 20
! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
10 call MPI_Send(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr)
  return
20 if (n > 0) goto 10
end subroutine

subroutine computed(n, x)
  use mpi
  integer n, ierr
  double precision x
  goto 30
10 return
! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
20 call MPI_Send(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr)
  return
30 goto (10, 20), n
end subroutine

subroutine failure(x)
  use mpi
  integer n, ierr
  double precision x
  goto 30
! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
10 call MPI_Send(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr)
  return
! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
20 call MPI_Send(x, 1, MPI_REAL, 1, 0, MPI_COMM_WORLD, ierr)
  return
30 read (5, *, err=10, end=20) n
end subroutine

subroutine waits_behind(x)
  use mpi
  integer request, ierr
  double precision, asynchronous :: x
  goto 20
10 call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  return
20 call MPI_Isend(x, 1, MPI_DOUBLE_PRECISION, 1, 0, MPI_COMM_WORLD, request, ierr)
  goto 10
end subroutine

subroutine assigned(x)
  use mpi
  integer next, ierr
  double precision x
  assign 10 to next
  goto next
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
10 call MPI_Send(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine first(x)
  use mpi
  integer peer, ierr
  double precision x
  peer = 1
  return
entry second(x)
  call MPI_Send(x, 1, MPI_DOUBLE_PRECISION, peer, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  call MPI_Send(x, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr)
end subroutine
