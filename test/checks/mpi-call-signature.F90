! REQUIRES: fortran
! RUN: %diagnose
! RUN: %repair %mpich -J %t.dir -fallow-argument-mismatch -DREPAIRABLE

subroutine no_error_code(comm)
  use mpi
  integer :: comm, me, code
  call MPI_Comm_rank(comm, me, code)
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Barrier is called without 'ierror'
  ! FIXED: line: call MPI_Barrier(comm, code)
  call MPI_Barrier(comm)
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Finalize is called without 'ierror'
  ! FIXED: line: call MPI_Finalize(code)
  call MPI_Finalize
end subroutine

subroutine scalar_status(comm, x)
  use mpi
  ! FIXED: line: integer :: comm, status(MPI_STATUS_SIZE), ierr
  integer :: comm, status, ierr
  ! CHECK: :[[@LINE+1]]:8: warning: 'status' of MPI_Recv must be an array of MPI_STATUS_SIZE integers, but 'status' is a scalar
  call MPI_Recv(x, 1, MPI_REAL, 1, 0, comm, status, ierr)
end subroutine

subroutine kinds(x, win, file, row)
  use mpi
  ! FIXED: line: integer :: win, file, row, lower_bound_is_wide, ierr
  ! FIXED: line: integer(kind=MPI_ADDRESS_KIND) :: place
  integer :: win, file, row, lower_bound_is_wide, place, ierr
  real :: x(4)
  ! CHECK: :[[@LINE+2]]:8: warning: 'target_disp' of MPI_Get must be an integer(kind=MPI_ADDRESS_KIND), but '0' is a default integer
  ! FIXED: line: call MPI_Get(x, 4, MPI_REAL, 1, 0_MPI_ADDRESS_KIND, 4, MPI_REAL, win, ierr)
  call MPI_Get(x, 4, MPI_REAL, 1, 0, 4, MPI_REAL, win, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: 'offset' of MPI_File_seek must be an integer(kind=MPI_OFFSET_KIND)
  ! FIXED: line: call MPI_File_seek(file, int(4 * row, MPI_OFFSET_KIND), MPI_SEEK_SET, ierr)
  call MPI_File_seek(file, 4 * row, MPI_SEEK_SET, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'address' of MPI_Get_address must be
  call MPI_Get_address(x, place, ierr)
end subroutine

subroutine several_kinds(x, old)
  use mpi
  ! FIXED: line: integer :: old, ierr
  ! FIXED: line: integer(kind=MPI_ADDRESS_KIND) :: lower
  ! FIXED: line: integer(kind=MPI_ADDRESS_KIND) :: extent
  integer :: lower, extent, old, ierr
  ! FIXED: line: integer(kind=MPI_ADDRESS_KIND) :: places(2), base
  integer :: places(2), base
  real :: x(4)
  ! CHECK: :[[@LINE+1]]:8: warning: 'lb' of MPI_Type_get_extent must be
  call MPI_Type_get_extent(old, lower, extent, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'address' of MPI_Get_address must be
  call MPI_Get_address(x, base, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'address' of MPI_Get_address must be
  call MPI_Get_address(x(4), places(size(places)), ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: 'array_of_displacements' of
  ! FIXED: line: call MPI_Type_create_hindexed(2, [1, 1], int([0, 8], MPI_ADDRESS_KIND), MPI_REAL, old, ierr)
  call MPI_Type_create_hindexed(2, [1, 1], [0, 8], MPI_REAL, old, ierr)
end subroutine

subroutine only_call(comm)
  use mpi
  integer :: comm, mpi_err
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Barrier is called without 'ierror'
  ! FIXED: line: call MPI_Barrier(comm, mpi_err)
  call MPI_Barrier(comm)
end subroutine

subroutine misspelled(n)
  use mpi
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_COMM_WROLD is not declared here
  ! FIXED: line: call MPI_Bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WROLD, ierr)
end subroutine

subroutine statuses(request, requests, x, comm)
  include 'mpif.h'
  integer :: request, requests(2), comm
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Wait takes 3 arguments (request, status, ierror) but is given 2
  ! FIXED: line: call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Wait(request, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Waitall takes 4 arguments
  ! FIXED: line: call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
  call MPI_Waitall(2, requests, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: {{.*}} but 'MPI_STATUS_IGNORE' is a single status
  ! FIXED: line: call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
  call MPI_Waitall(2, requests, MPI_STATUS_IGNORE, ierr)
  call MPI_Waitall(1, requests, MPI_STATUS_IGNORE, ierr)
end subroutine

subroutine widened_once(old, new)
  use mpi
  integer :: old, new
  ! FIXED: line: integer(kind=MPI_ADDRESS_KIND) :: lower, extent
  integer :: lower, extent
  ! CHECK: :[[@LINE+1]]:8: warning: 'lb' of MPI_Type_get_extent must be
  call MPI_Type_get_extent(MPI_REAL, lower, extent, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'lb' of MPI_Type_create_resized must be
  call MPI_Type_create_resized(old, lower, extent, new, ierr)
end subroutine

! FIXED: line: use mpi
subroutine undeclared(n)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_INTEGER is not declared here
  call MPI_Bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
end subroutine

subroutine optional_and_large(x, comm)
  use mpi_f08
  type(MPI_Comm) :: comm
  type(MPI_Status) :: status
  real :: x(4)
  call MPI_Recv(x, 4_MPI_COUNT_KIND, MPI_REAL, 1, 0, comm, status)
end subroutine

! These only look like constants.
subroutine own_names(comm)
  integer :: comm
  mpi_root = 0
  call choose(mpi_real)
  call MPI_Bcast(x, 1, mpi_real, mpi_root, comm, mpi_error)
end subroutine

#ifndef REPAIRABLE
subroutine counts(comm, x)
  include 'mpif.h'
  integer :: comm, rank
  integer(8) :: n
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Abort takes 3 arguments (comm, errorcode, ierror) but is given 2
  call MPI_Abort(comm, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Send takes 7 arguments ({{.*}}) but is given 8
  call MPI_Send(x, 1, MPI_REAL, 1, 0, comm, MPI_STATUS_IGNORE, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'count' of MPI_Send must be a default integer, but 'n' is an integer(8)
  call MPI_Send(x, n, MPI_REAL, 1, 0, comm, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'size' of MPI_Comm_size must be a default integer, but 'size' is a real
  call MPI_Comm_size(comm, size, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'flag' of MPI_Initialized must be a logical, but 'started' is a real
  call MPI_Initialized(started, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'ierror' of MPI_Barrier must be a variable, but '0' is a constant
  call MPI_Barrier(comm, 0)
  call MPI_Abort(comm, 1, 1)
end subroutine

subroutine beside_absent_module()
  use absent
  include 'mpif.h'
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Barrier is called without 'ierror'
  call MPI_Barrier(MPI_COMM_WORLD)
end subroutine

subroutine from_absent_module(comm)
  use absent
  call MPI_Barrier(comm)
end subroutine

! The module would clash with its own declaration.
subroutine undeclared_and_declared(n)
  double precision :: MPI_Wtime
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_INTEGER is not declared here
  ! CHECK: note: add 'use mpi'
  call MPI_Bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  print *, MPI_Wtime()
end subroutine

subroutine outside_calls(left, seconds)
  ! CHECK: :[[@LINE+1]]:24: warning: MPI_PROC_NULL is not declared here
  if (left < 0) left = MPI_PROC_NULL
  ! CHECK: :[[@LINE+1]]:13: warning: 'result' of MPI_Wtime must be double precision, but 'MPI_Wtime' is a default integer
  seconds = MPI_Wtime()
end subroutine

! It is the tag that is missing.
subroutine has_status(x, comm)
  include 'mpif.h'
  integer :: comm, seen(MPI_STATUS_SIZE)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Recv takes 8 arguments
  call MPI_Recv(x, 1, MPI_REAL, 1, comm, seen, ierr)
end subroutine

! Another procedure relies on its kind.
subroutine passed_on(x)
  use mpi
  integer :: place
  ! CHECK: :[[@LINE+2]]:8: warning: 'address' of MPI_Get_address must be
  ! CHECK: note: declare it as integer(kind=MPI_ADDRESS_KIND)
  call MPI_Get_address(x, place, ierr)
  call remember(place)
end subroutine
#endif
