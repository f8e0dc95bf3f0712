// Maps Flang's source positions to those of the IR.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_LOCATOR_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_LOCATOR_H

#include "lib/frontend/flang/reader/Flang.h"
#include "lib/frontend/flang/reader/Session.h"

namespace mpitidy::fortran {

/// Finds Flang's preprocessed characters in the files.
class Locator {
public:
  Locator(parser::AllCookedSources &Cooked, Sources &Texts)
      : Cooked(Cooked), Texts(Texts) {}

  ir::Range range(parser::CharBlock Source);
  ir::Position position(parser::Provenance At);
  /// The text as the file has it; empty if it is not in one file.
  llvm::StringRef text(parser::CharBlock Source);
  bool isInBindings(parser::CharBlock Source);
  const SourceText &textOfFile(const parser::SourceFile &File);
  const SourceText *fileAt(const char *Character);

private:
  parser::AllCookedSources &Cooked;
  Sources &Texts;
  llvm::DenseMap<const parser::SourceFile *, const SourceText *> Files;
  std::map<const SourceText *, std::vector<unsigned>> LineStarts;
};

} // namespace mpitidy::fortran

#endif
