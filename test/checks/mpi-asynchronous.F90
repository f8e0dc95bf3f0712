! REQUIRES: fortran
! RUN: %diagnose
! RUN: %repair %mpich -J %t.dir -fallow-argument-mismatch

subroutine alone(comm, total)
  use mpi
  integer :: comm, req
  ! FIXED: line: real, asynchronous, allocatable :: inbox(:)
  real, allocatable :: inbox(:)
  allocate(inbox(4))
  ! CHECK: :[[@LINE+3]]:8: warning: 'inbox' is not ASYNCHRONOUS, so the compiler may use an old value of it after MPI_Irecv has completed
  ! CHECK: :[[@LINE+3]]:8: note: this changes it unseen
  ! CHECK: :[[@LINE+3]]:{{.*}} note: it is read here
  call MPI_Irecv(inbox, size(inbox), MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Wait(req, MPI_STATUS_IGNORE, ierr)
  total = sum(inbox)
end subroutine

subroutine neighbours(comm, n)
  use mpi
  ! FIXED: line: asynchronous :: left, right
  integer :: comm, left, right, req(2)
  logical :: done
  ! CHECK: :[[@LINE+1]]:8: warning: 'left'
  call MPI_Irecv(left, 1, MPI_INTEGER, 1, 0, comm, req(1), ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'right'
  call MPI_Irecv(right, 1, MPI_INTEGER, 2, 0, comm, req(2), ierr)
  do
    call MPI_Testall(2, req, done, MPI_STATUSES_IGNORE, ierr)
    if (done) exit
  end do
  n = left + right
end subroutine

subroutine next_iteration(comm, total)
  use mpi
  integer :: comm, req
  ! FIXED: line: real, asynchronous :: term
  real :: term
  term = 0
  do i = 1, 100
    total = total + term
    ! CHECK: :[[@LINE+1]]:10: warning: 'term'
    call MPI_Irecv(term, 1, MPI_REAL, 1, 0, comm, req, ierr)
    call MPI_Wait(req, MPI_STATUS_IGNORE, ierr)
  end do
end subroutine

subroutine overwritten(comm, n)
  use mpi
  integer :: comm, req, signal
  call MPI_Irecv(signal, 1, MPI_INTEGER, 1, 0, comm, req, ierr)
  call MPI_Wait(req, MPI_STATUS_IGNORE, ierr)
  signal = 2
  n = signal
end subroutine

module kept
  integer :: in_module
end module

subroutine let_pass(comm, dummy, n)
  use mpi_f08
  use kept
  type(MPI_Comm) :: comm
  type(MPI_Request) :: req(8)
  integer, volatile :: watched
  integer :: dummy, in_common, synchronized, passed_on, outbox
  integer, allocatable :: only_measured(:)
  common /block/ in_common
  allocate(only_measured(2))
  outbox = 1
  call MPI_Irecv(watched, 1, MPI_INTEGER, 1, 0, comm, req(1))
  call MPI_Irecv(dummy, 1, MPI_INTEGER, 1, 0, comm, req(2))
  call MPI_Irecv(in_module, 1, MPI_INTEGER, 1, 0, comm, req(3))
  call MPI_Irecv(in_common, 1, MPI_INTEGER, 1, 0, comm, req(4))
  call MPI_Irecv(synchronized, 1, MPI_INTEGER, 1, 0, comm, req(5))
  call MPI_Irecv(passed_on, 1, MPI_INTEGER, 1, 0, comm, req(6))
  call MPI_Irecv(only_measured, 2, MPI_INTEGER, 1, 0, comm, req(7))
  call MPI_Isend(outbox, 1, MPI_INTEGER, 1, 0, comm, req(8))
  call MPI_Waitall(8, req, MPI_STATUSES_IGNORE)
  if (.not. MPI_ASYNC_PROTECTS_NONBLOCKING) call MPI_F_sync_reg(synchronized)
  call elsewhere(passed_on)
  n = watched + dummy + in_module + in_common + synchronized + passed_on + outbox
  n = n + size(only_measured)
end subroutine
