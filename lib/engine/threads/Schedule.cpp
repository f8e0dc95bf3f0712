#include "lib/engine/threads/Schedule.h"

#include "llvm/Support/MathExtras.h"

namespace mpitidy::engine {

using ir::NodeKind;
using ir::Operator;

/// The magnitude of a number that is small enough to compute with.
static std::optional<std::int64_t> magnitude(std::optional<std::int64_t> Of) {
  return Of && llvm::isInt<48>(*Of) ? std::optional(std::abs(*Of))
                                    : std::nullopt;
}

void Schedule::begin(const ir::Node &Loop, const Integer &Gap) {
  if (const ir::Node &Step = Loop.operand(2); Step.is(NodeKind::Update))
    Stride = std::max<std::int64_t>(
        magnitude(ir::literalValue(&Step.operand(1).unconverted())).value_or(1),
        1);
  const ir::Node &Test = Loop.operand(0).unconverted();
  const bool ReachesBound =
      Test.is(NodeKind::Binary) &&
      (Test.Op == Operator::LessEqual || Test.Op == Operator::GreaterEqual);
  if (const std::optional<std::int64_t> Distance = magnitude(Gap.constant()))
    Iterations = llvm::divideCeilSigned(*Distance + ReachesBound, Stride);
}

std::optional<std::int64_t> Schedule::ownerOf(const Integer &Counter) {
  if (Chunk < ir::BlockSchedule)
    return std::nullopt;
  if (!First) {
    First = Counter;
    return 0;
  }
  const std::optional<std::int64_t> Distance =
      magnitude((Counter - *First).constant());
  if (!Distance)
    return std::nullopt;
  const std::int64_t Before = *Distance / Stride;
  if (Chunk == ir::BlockSchedule && !Iterations)
    return 0;
  const std::int64_t Size =
      Chunk == ir::BlockSchedule
          ? llvm::divideCeilSigned(Iterations.value_or(1),
                                   std::max<std::int64_t>(Threads, 2))
          : Chunk;
  const std::int64_t Turn = Before / std::max<std::int64_t>(Size, 1);
  if (Threads > 0)
    return Turn % Threads;
  return Turn == 0 ? std::optional(Turn) : std::nullopt;
}

} // namespace mpitidy::engine
