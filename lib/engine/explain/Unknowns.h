// Says where and why the values in one line of a trace became unknown.

#ifndef MPITIDY_LIB_ENGINE_EXPLAIN_UNKNOWNS_H
#define MPITIDY_LIB_ENGINE_EXPLAIN_UNKNOWNS_H

#include "lib/engine/memory/Memory.h"
#include "lib/engine/trace/Trace.h"

namespace mpitidy::engine {

/// Why a call is not followed, as a clause about its callee.
std::string describeObstacle(const Trace &Log, Cause Why);

/// Collects one sentence for each unknown value. A `Subject` is what to call a
/// value that has no name of its own.
class Unknowns {
public:
  Unknowns(const Trace &Log, const Provenance &Origins, bool IsSymbolic)
      : Log(Log), Origins(Origins), IsSymbolic(IsSymbolic) {}

  /// Explains each symbol that the number is computed from.
  void explain(const Integer &Number, llvm::StringRef Subject);
  /// Explains bytes whose version is `Version`.
  void explainBytes(unsigned Version, llvm::StringRef Subject);
  void explain(Cause Why, llvm::StringRef Subject);
  void add(std::string Sentence);

  [[nodiscard]] llvm::ArrayRef<std::string> sentences() const {
    return Sentences;
  }

private:
  void explain(const Symbol &Unknown, llvm::StringRef Subject);

  const Trace &Log;
  const Provenance &Origins;
  bool IsSymbolic;
  llvm::DenseSet<const Symbol *> Visited;
  std::vector<std::string> Sentences;
};

} // namespace mpitidy::engine

#endif
