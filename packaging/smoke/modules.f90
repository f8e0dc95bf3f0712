program modules
  use iso_c_binding, only: c_int
  use iso_fortran_env, only: real64
  use mpi_f08
  implicit none
  integer(c_int), parameter :: n = 4
  real(real64) :: values(n)
  call MPI_Init()
  values = 1
  call MPI_Bcast(values, n, MPI_INTEGER, 0, MPI_COMM_WORLD)
  call MPI_Finalize()
end program
