// RUN: %diagnose %s -- -std=c++17 -I%headers/include/trilinos %mpich

#include <Kokkos_Core.hpp>
#include <mpi.h>
#include <vector>

using Kokkos::ALL;
using Line = Kokkos::View<double *>;
using Rows = Kokkos::View<double **, Kokkos::LayoutRight>;
using Columns = Kokkos::View<double **, Kokkos::LayoutLeft>;
using Strided = Kokkos::View<double *, Kokkos::LayoutStride>;
using Borrowed = Kokkos::View<double *, Kokkos::MemoryUnmanaged>;

void sizes(MPI_Comm comm, int n) {
  Kokkos::View<double *[3]> x("x", n);
  MPI_Send(x.data(), 3 * n, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(x.data(), x.span(), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 3 * n elements but 'x' has 3 * n - 3 left
  MPI_Send(&x(1, 0), x.size(), MPI_DOUBLE, 1, 0, comm);
  Kokkos::View<int[4]> fixed(Kokkos::view_alloc(Kokkos::WithoutInitializing, "f"));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 5 elements but 'fixed' holds 4
  MPI_Send(fixed.data(), 5, MPI_INT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'fixed' holds 'int'
  MPI_Send(fixed.data(), 4, MPI_FLOAT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} object itself, not its elements
  MPI_Send(&x, 3, MPI_DOUBLE, 1, 0, comm);
}

void manyDimensions(MPI_Comm comm) {
  Kokkos::View<double *****, Kokkos::LayoutLeft> v("v", 2, 1, 2, 1, 3);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 13 elements but 'v' holds 12
  MPI_Send(v.data(), 13, MPI_DOUBLE, 1, 0, comm);
}

void swapped(MPI_Comm comm) {
  Line few("few", 4), many("many", 8);
  std::swap(few, many);
  MPI_Send(few.data(), 8, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 8 elements but 'many' holds 4
  MPI_Send(many.data(), 8, MPI_DOUBLE, 1, 0, comm);
}

void parameter(MPI_Comm comm, const Line &v) {
  MPI_Send(v.data(), v.extent(0), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(v.data(), 100, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads {{.*}}'v'
  MPI_Send(v.data(), v.size() + 1, MPI_DOUBLE, 1, 0, comm);
}

void unmanaged(MPI_Comm comm, double *outside) {
  Borrowed head(outside, 4);
  MPI_Send(head.data(), 4, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(outside, 8, MPI_DOUBLE, 1, 0, comm);
  std::vector<double> few(4);
  Borrowed all(few.data(), 8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 8 elements but 'all' holds 4
  MPI_Send(all.data(), all.size(), MPI_DOUBLE, 1, 0, comm);
}

static void sendDoubles(const double *first, int count, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'edge' is not contiguous
  MPI_Send(first, count, MPI_DOUBLE, 1, 0, comm);
}

void edgeThroughHelper(MPI_Comm comm, Columns u) {
  auto edge = Kokkos::subview(u, 1, ALL);
  sendDoubles(edge.data(), edge.size(), comm);
}

void subviews(MPI_Comm comm) {
  Rows u("u", 6, 8);
  auto row = Kokkos::subview(u, 2, ALL);
  auto column = Kokkos::subview(u, ALL, 2);
  auto inner = Kokkos::subview(u, Kokkos::make_pair(1, 5), std::make_pair(1, 7));
  MPI_Send(row.data(), 8, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'column' is not contiguous, so MPI_Send reads the elements in its gaps
  // CHECK: note: use a contiguous copy, or MPI_Type_vector with a block length of 1 and a stride of 8
  MPI_Send(column.data(), 6, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'inner' is not contiguous
  MPI_Send(inner.data(), inner.size(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(inner.data(), 6, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(column.data(), 1, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(column.data(), column.span(), MPI_DOUBLE, 1, 0, comm);
  if (column.span_is_contiguous())
    MPI_Send(column.data(), 6, MPI_DOUBLE, 1, 0, comm);
  MPI_Datatype spaced;
  MPI_Type_vector(6, 1, column.stride(0), MPI_DOUBLE, &spaced);
  MPI_Type_commit(&spaced);
  MPI_Send(column.data(), 1, spaced, 1, 0, comm);
  MPI_Type_free(&spaced);
}

void faces(MPI_Comm comm, Kokkos::View<double ***, Kokkos::LayoutRight> f) {
  auto slab = Kokkos::subview(f, 0, ALL, ALL);
  MPI_Send(slab.data(), slab.size(), MPI_DOUBLE, 1, 0, comm);
  auto face = Kokkos::subview(f, ALL, 0, ALL);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'face' is not contiguous
  MPI_Send(face.data(), face.size(), MPI_DOUBLE, 1, 0, comm);
}

void stridesThatMayBeOne(MPI_Comm comm, Strided any, double *p, int step, int n) {
  MPI_Send(any.data(), any.size(), MPI_DOUBLE, 1, 0, comm);
  Strided given(p, Kokkos::LayoutStride(n, step));
  MPI_Send(given.data(), n, MPI_DOUBLE, 1, 0, comm);
  Rows thin("thin", n, 1);
  MPI_Send(Kokkos::subview(thin, ALL, 0).data(), n, MPI_DOUBLE, 1, 0, comm);
}

void mirrors(MPI_Comm comm, int n) {
  Line v("v", n);
  auto other = Kokkos::create_mirror(v);
  MPI_Allreduce(v.data(), other.data(), n, MPI_DOUBLE, MPI_SUM, comm);
  auto same = Kokkos::create_mirror_view(v);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the data sent from 'v' and the data received into 'same' overlap
  MPI_Allreduce(v.data(), same.data(), n, MPI_DOUBLE, MPI_SUM, comm);
}

void lastOwnerDies(MPI_Comm comm) {
  MPI_Request request;
  {
    Line v("v", 8);
    Borrowed notAnOwner = v;
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'notAnOwner' goes out of scope while MPI_Isend may still read it
    MPI_Isend(notAnOwner.data(), 8, MPI_DOUBLE, 1, 0, comm, &request);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void keep(Line v);

static void post(Line copy, MPI_Comm comm, MPI_Request *request) {
  MPI_Isend(copy.data(), copy.size(), MPI_DOUBLE, 1, 0, comm, request);
}

void anotherOwnerLives(MPI_Comm comm) {
  MPI_Request requests[4];
  Line part;
  std::vector<Line> kept;
  {
    Line a("a", 8), b("b", 8), c("c", 8), d("d", 8);
    part = Kokkos::subview(a, std::make_pair(0, 4));
    kept.push_back(b);
    keep(c);
    post(a, comm, &requests[0]);
    post(b, comm, &requests[1]);
    post(c, comm, &requests[2]);
    post(d, comm, &requests[3]);
    d = Kokkos::subview(d, std::make_pair(0, 4));
    MPI_Wait(&requests[3], MPI_STATUS_IGNORE);
  }
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

void resized(MPI_Comm comm, int n) {
  Line v("v", n);
  MPI_Request request;
  MPI_Isend(v.data(), n, MPI_DOUBLE, 1, 0, comm, &request);
  Kokkos::resize(v, n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is freed while MPI_Isend may still read it
  Kokkos::realloc(v, n + 1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Send(v.data(), n + 1, MPI_DOUBLE, 1, 0, comm);
}

void grownOnDemand(MPI_Comm comm, int n) {
  Line v("v", 2);
  if (n > v.extent_int(0))
    Kokkos::resize(v, n);
  MPI_Send(v.data(), n, MPI_DOUBLE, 1, 0, comm);
  Line none;
  if (none.is_allocated())
    MPI_Send(none.data(), 4, MPI_DOUBLE, 1, 0, comm);
}

void kernels(MPI_Comm comm, int n) {
  Rows u("u", n, n);
  Line halo("halo", n);
  MPI_Request request;
  MPI_Irecv(halo.data(), n, MPI_DOUBLE, 1, 0, comm, &request);
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}),
      KOKKOS_LAMBDA(int i, int j) { u(i, j) = 0; });
  Kokkos::parallel_for("unpack", n, KOKKOS_LAMBDA(int i) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'halo' is read while MPI_Irecv may still write to it
    u(i, 0) = halo(i);
  });
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void copies(MPI_Comm comm) {
  Line v("v", 8), w("w", 8);
  auto same = Kokkos::create_mirror_view(v);
  MPI_Request request;
  MPI_Isend(v.data(), 4, MPI_DOUBLE, 1, 0, comm, &request);
  Kokkos::deep_copy(w, v);
  Kokkos::deep_copy(same, v);
  Kokkos::deep_copy(Kokkos::subview(v, std::make_pair(4, 8)), 0.0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is written while MPI_Isend may still read it
  Kokkos::deep_copy(v, w);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// What kernels and copies write is not what the views held before.
void computedCounts(MPI_Comm comm) {
  Kokkos::View<int *> counts("counts", 1), other("other", 1);
  double few[2] = {};
  counts(0) = 9;
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(1, 1),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type &team) {
        counts(team.league_rank()) = 2;
      });
  MPI_Send(few, counts(0), MPI_DOUBLE, 1, 0, comm);
  counts(0) = 9;
  Kokkos::deep_copy(counts, other);
  MPI_Send(few, counts(0), MPI_DOUBLE, 1, 0, comm);
  int sum = 9, most = 9;
  Kokkos::parallel_reduce(2, KOKKOS_LAMBDA(int, int &part) { ++part; }, sum);
  MPI_Send(few, sum, MPI_DOUBLE, 1, 0, comm);
  Kokkos::parallel_reduce(2, KOKKOS_LAMBDA(int i, int &part) { part = i; },
                          Kokkos::Max<int>(most));
  MPI_Send(few, most, MPI_DOUBLE, 1, 0, comm);
}

struct Halo {
  explicit Halo(int cells);
  void send();
  int n;
  Line inside, outside;
};

Halo::Halo(int cells) : n(cells), inside("inside", 2 * cells) {
  outside = Line("outside", cells);
}

void Halo::send() {
  MPI_Send(inside.data(), 2 * n, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 2 * n elements but 'outside' holds n
  MPI_Send(outside.data(), 2 * n, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}

// The library's calls take no part in the messages.
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  {
    Line v("v", 8);
    Kokkos::parallel_for(8, KOKKOS_LAMBDA(int i) { v(i) = i; });
    Kokkos::fence();
    if (rank < 2)
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-deadlock]
      MPI_Recv(v.data(), 8, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank < 2)
      MPI_Send(v.data(), 8, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
  }
  Kokkos::finalize();
  MPI_Finalize();
}
