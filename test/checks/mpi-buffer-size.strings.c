// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

void values(MPI_Info info, int length) {
  char small[8], longest[MPI_MAX_INFO_VAL];
  int found;
  MPI_Info_get(info, "key", sizeof small - 1, small, &found);
  MPI_Info_get(info, "key", MPI_MAX_INFO_VAL, longest, &found);
  MPI_Info_get(info, "key", length, malloc(length + 1), &found);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Info_get may write 8 characters and a terminator but 'small' holds 8
  MPI_Info_get(info, "key", sizeof small, small, &found);
  char *exact = malloc(length);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Info_get may write {{.*}} and a terminator but 'exact' holds
  MPI_Info_get(info, "key", length, exact, &found);
}

void length_by_reference(void) {
  char name[16];
  int length = sizeof name, none = 0, n;
  MPI_T_category_get_info(0, name, &length, NULL, &none, &n, &n, &n);
  length = 64;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_T_category_get_info may write 64 characters but 'name' holds 16
  MPI_T_category_get_info(0, name, &length, NULL, NULL, &n, &n, &n);
}
