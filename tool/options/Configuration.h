// The options for each file, from .clang-tidy files and the command line.

#ifndef MPITIDY_TOOL_OPTIONS_CONFIGURATION_H
#define MPITIDY_TOOL_OPTIONS_CONFIGURATION_H

#include "checks/support/runner/Analysis.h"
#include "lib/frontend/clang/ast/Declared.h"
#include "tool/options/CommandLine.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace mpitidy::tool {

struct FileOptions {
  clang::tidy::ClangTidyOptions Tidy;
  checks::AnalysisOptions Analysis;
  frontend::DeclaredFunctions Declared;
};

/// Blanks out the keys of a `.clang-tidy` that older releases of clang-tidy
/// wrote and the current one rejects.
std::string withoutRetiredKeys(std::string Text);

class Configuration {
public:
  static llvm::Expected<Configuration>
  load(const CommandLine &Args,
       llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
           llvm::vfs::getRealFileSystem());

  Configuration(Configuration &&) noexcept;
  ~Configuration();

  /// The result lives as long as this object.
  llvm::Expected<const FileOptions &> optionsFor(llvm::StringRef File);

private:
  class Provider;
  explicit Configuration(std::unique_ptr<Provider> Files);

  std::unique_ptr<Provider> Files;
  llvm::StringMap<FileOptions> ByFolder;
};

} // namespace mpitidy::tool

#endif
