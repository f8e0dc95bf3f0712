// The headers of Flang that the reader uses. This one is precompiled.
//
// Clang rejects them as C++20, so this folder keeps to C++17.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_FLANG_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_FLANG_H

#include "flang/Parser/parse-tree.h"
#include "flang/Parser/parsing.h"
#include "flang/Semantics/expression.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "flang/Support/default-kinds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::fortran {

namespace common = Fortran::common;
namespace evaluate = Fortran::evaluate;
namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

inline llvm::StringRef textOf(parser::CharBlock Source) {
  return {Source.begin(), Source.size()};
}

template <typename T> using Constrained = decltype(T::thing);
template <typename T> using Owned = decltype(std::declval<T>().value());
template <typename T> using Stated = decltype(T::statement);

/// The node under the wrappers that only state a constraint or own a part.
template <typename T> const auto &unwrap(const T &Node) {
  if constexpr (llvm::is_detected<Constrained, T>::value)
    return unwrap(Node.thing);
  else if constexpr (llvm::is_detected<Owned, T>::value)
    return unwrap(Node.value());
  else if constexpr (llvm::is_detected<Stated, T>::value)
    return unwrap(Node.statement);
  else
    return Node;
}

/// The alternative of a node that is a `T` under its wrappers, or null.
template <typename T, typename Node> const T *getIf(const Node &From) {
  const T *Found = nullptr;
  std::visit(
      [&](const auto &Each) {
        if constexpr (std::is_same_v<std::decay_t<decltype(unwrap(Each))>, T>)
          Found = &unwrap(Each);
      },
      From.u);
  return Found;
}

} // namespace mpitidy::fortran

#endif
