// The standard library is modelled by name.
// RUN: mpi-tidy --dump-ir %s -- %mpich -std=c++20 | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi -std=c++20 | FileCheck %s

#include <mpi.h>
#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

void vectors(int n) {
  std::vector<int> a{4, 5}, b(n, 1), c = a;
  // CHECK: ListResize<int>(&a, 2)
  // CHECK: Store(Index<4>(ListData<int>(&a), 1), 5)
  // CHECK: ListAssign<int>(&c, ListData<int>(&a),
  c.push_back(c.size());
  // CHECK: ListSize<int>(&c)
  // CHECK: ListAppend<int>(&c)
  c.assign(c.size(), 7);
  // CHECK: ListSize<int>(&c)
  // CHECK: ListResize<int>(&c, 0)
  b = std::move(c);
  // CHECK: ListSwap<int>(&b, &c)
  a.insert(a.end(), b.begin(), b.end());
  // CHECK: ListResize<int>(&a, Add(
  for (int &x : a) x = std::max(x, 0);
  // CHECK: Store(Load(&x), Maximum(
  std::vector<std::vector<double>> rows(2, std::vector<double>(n));
  std::vector<MPI_Request> requests;
  requests.reserve(2);
  // CHECK: ListReserve<MPI_Request>(&requests,
  MPI_Wait(&requests.emplace_back(), MPI_STATUS_IGNORE);
  // CHECK: Free(ListData<MPI_Request>(&requests))
}

void algorithms(std::vector<int> &v, int *out) {
  std::iota(v.begin(), v.end(), 0);
  // CHECK: Iota<int>(ListData<int>(Load(&v)), ListSize<int>(Load(&v)), 0)
  std::exclusive_scan(v.begin(), v.end(), out, 0);
  // CHECK: ExclusiveScan<int>({{.*}}, Load(&out), 0)
  std::fill_n(out, 2, std::accumulate(v.begin(), v.end(), 0));
  // CHECK: Fill<int>(Load(&out), {{.*}}Sum<int>(
  std::copy(v.begin() + 1, v.end(), out);
  // CHECK: Copy<int>(Load(&out),
  std::sort(v.begin(), v.end(), [](int l, int r) { return l > r; });
  // CHECK: Overwrite(ListData<int>(Load(&v)))
  MPI_Finalize();
}

void others(int n) {
  std::array<int, 3> fixed{1, 2};
  // CHECK: Store(Index<4>(Convert<int *>(&fixed), 1), 2)
  std::span<int> view(fixed);
  // CHECK: Store(Member<+8>(&view), 3)
  auto owned = std::make_unique<double[]>(n);
  // CHECK: AllocateZeroed<double>(
  auto [first, second] = std::make_pair(n, 2L);
  // CHECK: Store(Member<second+8>(
  std::string name = "abc";
  // CHECK: ListAssign<char>(&name, {{.*}}, 3)
  std::cin >> n;
  // CHECK: ReadInput(&n)
  std::cout << name << n << std::endl;
  // CHECK-NOT: Call
  std::map<int, int> table;
  table[first] = second;
  // CHECK: Call<std::map<int, int>::operator[]>(&table,
  MPI_Gather(view.subspan(1).data(), name.size(), MPI_INT, owned.get(), table.size(), MPI_INT, 0, MPI_COMM_WORLD);
  // CHECK: Free(Load(&owned))
}
