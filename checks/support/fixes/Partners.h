// Finds the calls that must change together with a message or a collective.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_PARTNERS_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_PARTNERS_H

#include "lib/engine/events/Observer.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>
#include <set>

namespace mpitidy::checks {

/// A property on which the partners of a call must agree.
enum class Term : std::uint8_t { Datatype, Count, Operation, InPlace };

/// The data that one call site sends or receives, over all the states that were
/// seen.
struct Side {
  const ir::Node *Site = nullptr;
  const mpi::Procedure *Called = nullptr;
  bool Sends = false;
  bool Receives = false;
  /// The expressions that decide each term.
  std::map<Term, llvm::SmallPtrSet<const ir::Node *, 2>> Sources;
  /// Null stands for a datatype that is unknown or mixed.
  llvm::SmallPtrSet<const mpi::Constant *, 2> Datatypes;
  /// An empty entry stands for a wildcard or an unknown tag.
  std::set<std::optional<std::int64_t>> Tags;
};

class Partners {
public:
  explicit Partners(const ir::Module &Unit) : Unit(Unit) {}

  void observe(const engine::MpiCall &Reached);
  void observe(const engine::World &Finished);

  /// The possible partners of one side.
  struct Found {
    /// The other sides that may match it.
    std::vector<const Side *> Sides;
    /// A call that may match it, but that no run has reached; or null.
    const ir::Node *Unreached = nullptr;
    /// Runs of the whole program have shown that there are no others.
    bool AreProven = false;
    /// The call needs a partner, and none is in view.
    bool AreMissing = false;
  };
  [[nodiscard]] Found of(const Side &Mine) const;

  /// Whether the runs matched the side with known counts, so that they would
  /// report a count that does not suit.
  [[nodiscard]] bool areCountsCompared(const Side &Mine) const;

  /// Whether a partner may be in a program that is spawned or connected.
  [[nodiscard]] bool joinsOtherPrograms() const;

  [[nodiscard]] auto sides() const { return llvm::make_second_range(Sides); }

  /// The names of the procedures that may match the side.
  static std::vector<std::string> procedureNames(const Side &Mine);

private:
  /// The calls that one site was matched with in the worlds of the whole
  /// program.
  struct Matches {
    std::set<const ir::Node *> Sites;
    bool AreComplete = true;
    bool HaveCounts = true;
  };

  [[nodiscard]] bool isReachedByAll(const ir::Node &Site,
                                    const ir::Function &Root) const;
  [[nodiscard]] bool handlersCommunicate() const;
  [[nodiscard]] bool followsUnknownCall(const ir::Node &Site) const;
  [[nodiscard]] bool mayMatch(const Side &Mine, const Side &Theirs) const;

  const ir::Module &Unit;
  /// By site and by the position of the buffer among its arguments.
  llvm::MapVector<std::pair<const ir::Node *, unsigned>, Side> Sides;
  /// Whether no condition stands between a root function and a site.
  std::map<std::pair<const ir::Node *, const ir::Function *>, bool> IsCertain;
  std::map<const ir::Node *, Matches> Matched;
  std::set<const ir::Node *> Visited;
  mutable std::optional<bool> HandlersCommunicate;
};

} // namespace mpitidy::checks

#endif
