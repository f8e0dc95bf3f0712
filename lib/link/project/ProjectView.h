// The project as one unit's check sees it.
//
// Every question is recorded, so that the check's result can be reused for as
// long as all of them get the same answers.

#ifndef MPITIDY_LIB_LINK_PROJECT_PROJECTVIEW_H
#define MPITIDY_LIB_LINK_PROJECT_PROJECTVIEW_H

#include "lib/link/project/Facts.h"

#include <set>

namespace mpitidy::link {

/// One question, and a hash of its answer.
struct Dependency {
  enum class Kind : std::uint8_t {
    Function,
    Unit,
    Global,
    Fact,
    Startup,
    Closed,
    OtherHalf,
    ForSomeRanks,
    FinalizesAtExit,
    PartnerProgram,
    Programs,
    InProgram,
    HandleUse,
    Writers,
    Callers,
    Contribution,
    Responder,
  };

  Kind Is = Kind::Function;
  /// A symbol or a holder, and the `idOf` a unit's name.
  std::uint64_t Subject = 0;
  std::uint64_t Unit = 0;
  /// A kind of call, a rank, or a slot's part with a kind of use above it.
  std::int64_t Detail = 0;
  CollectiveKey Collective;
  std::uint64_t Answer = 0;
};

class ProjectView {
public:
  ProjectView(const Project &Whole, unsigned Home)
      : Whole(Whole), Home(Home), Known(Whole, Home) {}

  /// What is known of a function that a call names.
  struct Callee {
    /// Null unless the call certainly runs that definition.
    const Definition *Defined = nullptr;
    /// No function of the project has the name.
    bool IsUndefined = false;
    Effects Does;
    /// See `Project::traitsAround`.
    Trait Around = Trait::None;
    /// What its body proves a call of it to be.
    ir::Model Proven;
  };

  [[nodiscard]] unsigned home() const { return Home; }
  Callee lookUp(ir::SymbolId Symbol, CallSummary::Kind Is, unsigned From);
  /// The check is about to read the unit's module.
  const Member &open(unsigned Unit);
  /// The unit that initialises the global.
  std::optional<unsigned> definerOf(HolderId Global, unsigned From);
  const Fact *factOf(Slot Wanted);
  [[nodiscard]] const Terms &terms() const { return Known.terms(); }
  /// Those of the code that runs before the unit's entry function, if any does.
  std::optional<Effects> startupEffects(unsigned Unit);
  /// The entry functions that reach the function.
  std::vector<const Definition *> programsReaching(const Definition &Inside);

  /// See `Project::isClosed`.
  bool isClosed();
  /// Whether all the code that can run with the function is in view.
  bool isInClosedProgram(const Definition &Inside);
  /// See `Project::mayUseHandle`.
  bool mayUseHandle(HandleUse::Kind How, Slot At);

  /// The functions that may write the holder, and those that call the function
  /// or take its address.
  std::vector<const Definition *> writersOf(HolderId Holder);
  std::vector<const Definition *> callersOf(const Definition &Callee);
  Contribution contributionOf(Slot Wanted);

  // See Neighbors.h.
  bool hasOtherHalf(const Definition &Inside, const CollectiveKey &Made,
                    std::int64_t Rank);
  bool mayBeForSomeRanks(const Definition &Inside, const CollectiveKey &Made);
  bool mayFinalizeAtExit(unsigned Unit);
  bool hasPartnerProgram(unsigned Unit);
  bool hasResponder(const Definition &Asking, std::optional<std::int64_t> Tag);

  /// The questions so far, in order.
  [[nodiscard]] const std::vector<Dependency> &dependencies() const {
    return Asked;
  }
  /// Whether the project gives the same answers. Call it on a new view.
  bool confirms(llvm::ArrayRef<Dependency> Earlier);

private:
  [[nodiscard]] std::uint64_t nameOf(unsigned Unit) const;
  [[nodiscard]] std::uint64_t nameOf(const Definition &Defined) const;
  void record(Dependency Question, std::uint64_t Answer);
  bool decide(const Dependency &Question, llvm::function_ref<bool()> Answer);
  std::vector<const Definition *>
  recordAll(const Dependency &Question,
            llvm::ArrayRef<const Definition *> Found);
  void askAgain(const Dependency &Question, unsigned Unit);

  const Project &Whole;
  unsigned Home;
  Facts Known;
  std::vector<Dependency> Asked;
  /// The answers, by a hash of their questions.
  llvm::DenseMap<std::uint64_t, std::uint64_t> Answers;
};

} // namespace mpitidy::link

#endif
