! REQUIRES: fortran
! RUN: not mpi-tidy --checks='-*,mpi-noncontiguous-buffer' %s | grep -v '^ ' \
! RUN:   | FileCheck %s --implicit-check-not=warning:

subroutine sections(comm, req, win)
  use mpi
  integer :: comm, req, win
  real, save :: x(8, 10, 3), v(0:9)
  ! CHECK: :[[@LINE+2]]:8: warning: 'x(2:5, 6:8, 1)' is not contiguous, so MPI_Isend gets a temporary copy
  ! CHECK: note: {{.*}} MPI_Type_create_subarray(3, [8, 10, 3], [4, 3, 1], [1, 5, 0], MPI_ORDER_FORTRAN, ...)
  call MPI_Isend(x(2:5, 6:8, 1), 12, MPI_REAL, 1, 0, comm, req, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: 'v(::2)' is not contiguous, so MPI_Recv_init
  ! CHECK: note: use a contiguous array
  call MPI_Recv_init(v(::2), 5, MPI_REAL, 1, 0, comm, req, ierr)
  ! CHECK: :[[@LINE+1]]:8: warning: 'x(1, :, 2)' is not contiguous, so MPI_Put
  call MPI_Put(x(1, :, 2), 10, MPI_REAL, 1, 0_MPI_ADDRESS_KIND, 10, MPI_REAL, win, ierr)

  call MPI_Send(x(2:5, 6:8, 1), 12, MPI_REAL, 1, 0, comm, ierr)
  call MPI_Isend(x(:, 6:8, 1), 24, MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(x(1:8, 1:10, 2:3), 160, MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(x(2:5, 6:6, 1), 4, MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(x(1, :, 2), 10, MPI_REAL, MPI_PROC_NULL, 0, comm, req, ierr)
end subroutine

subroutine unknown_extents(u, w, a, nx, ny, ld, comm, req)
  use mpi
  integer :: comm, req
  real :: u(0:nx + 1, 0:ny + 1), w(ld, ny), a(:, :)
  ! CHECK: :[[@LINE+2]]:8: warning: 'u(1:nx, 1:ny)' is not contiguous
  ! CHECK: note: {{.*}}(2, [nx+2, ny+2], [nx, ny], [1, 1], MPI_ORDER_FORTRAN
  call MPI_Isend(u(1:nx, 1:ny), nx * ny, MPI_REAL, 1, 0, comm, req, ierr)
  ! CHECK: :[[@LINE+2]]:8: warning: 'a(1, :)' is not contiguous
  ! CHECK: note: {{.*}}(2, [size(a,1), size(a,2)], [1, size(a,2)], [0, 0], MPI_ORDER_FORTRAN
  call MPI_Isend(a(1, :), size(a, 2), MPI_REAL, 1, 0, comm, req, ierr)

  ! Each of these may have no gaps.
  call MPI_Isend(w(1:nx, :), nx * ny, MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(u(1:nx, 1:ld), nx * ld, MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(a, size(a), MPI_REAL, 1, 0, comm, req, ierr)
  call MPI_Isend(a(:, 2), size(a, 1), MPI_REAL, 1, 0, comm, req, ierr)
end subroutine

module wrappers
  use mpi
contains
  subroutine post(values, req)
    real :: values(:)
    integer :: req
    ! CHECK: :[[@LINE+2]]:10: warning: 'values' is not contiguous
    ! CHECK: note: called from here
    call MPI_Irecv(values, size(values), MPI_REAL, 1, 0, MPI_COMM_WORLD, req, ierr)
  end subroutine

  ! The caller's copy outlives the request.
  subroutine exchange(values)
    real :: values(4)
    integer :: req
    call MPI_Irecv(values, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, req, ierr)
    call MPI_Wait(req, MPI_STATUS_IGNORE, ierr)
  end subroutine

  subroutine caller(req)
    real, save :: x(4, 4)
    integer :: req
    call exchange(x(1, :))
    call post(x(2, :), req)
  end subroutine
end module

subroutine components(comm, req)
  use mpi_f08
  type(MPI_Comm) :: comm
  type(MPI_Request) :: req
  type :: particle
    real :: mass, charge
  end type
  type(particle), save :: all(6)
  ! CHECK: :[[@LINE+1]]:8: warning: 'all%mass' is not contiguous, so MPI_Isend works only where MPI_SUBARRAYS_SUPPORTED is true
  call MPI_Isend(all%mass, 6, MPI_REAL, 1, 0, comm, req)
end subroutine
