// Fortran's types as IR types, laid out as gfortran does.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_LAYOUT_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_LAYOUT_H

#include "lib/frontend/flang/source/Tree.h"
#include "lib/ir/Builder.h"

namespace mpitidy::fortran {

/// The offsets of the parts of a descriptor, which an allocatable, a pointer
/// and an assumed-shape array have. The address of the first element comes
/// first, and each other part is an `Index`.
namespace descriptor {
constexpr std::int64_t Length = 8;
constexpr std::int64_t lower(std::size_t Axis) {
  return 40 + 24 * static_cast<std::int64_t>(Axis);
}
constexpr std::int64_t count(std::size_t Axis) { return lower(Axis) + 8; }
constexpr std::int64_t stride(std::size_t Axis) { return lower(Axis) + 16; }
} // namespace descriptor

class Layout {
public:
  explicit Layout(ir::Module &Into);

  ir::TypeTable Types;

  /// The type of one element, or of one character of a string. It is opaque if
  /// the layout is unknown.
  const ir::Type *element(const Type &Of);
  /// The type of a value. One that is no number counts as an integer, since it
  /// may be used as one or as a condition.
  const ir::Type *scalar(const Type &Of);
  /// Whether the size of an element is known.
  bool hasSize(const Type &Of);
  const ir::Type *integer(int Bytes);
  /// An unsigned type that is narrower than a default integer.
  const ir::Type *natural() const { return Natural; }
  /// The distance between elements, which is made up if it is unknown.
  std::int64_t stride(const Type &Of);
  /// The type of a whole variable, which is its descriptor if it has one.
  const ir::Type *storage(const Entity &Of);
  const ir::Type *descriptorOf(const Type &Of, std::size_t Rank);
  const ir::Type *record(const Record &Of);
  std::int64_t offsetOf(const Entity &Member);
  /// The record that stands for a status in every binding.
  const ir::Type *status() const { return Status; }

private:
  struct Placed {
    ir::Type *Ty = nullptr;
    std::int64_t Size = 0;
    std::int64_t Alignment = 1;
  };

  ir::Type *makeScalar(const Type &Of);
  const ir::Type *descriptorOf(const ir::Type *Pointer, std::int64_t Size);
  const Placed &place(const Record &Of);

  std::map<std::tuple<Category, int, std::string, bool, bool>, const ir::Type *>
      Scalars;
  std::map<std::pair<const ir::Type *, std::int64_t>, const ir::Type *>
      Descriptors;
  std::map<const Record *, Placed> Records;
  std::map<const Entity *, std::int64_t> Offsets;
  const ir::Type *Status;
  const ir::Type *Natural;
};

} // namespace mpitidy::fortran

#endif
