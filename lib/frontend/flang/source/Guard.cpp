#include "lib/frontend/flang/source/Guard.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"

#include <fstream>
#include <sys/resource.h>

namespace mpitidy::fortran {

constexpr std::size_t BytesForConstants = std::size_t{1} << 30U;
/// Far more than a parse tree and its symbols take.
constexpr std::size_t BytesPerSourceByte = 2000;
/// No signal gives this code.
constexpr int OutOfMemory = 1;

/// The limit that the process has had before `runGuarded`.
static rlimit Usual;

std::optional<std::string> runGuarded(llvm::function_ref<void()> Work) {
  getrlimit(RLIMIT_DATA, &Usual);
  const std::new_handler Former = std::set_new_handler([] {
    setrlimit(RLIMIT_DATA, &Usual);
    llvm::CrashRecoveryContext::GetCurrent()->HandleExit(OutOfMemory);
  });
  llvm::CrashRecoveryContext Guard;
  const bool HasEnded = Guard.RunSafely(Work);
  setrlimit(RLIMIT_DATA, &Usual);
  std::set_new_handler(Former);
  if (HasEnded)
    return std::nullopt;
  return Guard.RetCode == OutOfMemory
             ? "its constants and initial values need more than the limit of 1 "
               "GB; give such an array its values at run time"
             : "Flang crashes on this file";
}

void limitMemory(std::size_t SourceBytes) {
  // The sixth number is what the limit is held against, in pages.
  constexpr int DataField = 6;
  std::ifstream Usage("/proc/self/statm");
  std::size_t Pages = 0;
  for (int Field = 0; Field < DataField; ++Field)
    Usage >> Pages;
  rlimit Own = Usual;
  Own.rlim_cur = std::min<rlim_t>(
      Usual.rlim_cur, Pages * llvm::sys::Process::getPageSizeEstimate() +
                          BytesForConstants + BytesPerSourceByte * SourceBytes);
  if (Usage)
    setrlimit(RLIMIT_DATA, &Own);
}

} // namespace mpitidy::fortran
