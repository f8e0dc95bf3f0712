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
  /// It comes with mpi-tidy or the compiler.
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

  /// Nothing for a place that is not in the user's source.
  [[nodiscard]] virtual std::optional<Span> locate(ir::Range Where) const = 0;
  /// Disjoint replacements for all of the edits, laid out as the language
  /// needs, or none. Those of different calls may be applied together.
  virtual std::vector<Replacement> spell(const ir::Edits &Fix) = 0;
};

struct SyntaxError {
  std::optional<Span> Where;
  std::string Message;
};

struct LoweredFile {
  /// Null if the file could not be parsed.
  std::unique_ptr<ir::Module> Module;
  std::unique_ptr<SourceMap> Map;
  std::vector<SyntaxError> Errors;
  /// What the user should know of the result, a line each.
  std::vector<std::string> Remarks;
  /// The files that decided the result, and those that would have.
  std::vector<File> Read;
  std::vector<std::string> LookedFor;
  std::chrono::duration<double> Parsing{};
  std::chrono::duration<double> Lowering{};
};

/// A source file with the flags that it is read with.
struct Source {
  std::string Path;
  std::vector<std::string> Flags;
  /// It lies near the project's files, but is neither named nor in a database.
  bool IsOnlyNearby = false;

  auto operator<=>(const Source &) const = default;
};

/// It is opened once, and each process that lints files goes on with a copy.
class Frontend {
public:
  virtual ~Frontend() = default;

  virtual LoweredFile lower(const Source &File) = 0;
  /// All that decides results beside their source, `Read` and `LookedFor`.
  virtual std::string identity() = 0;
  /// Makes it read all sources from `Files`, which shows the disk under
  /// `Texts`. It comes before the first `lower` of a process.
  virtual void readFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                        const Overlay &Texts) = 0;
  /// Comes at the end of a process that has lowered files.
  virtual void close() {}
};

} // namespace mpitidy::frontend

#endif
