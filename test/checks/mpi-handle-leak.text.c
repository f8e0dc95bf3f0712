// Leaks that the text shows where a run cannot follow the handle.
// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int verbose, option(void);
void keep(MPI_Comm comm);
void say(const char *format, ...) {
  if (verbose)
    puts(format);
}
// A run steps over the recursive call, and loses the handles.
static void show(MPI_Datatype type, MPI_Comm comm, int depth) {
  if (depth > 0)
    show(type, comm, depth - 1);
  else
    MPI_Bcast(&depth, 0, type, 0, comm);
}

int logged(MPI_Comm comm, int *size) {
  MPI_Group all;
  int error;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the group 'all' is never freed, and its handle is lost when 'logged' returns
  if ((error = MPI_Comm_group(comm, &all)))
    return error;
  say("group %d", all);
  printf("group %ld", (long)all);
  if ((error = MPI_Group_size(all, size)))
    return error;
  return 0;
}

void under_a_condition(int *x, int n, MPI_Comm comm) {
  MPI_Datatype run = MPI_INT;
  if (option()) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'run' is never freed
    MPI_Type_contiguous(n, MPI_INT, &run);
    MPI_Type_commit(&run);
  }
  MPI_Bcast(x, 1, run, 0, comm);
}

void one_for_each_peer(int *x, int *counts, int peers, MPI_Comm comm) {
  MPI_Datatype *types = malloc(peers * sizeof *types);
  for (int i = 0; i < peers; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'types' is never freed
    MPI_Type_contiguous(counts[i], MPI_INT, &types[i]);
    MPI_Type_commit(&types[i]);
  }
  for (int i = 0; i < peers; i++)
    MPI_Bcast(x, 1, types[i], i, comm);
  free(types);
}

void variable_reused(int *x, MPI_Comm comm) {
  MPI_Comm part;
  MPI_Comm_split(comm, option(), 0, &part);
  keep(part);
  MPI_Comm_free(&part);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the communicator 'part' is never freed
  MPI_Comm_dup(comm, &part);
  show(MPI_INT, part, *x);
}

void built_on_itself(int *x, MPI_Comm comm) {
  MPI_Datatype column;
  if (option()) {
    MPI_Type_vector(4, 1, 4, MPI_INT, &column);
    MPI_Type_commit(&column);
    show(column, comm, *x);
    // CHECK: :[[@LINE+2]]:{{.*}} warning: this overwrites the only handle of the datatype 'column', which is never freed
    // CHECK: :[[@LINE-4]]:{{.*}} note: it is made here
    MPI_Type_create_resized(column, 0, sizeof(int), &column);
    MPI_Type_commit(&column);
    MPI_Bcast(x, 1, column, 0, comm);
    MPI_Type_free(&column);
  }
}

void freed_after_the_loop(int *x, int n, MPI_Comm comm) {
  MPI_Datatype run;
  for (int i = 1; i <= n; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'run' is not freed inside the loop, so every iteration loses one
    MPI_Type_contiguous(i, MPI_INT, &run);
    MPI_Type_commit(&run);
    show(run, comm, *x);
  }
  MPI_Type_free(&run);
}

int nothing_to_send(int *x, int n, MPI_Comm comm) {
  MPI_Datatype pair;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'pair' is not freed if 'nothing_to_send' returns early
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  // CHECK: :[[@LINE+1]]:{{.*}} note: it is lost if this is true
  if (n == 0)
    return 0;
  MPI_Send(x, n, pair, 1, 0, comm);
  MPI_Type_free(&pair);
  return 0;
}

static void make_pair(MPI_Datatype *made) {
  MPI_Type_contiguous(2, MPI_INT, made);
  MPI_Type_commit(made);
}

static MPI_Comm copy_of(MPI_Comm comm) {
  MPI_Comm made;
  MPI_Comm_dup(comm, &made);
  return made;
}

void from_helpers(int *x, MPI_Comm comm) {
  MPI_Datatype pair;
  if (option()) {
    // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'pair' is never freed, and its handle is lost when 'from_helpers' returns
    // CHECK: note: it is made here
    make_pair(&pair);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the communicator 'own' is never freed
    MPI_Comm own = copy_of(comm);
    show(pair, own, *x);
  }
}

// Correct code.

static void release(MPI_Comm comm) { MPI_Comm_free(&comm); }
static MPI_Comm current;
static void select_comm(MPI_Comm comm) { current = comm; }

void handed_on(MPI_Comm comm, MPI_Comm *out, MPI_Fint *other, int key) {
  MPI_Comm a, b, c, d, e, f;
  MPI_Comm *kept = malloc(sizeof *kept);
  MPI_Comm_dup(comm, &a);
  MPI_Comm_dup(comm, &b);
  MPI_Comm_dup(comm, &c);
  MPI_Comm_dup(comm, &d);
  MPI_Comm_dup(comm, &e);
  MPI_Comm_dup(comm, kept);
  say("", a, b, c, d, e);
  release(a);
  select_comm(b);
  keep(c);
  *out = d;
  *other = MPI_Comm_c2f(e);
  MPI_Comm_set_attr(comm, key, kept);
  MPI_Comm_split(comm, MPI_UNDEFINED, 0, &f);
  say("", f);
}

static void release_all(int count, ...) {
  va_list types;
  va_start(types, count);
  while (count--) {
    MPI_Datatype each = va_arg(types, MPI_Datatype);
    MPI_Type_free(&each);
  }
  va_end(types);
}

void freed_among_variable_arguments(void) {
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  release_all(1, pair);
}

void freed_through_a_pointer(MPI_Comm comm) {
  MPI_Comm copy, *chosen = &copy;
  MPI_Comm_dup(comm, &copy);
  say("", copy);
  MPI_Comm_free(chosen);
}

void freed_in_the_next_iteration(int *x, int n, MPI_Comm comm) {
  MPI_Datatype inner = MPI_INT, outer;
  for (int i = 0; i < n; i++) {
    MPI_Type_contiguous(2, inner, &outer);
    if (i > 0)
      MPI_Type_free(&inner);
    inner = outer;
  }
  if (n > 0)
    MPI_Type_free(&inner);
}

void made_in_either_arm(int *x, MPI_Comm comm) {
  MPI_Datatype run;
  if (option())
    MPI_Type_contiguous(2, MPI_INT, &run);
  else
    MPI_Type_contiguous(3, MPI_INT, &run);
  MPI_Type_free(&run);
}

int leaves_on_errors(int *x, int n, MPI_Comm comm) {
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  if (n < 0)
    return -1;
  MPI_Type_free(&pair);
  return 0;
}

void others_leave(int member, MPI_Comm comm) {
  MPI_Comm part;
  MPI_Comm_split(comm, member ? 0 : MPI_UNDEFINED, 0, &part);
  if (!member)
    return;
  MPI_Comm_free(&part);
}

void whole_program(void) {
  MPI_Comm row;
  MPI_Init(NULL, NULL);
  MPI_Comm_split(MPI_COMM_WORLD, option(), 0, &row);
  say("", row);
  MPI_Finalize();
}

MPI_Datatype resized_in_place(int n) {
  MPI_Datatype column;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'column' is never freed, since another takes its variable
  // CHECK: :[[@LINE+2]]:{{.*}} note: this overwrites its only handle
  MPI_Type_vector(n, 1, n, MPI_DOUBLE, &column);
  MPI_Type_create_resized(column, 0, 8, &column);
  return column;
}
