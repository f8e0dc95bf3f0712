// The picture of a fault, as data from which a terminal's text and a page's
// graphics are drawn.

#ifndef MPITIDY_CHECKS_SUPPORT_API_DRAWING_H
#define MPITIDY_CHECKS_SUPPORT_API_DRAWING_H

#include "lib/ir/Source.h"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace mpitidy::checks {

/// What ranks, threads or streams do, side by side.
struct Timeline {
  enum class Mark : std::uint8_t { Plain, Waits, AtFault };

  struct Step {
    /// `rank 0`, `thread 1`, `stream 's'`.
    std::string Lane;
    ir::Range Where;
    std::string Text;
    Mark Is = Mark::Plain;
    /// `Where` in words. The runner sets it.
    std::string Place;
  };

  struct Link {
    enum class Kind : std::uint8_t { Message, WaitsFor, Mismatch, Race };

    Kind Is = Kind::Message;
    /// Indices in `Steps`.
    unsigned From = 0;
    unsigned To = 0;
  };

  /// Those of one lane are in their order. Lanes are drawn as they first
  /// appear.
  std::vector<Step> Steps;
  std::vector<Link> Links;

  /// Returns the index of the step.
  unsigned add(Step Next);
  /// A mismatch or a race marks both steps as at fault.
  void link(Link::Kind Is, unsigned From, unsigned To);
  /// Two accesses that conflict, and that nothing orders.
  static Timeline race(Step First, Step Second);
};

/// Where blocks of data lie in a buffer or a record.
struct BufferMap {
  struct Block {
    /// In units from the start; a block may lie outside.
    std::int64_t Begin = 0;
    std::int64_t End = 0;
    std::string Name;
    /// The letter or digit that should stand for it in text.
    char Symbol = '?';
    bool IsAtFault = false;
  };

  /// Blocks of one row that overlap are at fault.
  struct Row {
    std::string Label;
    std::vector<Block> Blocks;
  };

  /// `byte` or `element`.
  std::string Unit;
  std::int64_t Size = 0;
  std::vector<Row> Rows;
};

using Drawing = std::variant<std::monostate, Timeline, BufferMap>;

} // namespace mpitidy::checks

#endif
