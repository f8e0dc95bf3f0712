#include "tool/support/Subprocess.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// A temporary file that is kept in memory if possible, since a batch job's
/// `TMPDIR` is often gone or full.
class ScratchFile {
public:
  ~ScratchFile() {
    if (Descriptor >= 0)
      close(Descriptor);
  }

  Error create() {
    Descriptor = memfd_create("mpi-tidy", MFD_CLOEXEC);
    Path = "/proc/self/fd/" + std::to_string(Descriptor);
    if (sys::fs::exists(Path))
      return Error::success();
    if (std::error_code Failure =
            sys::fs::createTemporaryFile("mpi-tidy", "txt", Path))
      return createStringError("cannot make a temporary file in TMPDIR: " +
                               Failure.message());
    Remover.setFile(Path);
    return Error::success();
  }

  StringRef path() const { return Path; }

  Error readInto(std::string &Bytes) const {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
    if (Text)
      Bytes = (*Text)->getBuffer();
    return errorCodeToError(Text.getError());
  }

private:
  int Descriptor = -1;
  SmallString<128> Path;
  FileRemover Remover;
};

} // namespace

Expected<Subprocess::Result> Subprocess::run() const {
  ScratchFile In;
  ScratchFile Out;
  ScratchFile Err;
  for (ScratchFile *Each : {&In, &Out, &Err})
    if (Error Failure = Each->create())
      return Failure;
  if (!Input.empty())
    if (std::error_code Failure = sys::writeFileWithEncoding(In.path(), Input))
      return errorCodeToError(Failure);
  Result Done;
  Done.Status =
      sys::ExecuteAndWait(Words.front(), Words, Environment,
                          {In.path(), Out.path(), Err.path()}, Seconds);
  if (Error Failure =
          joinErrors(Out.readInto(Done.Output), Err.readInto(Done.Errors)))
    return Failure;
  return Done;
}

} // namespace mpitidy::tool
