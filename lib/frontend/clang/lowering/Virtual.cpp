#include "lib/frontend/clang/lowering/Virtual.h"

#include "lib/frontend/clang/lowering/Variables.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

/// The class and its ancestors, if they all begin at its address; otherwise
/// empty.
static llvm::SmallVector<const CXXRecordDecl *>
inheritanceChain(const CXXRecordDecl *Class) {
  llvm::SmallVector<const CXXRecordDecl *> Chain;
  while (Class && Class->hasDefinition() && !Class->isInvalidDecl() &&
         Class->getNumBases() <= 1 && Class->getNumVBases() == 0) {
    Chain.push_back(Class);
    if (Class->getNumBases() == 0)
      return Chain;
    Class = Class->bases_begin()->getType()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->isDynamicClass())
      return Chain;
  }
  return {};
}

bool beginsWith(QualType Derived, QualType Base) {
  return !Derived.isNull() && !Base.isNull() &&
         llvm::is_contained(inheritanceChain(Derived->getAsCXXRecordDecl()),
                            Base->getAsCXXRecordDecl());
}

constexpr std::int64_t SlotSize = 8;

/// The offset of `Method` in the tables of all classes that have or override
/// it. Virtual functions are counted in the order of their first declarations,
/// from the root class on, so every unit gives the same offset.
static std::int64_t slotOf(const CXXMethodDecl *Method) {
  const CXXMethodDecl *First = firstDeclared(Method);
  std::int64_t Earlier = 0;
  for (const CXXRecordDecl *Class : inheritanceChain(First->getParent())) {
    for (const CXXMethodDecl *Each : Class->methods()) {
      if (Each == First)
        break;
      Earlier += Each->isVirtual() && Each->size_overridden_methods() == 0;
    }
  }
  return Earlier * SlotSize;
}

const ir::Variable *Unit::virtualTable(const CXXRecordDecl *Class) {
  if (auto [Known, IsNew] = Tables.try_emplace(Class); !IsNew)
    return Known->second;
  std::map<std::int64_t, const CXXMethodDecl *> Finals;
  for (const CXXRecordDecl *Each : inheritanceChain(Class))
    for (const CXXMethodDecl *Method : Each->methods())
      if (Method->isVirtual() && !Reach.isSystem(firstDeclared(Method)))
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
    if (Method->isPureVirtual())
      continue;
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

static std::string dispatcherName(const ir::LinkName &First) {
  return "virtual " + First.Name;
}

static void
addFirstDeclared(const CXXMethodDecl *Method,
                 llvm::SmallVectorImpl<const CXXMethodDecl *> &Found) {
  if (Method->size_overridden_methods() == 0)
    Found.push_back(Method);
  for (const CXXMethodDecl *Each : Method->overridden_methods())
    addFirstDeclared(Each, Found);
}

std::vector<std::string> Unit::implementedBy(const CXXMethodDecl *Method) {
  std::vector<std::string> Names;
  llvm::SmallVector<const CXXMethodDecl *, 2> Firsts;
  if (Method->isVirtual() && !Method->isPureVirtual() &&
      !Method->isDependentContext())
    addFirstDeclared(Method, Firsts);
  for (const CXXMethodDecl *Each : Firsts)
    Names.push_back(dispatcherName(Symbols.symbolOf(Each)));
  return Names;
}

void Unit::describeOverrider(ir::Function &Made, const CXXMethodDecl *Method) {
  if (!inheritanceChain(Method->getParent()).empty())
    Made.Implements = implementedBy(Method);
}

const ir::Function *Unit::dispatcherOf(const CXXMethodDecl *Method) {
  const CXXMethodDecl *First = firstDeclared(Method);
  if (const ir::Function *Known = Dispatchers.lookup(First))
    return Known;
  ir::Function &Made = Module.Functions.emplace_back();
  Dispatchers[First] = &Made;
  Made.Name = First->getQualifiedNameAsString();
  Made.Linked = {dispatcherName(Symbols.symbolOf(First)),
                 ir::Linkage::External};
  Made.Where = rangeOf(First->getLocation());
  Made.IsVirtual = true;
  Made.ReachesMpi = Reach.reachesMpi(First);
  // If the project defines none of these, a library does.
  for (const CXXMethodDecl *Each : Reach.undefinedOverriders(First))
    if (inheritanceChain(Each->getParent()).empty())
      hideOverriders(Each->getParent());
    else
      function(Each);
  return &Made;
}

void Unit::hideOverriders(const CXXRecordDecl *Class) {
  if (!WithSeveralBases.insert(Class).second)
    return;
  ir::Function &Made = Module.Functions.emplace_back();
  Made.Name = "overrider in " + Class->getQualifiedNameAsString();
  for (const CXXMethodDecl *Each : Class->methods())
    llvm::append_range(Made.Implements, implementedBy(Each));
  Builder Make(Module, TypeOf, &Made);
  Made.Body = Make.block({Make.opaque(TypeOf.nothing(), {})});
  Made.IsOpaqueToCallers = true;
}

void VirtualCallLowering::setVirtualTable(const CXXRecordDecl *Class,
                                          Steps &Out) {
  if (!Class->isDynamicClass())
    return;
  const ir::Type *Pointer = TypeOf.lower(Context.VoidPtrTy);
  const auto Set = [&](std::int64_t Offset, Node *Table) {
    Out.push_back(Make.store(
        Make.member(Code.Variables.This(), "", Offset, Context.VoidPtrTy),
        Table, Pointer));
  };
  if (const ir::Variable *Table = TheUnit.virtualTable(Class)) {
    Set(0, Make.address(Table, Context.VoidTy));
    return;
  }
  if (inheritanceChain(Class).empty())
    TheUnit.hideOverriders(Class);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const auto Offset =
            TypeOf.offsetOf(Base, Context.getCanonicalTagType(Class));
        Offset && Base.getType()->getAsCXXRecordDecl()->isDynamicClass())
      Set(*Offset, Make.unknown(Pointer));
}

Node *VirtualCallLowering::overrider(const CXXMethodDecl *Method,
                                     Saved Object) {
  if (inheritanceChain(Method->getParent()).empty() ||
      TheUnit.Reach.isSystem(firstDeclared(Method)))
    return nullptr;
  const ir::Type *Pointer = TypeOf.lower(Context.VoidPtrTy);
  const auto Table = [&] {
    return Make.load(Make.member(Object(), "", 0, Context.VoidPtrTy), Pointer);
  };
  // An object that is initialised as a constant has a null pointer in place of
  // its table.
  return Make.make(
      NodeKind::If, Pointer,
      {Table(),
       Make.load(Make.member(Table(), "", slotOf(Method), Context.VoidPtrTy),
                 Pointer),
       Make.unknown(Pointer)});
}

} // namespace mpitidy::frontend
