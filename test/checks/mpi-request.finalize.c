// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static MPI_Request pending;

static int drain(MPI_Comm comm, int key, void *value, void *extra) {
  return MPI_Wait(&pending, MPI_STATUS_IGNORE);
}

static void start_with(MPI_Comm_delete_attr_function *callback) {
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

void completed_by_callback(void) {
  start_with(drain);
  MPI_Ibarrier(WORLD, &pending);
  MPI_Finalize();
}

void no_callback(void) {
  start_with(MPI_COMM_NULL_DELETE_FN);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is not completed before MPI_Finalize
  MPI_Ibarrier(WORLD, &pending);
  MPI_Finalize();
}

void out_of_the_callbacks_reach(void) {
  MPI_Request own;
  start_with(drain);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is not completed before MPI_Finalize
  MPI_Ibarrier(WORLD, &own);
  MPI_Finalize();
}

void generalized(MPI_Request request) {
  MPI_Request copy = request;
  MPI_Request_free(&request);
  MPI_Grequest_complete(copy);
}

#if MPI_VERSION >= 4
void of_a_session(MPI_Session *session, MPI_Group group) {
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, session);
  MPI_Comm comm, copy;
  MPI_Request request;
  MPI_Comm_create_from_group(group, "tag", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
  MPI_Comm_dup(comm, &copy);
  MPI_Ibarrier(copy, &request);
  MPI_Finalize();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
#endif
