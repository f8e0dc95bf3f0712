// How the source languages and their MPI bindings differ, as far as the engine
// and the checks care.

#ifndef MPITIDY_LIB_ANALYSIS_LANGUAGETRAITS_H
#define MPITIDY_LIB_ANALYSIS_LANGUAGETRAITS_H

#include "lib/ir/Module.h"
#include "lib/mpi/Constant.h"

namespace mpitidy::analysis {

struct LanguageTraits {
  /// The language whose predefined datatypes describe the program's types, or
  /// `Any` if the binding borrows those of all languages.
  mpi::Language Datatypes = mpi::Language::Any;
  /// The name of the type that matches a Fortran `INTEGER` from outside
  /// Fortran, or empty.
  llvm::StringRef FortranInteger;
  /// The constant that says whether MPI takes a strided buffer without a copy,
  /// or empty.
  llvm::StringRef StridedSupportFlag;
  /// The procedure that tells the compiler of an access through `MPI_BOTTOM`;
  /// empty if the compiler needs no telling.
  llvm::StringRef BottomSync;
  /// The token that closes a subscript.
  llvm::StringRef SubscriptEnd = "]";
  /// The binding raises an error for a strided buffer instead of copying it.
  bool RefusesStridedBuffers = false;
  /// Copies of a handle are one object, so releasing one makes them all null.
  bool CopiesShareHandle = false;
  /// An MPI call stores its error code in its last argument.
  bool HasErrorArgument = false;
  /// A fix changes a variable's type by declaring it in a statement of its own.
  bool RedeclaresToRetype = false;
  /// Each variable of the source is one variable of the IR.
  bool KeepsVariables = true;
  /// Other code may import even the file that starts the program.
  bool MainMayBeImported = false;
  /// MPI writes a terminator after the text of a string that it returns.
  bool TerminatesStrings = false;
  /// The binding passes MPI copies of argument arrays, and keeps them itself.
  bool CopiesArgumentArrays = false;
  /// Names that differ only in case are the same name.
  bool IgnoresCase = false;
  /// Errors are exceptions, and a process that one ends still finalizes MPI.
  bool FinalizesAtExit = false;
  /// A program says whether it has failed when it ends early.
  bool SpellsExitStatus = false;
  /// A global is defined where it is declared, with or without a value.
  bool DeclarationsDefine = false;
  /// A read of several elements is of a whole array or section.
  bool HasArrayOperations = false;
  /// Without casts, only passing it as an argument gives memory another type.
  bool HasCasts = true;
  /// The IR shows how each new array is filled.
  bool ShowsFills = true;
};

const LanguageTraits &traitsOf(ir::SourceLanguage Language);
inline const LanguageTraits &traitsOf(const ir::Module &Unit) {
  return traitsOf(Unit.WrittenIn);
}
/// A linked module may hold functions of several languages.
inline const LanguageTraits &traitsOf(const ir::Node &Site) {
  return traitsOf(Site.Owner->WrittenIn);
}

} // namespace mpitidy::analysis

#endif
