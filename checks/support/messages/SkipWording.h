// Words a handle that only some paths release.

#ifndef MPITIDY_CHECKS_SUPPORT_MESSAGES_SKIPWORDING_H
#define MPITIDY_CHECKS_SUPPORT_MESSAGES_SKIPWORDING_H

#include "checks/support/api/Check.h"
#include "lib/analysis/handles/LostHandles.h"

namespace mpitidy::checks {

/// `Ended` says what the other paths do: "freed".
void warnOfSkip(const analysis::LostHandle &Lost, llvm::StringRef Ended,
                Reporter &Report);

} // namespace mpitidy::checks

#endif
