// What broken code may have set is unknown, and the rest survives.
// RUN: not mpi-tidy --dump-ir %s -- %mpich > %t
// RUN: FileCheck %s < %t
// RUN: not mpi-tidy --dump-ir %s -- %mpich -xc++ > %t
// RUN: FileCheck %s < %t

#include <mpi.h>
struct cell { int id; double mass; };
struct bad { missing_t x; int y; };
void describe(MPI_Datatype *type, int flag) {
  MPI_Aint listed[2] = {offsetof(struct cell, id), offsetof(struct cell, mass)};
  // CHECK: Declare<listed: MPI_Aint[2]>
  // CHECK: Overwrite(&listed)
  MPI_Aint unsized[] = {offsetof(struct cell, id), 8};
  MPI_Aint assigned[2];
  int lengths[2] = {1, 1};
  MPI_Datatype types[2] = {MPI_INT, MPI_DOUBLE};
  assigned[0] = offsetof(struct cell, id);
  // CHECK: Call<?>({{.*}}&assigned)
  if (flag)
    assigned[1] = offsetof(struct cell, mass);
  else
    flag = undeclared;
    // CHECK: Call<?>(&flag)
  struct bad b = {1, 2};
  b.y = sizeof b;
  MPI_Type_create_struct(8, lengths, listed, types, type);
  // CHECK: MPI_Type_create_struct(8, {{.*}}&listed
  MPI_Type_create_struct(2, lengths, unsized, types, type);
  // CHECK: MPI_Type_create_struct(2, {{.*}}Unknown(Call<?>(&unsized))
  MPI_Type_commit(type, flag);
  // CHECK: Call<?>(&type, &flag
}
