// The syntax tree of a Python file, as `dump_tree.py` describes it.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_PARSER_TREE_H
#define MPITIDY_LIB_FRONTEND_PYTHON_PARSER_TREE_H

#include "lib/ir/Source.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace mpitidy::frontend::python {

enum class Form : std::uint8_t {
#define FORM(Name) Name,
#include "lib/frontend/python/parser/Forms.def"
};

struct Tree {
  Form Is = Form::Absent;
  /// The first and the last byte of the node, counted from 1.
  ir::Range Where;
  std::string Text;
  std::vector<Tree> Children;

  [[nodiscard]] bool is(Form Other) const { return Is == Other; }
  [[nodiscard]] bool is(Form Other, llvm::StringRef Spelled) const {
    return Is == Other && Text == Spelled;
  }
  const Tree &operator[](std::size_t Index) const { return Children[Index]; }
  explicit operator bool() const { return Is != Form::Absent; }
  /// Whether a function or a class has that decorator.
  [[nodiscard]] bool isDecorated(llvm::StringRef With) const;
  [[nodiscard]] bool opensScope() const {
    return is(Form::Function) || is(Form::Lambda) || is(Form::Class);
  }
};

/// Nothing if the lines do not describe a tree.
std::optional<Tree> readTree(llvm::StringRef Lines);

/// Visits parents first, and their children if `Visit` returns true.
void walk(const Tree &Root, llvm::function_ref<bool(const Tree &)> Visit);
bool contains(const Tree &Root,
              llvm::function_ref<bool(const Tree &)> IsWanted);

/// The `c` of `c`, `a.b.c` and `c[i]`; empty for other expressions.
llvm::StringRef lastName(const Tree &Expression);

} // namespace mpitidy::frontend::python

#endif
