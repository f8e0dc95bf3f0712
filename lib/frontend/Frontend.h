// What the tool needs of a front end that is not Clang.

#ifndef MPITIDY_LIB_FRONTEND_FRONTEND_H
#define MPITIDY_LIB_FRONTEND_FRONTEND_H

#include "lib/frontend/Overlay.h"
#include "lib/ir/Module.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <chrono>
#include <optional>

namespace mpitidy::frontend {

/// A file as it was read. The front end owns the text.
struct File {
  llvm::StringRef Path;
  llvm::StringRef Bytes;
  /// Whether the file comes with mpi-tidy or the compiler.
  bool IsSystem = false;
};

/// The bytes from `Begin` up to `End`.
struct Span {
  File In;
  unsigned Begin = 0;
  unsigned End = 0;
};

struct Replacement {
  Span Where;
  std::string Text;
};

/// Turns the IR's positions into bytes of files.
class SourceMap {
public:
  virtual ~SourceMap() = default;

  /// Returns nothing for a range that is not in the user's source.
  [[nodiscard]] virtual std::optional<Span> locate(ir::Range Where) const = 0;
  /// Turns the edits into disjoint replacements, laid out as the language
  /// needs. Returns none if any edit cannot be made. The results of several
  /// calls may be applied together.
  virtual std::vector<Replacement> spell(const ir::Edits &Fix) = 0;
};

struct SyntaxError {
  std::optional<Span> Where;
  std::string Message;
};

struct LoweredFile {
  /// The module is null if the file could not be parsed.
  std::unique_ptr<ir::Module> Module;
  std::unique_ptr<SourceMap> Map;
  std::vector<SyntaxError> Errors;
  /// What the user should know of the result, a line each.
  std::vector<std::string> Remarks;
  /// The files that the result depends on.
  std::vector<File> Read;
  /// The paths at which a new file would change the result.
  std::vector<std::string> LookedFor;
  std::chrono::duration<double> Parsing{};
  std::chrono::duration<double> Lowering{};
};

/// A source file with the flags that it is read with.
struct Source {
  std::string Path;
  std::vector<std::string> Flags;
  /// Whether the file was only found near the project's files, and is neither
  /// named on the command line nor in a database.
  bool IsOnlyNearby = false;

  auto operator<=>(const Source &) const = default;
};

/// A front end is opened once, and each worker process then uses a forked copy.
class Frontend {
public:
  virtual ~Frontend() = default;

  virtual LoweredFile lower(const Source &File) = 0;
  /// Describes all that a result depends on other than its `Source`, `Read` and
  /// `LookedFor`. It is part of the cache key.
  virtual std::string identity() = 0;
  /// Makes the front end read all sources from `Files`, which is the disk with
  /// `Texts` laid over it. Call it before the first `lower` in a process.
  virtual void readFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                        const Overlay &Texts) = 0;
  /// Call this at the end of a process that has lowered files.
  virtual void close() {}
};

} // namespace mpitidy::frontend

#endif
