// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>

// CHECK: :[[@LINE+1]]:{{.*}} warning: MPI::Intracomm was removed in MPI 3.0; use the C binding
void share(MPI::Intracomm &comm,
           int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI::Comm::Bcast was removed
  comm.Bcast(x, 1, MPI::INT, 0);
}

template <typename T> double never_instantiated() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI::Wtime was removed
  return MPI::Wtime();
}

void unqualified() {
  using namespace MPI;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI::Finalize was removed
  Finalize();
}

namespace mine::MPI {
void Init();
}
namespace MPI {
void added_by_the_program();
}

void own_names() {
  mine::MPI::Init();
  MPI::added_by_the_program();
}
