// The sizes and alignments of datatypes are the target's.
// DEFINE: %{lint} = not mpi-tidy %s -- %mpich -ffreestanding
// DEFINE: %{check} = grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// RUN: %{lint} --target=x86_64-linux-gnu | %{check} --check-prefix=LP64
// RUN: %{lint} --target=i686-linux-gnu | %{check} --check-prefix=NARROW
// RUN: %{lint} --target=armv7-linux-gnueabihf | %{check} --check-prefix=NARROW
// RUN: %{lint} --target=arm64-apple-macos | %{check} --check-prefix=LP64
//
// On Windows `long` is narrower than an address. This machine's mpi.h has it
// otherwise, and then the size of MPI_LONG is in doubt.
// RUN: %{lint} --target=x86_64-w64-mingw32 -DFOREIGN | %{check} --check-prefix=FOREIGN
// RUN: mkdir -p %t && sed 's/long MPI_Aint/long &/' $(echo %mpich | cut -c3-)/mpi.h > %t/mpi.h
// RUN: not mpi-tidy %s -- -I%t %mpich -ffreestanding --target=x86_64-w64-mingw32 | %{check} --check-prefix=NARROW
#include <mpi.h>
#include <stddef.h>
#define W MPI_COMM_WORLD

void right(void) {
  long longs[4] = {0};
  wchar_t text[4] = {0};
  MPI_Aint addresses[2] = {0};
  long double reals[2] = {0};
  long double _Complex waves[2] = {0};
  struct { long value; int index; } a[2] = {0};
  struct { double value; int index; } b[2] = {0};
  struct { long double value; int index; } c[2] = {0};
  MPI_Bcast(longs, 4, MPI_LONG, 0, W);
  MPI_Bcast(text, 4, MPI_WCHAR, 0, W);
  MPI_Bcast(addresses, 2, MPI_AINT, 0, W);
  MPI_Bcast(reals, 2, MPI_LONG_DOUBLE, 0, W);
  MPI_Bcast(waves, 2, MPI_C_LONG_DOUBLE_COMPLEX, 0, W);
  MPI_Allreduce(MPI_IN_PLACE, a, 2, MPI_LONG_INT, MPI_MINLOC, W);
  MPI_Allreduce(MPI_IN_PLACE, b, 2, MPI_DOUBLE_INT, MPI_MINLOC, W);
  MPI_Allreduce(MPI_IN_PLACE, c, 2, MPI_LONG_DOUBLE_INT, MPI_MINLOC, W);
}

void padded(void) {
  struct cell { long long id; char kind; } cells[3] = {0};
  int lengths[] = {1, 1};
  MPI_Aint offsets[] = {offsetof(struct cell, id), offsetof(struct cell, kind)};
  MPI_Datatype types[] = {MPI_LONG_LONG, MPI_CHAR}, cell;
  MPI_Type_create_struct(2, lengths, offsets, types, &cell);
  MPI_Type_commit(&cell);
  MPI_Bcast(cells, 3, cell, 0, W);
  MPI_Type_free(&cell);
}

void wrong(long narrow, long long wide) {
  // NARROW: :[[@LINE+1]]:{{.*}} warning: {{.*}}MPI_LONG (4 bytes)
  MPI_Bcast(&wide, 1, MPI_LONG, 0, W);
  // LP64: :[[@LINE+1]]:{{.*}} warning: {{.*}}'long' (8 bytes)
  MPI_Bcast(&narrow, 1, MPI_INT32_T, 0, W);
#ifdef FOREIGN
  double real = 0;
  // FOREIGN: :[[@LINE+1]]:{{.*}} warning: {{.*}}'double'
  MPI_Bcast(&real, 1, MPI_LONG, 0, W);
#endif
}
