// The types of the IR: what memory holds, laid out as the compiler does.

#ifndef MPITIDY_LIB_IR_TYPE_H
#define MPITIDY_LIB_IR_TYPE_H

#include "lib/ir/Source.h"

#include <cstdint>
#include <string>
#include <vector>

namespace mpitidy::ir {

struct Type;

enum class TypeKind : std::uint8_t {
  /// Void, or a type whose layout is not known or not modelled.
  Opaque,
  Bool,
  /// An integer, a character or an enumeration.
  Integer,
  Real,
  /// A pair of `Element` values.
  Complex,
  /// An MPI handle. Its values are integers with every MPI library.
  Handle,
  /// A pointer, a reference, or an iterator of a contiguous container.
  Pointer,
  /// `Length` elements of type `Element`, stored in place. This includes
  /// `std::array`.
  Array,
  Record,
  Union,
  /// An object that owns a resizable array of `Element` elsewhere, such as a
  /// `std::vector` or a `string`. Only the `List…` builtins look inside.
  List,
  /// Any other library object that owns memory elsewhere, such as a map or a
  /// smart pointer. A smart pointer keeps its pointer at offset 0.
  Owner,
};

struct Field {
  /// The name is empty for a base class or an anonymous member.
  std::string Name;
  const Type *Ty = nullptr;
  std::int64_t Offset = 0;
  Range Where;
};

struct Type {
  TypeKind Kind = TypeKind::Opaque;
  /// The name as the user wrote it, with typedefs: `size_t`, `struct cell`.
  std::string Name;
  /// The name without typedefs and qualifiers: `unsigned long`. For an
  /// enumeration, it is that of the underlying type.
  std::string CanonicalName;
  /// The size in bytes, or 0 if it is not a known constant.
  std::int64_t Size = 0;
  /// The alignment of one of C's arithmetic types, or 0 for any other type.
  std::int64_t Alignment = 0;
  bool Signed = false;
  bool IsEnumeration = false;
  /// No build option of the project selects this type's precision, whatever its
  /// name suggests.
  bool HasFixedPrecision = false;
  /// The type is declared to match one of another language: `integer(c_int)`.
  bool IsInteroperable = false;
  /// The type is declared without a kind, so a compiler flag may widen it.
  bool HasDefaultKind = false;
  /// The pointee or the element; never null for the kinds that have one.
  const Type *Element = nullptr;
  /// For arrays: the number of elements, or -1 if it is not a constant.
  std::int64_t Length = -1;
  /// For pointers: nothing is written through this one.
  bool PointsToConstant = false;
  /// For records: the fields, ordered by offset. Bit-fields and virtual table
  /// pointers appear as `Opaque` fields that cover their bytes.
  std::vector<Field> Fields;

  [[nodiscard]] bool is(TypeKind Other) const { return Kind == Other; }
  [[nodiscard]] bool isIntegral() const {
    return is(TypeKind::Integer) || is(TypeKind::Bool) || is(TypeKind::Handle);
  }
  /// Whether this is a one-byte integer, which programs also use for raw
  /// storage.
  [[nodiscard]] bool isByte() const {
    return is(TypeKind::Integer) && Size == 1 && !IsEnumeration;
  }
};

/// The type without its array dimensions.
inline const Type &withoutArrays(const Type &Ty) {
  const Type *Inner = &Ty;
  while (Inner->is(TypeKind::Array))
    Inner = Inner->Element;
  return *Inner;
}

} // namespace mpitidy::ir

#endif
