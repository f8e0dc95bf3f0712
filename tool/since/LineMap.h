// Which lines two versions of a file have in common.

#ifndef MPITIDY_TOOL_SINCE_LINEMAP_H
#define MPITIDY_TOOL_SINCE_LINEMAP_H

#include "tool/support/SourceFiles.h"

namespace mpitidy::tool {

/// A patience diff that ignores white space. Lines count from 1.
class LineMap {
public:
  /// The lines from `Begin` up to `End`.
  struct Lines {
    size_t Begin = 0;
    size_t End = 0;

    bool empty() const { return Begin >= End; }
    bool contains(size_t Line) const { return Begin <= Line && Line < End; }
  };
  /// Old lines, and the new ones that stand in their place.
  struct Hunk {
    Lines Old;
    Lines New;
  };

  LineMap(const SourceFile &Old, const SourceFile &New);

  /// The number that an old line has now, or 0 if it was changed or deleted.
  size_t present(size_t OldLine) const { return Present[OldLine]; }
  /// The hunk that holds an old line. An unchanged line is a hunk of its own.
  Hunk hunkAt(size_t OldLine) const;

private:
  std::vector<size_t> Present;
};

} // namespace mpitidy::tool

#endif
