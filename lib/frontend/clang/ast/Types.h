// Lowers Clang's types, with the layout that the compiler gives them.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_TYPES_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_TYPES_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/frontend/clang/ast/Taint.h"
#include "lib/ir/Builder.h"

namespace mpitidy::frontend {

/// The Clang type that each IR type came from.
using TypeOrigins = llvm::DenseMap<const ir::Type *, clang::QualType>;

class Types final : public ir::TypeSource {
public:
  Types(clang::ASTContext &Context, ir::Module &Module, Taint &Tainted);

  const ir::Type *lower(clang::QualType T);
  const ir::Type *pointerTo(clang::QualType T);
  const ir::Type *pointerTo(const ir::Type *Ty) override {
    return pointerTo(Origins.lookup(Ty));
  }

  const ir::Type *nothing() override { return lower(Context.VoidTy); }
  const ir::Type *boolean() override { return lower(Context.BoolTy); }
  const ir::Type *integer() { return lower(Context.IntTy); }
  const ir::Type *size() { return lower(Context.getSizeType()); }
  const ir::Type *difference() override {
    return lower(Context.getPointerDiffType());
  }

  /// The size in bytes, or 0 if it is not a known constant.
  [[nodiscard]] std::int64_t sizeOf(clang::QualType T) const;
  /// The offset in bytes, if the record has a layout.
  [[nodiscard]] std::optional<std::int64_t>
  offsetOf(const clang::FieldDecl *Field) const;
  /// The offset of a direct base class, unless it is virtual.
  [[nodiscard]] std::optional<std::int64_t>
  offsetOf(const clang::CXXBaseSpecifier &Base, clang::QualType Derived) const;

  /// A class template has no layout. For one of its members, this is a pointer
  /// to a record that begins with the member and continues with unknown bytes.
  /// If the next member may continue an array, it is a pointer to the member
  /// alone.
  const ir::Type *pointerToHolderOf(const clang::FieldDecl *Field);
  /// Fills in the module's `TargetTypes`.
  void describeTarget();
  TypeOrigins takeOrigins() { return std::move(Origins); }

private:
  /// Returns null unless `T` is a record whose layout is known.
  [[nodiscard]] const clang::RecordDecl *knownRecord(clang::QualType T) const;
  /// Links `Result` to the type that all spellings of `T` share.
  void describe(ir::Type &Result, clang::QualType T);
  void describeClass(ir::Type &Result, clang::QualType T);
  void addFields(ir::Type &Result, const clang::RecordDecl *Record);
  ir::Field opaqueField(std::int64_t Offset, std::int64_t Size);

  clang::ASTContext &Context;
  ir::Module &Module;
  Taint &Tainted;
  clang::PrintingPolicy Written;
  clang::PrintingPolicy Canonical;
  llvm::DenseMap<clang::QualType, const ir::Type *> Lowered;
  TypeOrigins Origins;
};

} // namespace mpitidy::frontend

#endif
