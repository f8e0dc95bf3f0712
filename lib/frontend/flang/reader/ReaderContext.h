// The state that all parts of the reader share.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_READERCONTEXT_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_READERCONTEXT_H

#include "lib/frontend/flang/reader/Locator.h"

namespace mpitidy::fortran {

struct ReaderContext {
  ReaderContext(semantics::SemanticsContext &Context, Locator &Locate,
                Tree &Into)
      : Context(Context), Analyzer(Context), Locate(Locate), Into(Into) {}

  semantics::SemanticsContext &Context;
  evaluate::ExpressionAnalyzer Analyzer;
  Locator &Locate;
  Tree &Into;
  /// The file being read.
  ParsedFile *File = nullptr;
  /// The procedure being read; null in a module's specification part.
  Procedure *Current = nullptr;
};

} // namespace mpitidy::fortran

#endif
