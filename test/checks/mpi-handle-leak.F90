! REQUIRES: fortran
! RUN: %diagnose

module grids
  use mpi
  implicit none
  integer :: kept
  type team
    integer :: comm
    integer, allocatable :: members(:)
  end type
contains
  subroutine size_of(group, n)
    integer :: group, n, ierr
    call MPI_Group_size(group, n, ierr)
  end subroutine

  subroutine release(group)
    integer :: group, ierr
    call MPI_Group_free(group, ierr)
  end subroutine

  subroutine count_members(comm, n, wanted)
    integer :: comm, n, ierr, lost, freed, stored
    logical :: wanted
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: the group 'lost' is never freed, and its handle is lost when 'count_members' returns
    if (wanted) call MPI_Comm_group(comm, lost, ierr)
    if (ierr /= 0) return
    if (wanted) call size_of(lost, n)
    call MPI_Comm_group(comm, freed, ierr)
    if (ierr /= 0) return
    call size_of(freed, n)
    call release(freed)
    call MPI_Comm_group(comm, stored, ierr)
    kept = stored
  end subroutine

  subroutine send_rows(x, n, comm)
    integer :: x(*), n, comm, ierr, row
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'row' is freed on some paths only
    call MPI_Type_contiguous(4, MPI_INTEGER, row, ierr)
    if (ierr /= 0) return
    call MPI_Type_commit(row, ierr)
    if (n == 0) return
    call MPI_Send(x, n, row, 1, 0, comm, ierr)
    call MPI_Type_free(row, ierr)
  end subroutine

  subroutine constructed(made, comm)
    type(team) :: made
    integer :: comm, copy, ierr
    call MPI_Comm_dup(comm, copy, ierr)
    call MPI_Barrier(copy, ierr)
    made = team(copy, null())
  end subroutine
end module
