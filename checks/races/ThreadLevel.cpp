#include "checks/support/api/Check.h"

namespace mpitidy::checks {

void checkThreadLevel(const engine::ThreadCall &, Reporter &) {}

} // namespace mpitidy::checks
