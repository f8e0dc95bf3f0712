// Why other paths are still open beside the one being followed.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_OPENBRANCHES_H
#define MPITIDY_LIB_ENGINE_EVENTS_OPENBRANCHES_H

#include "lib/engine/symbolic/Integer.h"
#include "lib/ir/Node.h"

#include <algorithm>
#include <cstdint>

namespace mpitidy::engine {

struct OpenBranches {
  enum class Kind : std::uint8_t { None, Input, Opaque };

  Kind Is = Kind::None;
  /// A rank may or may not make the calls on this path.
  bool HidesCalls = false;
  /// The moment of the newest branch, and of the newest that was a guess. That
  /// a loop runs twice is none.
  unsigned Since = 0;
  unsigned GuessedAt = 0;
  /// The newest branch on a rank, its moment, and that of the branch around it.
  const ir::Node *RankTest = nullptr;
  unsigned RankTestedAt = 0;
  unsigned AroundRankTest = 0;
  /// What that branch tests, if it is a rank that was asked for out of view.
  const Symbol *StoredRank = nullptr;

  static OpenBranches at(unsigned Moment, Kind Is) {
    return {Is, true, Moment, Is == Kind::Opaque ? Moment : 0};
  }

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  explicit operator bool() const { return Is != Kind::None; }
  friend OpenBranches operator|(const OpenBranches &A, const OpenBranches &B) {
    const OpenBranches &Newer = A.RankTestedAt > B.RankTestedAt ? A : B;
    return {std::max(A.Is, B.Is),
            A.HidesCalls || B.HidesCalls,
            std::max(A.Since, B.Since),
            std::max(A.GuessedAt, B.GuessedAt),
            Newer.RankTest,
            Newer.RankTestedAt,
            Newer.AroundRankTest,
            Newer.StoredRank};
  }
  OpenBranches &operator|=(const OpenBranches &Other) {
    return *this = *this | Other;
  }
};

} // namespace mpitidy::engine

#endif
