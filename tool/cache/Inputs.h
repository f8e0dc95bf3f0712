// What a parse saw of the file system, and whether it would see the same now.

#ifndef MPITIDY_TOOL_CACHE_INPUTS_H
#define MPITIDY_TOOL_CACHE_INPUTS_H

#include "lib/frontend/Frontend.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace mpitidy::tool {

/// A path that was read, or only looked for. An absent header matters too,
/// since creating it would shadow the header that was found.
struct Input {
  /// The path is absolute, but its symbolic links are not resolved.
  std::string Path;
  bool WasRead = false;

  auto operator<=>(const Input &) const = default;
};

/// Notes the state of each input at the moment when a parse meets it.
class InputLog {
public:
  /// Wraps `Files` so that every access is logged. The log must outlive the
  /// result.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  watch(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

  /// Logs the inputs of a front end that reads files by itself.
  void note(const frontend::LoweredFile &Lowered, llvm::vfs::FileSystem &Files);

  /// Logs the inputs of an earlier parse whose result is used.
  void note(const InputLog &Earlier);

  /// False if an input changed during the parse, or cannot be checked later.
  bool isRepeatable() const { return Repeatable; }
  std::vector<Input> inputs() const;
  /// A hash of the states of all `inputs()`.
  std::string state() const;

  /// For another process.
  std::string encode() const;
  static InputLog decode(llvm::StringRef Bytes);

private:
  class WatchedFile;
  class WatchedFiles;
  class Format;

  void note(Input Seen, llvm::StringRef State);

  std::map<Input, std::string> States;
  bool Repeatable = true;
};

/// Computes the present state of inputs. It looks at each input once, however
/// many units ask.
class CurrentInputs {
public:
  explicit CurrentInputs(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Files(std::move(Files)) {}

  /// Recomputes `InputLog::state` for these inputs from the files as they are.
  std::string state(llvm::ArrayRef<Input> Inputs);

private:
  llvm::StringRef stateOf(const Input &Wanted);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  llvm::StringMap<std::string> Read;
  llvm::StringMap<std::string> LookedFor;
};

} // namespace mpitidy::tool

#endif
