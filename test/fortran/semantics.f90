! What Fortran's statements and intrinsics mean to the engine.
! RUN: not mpi-tidy %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

subroutine vector_subscript(x, picks, request)
  use mpi
  integer :: picks(3), request
  real :: x(10)
  call MPI_Send(x(picks), 3, MPI_REAL, 1, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'x(picks)' is not contiguous
  call MPI_Isend(x(picks), 3, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
end subroutine

subroutine expression(x)
  use mpi
  integer :: request
  real :: x(10)
  call MPI_Isend(7, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} while MPI_Isend may still read it [mpi-buffer-in-flight]
  call MPI_Isend(2 * x, 10, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
end subroutine

module wrappers
  use mpi
contains
  subroutine post_row(values, request)
    integer :: request
    real :: values(*)
    ! CHECK: :[[@LINE+1]]:10: warning: {{.*}} while MPI_Irecv may still write to it [mpi-buffer-in-flight]
    call MPI_Irecv(values, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
  end subroutine

  subroutine post_block(values, request)
    integer :: request
    real :: values(*)
    call MPI_Irecv(values, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
  end subroutine

  subroutine copies(w, n, ld)
    integer :: request
    real, asynchronous :: x(4, 4), w(ld, 2)
    call post_block(x(1:4, 2:3), request)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    call post_block(w(1:n, :), request)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    call post_row(x(1, :), request)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  end subroutine
end module

subroutine stencil(v)
  use mpi
  integer :: request
  real, asynchronous :: u(0:5, 0:5)
  real :: v(4, 4)
  call MPI_Irecv(u(1, 5), 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
  v = u(1:4, 1:4) + u(1:4, 0:3)
  u(0, :) = 0
  u(1:4, 5:4) = 0
  print *, shape(u), radix(u), transfer(1, u(1, 5))
  ! CHECK: :[[@LINE+1]]:7: warning: 'u' is read while MPI_Irecv
  v = u(1:4, 2:5)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
end subroutine

subroutine after_early_return(n)
  use mpi
  integer :: request
  real, asynchronous :: x(4)
  call MPI_Isend(x, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, request, ierr)
  if (n == 0) then
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    return
  end if
  ! CHECK: :[[@LINE+1]]:8: warning: 'x' is written while MPI_Isend
  call random_number(x)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
end subroutine

subroutine sizes(v)
  use mpi
  integer :: extents(2), bytes
  real :: v(3, 4)
  real, allocatable :: u(:, :)
  character(:), allocatable :: word
  allocate(u(3, 4))
  u = sqrt(0.5 * (u + v))
  extents = shape(u) + 1
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 20 elements but 'u' holds 12
  call MPI_Bcast(u, product(extents), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  allocate(character(len=minval(extents)) :: word)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 5 elements but 'word' holds 4
  call MPI_Bcast(word, maxval(extents), MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Sizeof(u, bytes, ierr)
  call MPI_Bcast(u, 12 * bytes, MPI_BYTE, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} [mpi-buffer-size]
  call MPI_Bcast(u, 12 * bytes, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine strings(code)
  use mpi
  integer :: code
  character(len=MPI_MAX_ERROR_STRING) :: enough
  character(len=16) :: short
  call MPI_Error_string(code, enough, length, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Error_string may write {{.*}} but 'short' holds 16
  call MPI_Error_string(code, short, length, ierr)
end subroutine

! All of this is right.
module silent
  use mpi
  type :: transfer
    integer :: request = MPI_REQUEST_NULL
  end type
contains
  subroutine renew(values, pending)
    real, allocatable, intent(out) :: values(:)
    type(transfer), intent(out) :: pending
    if (.not. allocated(values)) allocate(values(10))
  end subroutine

  subroutine intent_out()
    real, allocatable :: values(:)
    type(transfer) :: pending
    allocate(values(2))
    pending%request = 5
    call renew(values, pending)
    call MPI_Bcast(values, 10, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
    call MPI_Wait(pending%request, MPI_STATUS_IGNORE, ierr)
  end subroutine

  subroutine handles_in_arrays(table)
    integer :: table(2, 2), made(4), one, other
    do i = 1, 4
      call MPI_Type_contiguous(i, MPI_REAL, made(i), ierr)
    end do
    table = reshape(made, [2, 2])
    call MPI_Type_contiguous(2, MPI_REAL, one, ierr)
    where (table == MPI_DATATYPE_NULL) table = one
    call MPI_Type_contiguous(2, MPI_REAL, other, ierr)
    table(1:1, 1:2) = other
  end subroutine

  subroutine open_ended_common()
    common /scratch/ work(1)
    call MPI_Bcast(work, 100, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine constant_of_another_library(x)
    real(10) :: x
    call MPI_Bcast(x, 1, MPI_REAL10, 0, MPI_COMM_WORLD, ierr)
  end subroutine
end module
