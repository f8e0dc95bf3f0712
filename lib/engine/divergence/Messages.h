// Lists the sends and receives of a function, and tells how they are related.

#ifndef MPITIDY_LIB_ENGINE_DIVERGENCE_MESSAGES_H
#define MPITIDY_LIB_ENGINE_DIVERGENCE_MESSAGES_H

#include "lib/analysis/flow/Variation.h"

namespace mpitidy::engine {

/// One direction of a call, which may be in a callee.
struct MessageStep {
  flow::Point Call;
  const mpi::Procedure *Called = nullptr;
  bool Sends = false;
  const flow::Value *Partner = nullptr;
  const flow::Value *Tag = nullptr;
  const flow::Value *Count = nullptr;
  const flow::Value *Comm = nullptr;
};

struct Messages {
  Messages(flow::Values &Graph, flow::Activation &Root);

  std::vector<MessageStep> All;
  /// The calls that wait for all the requests that they are given.
  std::vector<flow::Point> Waits;

private:
  void add(flow::Values &Graph, flow::Activation &In);
};

/// Whether `Later` can follow `Earlier` without a loop having to go round, and
/// cannot come first.
bool comesBefore(flow::Point Earlier, flow::Point Later);

/// Whether the values are the same, or are computed alike from the counters of
/// two loops that begin alike.
bool areAlike(flow::Values &Graph, const flow::Value *One,
              const flow::Value *Other, unsigned Depth = 0);

/// Whether a loop's counter is the value, or selects it from a table.
bool followsLoop(flow::Values &Graph, const flow::Value *Each,
                 unsigned Depth = 0);

} // namespace mpitidy::engine

#endif
