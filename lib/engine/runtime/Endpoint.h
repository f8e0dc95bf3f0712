// Turns one rank's calls into operations of its world, and waits for them.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_ENDPOINT_H
#define MPITIDY_LIB_ENGINE_RUNTIME_ENDPOINT_H

#include "lib/engine/lifetimes/Lifetimes.h"
#include "lib/engine/matching/Network.h"

#include "llvm/ADT/MapVector.h"

namespace mpitidy::engine {

class Runtime;

class Endpoint {
public:
  Endpoint(Memory &Heap, Runtime &Mpi, Network &Net, int Rank)
      : Net(Net), Heap(Heap), Mpi(Mpi), Rank(Rank) {}

  /// Posts what the call sends, receives or takes part in, and waits if the
  /// call does.
  void communicate(const MpiCall &Made, CallValidity Judged);
  /// Writes the data and the statuses of the operations that the call has
  /// completed. It comes after the call's other effects.
  void deliver(const MpiCall &Made);
  /// The collective that the call being performed is a certain part of, or
  /// null.
  [[nodiscard]] const Operation *collective() const { return Collective; }
  /// The bytes of the message that a status describes; lost if unknown.
  [[nodiscard]] Integer bytesIn(const Argument &Status);
  /// Makes the rank and its world agree on the input.
  void shareInput();

  Network &Net;

private:
  /// An operation whose results the call being performed is to write.
  struct Arrival {
    const Operation *Ended = nullptr;
    std::int64_t StatusIndex = 0;
  };

  /// The partners of a window's open epochs, where they are known.
  struct Epoch {
    std::optional<std::vector<int>> Origins;
    std::optional<std::vector<int>> Targets;
    /// What `MPI_Win_start` has waited for.
    std::vector<Operation *> Posts;
  };

  // Endpoint.cpp
  [[nodiscard]] Operation describe(const MpiCall &Made,
                                   Operation::Kind Is) const;
  [[nodiscard]] std::optional<Operation> describeMessage(const MpiCall &Made,
                                                         const Argument &Peer,
                                                         const Argument &Tag);
  void sendAndReceive(const MpiCall &Made);
  void pairPartitions(const MpiCall &Made, Operation &Part);
  void receiveProbed(const MpiCall &Made);
  void start(const MpiCall &Made);
  void complete(const MpiCall &Made);
  void issue(const MpiCall &Made, std::vector<Operation> All);
  void await(const MpiCall &Made, std::vector<Operation *> Awaited,
             std::size_t Needed);
  void writeStatus(const MpiCall &Made, const Arrival &Came);

  // PostCollectives.cpp
  void postCollective(const MpiCall &Made);
  void describeData(const MpiCall &Made, Operation &Part);
  void describeRoot(const MpiCall &Made, Operation &Part);
  void describeSplit(const MpiCall &Made, Operation &Part);
  const Operation *meetRemoteLeader(const MpiCall &Made);

  // PostEpochs.cpp
  void postEpoch(const MpiCall &Made);
  void signalEach(const MpiCall &Made, Operation::Kind Is,
                  Operation::Channel Over,
                  const std::optional<std::vector<int>> &Partners);

  Memory &Heap;
  Runtime &Mpi;
  int Rank;
  /// The facts about the call being performed.
  bool IsCertain = false;
  llvm::StringRef UncertainBecause;
  bool HasSoundData = false;
  CommGroup *Among = nullptr;
  const Operation *Collective = nullptr;
  llvm::SmallVector<Operation *, 1> Posted;
  llvm::SmallVector<Arrival, 2> Arrivals;
  /// The operations that each persistent request posts when it is started.
  llvm::MapVector<const Resource *, std::vector<Operation>> Persistent;
  std::vector<Operation> NewPersistent;
  /// The number of partitioned requests with each envelope, while all are
  /// known.
  std::map<std::tuple<Operation::Kind, const CommGroup *, int, std::int64_t>,
           unsigned>
      Partitioned;
  bool ArePartitionsUnknown = false;
  std::map<const CommGroup *, Epoch> OpenEpochs;
  /// The length of each received message, by the symbol that stands for it in a
  /// status.
  llvm::DenseMap<const Symbol *, Integer> MessageBytes;
};

} // namespace mpitidy::engine

#endif
