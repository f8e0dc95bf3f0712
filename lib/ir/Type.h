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
  /// Characters and enumerations too.
  Integer,
  Real,
  /// Two of `Element`.
  Complex,
  /// An MPI handle. Its values are integers with every MPI library.
  Handle,
  /// References and the iterators of contiguous containers too.
  Pointer,
  /// `Length` of `Element`, in place. `std::array` too.
  Array,
  Record,
  Union,
  /// Owns a resizable run of `Element` elsewhere: `std::vector`, `string`.
  /// Only the `List…` builtins look inside.
  List,
  /// Any other library object that owns memory elsewhere, such as a map or a
  /// smart pointer. A smart pointer keeps its pointer at offset 0.
  Owner,
};

struct Field {
  /// Empty for a base class or an anonymous member.
  std::string Name;
  const Type *Ty = nullptr;
  std::int64_t Offset = 0;
  Range Where;
};

struct Type {
  TypeKind Kind = TypeKind::Opaque;
  /// As the user wrote it, typedefs kept: `size_t`, `struct cell`.
  std::string Name;
  /// Without typedefs and qualifiers: `unsigned long`. For an enumeration, its
  /// underlying type.
  std::string CanonicalName;
  /// The one type that all spellings of this one share, or null if it is that
  /// type. Use `canonical()`.
  const Type *Canonical = nullptr;
  /// In bytes; 0 where it is not a known constant.
  std::int64_t Size = 0;
  /// For C's arithmetic types; 0 for any other.
  std::int64_t Alignment = 0;
  bool Signed = false;
  bool IsEnumeration = false;
  /// Whatever its name, no switch in the project selects its precision.
  bool HasFixedPrecision = false;
  /// It is declared to be a type of another language: `integer(c_int)`.
  bool IsInteroperable = false;
  /// It is declared without a kind, so a compiler's flag may widen it.
  bool HasDefaultKind = false;
  /// The pointee or the element; never null for the kinds that have one.
  const Type *Element = nullptr;
  /// For arrays: the number of elements, or -1 if it is not a constant.
  std::int64_t Length = -1;
  /// For pointers: nothing is written through this one.
  bool PointsToConstant = false;
  /// For records, by offset. Bit-fields and virtual table pointers appear as
  /// `Opaque` fields that cover their bytes.
  std::vector<Field> Fields;

  /// Two types of a module are the same if this is the same object.
  [[nodiscard]] const Type &canonical() const {
    return Canonical ? *Canonical : *this;
  }
  [[nodiscard]] bool is(TypeKind Other) const { return Kind == Other; }
  [[nodiscard]] bool isIntegral() const {
    return is(TypeKind::Integer) || is(TypeKind::Bool) || is(TypeKind::Handle);
  }
  /// The types that programs also use for raw storage.
  [[nodiscard]] bool isByte() const {
    return is(TypeKind::Integer) && Size == 1 && !IsEnumeration;
  }
};

/// The type without its array dimensions.
inline const Type &withoutArrays(const Type &Ty) {
  return Ty.is(TypeKind::Array) ? withoutArrays(*Ty.Element) : Ty;
}

} // namespace mpitidy::ir

#endif
