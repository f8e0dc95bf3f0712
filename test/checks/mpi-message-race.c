// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

static void collect_lists(int rank, int size) {
  if (rank > 0) {
    int *list = calloc(rank, sizeof *list);
    MPI_Send(list, rank, MPI_INT, 0, 1, MPI_COMM_WORLD);
    free(list);
    return;
  }
  for (int i = 1; i < size; i++) {
    MPI_Status status;
    int length;
    MPI_Probe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &length);
    int *list = malloc(length * sizeof *list);
    // CHECK: :[[@LINE+4]]:5: warning: with 3 processes, this receive from any source may take rank 2's message when the probe has found rank 1's; the program goes by the length of the one that was probed
    // CHECK: :[[@LINE-11]]:5: note: rank 2 sends 2 MPI_INT with tag 1 here
    // CHECK: :[[@LINE-12]]:5: note: rank 1 sends 1 MPI_INT with tag 1 here, and nothing makes that arrive first
    // CHECK: :[[@LINE-6]]:5: note: receive from the source and with the tag in this probe's status
    MPI_Recv(list, length, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &status);
    free(list);
  }
}

static double add_up(double part, int tag, int rank, int size) {
  double total = part;
  if (rank > 0)
    MPI_Send(&part, 1, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD);
  for (int i = 1; rank == 0 && i < size; i++) {
    // CHECK: :[[@LINE+3]]:5: warning: with 3 processes, this receive from any source may take rank 1's message before rank 2's; that message is meant for the call at line [[@LINE+19]]
    // CHECK: note: rank 1 sends 1 MPI_DOUBLE with tag 3 here; the order of senders is {{.*}}1, 1
    // CHECK: note: give each phase a tag of its own
    MPI_Recv(&part, 1, MPI_DOUBLE, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    total += part;
  }
  return total;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  collect_lists(rank, size);
  // A tag of its own keeps the first sum apart.
  double charge = add_up(rank, 2, rank, size);
  double mass = add_up(2.0 * rank, 3, rank, size);
  double energy = add_up(0.5 * rank, 3, rank, size);
  MPI_Finalize();
  return charge + mass + energy < 0;
}
