#include "tool/support/Writing.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <csignal>

using namespace llvm;

namespace mpitidy::tool {

/// Blocks the signals that would end the process, until the result is
/// destroyed.
static auto deferInterrupts() {
  sigset_t Interrupts;
  sigemptyset(&Interrupts);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    sigaddset(&Interrupts, Signal);
  sigset_t Before;
  pthread_sigmask(SIG_BLOCK, &Interrupts, &Before);
  return scope_exit(
      [Before] { pthread_sigmask(SIG_SETMASK, &Before, nullptr); });
}

/// Closes the stream and returns its error. A network file system may not
/// report a full disk any earlier.
static std::error_code finish(raw_fd_ostream &Stream) {
  Stream.close();
  std::error_code Failure = Stream.error();
  Stream.clear_error();
  return Failure;
}

static std::string temporaryFor(StringRef File) {
  // There is a limit to the length of a name.
  return formatv("{0}/{1}.mpi-tidy-{2}", sys::path::parent_path(File),
                 sys::path::filename(File).take_front(128),
                 sys::Process::GetRandomNumber());
}

static std::error_code copyOwnerAndMode(StringRef File, int Temporary) {
  sys::fs::file_status Status;
  if (sys::fs::status(File, Status))
    return {};
  // Only root may give a file away; for anyone else it becomes their own.
  std::ignore = sys::fs::changeFileOwnership(Temporary, Status.getUser(),
                                             Status.getGroup());
  return sys::fs::setPermissions(Temporary, Status.permissions());
}

static std::error_code writeTemporary(StringRef Temporary, StringRef File,
                                      StringRef Text) {
  int Descriptor = -1;
  if (std::error_code Failure = sys::fs::openFileForWrite(
          Temporary, Descriptor, sys::fs::CD_CreateNew))
    return Failure;
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
  if (std::error_code Failure = copyOwnerAndMode(File, Descriptor))
    return Failure;
  Stream << Text;
  return finish(Stream);
}

// LLVM's TempFile would stay open, rename before it closes, and copy over the
// file if it cannot rename.
Error replaceFiles(const std::map<std::string, std::string> &Texts) {
  auto Deferred = deferInterrupts();
  std::vector<std::string> Temporaries;
  scope_exit RemoveLeftovers([&] {
    for (const std::string &Temporary : Temporaries)
      std::ignore = sys::fs::remove(Temporary);
  });
  for (const auto &[File, Text] : Texts)
    if (std::error_code Failure = writeTemporary(
            Temporaries.emplace_back(temporaryFor(File)), File, Text))
      return createFileError(shortPath(File), Failure);
  for (auto [Temporary, File] : zip_equal(Temporaries, make_first_range(Texts)))
    if (std::error_code Failure = sys::fs::rename(Temporary, File))
      return createFileError(shortPath(File), Failure);
  Temporaries.clear();
  return Error::success();
}

static Error replaceFile(StringRef File,
                         function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  raw_string_ostream Stream(Text);
  Print(Stream);
  return replaceFiles({{realPath(File), std::move(Text)}});
}

Error writeNamedFile(StringRef File, function_ref<void(raw_ostream &)> Print) {
  if (File == "-") {
    Print(outs());
    return Error::success();
  }
  if (sys::fs::exists(File) && !sys::fs::is_regular_file(File))
    return writeInPlace(File, Print);
  return replaceFile(File, Print);
}

Error writeInPlace(StringRef File, function_ref<void(raw_ostream &)> Print) {
  // Writing through a hard link could overwrite a source file.
  if (sys::fs::file_status Status; !sys::fs::status(File, Status) &&
                                   sys::fs::is_regular_file(Status) &&
                                   Status.getLinkCount() > 1)
    return replaceFile(File, Print);
  std::error_code Failure;
  raw_fd_ostream Stream(File, Failure);
  if (!Failure) {
    Print(Stream);
    Failure = finish(Stream);
  }
  return Failure ? createFileError(File, Failure) : Error::success();
}

} // namespace mpitidy::tool
