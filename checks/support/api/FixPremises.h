// The assumptions of a fix about text that the IR does not show.

#ifndef MPITIDY_CHECKS_SUPPORT_API_FIXPREMISES_H
#define MPITIDY_CHECKS_SUPPORT_API_FIXPREMISES_H

#include <cstdint>
#include <string>
#include <vector>

namespace mpitidy::checks {

/// How far an edit can be trusted, from most to least.
enum class Applicability : std::uint8_t {
  /// The fix is on the warning, and `--fix` applies it.
  Safe,
  /// The fix is on a note, and `--fix-notes` applies it.
  Suggested,
  /// The fix is on a note, and no option applies it: it may change one side of
  /// a message only, or it rests on a guess.
  Manual,
  /// The fix would do harm, and is not shown.
  None,
};

/// A reason to trust a fix less.
struct Objection {
  Applicability Left = Applicability::Safe;
  /// The thing that the user must look at; it completes "first check".
  std::string Check;

  /// The note for an edit that does what `Advice` says, which may have an
  /// earlier objection in it.
  [[nodiscard]] std::string note(const std::string &Advice) const;
};

struct FixPremises {
  /// Code that was not analysed must not name these variables in the function
  /// of an edit, or the `Names` anywhere in the unit.
  std::vector<std::string> Locals;
  std::vector<std::string> Names;
  /// The variables that get another size.
  std::vector<std::string> Resized;
  /// No other file of the project may name these.
  std::vector<std::string> NamesElsewhere;
  /// The number of findings that have these edits. If one of them is
  /// suppressed, the others must not repair it.
  unsigned SharedBy = 1;
  bool ChangesMessages = false;
  /// No flag widens Fortran's default kinds.
  bool AssumesDefaultKinds = false;

  /// How far the fix can be trusted if its premises may not hold.
  [[nodiscard]] Applicability ifUnproven() const {
    return ChangesMessages ? Applicability::Manual : Applicability::Suggested;
  }
  /// Adds the premises of a partner's fix.
  void add(const FixPremises &Other);
};

} // namespace mpitidy::checks

#endif
