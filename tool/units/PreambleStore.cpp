#include "tool/units/PreambleStore.h"

#include "llvm/Support/FileSystem.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

PreambleStore::PreambleStore()
    : Descriptor(memfd_create("mpi-tidy-preamble", MFD_CLOEXEC)) {}

PreambleStore::~PreambleStore() {
  if (Descriptor >= 0)
    close(Descriptor);
}

std::unique_ptr<MemoryBuffer> PreambleStore::read() const {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes =
      MemoryBuffer::getOpenFile(Descriptor, "preamble", /*FileSize=*/-1,
                                /*RequiresNullTerminator=*/false);
  return Bytes ? std::move(*Bytes) : nullptr;
}

void PreambleStore::write(StringRef Bytes) const {
  if (!sys::fs::resize_file(Descriptor, Bytes.size()))
    std::ignore = pwrite(Descriptor, Bytes.data(), Bytes.size(), 0);
}

} // namespace mpitidy::tool
