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

subroutine defaults()
  use mpi
  type :: limits
    integer :: count = 6
  end type
  type :: mesh
    type(limits) :: most
    real, allocatable :: x(:)
  end type
  type(mesh) :: m
  real :: few(4)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 6 elements but 'few' holds 4
  call MPI_Bcast(few, m%most%count, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} is null but MPI_Recv may write data there
  call MPI_Recv(m%x, 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
end subroutine

subroutine integers()
  use mpi
  integer :: a(4), k, n
  real :: x(2)
  k = 5
  n = 11
  forall (i = 1:4) a(i) = 2 * i
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 6 elements
  call MPI_Bcast(x, a(3), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 22 elements
  call MPI_Bcast(x, ishft(k, 2) + ishft(k, -1), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 3 elements
  call MPI_Bcast(x, ceiling(real(n) / k), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  if (btest(k, 1) .or. any(a > 8) .or. .not. all(a > 1)) return
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 3 elements
  call MPI_Bcast(x, count(a > 2), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine assigned_shapes(v)
  use mpi
  real :: v(6)
  real, allocatable :: u(:, :), t(:, :)
  character(:), allocatable :: word
  u = reshape(v, [2, 3])
  t = transpose(u)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 4 elements but 't' has 3 left
  call MPI_Bcast(t(1, 2), 4, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  word = 'none'
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 9 elements but 'word' holds 4
  call MPI_Bcast(word, 9, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine copies_in_flight(word)
  use mpi
  character(8) :: word
  integer :: request
  integer, allocatable, asynchronous :: queue(:)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} while MPI_Isend may still read it
  call MPI_Isend(trim(word), 2, MPI_CHARACTER, 1, 0, MPI_COMM_WORLD, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  queue = [1, 2]
  call MPI_Isend(queue, 2, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
  ! CHECK: :[[@LINE+1]]:3: warning: 'queue' is written while MPI_Isend
  queue = [queue, 3]
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
end subroutine

module split
  use mpi
  interface
    module subroutine known(x)
      real(8) :: x(:, :)
    end subroutine
    module subroutine guessed(x)
      use absent
      real(wp) :: x
    end subroutine
  end interface
end module

submodule (split) bodies
contains
  module procedure known
    ! CHECK: :[[@LINE+1]]:10: warning: 'x' holds 'real(8)'
    call MPI_Bcast(x, size(x), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  end procedure
  module procedure guessed
    call MPI_Bcast(x, 1, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr)
  end procedure
end submodule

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

  subroutine other_precision(x)
    real(8) :: x
    if (epsilon(x) > 1d-10) call MPI_Bcast(x, 1, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine shifted_by_forall()
    integer :: a(3)
    real :: x(2)
    a = [9, 2, 9]
    forall (i = 2:3) a(i) = a(i - 1)
    call MPI_Bcast(x, a(3), MPI_REAL, 0, MPI_COMM_WORLD, ierr)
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
