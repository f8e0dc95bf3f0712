// Parses the directives at the top of an edited C++ file once for many edits.
//
// The headers of such a file take far longer to parse than its own code.

#ifndef MPITIDY_TOOL_UNITS_PREAMBLE_H
#define MPITIDY_TOOL_UNITS_PREAMBLE_H

#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/project/ConditionalMpi.h"
#include "tool/support/OverlaidFiles.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace mpitidy::tool {

/// The precompiled start of a file, with all that its parse has noted.
struct Preamble {
  /// Makes the invocation begin after the preamble, and returns `Files` with
  /// the preamble added. This object must outlive the parse.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  addTo(clang::CompilerInvocation &Invocation,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const;

  /// The text of the whole file, and how much of it the preamble stands for.
  std::unique_ptr<llvm::MemoryBuffer> Text;
  unsigned Size = 0;
  /// `Precompiled` lies in `Stored`.
  std::unique_ptr<llvm::MemoryBuffer> Stored;
  llvm::StringRef Precompiled;
  InputLog Inputs;
  std::vector<std::string> Read;
  ConditionalMpi Conditional;
};

/// Takes the preamble from the unit's store, or makes it anew if its text,
/// flags or headers have changed. Returns null for a unit that has no store or
/// is not C++, and if the preamble is empty or has errors. The unit's text is
/// read from `Files`.
std::unique_ptr<Preamble>
preambleOf(const Unit &Source, const clang::CompilerInvocation &Invocation,
           llvm::vfs::FileSystem &Files, const OverlaidFiles &Disk);

} // namespace mpitidy::tool

#endif
