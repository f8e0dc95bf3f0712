#include "checks/support/api/Check.h"

namespace mpitidy::checks {

void checkRmaRace(const engine::WindowRace &, Reporter &) {}

} // namespace mpitidy::checks
