// A coroutine is checked on its own. A call of it does not run it to its end.
// RUN: not mpi-tidy %s -- %mpich -std=c++20 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <coroutine>
#include <mpi.h>
#define W MPI_COMM_WORLD

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_value(int) {}
    void unhandled_exception() {}
  };
};
struct Completion : std::suspend_always {
  MPI_Request request;
  void await_resume() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

Task faulty(double x) {
  int all[2] = {};
  co_await std::suspend_always();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  co_yield MPI_Send(all, 3, MPI_INT, 1, 0, W);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  co_return MPI_Send(&x, 1, MPI_FLOAT, 1, 0, W);
}

template <class T> Task generic(T later, double x) {
  co_await later;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  co_return 0;
}

Task awaits() {
  int x = 0;
  MPI_Request request;
  MPI_Irecv(&x, 1, MPI_INT, 1, 0, W, &request);
  co_await Completion{{}, request};
  co_return x;
}

Task finish() {
  MPI_Finalize();
  co_return 0;
}
void resume(Task);

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Task last = finish();
  MPI_Barrier(W);
  resume(last);
}
