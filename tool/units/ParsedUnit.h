// A unit whose front end is still there to quote its text and spell its edits.

#ifndef MPITIDY_TOOL_UNITS_PARSEDUNIT_H
#define MPITIDY_TOOL_UNITS_PARSEDUNIT_H

#include "checks/support/api/Finding.h"
#include "lib/ir/Module.h"
#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/results/LintResult.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

class ParsedUnit {
public:
  virtual ~ParsedUnit() = default;

  /// Null if the unit could not be parsed.
  virtual ir::Module *module() = 0;

  /// Reviews the fixes against the unit's text, and applies `NOLINT` and the
  /// header filter. The positions must be those of `module()`.
  virtual LintResult report(std::vector<checks::Finding> Findings) = 0;

  // These serve a finding that spans units.

  /// Reviews the fix against the unit's text.
  virtual void review(checks::Finding &Found) = 0;
  /// The bytes of the tokens, in a file with a real path.
  virtual std::optional<clang::tooling::FileByteRange>
  locate(ir::Range Where) = 0;
  /// Returns nothing if an edit cannot be made. Adds to the `FileHashes`.
  virtual EditSet spell(const ir::Edits &Fix, LintResult &Into) = 0;

  /// The compile errors, and all else that needs no check.
  LintResult Parsed;
  /// Whether the unit has errors, even if `Parsed` leaves them out.
  bool IsBroken = false;
};

// The arguments must outlive the result, and `Inputs` may be null. A front end
// must already read from `Disk`.
std::unique_ptr<ParsedUnit>
parseWithClang(const Unit &Source, const OverlaidFiles &Disk, InputLog *Inputs);
std::unique_ptr<ParsedUnit> parseWithFrontend(const Unit &Source,
                                              const OverlaidFiles &Disk,
                                              InputLog *Inputs);

inline std::unique_ptr<ParsedUnit>
parse(const Unit &Source, const OverlaidFiles &Disk, InputLog *Inputs) {
  return Source.Frontend ? parseWithFrontend(Source, Disk, Inputs)
                         : parseWithClang(Source, Disk, Inputs);
}

} // namespace mpitidy::tool

#endif
