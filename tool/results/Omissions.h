// What a run leaves out, and the lines that tell the user so.

#ifndef MPITIDY_TOOL_RESULTS_OMISSIONS_H
#define MPITIDY_TOOL_RESULTS_OMISSIONS_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mpitidy::tool {

/// Something that was not checked or not shown. The reason decides what `Cause`
/// holds.
struct Omission {
  enum class Reason : std::uint8_t {
    /// A file or folder cannot be read. `Cause` is the system's message.
    Unreadable,
    LinkedFolder,
    NotInDatabase,
    /// A header with MPI calls that no unit includes.
    UnreadHeader,
    /// No front end reads the file. `Cause` is its language.
    OtherLanguage,
    /// The unit at `Path` includes a header that was not found. `Cause` is the
    /// header's name.
    MissingHeader,
    /// An `#if` skips MPI code. `Cause` has the flags that would switch it on.
    SwitchedOff,
    /// Like `SwitchedOff`, but a file sets the macro, so no flag can change it.
    SwitchedOffInFile,
    /// This unit checks an arm of `#if`. That cancels the omission if another
    /// unit has the arm switched off.
    SwitchedOn,
    /// The names of MPI's constants are lost in the preprocessed source at
    /// `Path`.
    NoOriginal,
    /// The header filter hides a finding. `Cause` is its check.
    HeaderFilter,
    /// The file has no sign of MPI and does not compile. `Cause` is the error.
    Unrelated,
  };

  Reason Why = Reason::Unreadable;
  std::string Cause;
  std::string Path;
  /// Tells apart the arms of `#if`, or the findings, in one file.
  unsigned Offset = 0;

  auto operator<=>(const Omission &) const = default;
};

/// Returns a line for each cause, with its remedy. Unless `InFull`, long lists
/// of paths and of causes are cut short.
std::vector<std::string> describeOmissions(std::vector<Omission> All,
                                           bool InFull);

} // namespace mpitidy::tool

#endif
