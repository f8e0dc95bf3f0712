// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// Whole programs are in test/engine.

#include <mpi.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int my_rank(void) {
  int rank;
  MPI_Comm_rank(WORLD, &rank);
  return rank;
}

void other_type(int *i, float *f) {
  if (my_rank() == 0)
    MPI_Send(i, 4, MPI_INT, 1, 0, WORLD);
  else if (my_rank() == 1)
    // CHECK: :[[@LINE+2]]:{{.*}} warning: with 2 processes, rank 1 receives MPI_FLOAT here but rank 0 sends MPI_INT
    // CHECK: note: it is sent here
    MPI_Recv(f, 4, MPI_FLOAT, 0, 0, WORLD, IGNORE);
}

void truncated(double *x) {
  if (my_rank() == 0)
    MPI_Send(x, 8, MPI_DOUBLE, 1, 0, WORLD);
  else if (my_rank() == 1)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 has room for 4 MPI_DOUBLE here but rank 0 sends 8 MPI_DOUBLE
    MPI_Recv(x, 4, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
}

void column_too_long(double *x) {
  MPI_Datatype column;
  MPI_Type_vector(5, 1, 5, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  if (my_rank() == 0)
    MPI_Send(x, 1, column, 1, 0, WORLD);
  else if (my_rank() == 1)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 has room for 4 MPI_DOUBLE here but rank 0 sends 5 MPI_DOUBLE
    MPI_Recv(x, 4, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
  MPI_Type_free(&column);
}

void one_sided(int *x, MPI_Win win) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the origin gives MPI_INT but the target takes MPI_FLOAT
  MPI_Put(x, 1, MPI_INT, 1, 0, 1, MPI_FLOAT, win);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the target gives 4 MPI_INT but the origin takes 2 MPI_INT
  MPI_Get(x + 1, 2, MPI_INT, 1, 1, 4, MPI_INT, win);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (my_rank() == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 sends this message with tag 7 to rank 1, which never receives it
    MPI_Send(&argc, 1, MPI_INT, 1, 7, WORLD);
  MPI_Finalize();
}

// Correct code.

void longer_receive(double *x) {
  if (my_rank() == 0)
    MPI_Send(x, 4, MPI_DOUBLE, 1, 0, WORLD);
  else if (my_rank() == 1)
    MPI_Recv(x, 8, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
}

void column_into_row(double *x) {
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  if (my_rank() == 0)
    MPI_Send(x, 1, column, 1, 0, WORLD);
  else if (my_rank() == 1)
    MPI_Recv(x, 4, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
  MPI_Type_free(&column);
}

void packed_and_empty(int *i, float *f, char *bytes) {
  if (my_rank() == 0) {
    MPI_Send(i, 4, MPI_INT, 1, 0, WORLD);
    MPI_Send(i, 0, MPI_INT, 1, 0, WORLD);
  } else if (my_rank() == 1) {
    MPI_Recv(bytes, 64, MPI_PACKED, 0, 0, WORLD, IGNORE);
    MPI_Recv(f, 1, MPI_FLOAT, 0, 0, WORLD, IGNORE);
  }
}

void received_by_the_caller(int *x) {
  if (my_rank() == 0)
    MPI_Send(x, 1, MPI_INT, 1, 0, WORLD);
}

void one_sided_alike(int *x, MPI_Win win) {
  MPI_Put(x, 2, MPI_INT, 1, 0, 1, MPI_2INT, win);
}
