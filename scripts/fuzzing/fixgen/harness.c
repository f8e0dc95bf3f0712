/* Runs programs one after another in one MPI job, since MPI_Init costs far more
 * than any of them.
 *
 *   harness SECONDS FOLDER...
 *
 * Each folder has a program.so. What the ranks print is added to the file
 * "output" there, and then "end" from each rank that returns from main. The job
 * stops at the first program that crashes, takes too long or prints "wrong". */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int MPI_Init(int *argc, char ***argv) { return MPI_SUCCESS; }
int MPI_Finalize(void) { return MPI_SUCCESS; }
void mpi_init_(int *error) { *error = MPI_SUCCESS; }
void mpi_finalize_(int *error) { *error = MPI_SUCCESS; }

/* MPICH spins on this function of UCX. A rank that waits should sleep. */
unsigned ucp_worker_progress(void *worker) {
  unsigned (*const next)(void *) = dlsym(RTLD_NEXT, __func__);
  const unsigned events = next(worker);
  if (events == 0)
    usleep(200);
  return events;
}

static void run(char *folder) {
  char path[PATH_MAX], *arguments[] = {path, NULL};
  snprintf(path, sizeof path, "%s/program.so", folder);
  if (chdir(folder) != 0)
    _exit(1);
  int output = open("output", O_WRONLY | O_CREAT | O_APPEND, 0600);
  dup2(output, STDOUT_FILENO);
  close(output);
  void *program = dlopen(path, RTLD_NOW);
  if (!program)
    _exit(1);
  int (*start)(int, char **) = dlsym(program, "main");
  start(1, arguments);
  puts("end");
}

static int went_wrong(void) {
  char text[256] = "";
  int output = open("output", O_RDONLY);
  ssize_t length = read(output, text, sizeof text - 1);
  close(output);
  return length < 0 || strstr(text, "wrong");
}

int main(int argc, char **argv) {
  PMPI_Init(&argc, &argv);
  /* Each line is one write, so that the ranks' lines do not mix. */
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
  MPI_Comm own;
  MPI_Comm_dup(MPI_COMM_WORLD, &own);
  for (int i = 2; i < argc; i++) {
    alarm(atoi(argv[1]));
    run(argv[i]);
    MPI_Barrier(own);
    if (went_wrong())
      _exit(1);
  }
  return PMPI_Finalize();
}
