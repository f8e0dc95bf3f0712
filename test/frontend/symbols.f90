! Procedures and static storage have gfortran's names, and a call of an external
! procedure keeps its callee and the positions of its arguments.
! REQUIRES: fortran
! RUN: mpi-tidy --dump-ir %s -- | FileCheck %s
module grid
  integer :: cells
  integer, bind(c, name="Grid_Rows") :: rows
! CHECK-DAG: {{^}}global cells: integer symbol __grid_MOD_cells
! CHECK-DAG: {{^}}global rows: integer symbol Grid_Rows
  interface
    module subroutine later()
    end subroutine
    module subroutine elsewhere()
    end subroutine
  end interface
! CHECK-DAG: {{^}}function later() mpi symbol __grid_MOD_later
contains
  subroutine exchange()
    use mpi
    integer ierr
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
    call elsewhere()
    cells = rows
  end subroutine
! CHECK-DAG: {{^}}function exchange() mpi symbol __grid_MOD_exchange {
! CHECK-DAG: {{^}}external elsewhere() symbol __grid_MOD_elsewhere
end module

submodule (grid) halo
  integer :: depth
! CHECK-DAG: {{^}}global depth: integer symbol __grid.halo_MOD_depth
contains
  module subroutine later()
    use mpi
    call MPI_Barrier(depth, ierr)
  end subroutine
end submodule

subroutine Setup(callback)
  use grid
  external callback
  interface
    subroutine tune(a, b, c) bind(c)
      integer, optional :: a, b, c
    end subroutine
  end interface
  integer, save :: calls
  common /sizes/ nx
  common ny
! CHECK-DAG: {{^}}function Setup({{.*}}) mpi symbol setup_ {
! CHECK-DAG: {{^}}internal global calls: integer{{$}}
! CHECK-DAG: {{^}}mergeable global /sizes/: {{.*}} symbol sizes_
! CHECK-DAG: {{^}}mergeable global //: {{.*}} symbol __BLNK__
  calls = nx + ny
  call exchange()
  call report('text', 1.5, calls)
! CHECK-DAG: Call<report>("text", &%{{[0-9]+}}, &calls, 4)
! CHECK-DAG: {{^}}external report() symbol report_
  call tune(c=calls, a=cells)
! CHECK-DAG: Call<tune>(&cells, 0, &calls)
! CHECK-DAG: {{^}}external tune(){{$}}
  call callback(calls)
! CHECK-DAG: Call<?>(&calls)
end subroutine

program demo
  use grid
  call inner()
contains
  subroutine inner()
    call exchange()
  end subroutine
! CHECK-DAG: {{^}}internal function demo() entry mpi symbol MAIN__ {
! CHECK-DAG: {{^}}internal function inner() mpi {
end program
