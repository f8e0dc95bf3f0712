#include "checks/support/api/Check.h"

namespace mpitidy::checks {

void checkMessageRace(const engine::Traffic &, Reporter &) {}

} // namespace mpitidy::checks
