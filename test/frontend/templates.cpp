// What does not depend on a template argument is checked without an instance.
// RUN: not mpi-tidy %s -- %mpich -std=c++20 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// RUN: not mpi-tidy %s -- %openmpi -DOMPI_SKIP_MPICXX -std=c++20 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#include <type_traits>
#include <typeinfo>
#include <vector>
#define W MPI_COMM_WORLD
template <class T> MPI_Datatype datatype();
template <class... T> void consume(T &&...);

template <class T> void unused(T value, const std::vector<T> &all) {
  double x[4] = {};
  std::vector<int> few(2);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(x, 4, MPI_INT, 1, 0, W);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  MPI_Send(few.data(), 3, MPI_INT, 1, 0, W);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  if (MPI_Send(x, 5, MPI_DOUBLE, value.peer(), 0, W) != MPI_SUCCESS)
    return;
  for (const auto &each : all)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(x, 1, MPI_FLOAT, each, 0, W);
}

template <class T> void neverWaits(T *data, int count) {
  MPI_Request request;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-request]
  MPI_Isend(data, count, datatype<T>(), 1, 0, W, &request);
}

template <class T> struct Field {
  T *data;
  double norm;
  MPI_Comm comm;
  Field(T *data) : data(data), norm(0) { MPI_Comm_dup(W, &comm); }
  ~Field() { MPI_Comm_free(&comm); }
  void used() {}
  void share() {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Bcast(&norm, 1, MPI_INT, 0, comm);
  }
  template <int N> void outside(long x);
};
template <class T> template <int N> void Field<T>::outside(long x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, N, 0, comm);
}

template <class T> struct Field<T *> {
  double low[2], high[2];
  int kind;
  void corners() {
    MPI_Bcast(low, 4, MPI_DOUBLE, 0, W);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'high' holds 2 [mpi-buffer-size]
    MPI_Bcast(high, 4, MPI_DOUBLE, 0, W);
    MPI_Bcast(high, 20, MPI_BYTE, 0, W);
  }
  friend void befriended(Field, long x) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  }
};

template <class T> void toldOnce(T, double x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  if constexpr (std::is_same_v<T, char>)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_FLOAT, 1, 0, W);
}

void instantiate(double x) {
  Field<int>(nullptr).used();
  toldOnce(1, x);
  toldOnce(1.0, x);
  auto generic = [&](auto peer) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_INT, peer, 0, W);
  };
}

template <class T> void holdsLambda(double x) {
  consume([&] {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  });
}

// The rest is correct for some argument.

template <class T, int N, class... More> auto dependent(T &value, More... more) {
  T own[N], *rows = new T[N], made(1, 2), listed{};
  double x[4] = {N}, *heap = new double[value.size()], *inner = value.data();
  int count = 8;
  static int calls = N;
  auto [first, second] = value;
  value.limit(count);
  MPI_Send(x, count, MPI_DOUBLE, 1, 0, W);
  MPI_Send(x, N, MPI_DOUBLE, sizeof...(More), calls, W);
  MPI_Send(x, 32 / sizeof(T), datatype<T>(), 1, 0, W);
  MPI_Send(own, N, MPI_INT, first, second, W);
  MPI_Send((void *)rows, N, MPI_INT, 1, 0, W);
  MPI_Send(heap, 9, MPI_DOUBLE, 1, 0, W);
  MPI_Send(inner, 9, MPI_DOUBLE, 1, 0, W);
  MPI_Send(x, typeid(T) == typeid(int) ? 4 : 5, MPI_DOUBLE, 1, 0, W);
  (MPI_Bcast(&more, 1, datatype<More>(), 0, W), ...);
  switch (N) {
  case sizeof(T):
    MPI_Barrier(W);
  }
  delete[] rows;
  return count;
}

template <class T> T handsOn(int *data, T &pool) {
  MPI_Request kept, either, held, captured, returned;
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &kept);
  pool.push_back(kept);
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &either);
  pool.waits ? MPI_Wait(&either, MPI_STATUS_IGNORE) : MPI_Request_free(&either);
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &held);
  typename T::Guard guard{held};
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &captured);
  [&] { MPI_Wait(&captured, MPI_STATUS_IGNORE); }();
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &returned);
  return {returned};
}

template <class T> struct Exchange {
  MPI_Request request;
  int value, count;
  void start() { MPI_Irecv(&value, 1, MPI_INT, 1, 0, W, &request); }
  void finish() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
  void both() {
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, W, &request);
    count = 2;
    finish();
    int one = value;
    MPI_Send(&one, count, MPI_INT, 1, 0, W);
  }
};
