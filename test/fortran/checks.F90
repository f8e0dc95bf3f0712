! The checks that C has too, in Fortran's terms.
! RUN: mkdir -p %t && not mpi-tidy %s > %t/out
! RUN: grep -v '^ ' %t/out | FileCheck %s --implicit-check-not=warning:
! RUN: cp %s %t/fixed.F90 && apply-edits %t/fixed.F90 -- -O2
! RUN: { diff %s %t/fixed.F90 || true; } | sed -n 's/^>/line:/p' \
! RUN:   | FileCheck %s --check-prefix=FIXED --implicit-check-not=line:
! RUN: %mpif90 -fsyntax-only -fallow-argument-mismatch -J %t %t/fixed.F90 -DREPAIRABLE
! RUN: mpi-tidy %t/fixed.F90 -- -DREPAIRABLE

subroutine wrong_kind(comm)
  use mpi_f08
  type(MPI_Comm) :: comm
  double precision :: total
  integer(8) :: cells
  ! CHECK: :[[@LINE+2]]:8: warning: 'total' holds 'double precision' (8 bytes) but the datatype is MPI_REAL (4 bytes) [mpi-type-mismatch]
  ! FIXED: line: call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, comm)
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_REAL, MPI_SUM, comm)
  ! CHECK: :[[@LINE+2]]:8: warning: 'cells' holds 'integer(8)' (8 bytes)
  ! FIXED: line: call MPI_Bcast(cells, datatype=MPI_INTEGER8, count=1, comm=comm, root=0)
  call MPI_Bcast(cells, datatype=MPI_INTEGER, count=1, comm=comm, root=0)
end subroutine

subroutine other_language(n, comm)
  use mpi
  integer :: n, comm
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_INT is a C datatype{{.*}} [mpi-portability]
  ! FIXED: line: call MPI_Bcast(n, 1, MPI_INTEGER, 0, comm, ierr)
  call MPI_Bcast(n, 1, MPI_INT, 0, comm, ierr)
end subroutine

subroutine bytes_as_count(n, comm)
  use mpi
  integer :: n, comm
  real(8) :: fixed(4), sized(n)
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Bcast uses 32 elements but 'fixed' holds 4
  ! FIXED: line: call MPI_Bcast(fixed, size(fixed), MPI_REAL8, 0, comm, ierr)
  call MPI_Bcast(fixed, int(sizeof(fixed)), MPI_REAL8, 0, comm, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: {{.*}} [mpi-buffer-size]
  ! FIXED: line: call MPI_Bcast(sized, size(sized), MPI_REAL8, 0, comm, ierr)
  call MPI_Bcast(sized, int(sizeof(sized)), MPI_REAL8, 0, comm, ierr)
end subroutine

subroutine prefix_sum(comm)
  use mpi
  integer :: comm, np, me, counts(64), displs(64)
  real, allocatable :: mine(:), all(:)
  call MPI_Comm_size(comm, np, ierr)
  call MPI_Comm_rank(comm, me, ierr)
  counts(1:np) = [(i, i = 1, np)]
  displs(1) = 0
  do i = 2, np
    ! FIXED: line: displs(i) = displs(i - 1) + counts(i - 1)
    displs(i) = displs(i - 1) + counts(i)
  end do
  allocate(mine(me + 1), all(sum(counts(1:np))))
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} [mpi-displacements]
  call MPI_Allgatherv(mine, me + 1, MPI_REAL, all, counts, displs, MPI_REAL, comm, ierr)
end subroutine

