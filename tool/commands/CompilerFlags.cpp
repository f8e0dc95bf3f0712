#include "tool/commands/CompilerFlags.h"

#include "tool/commands/FortranFlags.h"
#include "tool/commands/GpuToolkits.h"
#include "tool/commands/NvccFlags.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/Languages.h"
#include "tool/languages/PythonFiles.h"
#include "tool/support/Paths.h"

#include "clang/Basic/LangStandard.h"
#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace clang::options;
namespace types = clang::driver::types;

namespace mpitidy::tool {

static constexpr ID PreprocessorFlags[] = {OPT_D,
                                           OPT_U,
                                           OPT_undef,
                                           OPT_I,
                                           OPT_isystem,
                                           OPT_cxx_isystem,
                                           OPT_iquote,
                                           OPT_idirafter,
                                           OPT_include,
                                           OPT_imacros,
                                           OPT_iprefix,
                                           OPT_iwithprefix,
                                           OPT_isysroot,
                                           OPT__sysroot_EQ,
                                           OPT_iwithprefixbefore,
                                           OPT_nostdinc,
                                           OPT_nostdincxx,
                                           OPT_stdlib_EQ,
                                           OPT_pthread,
                                           OPT_gcc_toolchain,
                                           OPT_gcc_install_dir_EQ,
                                           OPT_embed_dir_EQ};

static constexpr ID DialectFlags[] = {OPT_ansi,
                                      OPT_ftrigraphs,
                                      OPT_ffreestanding,
                                      OPT_fgnu89_inline,
                                      OPT_fms_extensions,
                                      OPT_fdeclspec,
                                      OPT_fblocks,
                                      OPT_fasm,
                                      OPT_fgnu_keywords,
                                      OPT_fno_gnu_keywords,
                                      OPT_fno_operator_names,
                                      OPT_fno_access_control,
                                      OPT_fexceptions,
                                      OPT_fno_exceptions,
                                      OPT_frtti,
                                      OPT_fno_rtti,
                                      OPT_fchar8__t,
                                      OPT_fno_char8__t,
                                      OPT_fcoroutines,
                                      OPT_fsized_deallocation,
                                      OPT_faligned_allocation,
                                      OPT_fexperimental_library,
                                      OPT_fenable_matrix,
                                      OPT_fconstexpr_depth_EQ,
                                      OPT_fconstexpr_steps_EQ,
                                      OPT_ftemplate_depth_EQ,
                                      OPT_fbracket_depth_EQ,
                                      OPT_fno_openmp};

static constexpr ID GpuFlags[] = {OPT_no_offload_inc, OPT_fgpu_rdc,
                                  OPT_fgpu_default_stream_EQ};

static constexpr ID LayoutFlags[] = {
    OPT_fsigned_char, OPT_fno_signed_char, OPT_funsigned_char, OPT_fshort_enums,
    OPT_fshort_wchar, OPT_fpack_struct,    OPT_fpack_struct_EQ};

static constexpr ID X86Flags[] = {OPT_m32, OPT_m64, OPT_malign_double,
                                  OPT_m_x86_Features_Group};

/// With these, the site's GCC may not be the one whose headers are meant.
static constexpr ID ToolchainFlags[] = {
    OPT_target,      OPT_m32,           OPT_isysroot,
    OPT__sysroot_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ};

/// How Intel, NVIDIA and IBM spell `-fopenmp`. Clang would misread most of
/// these flags.
static constexpr StringLiteral VendorOpenMpFlags[] = {"-qopenmp", "-fiopenmp",
                                                      "-mp", "-qsmp=omp"};

static bool isAnyOf(const opt::Arg &Flag, ArrayRef<ID> Options) {
  return any_of(Options, [&](ID Id) { return Flag.getOption().matches(Id); });
}

static const char *save(StringRef Word, StringSaver &Saver) {
  return Saver.save(Word).begin();
}

static opt::InputArgList parse(ArrayRef<const char *> Words) {
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  return clang::getDriverOptTable().ParseArgs(Words, MissingIndex, MissingCount,
                                              opt::Visibility(ClangOption));
}

/// Parses the arguments, with `-Wp,-DX` and `-Xclang -include` replaced by the
/// flags that they pass on.
static opt::InputArgList parseUnwrapped(ArrayRef<const char *> Words,
                                        StringSaver &Saver) {
  opt::InputArgList Given = parse(Words);
  opt::ArgStringList Plain;
  for (const opt::Arg *Flag : Given) {
    if (isAnyOf(*Flag, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xclang}))
      append_range(Plain, Flag->getValues());
    else
      Flag->render(Given, Plain);
  }
  for (const char *&Word : Plain)
    Word = save(Word, Saver);
  return parse(Plain);
}

