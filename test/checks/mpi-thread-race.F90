! REQUIRES: fortran
! RUN: %diagnose -fopenmp
! RUN: mpi-tidy --checks='mpi-*,-mpi-thread-race' %s -- -fopenmp
! RUN: mpi-tidy %s -- -fno-openmp
module work
  use mpi
  !$ use omp_lib
  implicit none
  integer :: scratch
  !$omp threadprivate(scratch)
contains
  subroutine reduce_layers(x, n, comm)
    integer :: n, comm, i, ierr
    real(8) :: x(n)
    !$omp parallel do private(ierr)
    do i = 1, n
      ! CHECK: :[[@LINE+2]]:12: warning: threads call MPI_Allreduce on the communicator 'comm' in no fixed order
      ! CHECK: :[[@LINE-3]]:5: note: the threads of the team share the iterations of this loop
      call MPI_Allreduce(MPI_IN_PLACE, x(i), 1, MPI_DOUBLE_PRECISION, MPI_SUM, comm, ierr)
    end do
  end subroutine

  subroutine send_early(halo, n, comm)
    integer :: n, comm, i, ierr
    real(8) :: halo(n)
    !$omp parallel default(shared) &
    !$omp private(i)
    !$omp do
    do i = 1, n
      halo(i) = i
    end do
    !$omp end do nowait
    !$omp master
    ! CHECK: :[[@LINE+1]]:10: warning: MPI_Send reads the buffer 'halo' while another thread writes it
    call MPI_Send(halo, n, MPI_DOUBLE_PRECISION, 0, 0, comm, ierr)
    !$omp end master
    !$omp end parallel
  end subroutine

  subroutine left_halo(u, v, n, comm)
    integer :: n, comm, i, ierr
    real(8) :: u(0:n), v(n)
    !$omp parallel
    !$omp master
    call MPI_Recv(u(0), 1, MPI_DOUBLE_PRECISION, 0, 0, comm, MPI_STATUS_IGNORE, ierr)
    !$omp end master
    !$omp do schedule(static, 4)
    do i = 1, n
      v(i) = u(i - 1)
    end do
    !$omp master
    ! CHECK: :[[@LINE+1]]:10: warning: MPI_Recv writes the buffer 'u' while another thread reads it
    call MPI_Recv(u(0), 1, MPI_DOUBLE_PRECISION, 0, 0, comm, MPI_STATUS_IGNORE, ierr)
    !$omp end master
    !$omp do schedule(dynamic)
    do i = 1, n
      v(i) = u(i - 1)
    end do
    !$omp end parallel
  end subroutine

  subroutine send_sum(u, n, comm)
    integer :: n, comm, i, ierr
    real(8) :: u(n), total
    total = 0
    !$omp parallel
    !$omp do reduction(+:total)
    do i = 1, n
      total = total + u(i)
    end do
    !$omp end do nowait
    !$omp master
    ! CHECK: :[[@LINE+2]]:10: warning: MPI_Send reads the buffer 'total' while another thread writes it
    ! CHECK: :[[@LINE-7]]:5: note: remove the 'nowait'
    call MPI_Send(total, 1, MPI_DOUBLE_PRECISION, 0, 0, comm, ierr)
    !$omp end master
    !$omp end parallel
  end subroutine

  subroutine send_in_phases(halo, n, comm)
    integer :: n, comm, i, ierr
    real(8) :: halo(n)
    !$omp parallel
    !$omp do
    do i = 1, n
      halo(i) = i
    end do
    !$omp single
    call MPI_Bcast(halo, n, MPI_DOUBLE_PRECISION, 0, comm, ierr)
    !$omp end single
    !$omp workshare
    halo = 2 * halo
    !$omp end workshare
    !$ if (omp_get_thread_num() == 0) then
    call MPI_Send(halo, n, MPI_DOUBLE_PRECISION, 0, 0, comm, ierr)
    !$ end if
    !$omp end parallel
  end subroutine

  subroutine keep_copies(comm)
    integer :: comm, got, i, ierr
    real(8), allocatable :: row(:)
    allocate(row(4))
    !$omp parallel private(got, row, ierr)
    call MPI_Recv(got, 1, MPI_INTEGER, 0, 0, comm, MPI_STATUS_IGNORE, ierr)
    call MPI_Recv(row, 4, MPI_DOUBLE_PRECISION, 0, 1, comm, MPI_STATUS_IGNORE, ierr)
    call MPI_Recv(scratch, 1, MPI_INTEGER, 0, 2, comm, MPI_STATUS_IGNORE, ierr)
    do i = 1, 2
      call MPI_Send(i, 1, MPI_INTEGER, 0, 3, comm, ierr)
    end do
    !$omp end parallel
  end subroutine

  subroutine tasks(comm)
    integer :: comm, first, second, ierr
    !$omp parallel
    !$omp single
    !$omp task depend(out: first)
    call MPI_Bcast(first, 1, MPI_INTEGER, 0, comm, ierr)
    !$omp end task
    !$omp task depend(in: first)
    second = first
    !$omp end task
    ! CHECK: :[[@LINE+1]]:10: warning: MPI_Send reads the buffer 'second' while another thread writes it
    call MPI_Send(second, 1, MPI_INTEGER, 0, 1, comm, ierr)
    !$omp end single
    !$omp end parallel
  end subroutine

  subroutine sections(comm)
    integer :: comm, got, ierr
    !$omp parallel sections
    !$omp critical (inbox)
    call MPI_Recv(got, 1, MPI_INTEGER, 0, 0, comm, MPI_STATUS_IGNORE, ierr)
    !$omp end critical (inbox)
    !$omp section
    !$omp critical (inbox)
    call MPI_Recv(got, 1, MPI_INTEGER, 0, 1, comm, MPI_STATUS_IGNORE, ierr)
    !$omp end critical (inbox)
    !$omp end parallel sections
  end subroutine
end module
