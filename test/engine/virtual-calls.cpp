// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <memory>
#include <mpi.h>

struct Step {
  virtual ~Step() = default;
  virtual void run() { MPI_Barrier(MPI_COMM_WORLD); }
};

struct Owner : Step {
  MPI_Comm comm;
  Owner() { MPI_Comm_dup(MPI_COMM_WORLD, &comm); }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Comm_free is called after MPI_Finalize
  ~Owner() override { MPI_Comm_free(&comm); }
};

struct Named {
  virtual const char *name() { return "idle"; }
};

// Its second base is not followed, so it must not be taken for a plain Step.
struct Idle : Named, Step {
  void run() override {}
};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Idle idle;
  Step &step = idle;
  if (rank == 0)
    step.run();
  std::unique_ptr<Step> late = std::make_unique<Owner>();
  MPI_Finalize();
}
