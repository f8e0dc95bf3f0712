#include "checks/support/api/Check.h"

namespace mpitidy::checks {

void checkDeviceBuffer(const engine::DeviceRace &, Reporter &) {}

} // namespace mpitidy::checks
