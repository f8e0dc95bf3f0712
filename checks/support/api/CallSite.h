// How much the runs knew of one MPI call in the source.

#ifndef MPITIDY_CHECKS_SUPPORT_API_CALLSITE_H
#define MPITIDY_CHECKS_SUPPORT_API_CALLSITE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mpitidy::checks {

struct CallSite {
  enum class Checked : std::uint8_t { InFull, InPart, NotAtAll };

  /// Something that the checks of the call need to know.
  struct Fact {
    enum class Kind : std::uint8_t {
      ElementType,
      Size,
      Count,
      Datatype,
      /// Whether the data lies within the buffer.
      Bounds,
      Partner,
      Request,
      Matching,
    };

    Kind About = Kind::ElementType;
    /// The standard's name for the argument; empty for the whole call.
    std::string Argument;
    /// Why no run knew it. Empty if one did.
    std::string Gap;
  };

  /// The call is in a function of a unit that was to be checked, and not just
  /// in one that such a unit calls.
  bool IsOwn = false;
  bool IsReached = false;
  std::vector<Fact> Facts;

  /// Null if no run has needed that fact.
  Fact *find(Fact::Kind About, llvm::StringRef Argument);
  /// Adds what the runs of another unit knew.
  void add(const CallSite &Other);
  [[nodiscard]] Checked checked() const;
};

} // namespace mpitidy::checks

#endif
