// Recognises Kokkos, Eigen and Thrust, and tells the shape of a strided array
// from its type. All of it rests on public names and template arguments.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_CONTAINERS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_CONTAINERS_H

#include "lib/frontend/clang/ast/Clang.h"

#include <cstdint>

namespace mpitidy::frontend {

enum class Library : std::uint8_t { None, Kokkos, Eigen, Thrust };

/// The library whose headers declare `D`, with `-I` or `-isystem` alike.
Library libraryOf(const clang::Decl *D);

/// The identifier that names the class `T`; empty for any other type.
llvm::StringRef classNameOf(clang::QualType T);

/// The arguments of the class template `T`, with packs expanded.
llvm::SmallVector<clang::TemplateArgument>
templateArgumentsOf(clang::QualType T);

/// The type that the class `T`, or a base of it, calls `Name`; or null.
clang::QualType memberType(clang::QualType T, llvm::StringRef Name);

/// The number of rows (0) or columns (1) of any expression of Eigen's: -1 if it
/// is dynamic, and nothing if `T` is no such expression.
std::optional<std::int64_t> eigenExtent(clang::QualType T, unsigned Axis);

/// How the IR keeps a strided array. The object's bytes hold a pointer to the
/// first element, then an owner, and then the extents and strides that the type
/// leaves open. That is not the library's own layout, which only code that is
/// never lowered would see.
struct ArrayLayout {
  enum class Family : std::uint8_t { View, Matrix, Mdspan, Pointer };
  enum class Storage : std::uint8_t {
    /// The object is a shape, and has no elements.
    None,
    Borrowed,
    /// Copies share the elements, and the last one frees them.
    Shared,
    /// The elements are those of a list.
    Unique,
    /// The elements are the object's own bytes.
    Inline,
  };
  /// Which dimension runs fastest, if the type says so.
  enum class Order : std::uint8_t { Unknown, FirstFastest, LastFastest };
  enum class Spacing : std::uint8_t {
    /// It begins where the next faster dimension ends.
    Packed,
    /// The object holds the number of elements that lie between the two.
    Padded,
    /// The object holds the stride.
    Stored,
    Fixed,
  };
  struct Dimension {
    /// Negative if the object holds it.
    std::int64_t Extent = -1;
    Spacing Spaced = Spacing::Packed;
    /// In elements, for `Spacing::Fixed`.
    std::int64_t Stride = 0;
    std::int64_t ExtentOffset = 0;
    std::int64_t SpacingOffset = 0;
  };

  Family Is = Family::View;
  Storage Holds = Storage::Borrowed;
  Order Runs = Order::Unknown;
  /// The class that has this layout. One of Eigen's bases has its heir's.
  clang::QualType Class;
  /// Null for `Storage::None`.
  clang::QualType Element;
  llvm::SmallVector<Dimension, 3> Dimensions;
  /// The unsigned type of the extents and strides in the object.
  clang::QualType Number;
};

/// The dimensions from the fastest to the slowest.
llvm::SmallVector<unsigned> fastestFirst(ArrayLayout::Order Runs,
                                         unsigned Rank);

/// Nothing unless `T` is a strided array that has a model.
std::optional<ArrayLayout> arrayLayoutOf(clang::QualType T);

} // namespace mpitidy::frontend

#endif
