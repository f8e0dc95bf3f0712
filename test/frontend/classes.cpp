// Constructors, destructors, templates and lambdas.
// RUN: mpi-tidy --dump-ir %s -- %mpich -std=c++17 | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi -std=c++17 | FileCheck %s

#include <mpi.h>
#include <functional>
#include <stdexcept>
struct Base { int tag = 3; virtual void run() { MPI_Barrier(MPI_COMM_WORLD); } };
struct Guard {
  MPI_Comm comm;
  int size = 0;
  Guard() : Guard(MPI_COMM_WORLD) {}
  // CHECK: Call<Guard::Guard>(Load(&this), MPI_COMM_WORLD)
  explicit Guard(MPI_Comm from) { MPI_Comm_dup(from, &comm); }
  // CHECK: Store(Member<size+{{4|8}}>(Load(&this)), 0)
  ~Guard() { MPI_Comm_free(&comm); }
};
struct Holder : Base { Guard guard; };
// CHECK: function Holder::~Holder
// CHECK-NEXT: Store(Member<+0>(Load(&this)),
// CHECK-NEXT: Call<Guard::~Guard>(Member<guard+

Guard make() { Guard made; return made; }
// CHECK: function make(%0: Guard *) mpi
// CHECK-NEXT: Call<Guard::Guard>(Load(&%0))
// CHECK-NEXT: Return

int scopes(bool flag, Base &base) {
  while (flag) {
    Holder holder;
    holder.Base::run();
    // CHECK: Call<Base::run>(
    if (holder.tag) break;
    // CHECK: Call<Holder::~Holder>(&holder)
    // CHECK-NEXT: EndOfLife<holder>
    // CHECK-NEXT: Goto
  }
  base.run();
  // CHECK: IndirectCall({{.*}}, Unknown), Load(&base))
  delete new Guard;
  // CHECK: Allocate<Guard>
  // CHECK: Call<Guard::~Guard>
  // CHECK-NEXT: Free(
  return flag && make().size;
  // CHECK: Call<make>(&[[MADE:%[0-9]+]])
  // CHECK-NEXT: Store(&[[FLAG:%[0-9]+]], 1)
  // CHECK: If(Load(&[[FLAG]]), {
  // CHECK-NEXT: Call<Guard::~Guard>(&[[MADE]])
}

template <class T> void send(T value, int tag = 9) {
  if constexpr (std::is_same_v<T, int>)
    MPI_Send(&value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
  else
    throw std::runtime_error("no");
    // CHECK: function send<int>(value: int, tag: int) mpi instantiation
    // CHECK-NEXT: MPI_Send(
    // CHECK-NOT: Abort
}

void lambdas(int n) {
  const int limit = 4;
  int seen = 0;
  auto call = [&seen, n](auto extra) { send(seen + n + limit + extra); };
  call(1);
  // CHECK: Call<lambda>(&call, 1)
  void (*plain)(int) = [](int x) { send(x); };
  plain(2);
  // CHECK: IndirectCall(Load(&plain), 2)
  std::function<void(int)> stored = call;
  try { stored(3); } catch (...) { seen = -1; }
  // CHECK: Store(&seen, Unknown)
  // CHECK: Call<send<int>>({{.*}}Load(Load(Member<seen+0>({{.*}}Load(&limit){{.*}}, 9)
}
