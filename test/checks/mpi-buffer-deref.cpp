// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <array>
#include <memory>
#include <mpi.h>
#include <string>
#include <vector>

void vectorObject(MPI_Comm comm) {
  std::vector<double> v(8);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'buf' is given the 'std::vector<double>' object itself, not its elements
  // FIXED: line: MPI_Send(v.data(), 8,
  MPI_Send(&v, 8, MPI_DOUBLE, 1, 0, comm);
}

void smartPointer(MPI_Comm comm) {
  auto x = std::make_unique<int[]>(8);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'buf' is given the '{{.*}}' object itself, not its elements
  // FIXED: line: MPI_Send(x.get(), 8,
  MPI_Send(&x, 8, MPI_INT, 1, 1, comm);
}

void stringObject(MPI_Comm comm) {
  std::string text = "hello";
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'buf' is given the 'std::string' object itself, not its elements
  // FIXED: line: MPI_Send(text.data(), 5,
  MPI_Send(&text, 5, MPI_CHAR, 1, 2, comm);
}

#ifndef REPAIRABLE
void nested(MPI_Comm comm) {
  std::vector<std::vector<int>> rows(4, std::vector<int>(4));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'buf' is given the 'std::vector<int>' object itself, not its elements
  MPI_Send(rows.data(), 16, MPI_INT, 1, 3, comm);
}

struct Cell {
  int id;
  std::vector<int> neighbours;
};

void ownsMemory(Cell &cell, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'Cell' is transferred as data, but its member 'neighbours' ('std::vector<int>')
  MPI_Send(&cell, sizeof cell, MPI_BYTE, 1, 4, comm);
}
#endif

// Correct code.

void elements(std::vector<double> &v, MPI_Comm comm) {
  std::array<int, 4> a{};
  MPI_Send(&v[0], v.size(), MPI_DOUBLE, 1, 5, comm);
  MPI_Send(&a, 4, MPI_INT, 1, 6, comm);
}
