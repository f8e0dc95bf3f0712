// Reads a file for which a text may stand in.

#ifndef MPITIDY_TOOL_SUPPORT_READING_H
#define MPITIDY_TOOL_SUPPORT_READING_H

#include "lib/frontend/Overlay.h"

#include "llvm/Support/MemoryBuffer.h"

namespace mpitidy::tool {

/// Prefers `Texts`, which must outlive the result, to the disk. `File` is a
/// real path.
inline llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef File, const frontend::Overlay &Texts) {
  const auto Found = Texts.find(File.str());
  if (Found == Texts.end())
    return llvm::MemoryBuffer::getFile(File);
  if (!Found->second)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return llvm::MemoryBuffer::getMemBuffer(*Found->second, File);
}

} // namespace mpitidy::tool

#endif
