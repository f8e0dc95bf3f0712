// What the engine takes a buffer's elements to be.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// RUN: not mpi-tidy %s -- %openmpi | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

#include <mpi.h>

#include <cstddef>
#include <cstdlib>
#include <typeinfo>
#include <vector>

#define WORLD MPI_COMM_WORLD

template <class T> void share(T *value) {
  if (typeid(T) == typeid(double))
    MPI_Bcast(value, 1, MPI_DOUBLE, 0, WORLD);
  else if (typeid(*value) != typeid(float))
    MPI_Bcast(value, 1, MPI_INT, 0, WORLD);
}
void dispatch_on_typeid(double *a, int *b, float *c) {
  share(a);
  share(b);
  share(c);
}

enum class Cell : unsigned char { Fluid, Wall };
void an_enumeration_is_no_raw_storage() {
  std::vector<std::byte> raw(64);
  std::vector<Cell> cells(64);
  MPI_Bcast(raw.data(), 4, MPI_INT, 0, WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cells' holds 'Cell' (1 byte) but the datatype is MPI_INT
  MPI_Bcast(cells.data(), 4, MPI_INT, 0, WORLD);
}

void one_allocation_two_types(int n) {
  double *work = static_cast<double *>(std::malloc(n * 12));
  int *index = reinterpret_cast<int *>(work + n);
  MPI_Bcast(work, n, MPI_DOUBLE, 0, WORLD);
  MPI_Bcast(index, n, MPI_INT, 0, WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Bcast uses n + 1 elements but 'index' has n left
  MPI_Bcast(index, n + 1, MPI_INT, 0, WORLD);
}

struct Sample {
  int id;
  double mass;
};
void address_of_a_parameter_cut(Sample *s, MPI_Datatype *made) {
  int lengths[2] = {1, 1};
  MPI_Datatype types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Aint start, mass;
  MPI_Get_address(s, &start);
  MPI_Get_address(&s->mass, &mass);
  int base = start;
  MPI_Aint offsets[2] = {0, mass - base};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a displacement is computed from an address that was cut
  MPI_Type_create_struct(2, lengths, offsets, types, made);
}

void base_subtracted_from_itself_first() {
  Sample s;
  int lengths[2] = {1, 1};
  MPI_Datatype made, types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Aint offsets[2];
  MPI_Get_address(&s.id, &offsets[0]);
  MPI_Get_address(&s.mass, &offsets[1]);
  for (int i = 0; i < 2; i++)
    offsets[i] -= offsets[0];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the displacement of block 1 is an absolute address
  MPI_Type_create_struct(2, lengths, offsets, types, &made);
  MPI_Type_commit(&made);
  MPI_Bcast(&s, 1, made, 0, WORLD);
  MPI_Type_free(&made);
}

void an_empty_datatype_fits_anything(int *data) {
  MPI_Datatype empty;
  MPI_Type_indexed(0, data, data, MPI_DOUBLE, &empty);
  MPI_Type_commit(&empty);
  MPI_Bcast(data, 1, empty, 0, WORLD);
  MPI_Type_free(&empty);
}

void one_character_for_each_int(int mine, int *all) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'all' holds 'int' (4 bytes) but the datatype is MPI_CHAR
  MPI_Allgather(&mine, 1, MPI_INT, all, 1, MPI_CHAR, WORLD);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: this is the size of the handle MPI_DOUBLE
void *no_call_in_sight(int n) { return std::malloc(n * sizeof(MPI_DOUBLE)); }

void fortran_integers(MPI_Fint *values) {
  MPI_Send(values, 1, MPI_INTEGER, 1, 0, WORLD);
}

void reads_the_tag_limit(int *value) {
  int *limit, found;
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &limit, &found);
  if (*limit > 50000)
    MPI_Send(value, 1, MPI_INT, 1, 50000, WORLD);
}
