#include "tool/languages/Languages.h"

#include "tool/languages/FileKinds.h"
#include "tool/languages/LineMarkers.h"
#include "tool/languages/PythonFiles.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace types = clang::driver::types;

namespace mpitidy::tool {

static bool textMatches(StringRef Path, const Regex &Pattern) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto Text = MemoryBuffer::getFile(Path);
  return Text && Pattern.match((*Text)->getBuffer());
}

types::ID typeByExtension(StringRef File) {
  StringRef Extension = sys::path::extension(File).substr(1);
  if (Extension == "ixx" || Extension == "mpp" || Extension == "mxx")
    return types::TY_CXXModule;
  if (Extension == "cuh")
    return types::TY_CUDA;
  if (File.ends_with(".hip.cpp"))
    return types::TY_HIP;
  return types::lookupTypeForExtension(Extension);
}

/// Names the file's language if MPI programs are written in it but no front end
/// reads it. Otherwise returns an empty string.
static StringRef rareLanguage(StringRef File) {
  if (StringRef Made = File; Made.consume_back(".in"))
    return kindOfFile(Made) == FileKind::Other ? "" : "template";
  return StringSwitch<StringRef>(sys::path::extension(File).lower())
      .Case(".ipynb", "Jupyter")
      .Case(".pf", "pFUnit")
      .Case(".f23", ".f23")
      .Case(".ftn90", ".ftn90")
      .Case(".fypp", "Fypp")
      .Case(".pyx", "Cython")
      .Case(".upc", "UPC")
      .Cases({".m", ".mm"}, "Objective-C")
      .Default("");
}

StringRef otherLanguageName(types::ID Type, StringRef File) {
  if (is_contained({types::TY_C, types::TY_CHeader, types::TY_PP_C,
                    types::TY_CXX, types::TY_CXXHeader, types::TY_PP_CXX,
                    types::TY_CUDA, types::TY_HIP},
                   Type))
    return "";
  if (Type == types::TY_CXXModule) {
    // The modules that it imports would have to be compiled first.
    static const Regex Import("^[ \t]*(export[ \t]+)?import[ \t<\":]",
                              Regex::Newline);
    return textMatches(File, Import) ? "C++ module" : "";
  }
  StringRef Rare = rareLanguage(File);
  return Rare.empty() ? "other" : Rare;
}

bool mentionsMpiCall(StringRef Path) {
  static const Regex Call(
      "MPI_[A-Z][a-z_]+ *\\(|[Cc][Aa][Ll][Ll] +(MPI|mpi)_|mpi4py");
  return textMatches(Path, Call);
}

bool isSource(StringRef Path) {
  if (kindOfFile(Path) == FileKind::Header)
    return false;
  types::ID Type = typeByExtension(Path);
  if (is_contained({types::TY_C, types::TY_CXX, types::TY_CXXModule}, Type) ||
      types::isCuda(Type) || types::isHIP(Type) || isFortran(Path))
    return true;
  // SWIG's interfaces end in `.i` too, and MATLAB's programs in `.m`.
  if (Type == types::TY_PP_C || Type == types::TY_PP_CXX)
    return beginsWithMarker(Path);
  if (!rareLanguage(Path).empty())
    return mentionsMpiCall(Path);
  return isPython(Path) &&
         (sys::path::has_extension(Path) || mayUseMpi4py(Path));
}

} // namespace mpitidy::tool
