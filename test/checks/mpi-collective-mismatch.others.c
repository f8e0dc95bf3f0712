// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

void log_line(const char *);

static int my_rank(void) {
  int rank;
  MPI_Comm_rank(WORLD, &rank);
  log_line("asked");
  return rank;
}

void accepts(const char *port, MPI_Comm *other) {
  if (my_rank() == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}rank 0 calls {{.*}}MPI_Comm_accept
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, other);
}

void connects_alone(const char *port, MPI_Comm *other) {
  if (my_rank() == 0)
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, other);
}

void splits(MPI_Comm *part) {
  if (my_rank() != 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}MPI_Comm_split
    MPI_Comm_split(WORLD, 0, 0, part);
}

void writes(int *x) {
  MPI_File file;
  int rank = my_rank();
  MPI_File_open(WORLD, "out", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  log_line("open");
  if (rank == 0) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}rank 0 calls {{.*}}MPI_File_write_all_begin
    MPI_File_write_all_begin(file, x, 1, MPI_INT);
    MPI_File_write_all_end(file, x, MPI_STATUS_IGNORE);
  }
  MPI_File_close(&file);
}

void reads_alone(int *x) {
  MPI_File file;
  if (my_rank() == 0) {
    MPI_File_open(MPI_COMM_SELF, "in", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_all_begin(file, x, 1, MPI_INT);
    MPI_File_read_all_end(file, x, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
  }
}

void window_in_each_arm(int *x) {
  MPI_Win window;
  int rank = my_rank();
  if (rank == 0)
    MPI_Win_create(x, 4, 1, MPI_INFO_NULL, WORLD, &window);
  else
    MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, WORLD, &window);
  if (rank == 0)
    MPI_Win_fence(0, window);
  else
    MPI_Win_fence(MPI_MODE_NOPUT, window);
  MPI_Win_free(&window);
}
