// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich

#include <mpi.h>

void renamed(int *x, MPI_Aint *address, MPI_Datatype *type, int *key) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Address was removed in MPI 3.0; use MPI_Get_address
  // FIXED: line: MPI_Get_address(x, address);
  MPI_Address(x, address);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Type_hvector was removed in MPI 3.0; use MPI_Type_create_hvector
  // FIXED: line: MPI_Type_create_hvector(2, 1, 16, MPI_INT, type);
  MPI_Type_hvector(2, 1, 16, MPI_INT, type);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: MPI_Keyval_create is deprecated since MPI 2.0; use MPI_Comm_create_keyval
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_NULL_COPY_FN is deprecated since MPI 2.0; use MPI_COMM_NULL_COPY_FN
  // FIXED: line: MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, key, x);
  MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, key, x);
}

#ifndef REPAIRABLE
MPI_Datatype needs_more_than_a_name(MPI_Aint *extent) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Type_extent was removed in MPI 3.0; use MPI_Type_get_extent
  MPI_Type_extent(MPI_INT, extent);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_UB was removed in MPI 3.0; use MPI_Type_create_resized
  return MPI_UB;
}

#define ADDRESS(x, address) MPI_Address(x, address)
void in_macro(int *x, MPI_Aint *address) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Address was removed in MPI 3.0
  ADDRESS(x, address);
}
#endif

// Libraries in common use still lack the replacements for these.
void retired_lately(MPI_Info info, char *value, int *found, MPI_Count *size) {
  MPI_Info_get(info, "key", 8, value, found);
  MPI_Type_size_x(MPI_INT, size);
}
