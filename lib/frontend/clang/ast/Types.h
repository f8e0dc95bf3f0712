// Lowers Clang's types, with the layout that the compiler gives them.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_TYPES_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_TYPES_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/frontend/clang/ast/Taint.h"
#include "lib/ir/Module.h"

namespace mpitidy::frontend {

/// The Clang type that each IR type came from.
using TypeOrigins = llvm::DenseMap<const ir::Type *, clang::QualType>;

class Types {
public:
  Types(clang::ASTContext &Context, ir::Module &Module, Taint &Tainted);

  const ir::Type *lower(clang::QualType T);
  const ir::Type *pointerTo(clang::QualType T);
  const ir::Type *pointerTo(const ir::Type *Ty) {
    return pointerTo(Origins.lookup(Ty));
  }

  const ir::Type *nothing() { return lower(Context.VoidTy); }
  const ir::Type *boolean() { return lower(Context.BoolTy); }
  const ir::Type *integer() { return lower(Context.IntTy); }
  const ir::Type *size() { return lower(Context.getSizeType()); }
  const ir::Type *difference() { return lower(Context.getPointerDiffType()); }

  /// In bytes; 0 where it is not a known constant.
  [[nodiscard]] std::int64_t sizeOf(clang::QualType T) const;
  /// In bytes; none if the record has no layout.
  [[nodiscard]] std::optional<std::int64_t>
  offsetOf(const clang::FieldDecl *Field) const;
  /// The same for a direct base that is not virtual.
  [[nodiscard]] std::optional<std::int64_t>
  offsetOf(const clang::CXXBaseSpecifier &Base, clang::QualType Derived) const;

  /// For a member of a class template: a pointer to a record that begins with
  /// it and goes on in an unknown way, or to the member if more of the same may
  /// follow.
  const ir::Type *pointerToHolderOf(const clang::FieldDecl *Field);
  /// Fills in the module's `TargetTypes`.
  void describeTarget();
  TypeOrigins takeOrigins() { return std::move(Origins); }

private:
  /// Null if its layout is not known.
  [[nodiscard]] const clang::RecordDecl *knownRecord(clang::QualType T) const;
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
