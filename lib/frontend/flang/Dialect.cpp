#include "lib/frontend/flang/Dialect.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace mpitidy::fortran {

using llvm::StringRef;

static unsigned parseWidth(StringRef Text) {
  constexpr unsigned Unlimited = 1000000;
  unsigned Width = 0;
  return Text.getAsInteger(10, Width) || Width == 0 ? Unlimited : Width;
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
    }
  }
  Width = IsFixedForm ? FixedWidth : FreeWidth;
  if (llvm::is_contained(Flags, "-freal-4-real-8"))
    Kinds.Real = 8;
  if (llvm::is_contained(Flags, "-fdefault-integer-8") ||
      llvm::is_contained(Flags, "-finteger-4-integer-8"))
    Kinds.Integer = 8;
  if (llvm::is_contained(Flags, "-fdefault-real-8")) {
    Kinds.Real = 8;
    Kinds.Double = llvm::is_contained(Flags, "-fdefault-double-8") ? 8 : 16;
  }
  if (llvm::is_contained(Flags, "-fdefault-real-16"))
    Kinds.Real = Kinds.Double = 16;
}

} // namespace mpitidy::fortran
