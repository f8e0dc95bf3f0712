#include "lib/engine/events/Overlap.h"

#include "lib/engine/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using Span = std::pair<std::int64_t, std::int64_t>;

/// The first stretches of bytes that the block touches, if they are known.
static std::vector<Span> spansOf(const Block &Of, const Integer &Shift) {
  std::vector<Span> Spans;
  std::optional<std::int64_t> Begin = (Of.begin() + Shift).constant();
  std::optional<std::int64_t> End = (Of.end() + Shift).constant();
  std::optional<std::int64_t> Start = (Of.Offset + Shift).constant();
  if (!Begin || !End || !Start || *Begin < -limits::Offset ||
      *End > limits::Offset)
    return Spans;
  if (Of.Type->isDense())
    return {{*Begin, *End}};
  const mpi::TypeMap *Map = Of.Type->Map.get();
  for (std::int64_t Index = 0;
       Map && Index < Of.Count.constant() && Spans.size() < limits::TypeMapRuns;
       ++Index)
    Map->forEachRun(*Start + Index * Map->extent(), [&](const auto &Run) {
      Spans.emplace_back(Run.Offset, Run.Offset + Run.Count * Run.Basic->Size);
      return Spans.size() < limits::TypeMapRuns;
    });
  return Spans;
}

bool mustOverlap(const Constraints &Known, const Block &A, const Block &B,
                 const Integer &Shift) {
  if (!A.Type || !B.Type)
    return false;
  std::array Amounts{A.bytes(), B.bytes()};
  if (!Known.exceeds(A.end(), B.begin() + Shift, Amounts) ||
      !Known.exceeds(B.end() + Shift, A.begin(), Amounts))
    return false;
  if ((A.Type->isDense() && B.Type->isDense()) ||
      A.begin() == B.begin() + Shift)
    return true;
  std::vector<Span> Theirs = spansOf(B, Shift);
  return llvm::any_of(spansOf(A, 0), [&](const Span &Mine) {
    return llvm::any_of(Theirs, [&](const Span &Other) {
      return Mine.first < Other.second && Other.first < Mine.second;
    });
  });
}

} // namespace mpitidy::engine
