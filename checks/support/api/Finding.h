// A warning with its notes and fix, ready for any output format.

#ifndef MPITIDY_CHECKS_SUPPORT_API_FINDING_H
#define MPITIDY_CHECKS_SUPPORT_API_FINDING_H

#include "checks/support/api/Drawing.h"
#include "checks/support/api/FixPremises.h"
#include "lib/ir/Syntax.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::checks {

struct Note {
  ir::Range Where;
  std::string Message;
  /// One of several possible repairs.
  ir::Edits Fix;
  /// The note is at a caller that supplies the faulty value. Faults at one
  /// place with different callers are different faults.
  bool IsAtCaller = false;
  /// If the note is in another unit than its finding: the file and the offset
  /// there. `Where` is then nowhere.
  std::optional<std::pair<std::string, unsigned>> Elsewhere;
};

/// Messages are plain text, never format strings.
struct Finding {
  llvm::StringRef Check;
  ir::Range Where;
  std::string Message;
  /// The one evident repair. `Syntax::canEdit` holds for each of its edits.
  ir::Edits Fix;
  std::vector<Note> Notes;
  Drawing Picture;
  /// The program works in spite of it. The runner decides this.
  bool IsAdvice = false;
  /// Describes `Fix`, for the note that carries it if it is withheld.
  std::string Advice;
  /// `Trust` and the next member describe `onlyRepair()`.
  Applicability Trust = Applicability::Safe;
  FixPremises Premises;

  /// `Fix`, or else the edits of the one note that has any.
  [[nodiscard]] const ir::Edits &onlyRepair() const;
  ir::Edits &onlyRepair();
  /// Moves that repair to a note that says what to check, or drops it.
  void withhold(const Objection &Against);
};

} // namespace mpitidy::checks

#endif
