// RUN: %diagnose %mpich -std=c++20
// RUN: mpi-tidy --checks='mpi-*,-mpi-thread-race' %s -- %mpich -std=c++20
#include <condition_variable>
#include <future>
#include <mpi.h>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <vector>

static void sum(double *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:3: warning: threads call MPI_Allreduce on the communicator 'comm' in no fixed order
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_DOUBLE, MPI_SUM, comm);
}

void pool(double *x, MPI_Comm comm) {
  std::vector<std::thread> all;
  for (int i = 0; i < 3; i++)
    // CHECK: :[[@LINE+1]]:5: note: the thread is started here
    all.emplace_back(sum, x + i, comm);
  for (std::thread &each : all)
    each.join();
}

static void meet(MPI_Comm comm) { MPI_Barrier(comm); }

void apart(MPI_Comm *comms, int n, bool threaded) {
  std::vector<std::thread> all;
  for (int i = 0; i < n; i++)
    all.push_back(std::thread(meet, comms[i]));
  for (std::thread &each : all)
    each.join();
  { std::jthread first(meet, comms[0]); }
  auto second = std::async(std::launch::async, meet, comms[0]);
  second.get();
  std::thread(meet, comms[0]).join();
  (void)std::async(std::launch::async, meet, comms[0]);
  std::thread third;
  if (threaded)
    third = std::thread(meet, comms[0]);
  else
    meet(comms[0]);
  if (threaded)
    third.join();
}

struct Halo {
  MPI_Comm comm;
  double cells[8];
  std::mutex guard;
  std::condition_variable changed;
  bool arrived = false;

  void receive() {
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Recv writes the buffer 'cells' while another thread reads it
    MPI_Recv(cells, 8, MPI_DOUBLE, 0, 0, comm, MPI_STATUS_IGNORE);
  }
  double readEarly();
  double readLocked();
  double readOnceTold();
};

double Halo::readEarly() {
  std::thread worker(&Halo::receive, this);
  // CHECK: :[[@LINE+2]]:18: note: the other thread's access is here
  // CHECK: note: join the thread first
  double first = cells[0];
  worker.join();
  return first + cells[1];
}

double Halo::readLocked() {
  std::jthread worker([this] {
    std::lock_guard<std::mutex> held(guard);
    MPI_Recv(cells, 8, MPI_DOUBLE, 0, 1, comm, MPI_STATUS_IGNORE);
  });
  std::scoped_lock held(guard);
  return cells[0];
}

double Halo::readOnceTold() {
  std::jthread worker([this] {
    MPI_Recv(cells, 8, MPI_DOUBLE, 0, 2, comm, MPI_STATUS_IGNORE);
    std::lock_guard<std::mutex> held(guard);
    arrived = true;
    changed.notify_one();
  });
  {
    std::unique_lock<std::mutex> held(guard);
    changed.wait(held, [this] { return arrived; });
  }
  return cells[0];
}

double spin() {
  double value;
  volatile bool arrived = false;
  std::jthread worker([&] {
    MPI_Bcast(&value, 1, MPI_DOUBLE, 0, MPI_COMM_SELF);
    arrived = true;
  });
  while (!arrived)
    ;
  return value;
}

static void start(void *(*work)(void *), int *data) {
  pthread_t thread;
  pthread_create(&thread, nullptr, work, data);
  pthread_detach(thread);
}

static void *publish(void *data) {
  // CHECK: :[[@LINE+1]]:3: warning: MPI_Send reads the buffer 'data' while another thread writes it
  MPI_Send(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  return nullptr;
}

void neverJoin(int *count) {
  start(publish, count);
  *count = 0;
}

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static int inbox;

static void *drain(void *left) {
  for (;;) {
    pthread_mutex_lock(&turn);
    if (*(int *)left == 0) {
      pthread_mutex_unlock(&turn);
      return nullptr;
    }
    MPI_Recv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    --*(int *)left;
    pthread_mutex_unlock(&turn);
  }
}

static void *report(void *) {
  static const int done = 1;
  MPI_Send(&done, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
  pthread_exit(nullptr);
}

int main(int argc, char **argv) {
  int provided, left = 4;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_t threads[2], last;
  for (pthread_t &each : threads)
    pthread_create(&each, nullptr, drain, &left);
  for (pthread_t each : threads)
    pthread_join(each, nullptr);
  pthread_create(&last, nullptr, report, nullptr);
  // CHECK: :[[@LINE+1]]:3: warning: MPI_Finalize may run while another thread calls MPI_Send
  MPI_Finalize();
  pthread_join(last, nullptr);
}
