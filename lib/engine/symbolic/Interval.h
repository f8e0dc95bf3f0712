// Ranges of integers, with arithmetic that saturates.

#ifndef MPITIDY_LIB_ENGINE_SYMBOLIC_INTERVAL_H
#define MPITIDY_LIB_ENGINE_SYMBOLIC_INTERVAL_H

#include <algorithm>
#include <cstdint>
#include <limits>

namespace mpitidy::engine {

/// Both ends are included; `-Infinity` and `Infinity` mean no bound.
struct Interval {
  static constexpr std::int64_t Infinity =
      std::numeric_limits<std::int64_t>::max();

  std::int64_t Low = -Infinity;
  std::int64_t High = Infinity;

  static Interval exactly(std::int64_t Value) {
    return {clamp(Value), clamp(Value)};
  }
  static Interval atLeast(std::int64_t Value) { return {Value, Infinity}; }
  static Interval atMost(std::int64_t Value) { return {-Infinity, Value}; }

  [[nodiscard]] bool isEmpty() const { return Low > High; }
  [[nodiscard]] bool isSingle() const { return Low == High && isFinite(Low); }
  [[nodiscard]] bool contains(std::int64_t Value) const {
    return Low <= Value && Value <= High;
  }
  [[nodiscard]] Interval meet(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  [[nodiscard]] Interval hull(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }

  friend Interval operator+(Interval A, Interval B) {
    bool NoLow = A.Low == -Infinity || B.Low == -Infinity;
    bool NoHigh = A.High == Infinity || B.High == Infinity;
    return {NoLow ? -Infinity : clamp(Wide{A.Low} + B.Low),
            NoHigh ? Infinity : clamp(Wide{A.High} + B.High)};
  }
  friend Interval operator*(Interval A, Interval B) {
    auto [Low, High] =
        std::minmax({Wide{A.Low} * B.Low, Wide{A.Low} * B.High,
                     Wide{A.High} * B.Low, Wide{A.High} * B.High});
    return {clamp(Low), clamp(High)};
  }
  /// The integers whose product with `Factor`, which is not 0, lies here.
  [[nodiscard]] Interval dividedBy(std::int64_t Factor) const {
    if (Factor < 0)
      return Interval{-High, -Low}.dividedBy(-clamp(Factor));
    auto Floor = [&](std::int64_t N) { return N / Factor - (N % Factor < 0); };
    return {isFinite(Low) ? -Floor(-Low) : Low,
            isFinite(High) ? Floor(High) : High};
  }

private:
  using Wide = __int128_t;
  static bool isFinite(std::int64_t Bound) {
    return Bound != Infinity && Bound != -Infinity;
  }
  static std::int64_t clamp(Wide Value) {
    return static_cast<std::int64_t>(
        std::clamp<Wide>(Value, -Infinity, Infinity));
  }
};

} // namespace mpitidy::engine

#endif
