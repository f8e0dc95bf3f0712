// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stddef.h>

typedef struct {
  int id;
  double mass;
} Body;

typedef struct {
  double mass;
  int id;
} Padded;

void forgets_padding(Body *body, MPI_Comm comm) {
  int lengths[2] = {1, 1};
  // FIXED: line: MPI_Aint offsets[2] = {0, offsetof(Body, mass)};
  MPI_Aint offsets[2] = {0, sizeof(int)};
  MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  // CHECK: :[[@LINE+3]]:{{.*}} warning: block 1 of the datatype has an MPI_DOUBLE at byte 4, which is padding of 'Body'
  // CHECK: note: the datatype is used on 'body' here
  // CHECK: note: its displacement comes from here
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(body, 1, type, 1, 0, comm);
  MPI_Send(body, 1, type, 2, 0, comm);
  MPI_Type_free(&type);
}

void member_type(Body *body, MPI_Comm comm) {
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {offsetof(Body, id), offsetof(Body, mass)};
  // FIXED: line: MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Datatype type, types[2] = {MPI_INT, MPI_FLOAT};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: block 1 of the datatype has MPI_FLOAT (4 bytes) at byte 8, where 'Body' has member 'mass' of type 'double' (8 bytes)
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(body, 1, type, 1, 0, comm);
  MPI_Type_free(&type);
}

void block_length(MPI_Comm comm) {
  struct Span { double start; int ends[2]; } span = {0};
  // FIXED: line: int lengths[2] = {1, 2};
  int lengths[2] = {1, 3};
  MPI_Aint offsets[2] = {0, offsetof(struct Span, ends)};
  MPI_Datatype type, types[2] = {MPI_DOUBLE, MPI_INT};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: block 1 of the datatype ends at byte 20 but 'struct Span' has 16
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(&span, 1, type, 1, 0, comm);
  MPI_Type_free(&type);
}

void last_member_left_out(MPI_Comm comm) {
  struct Node { double x; int id; double cache; } nodes[4] = {0};
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {0, offsetof(struct Node, id)};
  MPI_Datatype type, types[2] = {MPI_DOUBLE, MPI_INT};
  // CHECK: :[[@LINE+6]]:{{.*}} warning: the datatype's extent is 16 bytes but 'struct Node' takes 24, so every element after the first is misplaced
  // FIXED: line: {
  // FIXED: line: MPI_Datatype unresized = type;
  // FIXED: line: MPI_Type_create_resized(unresized, 0, sizeof(struct Node), &type);
  // FIXED: line: MPI_Type_free(&unresized);
  // FIXED: line: }
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(nodes, 4, type, 1, 0, comm);
  MPI_Type_free(&type);
}

void resized_wrongly(Padded *all, MPI_Comm comm) {
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {0, offsetof(Padded, id)};
  MPI_Datatype loose, type, types[2] = {MPI_DOUBLE, MPI_INT};
  MPI_Type_create_struct(2, lengths, offsets, types, &loose);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype's extent is 12 bytes but 'Padded' takes 16
  // FIXED: line: MPI_Type_create_resized(loose, 0, sizeof(Padded), &type);
  MPI_Type_create_resized(loose, 0, 12, &type);
  MPI_Type_commit(&type);
  MPI_Send(all, 4, type, 1, 0, comm);
  MPI_Type_free(&type);
  MPI_Type_free(&loose);
}

void absolute(MPI_Comm comm) {
  Body body = {0};
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2];
  MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Get_address(&body.id, &offsets[0]);
  MPI_Get_address(&body.mass, &offsets[1]);
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: the datatype's displacements are absolute addresses, so the buffer must be MPI_BOTTOM, not 'body'
  // CHECK: note: the datatype is built here
  // FIXED: line: MPI_Send(MPI_BOTTOM, 1, type,
  MPI_Send(&body, 1, type, 1, 0, comm);
  MPI_Type_free(&type);
}

void cut_address(MPI_Datatype *type) {
  Body body;
  int lengths[2] = {1, 1};
  MPI_Aint start, mass;
  MPI_Datatype types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Get_address(&body, &start);
  MPI_Get_address(&body.mass, &mass);
  // FIXED: line: MPI_Aint base = start;
  int base = start;
  MPI_Aint offsets[2] = {0, mass - base};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: a displacement is computed from an address that was cut to 32 bits
  // CHECK: note: the address is cut here
  MPI_Type_create_struct(2, lengths, offsets, types, type);
}

#ifndef REPAIRABLE
void received_twice(MPI_Comm comm) {
  struct { int a, b, c; } triple;
  int lengths[2] = {2, 1};
  MPI_Aint offsets[2] = {0, 0};
  MPI_Datatype type, types[2] = {MPI_INT, MPI_INT};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: block 1 of the datatype overlaps block 0
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Recv(&triple, 1, type, 0, 1, comm, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

#define OFFSETS {0, 4}
void in_macro(Body *body, MPI_Comm comm) {
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = OFFSETS;
  MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: block 1 of the datatype has an MPI_DOUBLE at byte 4
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(body, 1, type, 1, 0, comm);
  MPI_Type_free(&type);
}
#endif

// Correct code.

void library_pads_the_extent(Padded *all, MPI_Comm comm) {
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {8, 0};
  MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(all, 4, type, 1, 0, comm);
  MPI_Type_free(&type);
}

void part_of_one_record(MPI_Comm comm) {
  struct { int a, b; double x, cache; } one = {0};
  int lengths[2] = {2, 1};
  MPI_Aint offsets[2] = {0, 8};
  MPI_Datatype type, types[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Type_create_struct(2, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  MPI_Send(&one, 1, type, 1, 0, comm);
  MPI_Type_free(&type);
}