/// The words before the first flag: launchers such as ccache, and the compiler.
static std::vector<StringRef> programsOf(ArrayRef<std::string> Words) {
  std::vector<StringRef> Programs;
  for (StringRef Word : Words) {
    if (Word.starts_with("-") || Word.starts_with("@"))
      break;
    if (!Word.contains('=') && !isFortran(Word) &&
        typeByExtension(Word) == types::TY_INVALID)
      Programs.push_back(Word);
  }
  return Programs;
}

static bool isMpiWrapper(StringRef Program) {
  static const Regex Name(
      "^mpi(cc|CC|cxx|c\\+\\+|gcc|gxx|icc|icpc|icx|icpx|"
      "clang|clang\\+\\+|xlc|xlC|xlcxx|fcc|FCC)([-._].*)?$");
  return Name.match(sys::path::filename(Program));
}

static bool compilesCAsCxx(StringRef Program) {
  static const Regex Name("\\+\\+|cxx|gxx|icp[cx]|CC|xlC");
  return Name.match(sys::path::filename(Program));
}

static bool isHipcc(StringRef Program) {
  return sys::path::stem(Program) == "hipcc";
}

static GpuCommand gpuCommandOf(const clang::tooling::CompileCommand &Command,
                               const opt::ArgList &Flags, types::ID Language) {
  using Need = GpuCommand::Need;
  GpuCommand Result;
  const std::vector<StringRef> Programs = programsOf(Command.CommandLine);
  for (StringRef Program : Programs)
    if (isNvcc(Program) || isNvccWrapper(Program) || isHipcc(Program))
      Result.Compiler = Program;
  const bool IsHip = types::isHIP(Language) || isHipcc(Result.Compiler);
  Result.Is = IsHip ? GpuCommand::Kind::Hip : GpuCommand::Kind::Cuda;
  if (const opt::Arg *Named =
          IsHip ? Flags.getLastArg(OPT_hip_path_EQ, OPT_rocm_path_EQ)
                : Flags.getLastArg(OPT_cuda_path_EQ))
    Result.Folder = absolutePath(Named->getValue(), Command.Directory);
  if (Flags.hasArg(OPT_no_offload_inc))
    return Result;
  if (types::isCuda(Language) || types::isHIP(Language))
    Result.Needs = Need::Language;
  else if (!Result.Compiler.empty() && !isNvcc(Result.Compiler) &&
           types::isCXX(Language) && !Flags.hasArg(OPT_x))
    Result.Needs = Need::LanguageIfInstalled;
  else if (!Result.Compiler.empty() || Programs.empty())
    Result.Needs = Need::Runtime;
  return Result;
}

static types::ID languageOf(const clang::tooling::CompileCommand &Command,
                            const opt::ArgList &Flags) {
  types::ID Type = typeByExtension(Command.Filename);
  // A borrowed command's compiler was chosen for another file.
  if (Command.Heuristic.empty() &&
      any_of(programsOf(Command.CommandLine), compilesCAsCxx))
    Type = types::lookupCXXTypeForCType(Type);
  if (types::isCuda(Type) && any_of(programsOf(Command.CommandLine), isHipcc))
    Type = types::TY_HIP;
  // Intel's -xHost names a processor, not a language.
  for (const opt::Arg *Flag : Flags.filtered(OPT_x))
    if (types::ID Named = types::lookupTypeForTypeSpecifier(Flag->getValue());
        Named != types::TY_INVALID && Named != types::TY_Nothing)
      Type = Named;
  return Type;
}

static bool isKnownTarget(StringRef Name) {
  return Triple(Name).getArch() != Triple::UnknownArch;
}

static bool changesMeaning(const opt::Arg &Flag, types::ID Language,
                           const Triple &Target) {
  StringRef Value = Flag.getNumValues() ? Flag.getValue() : "";
  switch (Flag.getOption().getID()) {
  case OPT_std_EQ: {
    const auto *Standard = clang::LangStandard::getLangStandardForName(Value);
    return Standard && Standard->isCPlusPlus() == types::isCXX(Language);
  }
  case OPT_target:
    return isKnownTarget(Value);
  case OPT_march_EQ:
    return Target.isX86() &&
           (Value == "native" ||
            X86::parseArchX86(Value, Target.isArch64Bit()) != X86::CK_None);
  default:
    return isAnyOf(Flag, PreprocessorFlags) || isAnyOf(Flag, DialectFlags) ||
           isAnyOf(Flag, LayoutFlags) || isAnyOf(Flag, GpuFlags) ||
           (Target.isX86() && isAnyOf(Flag, X86Flags));
  }
}

