// Finds what units include, by running their directives alone.

#ifndef MPITIDY_TOOL_HEADERS_INCLUSIONSCANNER_H
#define MPITIDY_TOOL_HEADERS_INCLUSIONSCANNER_H

#include "tool/commands/Unit.h"
#include "tool/headers/Inclusions.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

/// The same for the units that one parser can serve.
std::string parserSetupOf(const Unit &Source);

/// It reads each file once, so the disk must stay the same.
class InclusionScanner {
public:
  explicit InclusionScanner(const OverlaidFiles &Disk);
  ~InclusionScanner();

  /// Returns no inclusion if the unit has an error.
  Inclusions scan(const Unit &Source);

private:
  struct State;

  const OverlaidFiles &Disk;
  std::unique_ptr<State> Own;
};

} // namespace mpitidy::tool

#endif
