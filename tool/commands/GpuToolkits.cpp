#include "tool/commands/GpuToolkits.h"

#include "tool/commands/Toolchain.h"
#include "tool/support/Paths.h"

#include "clang/Driver/CudaInstallationDetector.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/RocmInstallationDetector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using sys::path::parent_path;

namespace mpitidy::tool {

namespace {

struct Toolkit {
  StringRef Language;
  StringRef Type;
  StringRef Compiler;
  /// The flag that gives Clang its folder.
  StringRef Option;
  /// The header that declares its runtime.
  StringRef Header;
  std::array<StringRef, 2> Variables;
  /// Where it may be, beside the places that Clang knows.
  StringRef Usual;
};

struct Installation {
  std::string Folder;
  std::string Headers;
};

} // namespace

static constexpr Toolkit Cuda{"CUDA",
                              "cuda",
                              "nvcc",
                              "--cuda-path=",
                              "cuda_runtime_api.h",
                              {"CUDA_HOME", "CUDA_PATH"},
                              "/opt/cuda"};
static constexpr Toolkit Hip{"HIP",
                             "hip",
                             "hipcc",
                             "--rocm-path=",
                             "hip/hip_runtime_api.h",
                             {"ROCM_PATH", "HIP_PATH"},
                             "/opt/rocm"};

static bool holdsRuntime(const Toolkit &Kit, StringRef Folder) {
  return sys::fs::exists(Folder + "/" + Kit.Header);
}

/// Asks Clang's driver for the toolkit in the folder, or anywhere if that is
/// empty.
static std::optional<Installation> detect(const Toolkit &Kit,
                                          StringRef Folder) {
  clang::DiagnosticOptions Options;
  clang::IgnoringDiagConsumer Nobody;
  clang::DiagnosticsEngine Diagnostics(clang::DiagnosticIDs::create(), Options,
                                       &Nobody, /*ShouldOwnClient=*/false);
  const Triple Host(sys::getDefaultTargetTriple());
  clang::driver::Driver Driver(clangPath(), Host.str(), Diagnostics);
  const std::string Flag = (Kit.Option + Folder).str();
  SmallVector<const char *> Words{"-nogpulib"};
  if (!Folder.empty())
    Words.push_back(Flag.c_str());
  bool HasError = false;
  const opt::InputArgList Flags =
      Driver.ParseArgStrings(Words, /*UseDriverMode=*/false, HasError);
  auto Describe = [&](const auto &Found, bool IsValid) {
    return IsValid && holdsRuntime(Kit, Found.getIncludePath())
               ? std::optional(Installation{Found.getInstallPath().str(),
                                            Found.getIncludePath().str()})
               : std::nullopt;
  };
  if (&Kit == &Hip) {
    const clang::driver::RocmInstallationDetector Found(Driver, Host, Flags);
    return Describe(Found, Found.hasHIPRuntime());
  }
  const clang::driver::CudaInstallationDetector Found(Driver, Host, Flags);
  return Describe(Found, Found.isValid());
}

/// The folders that may hold a compiler's toolkit. NVIDIA's HPC SDK and conda
/// keep the two apart.
static void addFoldersOf(StringRef Compiler, std::vector<std::string> &Into) {
  const std::string Top = parent_path(parent_path(realPath(Compiler))).str();
  const std::string Processor =
      Triple(sys::getProcessTriple()).getArchName().str();
  append_values(Into, Top, Top + "/targets/" + Processor + "-linux",
                parent_path(Top).str() + "/cuda");
}

/// In the order in which they are tried; an empty one stands for Clang's
/// search.
static std::vector<std::string> candidatesFor(const Toolkit &Kit,
                                              const ParseFlags &Own) {
  std::vector<std::string> Folders;
  if (!Own.Gpu.Folder.empty())
    Folders.push_back(Own.Gpu.Folder);
  if (sys::path::is_absolute(Own.Gpu.Compiler))
    addFoldersOf(Own.Gpu.Compiler, Folders);
  for (const std::string &Each : Own.IncludeFolders)
    if (holdsRuntime(Kit, Each))
      Folders.push_back(parent_path(realPath(Each)).str());
  // A user who names a toolkit does not want another.
  for (StringRef Variable : Kit.Variables)
    if (std::string Named = sys::Process::GetEnv(Variable).value_or("");
        !Named.empty()) {
      Folders.push_back(absolutePath(Named));
      return Folders;
    }
  if (ErrorOr<std::string> OnPath = sys::findProgramByName(Kit.Compiler))
    addFoldersOf(*OnPath, Folders);
  append_values(Folders, "", Kit.Usual.str());
  return Folders;
}

static const Installation *findToolkit(const Toolkit &Kit,
                                       const ParseFlags &Own) {
  // A database has the same toolkit in thousands of commands.
  static std::map<std::pair<const Toolkit *, std::string>,
                  std::optional<Installation>>
      Known;
  for (const std::string &Folder : candidatesFor(Kit, Own)) {
    const auto [Entry, IsNew] = Known.try_emplace({&Kit, Folder});
    std::optional<Installation> &Found = Entry->second;
    if (IsNew)
      Found = detect(Kit, Folder);
    if (Found)
      return &*Found;
  }
  return nullptr;
}

void addGpuToolkit(ParseFlags &Own) {
  using Need = GpuCommand::Need;
  const Toolkit &Kit = Own.Gpu.Is == GpuCommand::Kind::Hip ? Hip : Cuda;
  std::vector<std::string> &Flags = Own.Flags;
  // The runtime is a library even if -I names its folder.
  for (const std::string &Folder : Own.IncludeFolders)
    if (holdsRuntime(Cuda, Folder) || holdsRuntime(Hip, Folder))
      append_values(Flags, "-isystem", Folder);
  if (Own.Gpu.Needs == Need::None)
    return;
  const Installation *Found = findToolkit(Kit, Own);
  if (!Found) {
    if (Own.Gpu.Needs == Need::Language)
      Own = {Kit.Language.str()};
    return;
  }
  if (Own.Gpu.Needs == Need::LanguageIfInstalled) {
    find(Flags, "-x")[1] = Kit.Type;
    append_range(Flags, HostSideFlags);
  }
  if (Own.Gpu.Needs == Need::Runtime)
    append_values(Flags, "-idirafter", Found->Headers);
  else
    Flags.push_back((Kit.Option + Found->Folder).str());
  // Since CUDA 13, Thrust and CUB have a folder of their own.
  if (const std::string Folder = Found->Headers + "/cccl";
      sys::fs::is_directory(Folder))
    append_values(Flags, "-idirafter", Folder);
  // hipcc defines the first two. Headers before ROCm 7 need the third, which
  // Clang has dropped.
  if (&Kit == &Hip)
    append_values(Flags, "-D__HIP_PLATFORM_AMD__=", "-D__HIP_PLATFORM_HCC__=",
                  "-D__AMDGCN_WAVEFRONT_SIZE=64");
}

} // namespace mpitidy::tool
