// What a run leaves out, and the lines that tell the user so.

#ifndef MPITIDY_TOOL_RESULTS_OMISSIONS_H
#define MPITIDY_TOOL_RESULTS_OMISSIONS_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mpitidy::tool {

struct Omission {
  enum class Reason : std::uint8_t {
    /// The cause is the system's message.
    Unreadable,
    LinkedFolder,
    NotInDatabase,
    /// A header with MPI calls that no unit includes.
    UnreadHeader,
    /// The cause is the language.
    OtherLanguage,
    /// The cause is the header's name, and the path is the unit's.
    MissingHeader,
    /// The cause is the flags that would switch the code on.
    SwitchedOff,
    /// The same, but a file defines the macro, so that no flag can.
    SwitchedOffInFile,
    /// No omission: this unit checks code that another may have switched off.
    SwitchedOn,
    /// The path is a preprocessed source.
    NoOriginal,
    /// The cause is the check.
    HeaderFilter,
    /// The file shows no MPI. The cause is its compile error.
    Unrelated,
  };

  Reason Why = Reason::Unreadable;
  std::string Cause;
  std::string Path;
  /// Tells apart the arms of `#if`, or the findings, in one file.
  unsigned Offset = 0;

  auto operator<=>(const Omission &) const = default;
};

/// A line for each cause, with its remedy. Unless `InFull`, long lists of paths
/// and of causes are cut short.
std::vector<std::string> describeOmissions(std::vector<Omission> All,
                                           bool InFull);

} // namespace mpitidy::tool

#endif
