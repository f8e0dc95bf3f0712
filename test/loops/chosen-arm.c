// An option that is not given leaves its default, however many words the loop reads.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  struct {
    int small;
  } options = {0};
  int data[4] = {0};
  MPI_Init(&argc, &argv);
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "--small"))
      options.small = 1;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  // CHECK: note: when the option "--small" is not given
  MPI_Bcast(data, 8 - 4 * options.small, MPI_INT, 0, MPI_COMM_WORLD);
  return MPI_Finalize();
}
