// Times the stages of a unit for `--stats`.

#ifndef MPITIDY_TOOL_SUPPORT_STOPWATCH_H
#define MPITIDY_TOOL_SUPPORT_STOPWATCH_H

#include <chrono>
#include <utility>

namespace mpitidy::tool {

class Stopwatch {
public:
  /// The time since the last lap.
  std::chrono::duration<double> lap() {
    auto Previous = std::exchange(Last, std::chrono::steady_clock::now());
    return Last - Previous;
  }

private:
  std::chrono::steady_clock::time_point Last = std::chrono::steady_clock::now();
};

} // namespace mpitidy::tool

#endif
