! Correct code that could be taken for wrong. It is linted, then run.
! RUN: mpi-tidy --checks='*' %s 2>&1 | FileCheck %s
! RUN: mkdir -p %t && %mpif90 -fallow-argument-mismatch -J %t %s -o %t/program && %mpiexec -n 3 %t/program
! CHECK: 0 findings in 1 file (1 with MPI calls){{$}}

module grid
  use mpi
  implicit none
  integer, parameter :: wp = kind(1d0), real_type = MPI_DOUBLE_PRECISION
  integer, parameter :: nobody = MPI_PROC_NULL
  integer :: me, np, ierr
  type :: halo
    real(wp), allocatable :: cells(:, :)
    integer :: requests(2) = MPI_REQUEST_NULL
  contains
    procedure :: finish
  end type
  interface share
    module procedure share_integers, share_reals
  end interface
contains
  subroutine share_integers(values, root)
    integer, intent(inout) :: values(:)
    integer, intent(in), optional :: root
    integer :: from
    from = 0
    if (present(root)) from = root
    call MPI_Bcast(values, size(values), MPI_INTEGER, from, MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine share_reals(values)
    real(wp), intent(inout) :: values(:, :)
    call MPI_Bcast(values, size(values), real_type, 0, MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine share_text(text)
    character(*), intent(inout) :: text
    call MPI_Bcast(text, len(text), MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr)
  end subroutine

  subroutine start(h, n)
    type(halo), intent(inout), asynchronous :: h
    integer, intent(in) :: n
    allocate(h%cells(n, 0:n + 1), source=0.0_wp)
    call MPI_Irecv(h%cells(:, 0), n, real_type, merge(me - 1, nobody, me > 0), 1, &
                   MPI_COMM_WORLD, h%requests(1), ierr)
    call MPI_Isend(h%cells(1:n, n:n), n, real_type, merge(me + 1, nobody, me < np - 1), 1, &
                   MPI_COMM_WORLD, h%requests(2), ierr)
    h%cells(2:n - 1, 2:n - 1) = 1
  end subroutine

  subroutine finish(h)
    class(halo), intent(inout) :: h
    call MPI_Waitall(2, h%requests, MPI_STATUSES_IGNORE, ierr)
  end subroutine
end module

subroutine settings()
  include 'mpif.h'
  common /options/ first, second, third, steps
  integer steps
  dimension pair(2), work(4), iwork(4)
  equivalence (work, iwork)
  data pair /1.0, 2.0/
  ! One count may cover the neighbours in a common block.
  call MPI_Bcast(first, 3, MPI_REAL, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(work, 4, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(pair, 1, MPI_COMPLEX, 0, MPI_COMM_WORLD, ierr)
  n = 0
10 n = n + 1
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  if (n - 3) 10, 20, 20
20 continue
end subroutine

program idioms
  use grid
  use iso_c_binding, only: c_int
  implicit none
  integer, allocatable :: counts(:), displs(:), gathered(:), mine(:)
  integer, target :: table(4, 4)
  integer, pointer :: row(:)
  integer(c_int) :: flag
  integer :: i, length, statuses(MPI_STATUS_SIZE, 2), requests(2)
  character(len=12) :: title
  character(len=MPI_MAX_PROCESSOR_NAME) :: host
  character(:), allocatable :: word
  real(wp) :: field(3, 5)
  type(halo) :: h

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, np, ierr)
  call MPI_Get_processor_name(host, length, ierr)

  counts = [(i, i = 1, np)]
  allocate(displs(0:np - 1))
  displs(0) = 0
  do i = 1, np - 1
    displs(i) = displs(i - 1) + counts(i)
  end do
  allocate(gathered(sum(counts)))
  mine = [(me, i = 0, me)]
  call MPI_Allgatherv(mine, size(mine), MPI_INTEGER, gathered, counts, displs, MPI_INTEGER, &
                      MPI_COMM_WORLD, ierr)
  mine = [mine, 7]
  call MPI_Bcast(mine, 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)

  table = me
  field = me
  row => table(2, :)
  call share(row)
  call share(table(:, 1), root=np - 1)
  call share(field(1:2, :))
  call MPI_Allreduce(table(1, :), table(3, :), 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
  title = 'idioms'
  call share_text(title(1:6))
  word = 'abc'
  word = word // 'def'
  call MPI_Bcast(word, 6, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierr)
  flag = 1
  call MPI_Bcast(flag, 1, MPI_INT, 0, MPI_COMM_WORLD, ierr)

  call start(h, 4)
  call h%finish()
  call settings()

  requests = MPI_REQUEST_NULL
  select case (me)
  case (0)
    call MPI_Isend(table(:, 2:3), 8, MPI_INTEGER, 1, 5, MPI_COMM_WORLD, requests(1), ierr)
  case (1)
    call receive(8)
  end select
  call MPI_Waitall(size(requests), requests, statuses, ierr)
  associate (last => table(:, 4))
    call MPI_Bcast(last, size(last), MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  end associate
  call MPI_Finalize(ierr)
  if (any(table(:, 4) /= 0 .and. table(:, 4) /= gathered(1) + np * (np - 1) / 2)) stop 'wrong'
contains
  subroutine receive(n)
    integer, intent(in) :: n
    integer :: scratch(n)
    call MPI_Recv(scratch, n, MPI_INTEGER, 0, 5, MPI_COMM_WORLD, statuses(:, 1), ierr)
  end subroutine
end program
