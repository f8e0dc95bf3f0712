// Recognises the classes of the C++ standard library.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_STANDARD_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_STANDARD_H

#include "lib/frontend/clang/ast/Clang.h"

#include <cstdint>

namespace mpitidy::frontend {

enum class StdClass : std::uint8_t {
  /// Not a class of the standard library.
  None,
  Vector,
  String,
  Array,
  /// `span` and `initializer_list`: a pointer, then a length.
  View,
  Pair,
  UniquePointer,
  SharedPointer,
  Complex,
  /// A class that only wraps the pointer to an element.
  Iterator,
  Stream,
  /// Holds nothing of the user's: clocks, random engines, locks.
  SelfContained,
  /// May run the user's code: `function`, `thread`.
  Callable,
  Other,
};

StdClass classify(clang::QualType T);

inline bool isList(clang::QualType T) {
  const StdClass Class = classify(T);
  return Class == StdClass::Vector || Class == StdClass::String;
}

inline bool isSmartPointer(clang::QualType T) {
  const StdClass Class = classify(T);
  return Class == StdClass::UniquePointer || Class == StdClass::SharedPointer;
}

/// Whether `D` is in `std`, at any depth.
bool isInStd(const clang::Decl *D);

/// The identifier that names `D`; empty for operators and constructors.
llvm::StringRef identifierOf(const clang::NamedDecl *D);

/// A type argument of the class template `T`, as written if that is known.
/// Null if there is no such argument.
clang::QualType typeArgument(clang::QualType T, unsigned Index);

/// The length in the type of an `array` or a `span`, if it has one.
std::optional<std::int64_t> fixedLength(clang::QualType T);

/// What a pointer, reference, iterator, array, container or smart pointer
/// holds. Null for any other type.
clang::QualType elementOf(clang::QualType T);

/// Whether the IR holds a `T` in one value, and not by its address.
bool isScalar(clang::QualType T);

/// A pointer, or an iterator that is lowered to one.
bool isPointerLike(clang::QualType T);

/// Whether a bytewise copy makes a `T` that is as good as the original.
bool isPlainData(clang::QualType T, const clang::ASTContext &Context);

/// Whether destroying a `T` may run a destructor from outside `std`.
bool runsUserDestructor(clang::QualType T);

/// Whether they differ in typedefs and qualifiers at most.
inline bool isSameType(clang::QualType Left, clang::QualType Right) {
  return Left->getCanonicalTypeUnqualified() ==
         Right->getCanonicalTypeUnqualified();
}

/// The definition of the record `T`, if it has a layout.
const clang::RecordDecl *laidOutRecord(clang::QualType T);

} // namespace mpitidy::frontend

#endif
