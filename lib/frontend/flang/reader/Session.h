// Runs Flang's prescanner, parser and name resolution on a project's files.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_SESSION_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_SESSION_H

#include "lib/frontend/flang/source/Dialect.h"
#include "lib/frontend/flang/source/Directives.h"
#include "lib/frontend/flang/source/Sources.h"
#include "lib/frontend/flang/source/Tree.h"

#include <memory>

namespace mpitidy::fortran {

struct ParsedFile {
  struct Error {
    ir::Range Where;
    std::string Message;
  };

  std::string Path;
  Dialect Rules;

  // `Session::scan` fills in these.
  std::vector<const SourceText *> Texts;
  /// The file's text after preprocessing, in lower case.
  llvm::StringRef Cooked;
  Directives OpenMp;
  std::vector<Error> Errors;

  // `Session::read` fills in these.
  bool IsParsed = false;
  std::vector<const Procedure *> Procedures;
  /// Those of the types that it defines.
  std::vector<Implementation> Implementations;
  std::vector<std::string> AbsentModules;
};

class Session {
public:
  Session(const DefaultKinds &Kinds, Sources &Texts, Tree &Into);
  ~Session();

  void scan(ParsedFile &File);
  /// `File` sees the modules of `Used`, which have been read, and no others.
  void read(ParsedFile &File, llvm::ArrayRef<const ParsedFile *> Used);

private:
  struct State;
  std::unique_ptr<State> Own;
};

} // namespace mpitidy::fortran

#endif
