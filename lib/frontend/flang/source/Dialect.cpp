#include "lib/frontend/flang/source/Dialect.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace mpitidy::fortran {

using llvm::StringRef;

static unsigned parseWidth(StringRef Text) {
  constexpr unsigned Unlimited = 1000000;
  unsigned Width = 0;
  return Text.getAsInteger(10, Width) || Width == 0 ? Unlimited : Width;
}

/// As in gfortran, a flag for a default kind overrules one for all of a kind.
static DefaultKinds findKinds(llvm::ArrayRef<std::string> Flags) {
  DefaultKinds Made;
  int Integer = 0;
  int Real = 0;
  int Double = 0;
  for (StringRef Flag : Flags) {
    int Kind = 0;
    if (Flag.rsplit('-').second.getAsInteger(10, Kind) ||
        !llvm::is_contained({2, 4, 8, 10, 16}, Kind))
      continue;
    StringRef Name = Flag.rsplit('-').first;
    if (Name.ends_with("default-integer") && Kind != 10)
      Integer = Name.starts_with("-fno-") ? 0 : Kind;
    else if (Name == "-finteger-4-integer" && Kind == 8)
      Made.Integer4 = Kind;
    else if (Kind == 2)
      continue;
    else if (Name.ends_with("default-real"))
      Real = Name.starts_with("-fno-") ? 0 : Kind;
    else if (Name.ends_with("default-double"))
      Double = Name.starts_with("-fno-") ? 0 : std::max(Double, Kind);
    else if (Name == "-freal-4-real")
      Made.Real4 = Kind;
    else if (Name == "-freal-8-real")
      Made.Real8 = Kind;
  }
  Made.Integer = Integer ? Integer : Made.Integer4;
  Made.Real = Real ? Real : Made.Real4;
  Made.Double = Real ? 16 : Made.Real8;
  if (Double)
    Made.Double = Double;
  return Made;
}

Dialect::Dialect(StringRef File, llvm::ArrayRef<std::string> Flags) {
  IsFixedForm = llvm::is_contained({".f", ".for", ".ftn", ".fpp", ".f77"},
                                   llvm::sys::path::extension(File).lower());
  unsigned FixedWidth = 72;
  unsigned FreeWidth = 132;
  for (StringRef Flag : Flags) {
    if (Flag.consume_front("-I")) {
      IncludeFolders.push_back(Flag.str());
    } else if (Flag.consume_front("-D")) {
      auto [Name, Value] = Flag.split('=');
      Macros.emplace_back(Name, Flag.contains('=') ? Value.str() : "1");
    } else if (Flag.consume_front("-U")) {
      Macros.emplace_back(Flag, std::nullopt);
    } else if (Flag == "-ffixed-form" || Flag == "-ffree-form") {
      IsFixedForm = Flag == "-ffixed-form";
    } else if (Flag.consume_front("-ffixed-line-length-")) {
      FixedWidth = parseWidth(Flag);
    } else if (Flag.consume_front("-ffree-line-length-")) {
      FreeWidth = parseWidth(Flag);
    } else if (Flag == "-fopenmp" || Flag == "-fno-openmp") {
      HasOpenMp = Flag == "-fopenmp";
    }
  }
  Width = IsFixedForm ? FixedWidth : FreeWidth;
  Kinds = findKinds(Flags);
  // gfortran reports the date of OpenMP 4.5.
  if (HasOpenMp)
    Macros.emplace(Macros.begin(), "_OPENMP", "201511");
}

} // namespace mpitidy::fortran
