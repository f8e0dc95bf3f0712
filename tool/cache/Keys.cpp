#include "tool/cache/Keys.h"

#include "tool/commands/Invocation.h"
#include "tool/support/Digest.h"

#include "llvm/Support/xxhash.h"

#include <link.h>

using namespace llvm;

namespace mpitidy::tool {

/// Records a library's name, size and date. Clang's libraries are too large to
/// hash at each start.
static int stampLibrary(dl_phdr_info *Library, size_t, void *Stamps) {
  sys::fs::file_status Status;
  if (!sys::fs::status(Library->dlpi_name, Status))
    append_values(
        *static_cast<std::vector<std::string> *>(Stamps), Library->dlpi_name,
        std::to_string(Status.getSize()),
        std::to_string(sys::toTimeT(Status.getLastModificationTime())));
  return 0;
}

Error CacheKeys::identifyBuild() {
  // This name stays with the running program when a new build replaces it.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Program =
      MemoryBuffer::getFile("/proc/self/exe");
  if (!Program)
    return errorCodeToError(Program.getError());
  std::vector<std::string> Stamps;
  dl_iterate_phdr(stampLibrary, &Stamps);
  Build = digest({std::to_string(xxh3_64bits((*Program)->getBuffer())),
                  digestAll(Stamps)});
  return Error::success();
}

/// Hashes the flags as Clang's driver completes them. The driver adds `CPATH`,
/// the installed standard library, and the processor for `-march=native`.
static std::optional<std::string> hashSetup(Unit Source) {
  if (Source.Frontend)
    return digest({Source.Frontend->identity(), digestAll(Source.Flags),
                   clang::tidy::configurationAsText(Source.Options->Tidy)});
  Source.File = "any";
  std::optional<std::unique_ptr<clang::CompilerInvocation>> Invocation =
      expectedToOptional(
          makeInvocation(Source, vfs::createPhysicalFileSystem()));
  if (!Invocation)
    return std::nullopt;
  // The driver sets this from the terminal, which must not affect the key.
  (*Invocation)->getDiagnosticOpts().ShowColors = false;
  return digest({Source.Folder, digestAll(Source.Flags),
                 digestAll((*Invocation)->getCC1CommandLine()),
                 clang::tidy::configurationAsText(Source.Options->Tidy)});
}

std::optional<std::string> CacheKeys::keyOf(const Unit &Source,
                                            StringRef Purpose) {
  Setup Own{Source.Folder, Source.Flags, Source.Options, Source.Frontend};
  auto Known = Setups.find(Own);
  if (Known == Setups.end())
    Known = Setups.emplace(std::move(Own), hashSetup(Source)).first;
  if (!Known->second)
    return std::nullopt;
  return digest({Build, *Known->second, Source.File, Purpose,
                 Source.HasNoFlags ? "no flags" : "",
                 // A preamble may put instances of templates in another order.
                 Source.Preamble ? "preamble" : ""});
}

} // namespace mpitidy::tool
