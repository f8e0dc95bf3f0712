// The length of a list varies if any function sums it.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#include <vector>

struct Swarm {
  long count() const;
  void wait() const;
  void waitForKinds() const;

  MPI_Comm comm;
  std::vector<double> masses;
  std::vector<int> kinds;
};

long Swarm::count() const {
  long own = masses.size(), total;
  MPI_Allreduce(&own, &total, 1, MPI_LONG, MPI_SUM, comm);
  return total;
}

void Swarm::wait() const {
  if (masses.empty())
    return;
  // CHECK: :[[@LINE+1]]:3: warning: only some ranks may call this MPI_Barrier
  MPI_Barrier(comm);
}

void Swarm::waitForKinds() const {
  if (!kinds.empty())
    MPI_Barrier(comm);
}
