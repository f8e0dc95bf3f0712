#include "tool/output/OutputGuard.h"

#include "tool/output/OwnOutput.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace mpitidy::tool {

namespace {
struct Output {
  StringRef Option;
  StringRef File;
};
} // namespace

/// The outputs that are regular files or do not exist yet.
static SmallVector<Output, 3> outputsOf(const CommandLine &Args) {
  SmallVector<Output, 3> All = {{"-o", Args.OutputFile},
                                {"--export-fixes", Args.ExportFixes}};
  if (Args.WriteBaseline)
    All.push_back({"--write-baseline", *Args.WriteBaseline});
  erase_if(All, [](Output Each) {
    return Each.File.empty() || Each.File == "-" ||
           (sys::fs::exists(Each.File) && !sys::fs::is_regular_file(Each.File));
  });
  return All;
}

static Error refuse(Output Named, const Twine &What) {
  return createStringError(Named.Option + " would overwrite '" + Named.File +
                           "', which is " + What + "; give " + Named.Option +
                           " a file of its own");
}

static bool isSameFile(StringRef A, StringRef B) {
  return realPath(A) == realPath(B) || sys::fs::equivalent(A, B);
}

static bool mayReplace(StringRef File) {
  if (!sys::fs::exists(File))
    return true;
  auto Read = MemoryBuffer::getFile(File, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return Read && isOwnOutput((*Read)->getBuffer());
}

static std::vector<std::string> namedInputs(const CommandLine &Args) {
  std::vector<std::string> Inputs = Args.Paths;
  append_values(Inputs, Args.Database, Args.ConfigFile,
                Args.Baseline.value_or(""));
  append_range(Inputs, Args.ResponseFiles);
  std::erase(Inputs, "");
  return Inputs;
}

Error guardOutputs(const CommandLine &Args) {
  SmallVector<Output, 3> Outputs = outputsOf(Args);
  for (auto [Index, Each] : enumerate(Outputs)) {
    if (!mayReplace(Each.File))
      return refuse(Each, "not an output of mpi-tidy");
    for (const std::string &Input : namedInputs(Args))
      if (isSameFile(Each.File, Input))
        return refuse(Each, "an input of this run");
    for (Output Other : ArrayRef(Outputs).take_front(Index))
      if (isSameFile(Each.File, Other.File))
        return refuse(Each, "the output of " + Other.Option);
  }
  return Error::success();
}

} // namespace mpitidy::tool
