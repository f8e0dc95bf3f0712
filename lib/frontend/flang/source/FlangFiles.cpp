// Flang finds and reads its sources with two of LLVM's functions. The linker's
// `--wrap` sends those calls here.

#include "lib/frontend/flang/source/FlangFiles.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace mpitidy::fortran {

static IntrusiveRefCntPtr<vfs::FileSystem> &chosenFiles() {
  static IntrusiveRefCntPtr<vfs::FileSystem> Files = vfs::getRealFileSystem();
  return Files;
}

void makeFlangReadFrom(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  chosenFiles() = std::move(Files);
}

vfs::FileSystem &flangFiles() { return *chosenFiles(); }

// NOLINTBEGIN(misc-use-internal-linkage)
std::error_code isDirectory(const Twine &Path,
                            bool &Result) asm("__wrap_" MPITIDY_IS_DIRECTORY);
ErrorOr<std::unique_ptr<WritableMemoryBuffer>>
getFile(const Twine &Path, bool IsVolatile,
        std::optional<Align> Alignment) asm("__wrap_" MPITIDY_GET_FILE);
// NOLINTEND(misc-use-internal-linkage)

std::error_code isDirectory(const Twine &Path, bool &Result) {
  ErrorOr<vfs::Status> Status = flangFiles().status(Path);
  Result = Status && Status->isDirectory();
  return Status.getError();
}

ErrorOr<std::unique_ptr<WritableMemoryBuffer>>
getFile(const Twine &Path, bool /*IsVolatile*/,
        std::optional<Align> Alignment) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
      flangFiles().getBufferForFile(Path);
  if (!Text)
    return Text.getError();
  std::unique_ptr<WritableMemoryBuffer> Copy =
      WritableMemoryBuffer::getNewUninitMemBuffer((*Text)->getBufferSize(),
                                                  Path, Alignment);
  if (!Copy)
    return std::make_error_code(std::errc::not_enough_memory);
  copy((*Text)->getBuffer(), Copy->getBufferStart());
  return Copy;
}

} // namespace mpitidy::fortran
