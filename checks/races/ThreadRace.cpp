#include "checks/support/api/Check.h"

namespace mpitidy::checks {

void checkThreadRace(const engine::ThreadRace &, Reporter &) {}

} // namespace mpitidy::checks
