// Finds the globals that code which is not followed may use, through any number
// of functions and imports.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_REACH_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_REACH_H

#include "lib/frontend/python/names/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::frontend::python {

/// It only grows, and goes by the text alone.
class Reach {
public:
  explicit Reach(Program &Whole) : Whole(Whole) {}

  /// The code, which is a part of that module, may run.
  void addCode(unsigned Module, const Tree &Code);
  /// The global may be read, and called.
  void addGlobal(Program::Global Member);
  /// Any global of the module may, and any that holds data may be set.
  void addModule(unsigned Module);

  [[nodiscard]] bool mayRead(Program::Global Member) const;
  [[nodiscard]] bool mayRebind(Program::Global Member) const;
  /// Grows with each addition that is news.
  [[nodiscard]] std::size_t size() const {
    return Read.size() + Rebound.size();
  }

private:
  using Key = std::pair<unsigned, llvm::StringRef>;

  void visitCode(unsigned Module, const Tree &Code);
  void visitGlobal(Program::Global Member, const Tree *User);
  void visitMembers(unsigned Module, const Tree *User);
  void finish();

  Program &Whole;
  llvm::DenseSet<Key> Read;
  llvm::DenseSet<Key> Rebound;
  llvm::DenseSet<const Tree *> SeenCode;
  /// A global may be a module, of which each user names other members.
  llvm::DenseSet<std::pair<Key, const Tree *>> SeenUses;
  std::vector<std::pair<unsigned, const Tree *>> PendingCode;
  std::vector<std::pair<Program::Global, const Tree *>> PendingUses;
};

} // namespace mpitidy::frontend::python

#endif
