// Virtual calls that may reach MPI.
//
// An object of a class with one line of ancestors points to a table of those
// functions. In any other the pointer is unknown, and so are the calls.

#include "lib/frontend/clang/lowering/LibraryModels.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

constexpr std::int64_t SlotSize = 8;

/// The class and its ancestors, if all begin at its address; or nothing.
static llvm::SmallVector<const CXXRecordDecl *>
lineOf(const CXXRecordDecl *Class) {
  llvm::SmallVector<const CXXRecordDecl *> Line;
  while (Class && Class->hasDefinition() && !Class->isInvalidDecl() &&
         Class->getNumBases() <= 1 && Class->getNumVBases() == 0) {
    Line.push_back(Class);
    if (Class->getNumBases() == 0)
      return Line;
    Class = Class->bases_begin()->getType()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->isDynamicClass())
      return Line;
  }
  return {};
}

bool library::beginsWith(QualType Derived, QualType Base) {
  return !Derived.isNull() && !Base.isNull() &&
         llvm::is_contained(lineOf(Derived->getAsCXXRecordDecl()),
                            Base->getAsCXXRecordDecl());
}

static const CXXMethodDecl *firstDeclared(const CXXMethodDecl *Method) {
  while (Method->size_overridden_methods() > 0)
    Method = *Method->begin_overridden_methods();
  return Method->getCanonicalDecl();
}

std::int64_t Unit::slotOf(const CXXMethodDecl *Method) {
  return Slots.try_emplace(firstDeclared(Method), Slots.size()).first->second *
         SlotSize;
}

const ir::Variable *Unit::virtualTable(const CXXRecordDecl *Class) {
  if (auto [Known, IsNew] = Tables.try_emplace(Class); !IsNew)
    return Known->second;
  std::map<std::int64_t, const CXXMethodDecl *> Finals;
  for (const CXXRecordDecl *Each : lineOf(Class))
    for (const CXXMethodDecl *Method : Each->methods())
      if (Method->isVirtual() && Facts.reachesMpi(firstDeclared(Method)))
        Finals.try_emplace(slotOf(Method), Method);
  if (Finals.empty())
    return nullptr;
  ir::Variable &Table = Module.Variables.emplace_back();
  Table.Ty = TypeOf.nothing();
  Table.IsGlobal = Table.NeverChanges = true;
  Builder Make(Module, TypeOf, nullptr);
  const ir::Type *Pointer = TypeOf.lower(Context.VoidPtrTy);
  Steps Entries;
  for (auto [Slot, Method] : Finals) {
    Node *Entry = Make.make(NodeKind::FunctionAddress, Pointer);
    Entry->Callee = function(Method);
    Entries.push_back(
        Make.store(Make.member(Make.address(&Table, Context.VoidTy), "", Slot,
                               Context.VoidPtrTy),
                   Entry, Pointer));
  }
  Table.Initializer = Make.block(Entries);
  return Tables[Class] = &Table;
}

void Body::setVirtualTable(const CXXRecordDecl *Class, Steps &Out) {
  if (!Class->isDynamicClass())
    return;
  const ir::Type *Pointer = TypeOf.lower(Context.VoidPtrTy);
  const auto Set = [&](std::int64_t Offset, Node *Table) {
    Out.push_back(Make.store(Make.member(This(), "", Offset, Context.VoidPtrTy),
                             Table, Pointer));
  };
  if (const ir::Variable *Table = Whole.virtualTable(Class)) {
    Set(0, Make.address(Table, Context.VoidTy));
    return;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const auto Offset =
            TypeOf.offsetOf(Base, Context.getCanonicalTagType(Class));
        Offset && Base.getType()->getAsCXXRecordDecl()->isDynamicClass())
      Set(*Offset, Make.unknown(Pointer));
}

Node *Body::overrider(const CXXMethodDecl *Method, Saved Object) {
  if (lineOf(Method->getParent()).empty() ||
      !Whole.Facts.reachesMpi(firstDeclared(Method)))
    return nullptr;
  const ir::Type *Pointer = TypeOf.lower(Context.VoidPtrTy);
  const auto Table = [&] {
    return Make.load(Make.member(Object(), "", 0, Context.VoidPtrTy), Pointer);
  };
  // An object that is initialised as a constant has zeros there.
  return Make.make(NodeKind::If, Pointer,
                   {Table(),
                    Make.load(Make.member(Table(), "", Whole.slotOf(Method),
                                          Context.VoidPtrTy),
                              Pointer),
                    Make.unknown(Pointer)});
}

} // namespace mpitidy::frontend
