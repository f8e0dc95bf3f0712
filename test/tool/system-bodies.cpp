// A user's template is checked even if only the standard library uses it.
// RUN: exits 1 mpi-tidy %s -- -std=c++17 | grep warning: | FileCheck %s

#include <deque>
#include <list>
#include <map>
#include <mpi.h>
#include <unordered_map>
#include <vector>

#define SHARED(Name)                                                           \
  template <class T> struct Name {                                             \
    Name() { MPI_Bcast(&x, 1, MPI_INT, 0, MPI_COMM_WORLD); }                   \
    T x;                                                                       \
  }

SHARED(InVector); // CHECK: :[[@LINE]]:{{.*}} [mpi-type-mismatch]
SHARED(InList);   // CHECK: :[[@LINE]]:{{.*}} [mpi-type-mismatch]
SHARED(InDeque);  // CHECK: :[[@LINE]]:{{.*}} [mpi-type-mismatch]
SHARED(InMap);    // CHECK: :[[@LINE]]:{{.*}} [mpi-type-mismatch]
SHARED(InTable);  // CHECK: :[[@LINE]]:{{.*}} [mpi-type-mismatch]

void make() {
  std::vector<InVector<double>>().emplace_back();
  std::list<InList<double>>(1);
  std::deque<InDeque<double>>(1);
  std::map<int, InMap<double>>()[0];
  std::unordered_map<int, InTable<double>>()[0];
}