subroutine in_place(x, comm)
  use mpi
  real :: x(4)
  integer :: comm, me
  call MPI_Comm_rank(comm, me, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: {{.*}} [mpi-buffer-alias]
  ! FIXED: line: call MPI_Scan(MPI_IN_PLACE, x, 4, MPI_REAL, MPI_SUM, comm, ierr)
  call MPI_Scan(x, x, 4, MPI_REAL, MPI_SUM, comm, ierr)
  ! CHECK: :[[@LINE+6]]:8: warning: {{.*}} [mpi-buffer-alias]
  ! FIXED: line: if (me == 0) then
  ! FIXED: line: call MPI_Reduce(MPI_IN_PLACE, x, 4, MPI_REAL, MPI_MAX, 0, comm, ierr)
  ! FIXED: line: else
  ! FIXED: line: call MPI_Reduce(x, x, 4, MPI_REAL, MPI_MAX, 0, comm, ierr)
  ! FIXED: line: end if
  call MPI_Reduce(x, x, 4, MPI_REAL, MPI_MAX, 0, comm, ierr)
end subroutine

subroutine uncommitted(x, comm)
  use mpi
  real :: x(4, 4)
  integer :: comm, row
  ! FIXED: line: call MPI_Type_commit(row, ierr)
  call MPI_Type_vector(4, 1, 4, MPI_REAL, row, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} [mpi-handle-lifetime]
  call MPI_Bcast(x, 1, row, 0, comm, ierr)
  call MPI_Type_free(row, ierr)
end subroutine

subroutine layout(comm)
  use mpi_f08
  type(MPI_Comm) :: comm
  type, bind(c) :: cell
    integer :: id
    double precision :: mass
  end type
  type(cell) :: one
  type(MPI_Datatype) :: record
  ! CHECK: warning: {{.*}} [mpi-struct-layout]
  ! FIXED: line: call MPI_Type_create_struct(2, [1, 1], [0_8, 8_8], [MPI_INTEGER, MPI_REAL8], record)
  call MPI_Type_create_struct(2, [1, 1], [0_8, 4_8], [MPI_INTEGER, MPI_REAL8], record)
  call MPI_Type_commit(record)
  call MPI_Bcast(one, 1, record, 0, comm)
  call MPI_Type_free(record)
end subroutine

subroutine old_name(comm, handler)
  include 'mpif.h'
  integer :: comm, handler
  ! CHECK: :[[@LINE+2]]:8: warning: MPI_Errhandler_set was removed in MPI 3.0{{.*}} [mpi-deprecated]
  ! FIXED: line: call MPI_Comm_set_errhandler(comm, handler, ierr)
  call MPI_ERRHANDLER_SET(comm, handler, ierr)
end subroutine

#ifndef REPAIRABLE
! The new procedure needs a wider integer, so its name alone repairs nothing.
subroutine old_address(x, place)
  include 'mpif.h'
  integer :: place
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Address was removed
  call MPI_Address(x, place, ierr)
end subroutine

subroutine column_major(comm)
  use mpi
  integer :: comm
  real :: x(0:3, 5)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 6 elements but 'x' has 3 left [mpi-buffer-size]
  call MPI_Bcast(x(1, 5), 6, MPI_REAL, 0, comm, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: MPI_Bcast uses 6 elements but 'x(1, :)' holds 5 [mpi-buffer-size]
  call MPI_Bcast(x(1, :), 6, MPI_REAL, 0, comm, ierr)
end subroutine

subroutine entries(comm)
  use mpi
  integer :: comm, dims(2), grid
  dims(1) = 2
  ! CHECK: :[[@LINE+1]]:8: warning: 'ndims' is 2 but entry 2 of 'dims' is never set [mpi-array-length]
  call MPI_Dims_create(4, 2, dims, ierr)
end subroutine

subroutine not_imported(comm)
  use mpi, only: MPI_REAL, MPI_Bcast
  integer :: comm
  real(8) :: x
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}} [mpi-type-mismatch]
  call MPI_Bcast(x, 1, MPI_REAL, 0, comm, ierr)
end subroutine

subroutine descriptor(comm)
  use mpi
  type :: field
    real, allocatable :: values(:)
  end type
  type(field) :: f
  integer :: comm
  allocate(f%values(8))
  ! CHECK: :[[@LINE+1]]:8: warning: {{.*}}'values'{{.*}} [mpi-buffer-deref]
  call MPI_Bcast(f, 8, MPI_REAL, 0, comm, ierr)
end subroutine

subroutine freed_in_flight(comm, request)
  use mpi
  integer :: comm, request
  real, allocatable, asynchronous :: x(:)
  allocate(x(8), source=0.0)
  call MPI_Isend(x, 8, MPI_REAL, 1, 0, comm, request, ierr)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [mpi-buffer-in-flight]
  deallocate(x)
end subroutine
#endif
