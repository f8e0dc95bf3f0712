#include "tool/FortranFlags.h"

#include "tool/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

bool isFortran(StringRef File) {
  return is_contained({".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95",
                       ".f03", ".f08", ".f18"},
                      sys::path::extension(File).lower());
}

/// Also takes other compilers' spellings. Empty for a flag of no concern.
static SmallVector<StringRef, 2> dialectFlags(StringRef Flag, StringRef Next) {
  using Flags = SmallVector<StringRef, 2>;
  if (Flag.starts_with("-ffixed-line-length-") ||
      Flag.starts_with("-ffree-line-length-") || Flag.starts_with("-fdefault-"))
    return {Flag};
  if (is_contained({"-r8", "-autodouble", "-Mr8", "-qrealsize=8", "-sreal64"},
                   Flag) ||
      (Flag == "-real-size" && Next == "64") ||
      (Flag == "-s" && Next == "real64"))
    return {"-fdefault-real-8", "-fdefault-double-8"};
  if (is_contained({"-i8", "-qintsize=8", "-sinteger64"}, Flag) ||
      (Flag == "-integer-size" && Next == "64") ||
      (Flag == "-s" && Next == "integer64"))
    return {"-fdefault-integer-8"};
  return StringSwitch<Flags>(Flag)
      .Cases({"-ffixed-form", "-fixed", "-Mfixed"}, {"-ffixed-form"})
      .Cases({"-ffree-form", "-free", "-Mfree"}, {"-ffree-form"})
      .Cases({"-132", "-extend-source", "-Mextend"},
             {"-ffixed-line-length-132"})
      .Cases({"-freal-4-real-8", "-finteger-4-integer-8"}, {Flag})
      .Default({});
}

std::vector<std::string> fortranFlags(ArrayRef<const char *> Words,
                                      StringRef Compiler, StringRef File,
                                      StringRef Folder) {
  std::vector<std::string> Kept;
  std::vector<std::string> Macros;
  // CMake finds gfortran as `f95`, which is a link to it.
  std::string Linked =
      sys::path::is_absolute(Compiler) ? realPath(Compiler) : "";
  Compiler = sys::path::filename(Compiler);
  if (Compiler.contains("gfortran") || Compiler.starts_with("mpif") ||
      sys::path::filename(Linked).contains("gfortran"))
    Macros.emplace_back("-D__GFORTRAN__");
  StringRef Extension = sys::path::extension(File);
  // Macros that the user gives without a compiler are meant to be used.
  bool Preprocesses =
      Compiler.empty() || Extension == ".fpp" || any_of(Extension, isUpper);
  while (!Words.empty()) {
    StringRef Flag = Words.consume_front();
    StringRef Next = Words.empty() ? "" : Words.front();
    auto ValueOf = [&](StringRef Name) {
      StringRef Joined = Flag.substr(Name.size());
      return Joined.empty() && !Words.empty() ? Words.consume_front() : Joined;
    };
    if (Flag.starts_with("-I"))
      Kept.push_back("-I" + realPath(ValueOf("-I"), Folder));
    else if (Flag.starts_with("-isystem"))
      Kept.push_back("-I" + realPath(ValueOf("-isystem"), Folder));
    else if (Flag.starts_with("-D") || Flag.starts_with("-U"))
      Macros.push_back((Flag.take_front(2) + ValueOf("-D")).str());
    else if (Flag.consume_front("-ffixed-line-length="))
      Kept.push_back(("-ffixed-line-length-" + Flag).str());
    else if (is_contained({"-cpp", "-fpp", "-Mpreprocess"}, Flag) ||
             Flag.ends_with("-cpp-input"))
      Preprocesses = true;
    else if (Flag == "-nocpp")
      Preprocesses = false;
    else
      for (StringRef Each : dialectFlags(Flag, Next))
        Kept.push_back(Each.str());
  }
  if (Preprocesses)
    append_range(Kept, Macros);
  return Kept;
}

} // namespace mpitidy::tool
