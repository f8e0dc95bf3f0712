// Functions and globals have the linker's names, and their linkage.
// RUN: mpi-tidy --dump-ir %s -- %mpich -target x86_64-linux-gnu -std=c++17 | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %mpich -target x86_64-linux-gnu -std=c++17 -DBROKEN > %t || true
// RUN: FileCheck %s --check-prefix=BROKEN < %t
#include <mpi.h>

extern "C" int plain(int);
int renamed(int) asm("other_name");
int shared;
static int hidden;
// CHECK-DAG: {{^}}external plain(){{$}}
// CHECK-DAG: {{^}}external renamed() symbol other_name{{$}}
// CHECK-DAG: {{^}}global shared: int = {}
// CHECK-DAG: {{^}}internal global hidden: int symbol _ZL6hidden = {}

namespace grid {
inline int cells = 4;
// CHECK-DAG: {{^}}mergeable global cells: int symbol _ZN4grid5cellsE =

struct Halo {
  Halo();
  ~Halo();
  void exchange() { MPI_Barrier(MPI_COMM_WORLD); }
};
// CHECK-DAG: {{^}}external grid::Halo::Halo() symbol _ZN4grid4HaloC1Ev
// CHECK-DAG: {{^}}external grid::Halo::~Halo() symbol _ZN4grid4HaloD1Ev
// CHECK-DAG: {{^}}mergeable function grid::Halo::exchange({{.*}}) mpi symbol _ZN4grid4Halo8exchangeEv {
} // namespace grid

inline int once() {
  static int first = plain(0);
  return first;
}
// CHECK-DAG: {{^}}mergeable global first: int symbol _ZZ4oncevE5first
// CHECK-DAG: {{^}}mergeable global {{.*}} symbol _ZGVZ4oncevE5first

template <typename T> void send(T) { MPI_Barrier(MPI_COMM_WORLD); }
template <typename T> void unused(T) { MPI_Barrier(MPI_COMM_WORLD); }
// CHECK-DAG: {{^}}mergeable function send<int>({{.*}} symbol _Z4sendIiEvT_ {
// CHECK-DAG: {{^}}function unused({{.*}}) mpi instantiation {

static void helper() {
  grid::Halo().exchange();
  send(shared + hidden++ + grid::cells + once() + renamed(1));
}
// CHECK-DAG: {{^}}internal function helper() mpi symbol _ZL6helperv {

int main() { helper(); }
// CHECK-DAG: {{^}}function main() entry mpi {

#ifdef BROKEN
void invalid(Missing *) { MPI_Barrier(MPI_COMM_WORLD); }
// BROKEN-DAG: {{^}}function invalid({{.*}}) mpi {
// BROKEN-DAG: {{^}}internal function helper() mpi symbol _ZL6helperv {
#endif