static Expected<SmallVector<const char *>>
expandWords(ArrayRef<std::string> Words, StringRef Folder, StringSaver &Saver) {
  SmallVector<const char *> Expanded;
  for (const std::string &Word : Words)
    Expanded.push_back(save(Word, Saver));
  if (Error Failure =
          cl::ExpansionContext(Saver.getAllocator(), cl::TokenizeGNUCommandLine)
              .setCurrentDir(Folder)
              .expandResponseFiles(Expanded))
    return Failure;
  for (const char *&Word : Expanded) {
    if (Word[0] == '@')
      return createStringError("the response file '" +
                               shortPath(absolutePath(Word + 1, Folder)) +
                               "' is missing; build the project first");
    if (is_contained(VendorOpenMpFlags, StringRef(Word)))
      Word = "-fopenmp";
  }
  // A `--` would turn the flags that were appended to the command into inputs.
  erase(Expanded, StringRef("--"));
  return Expanded;
}

Expected<ParseFlags> parseFlags(const clang::tooling::CompileCommand &Command,
                                ArrayRef<std::string> Before,
                                ArrayRef<std::string> After) {
  if (isPython(Command.Filename))
    return ParseFlags{.OtherLanguage = "Python"};
  std::vector<std::string> Words = Before;
  append_range(Words, Command.CommandLine);
  append_range(Words, After);
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  auto Expanded = expandWords(Words, Command.Directory, Saver);
  if (Expanded && any_of(programsOf(Command.CommandLine), isNvccWrapper))
    Expanded =
        expandWords(translateNvccWrapper(*Expanded), Command.Directory, Saver);
  if (any_of(programsOf(Command.CommandLine), isNvcc))
    for (auto *Step : {nameOptionsFiles, translateNvcc})
      if (Expanded)
        Expanded = expandWords(Step(*Expanded), Command.Directory, Saver);
  if (!Expanded)
    return Expanded.takeError();
  if (isFortran(Command.Filename)) {
    std::vector<StringRef> Programs = programsOf(Command.CommandLine);
    return ParseFlags{.OtherLanguage = "Fortran",
                      .Flags = fortranFlags(
                          *Expanded, Programs.empty() ? "" : Programs.back(),
                          Command.Filename, Command.Directory)};
  }
  opt::InputArgList Given = parseUnwrapped(*Expanded, Saver);

  types::ID Language = languageOf(Command, Given);
  ParseFlags Result{otherLanguageName(Language, Command.Filename).str()};
  if (!Result.OtherLanguage.empty())
    return Result;
  std::vector<StringRef> Compilers = programsOf(Command.CommandLine);
  for (StringRef Word : *Expanded)
    if (Word.consume_front(HostCompilerPrefix))
      Compilers.push_back(Word);
  for (StringRef Program : Compilers) {
    if (isMpiWrapper(Program))
      Result.Wrapper = Program;
    Result.Compiler = Program.contains('/')
                          ? absolutePath(Program, Command.Directory)
                          : Program.str();
  }
  if (none_of(ToolchainFlags, [&](ID Id) { return Given.hasArg(Id); }))
    Result.UsualGcc = types::isCXX(Language) ? "g++" : "gcc";
  Result.Gpu = gpuCommandOf(Command, Given, Language);

  StringRef Named = Given.getLastArgValue(OPT_target);
  Triple Target(isKnownTarget(Named) ? Named.str()
                                     : sys::getDefaultTargetTriple());
  // A preprocessed source gets its library headers back, so it needs their
  // folders.
  if (Language == types::TY_PP_C || Language == types::TY_PP_CXX)
    Language = types::isCXX(Language) ? types::TY_CXX : types::TY_C;
  opt::ArgStringList Kept;
  if (Language == types::TY_CXXModule) {
    Language = types::TY_CXX;
    Kept.push_back("-std=c++20");
  }
  Kept.append({"-x", types::getTypeName(Language)});
  // The C++ library's headers are found only in this mode.
  if (types::isCXX(Language))
    Kept.push_back("--driver-mode=g++");
  if (types::isCuda(Language) || types::isHIP(Language))
    append_range(Kept, HostSideFlags);
  for (const opt::Arg *Flag : Given) {
    if (isAnyOf(*Flag, {OPT_fopenmp, OPT_fopenmp_EQ}))
      Kept.push_back("-fopenmp=libomp");
    else if (changesMeaning(*Flag, Language, Target))
      Flag->render(Given, Kept);
    if (isAnyOf(*Flag, {OPT_I, OPT_isystem, OPT_idirafter}))
      Result.IncludeFolders.push_back(
          absolutePath(Flag->getValue(), Command.Directory));
  }
  Result.Flags.assign(Kept.begin(), Kept.end());
  return Result;
}

} // namespace mpitidy::tool
