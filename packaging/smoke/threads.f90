subroutine share()
  use mpi_f08
  use omp_lib, only: omp_sched_kind
  implicit none
  integer(omp_sched_kind) :: schedule = 1
  call MPI_Bcast(schedule, 1, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD)
end subroutine
