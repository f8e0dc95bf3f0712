// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>

struct Copy {
  MPI_Comm comm;
  Copy() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Comm_free is called after MPI_Finalize
  // CHECK: note: MPI is finalized here
  ~Copy() { MPI_Comm_free(&comm); }
};

struct Careful {
  MPI_Comm comm;
  Careful() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  ~Careful() {
    int over;
    MPI_Finalized(&over);
    if (!over)
      MPI_Comm_free(&comm);
  }
};

struct Scoped {
  MPI_Comm comm;
  Scoped() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  ~Scoped() { MPI_Comm_free(&comm); }
};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Copy late;
  Careful careful;
  {
    Scoped scoped;
    MPI_Barrier(scoped.comm);
  }
  MPI_Finalize();
}
