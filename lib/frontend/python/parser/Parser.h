// A Python interpreter that runs `dump_tree.py`, and parses file after file.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_PARSER_PARSER_H
#define MPITIDY_LIB_FRONTEND_PYTHON_PARSER_PARSER_H

#include "lib/frontend/python/parser/Tree.h"

#include <memory>
#include <sys/types.h>

namespace mpitidy::frontend::python {

class Parser {
public:
  /// Null if the program does not answer as Python 3.8 or later does.
  static std::unique_ptr<Parser> start(const std::string &Program);
  Parser(pid_t Process, int Socket) : Process(Process), Socket(Socket) {}
  Parser(const Parser &) = delete;
  ~Parser();

  /// Nothing if the interpreter has stopped. Unless a tree is wanted, a source
  /// without errors gives an empty one.
  std::optional<Tree> parse(llvm::StringRef Source, bool WantsTree);

  std::string Version;
  /// The interpreter itself, which a launcher may be slow to find; or empty.
  std::string Executable;

private:
  [[nodiscard]] bool send(llvm::StringRef Bytes) const;
  [[nodiscard]] std::optional<std::string> receive() const;

  pid_t Process;
  int Socket;
};

} // namespace mpitidy::frontend::python

#endif
