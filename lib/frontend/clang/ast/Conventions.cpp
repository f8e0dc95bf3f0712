#include "lib/frontend/clang/ast/Conventions.h"

#include "lib/frontend/clang/ast/MpiNames.h"
#include "lib/frontend/clang/ast/Standard.h"

namespace mpitidy::frontend {

using namespace clang;

template <typename Table>
static const auto *entryFor(const Table &Names, const FunctionDecl *Function) {
  auto Found = Names.find(identifierOf(Function));
  if (Found == Names.end() && !Names.empty())
    Found = Names.find(Function->getQualifiedNameAsString());
  return Found == Names.end() ? nullptr : &*Found;
}

/// A body in view overrules any guess from a name.
static bool isKnownByNameAlone(const FunctionDecl *Function) {
  const FunctionDecl *Definition = Function->getDefinition();
  return !Definition ||
         Function->getASTContext().getSourceManager().isInSystemHeader(
             Definition->getLocation());
}

bool Conventions::suits(QualType T, const mpi::Parameter &Formal) const {
  const ir::Type *Ty = TypeOf.lower(T);
  if (Formal.Passed != mpi::Passing::Value) {
    if (!T->isPointerType() || !Ty->is(ir::TypeKind::Pointer))
      return false;
    Ty = Ty->Element;
  }
  if (Formal.Handle != mpi::HandleKind::None)
    return Ty->is(ir::TypeKind::Handle);
  // A typed buffer may be converted or packed before MPI sees it.
  if (Formal.Is == mpi::Role::Buffer)
    return T->isVoidPointerType();
  const bool IsNumber = Formal.Passed == mpi::Passing::Value ||
                        Formal.Entries == mpi::Entry::Int ||
                        Formal.Entries == mpi::Entry::Wide;
  return !IsNumber || Ty->is(ir::TypeKind::Integer);
}

bool Conventions::beginsLike(const FunctionDecl *Function,
                             const mpi::Procedure &Procedure) const {
  // A `bool` result is not MPI's error code, and `true` may mean anything.
  const QualType Result = Function->getReturnType();
  return (Result->isVoidType() || Result->isScalarType()) &&
         !Result->isBooleanType() &&
         Function->getNumParams() >= Procedure.Parameters.size() &&
         llvm::all_of(llvm::zip(Function->parameters(), Procedure.Parameters),
                      [&](const auto &Both) {
                        const auto &[Own, Formal] = Both;
                        return suits(Own->getType(), Formal);
                      });
}

/// Whether a function of that name may well do something else than the
/// procedure: trace it, or make it only if it is due.
static bool mayDiffer(const FunctionDecl *Function, StringRef Prefix,
                      const mpi::Procedure &Procedure) {
  const std::string Word = Prefix.rtrim('_').lower();
  return llvm::is_contained({"before", "after", "pre", "post", "on", "enter",
                             "leave", "log", "stat"},
                            Word.substr(Word.rfind('_') + 1)) ||
         Procedure.Does == mpi::Effect::Init ||
         Procedure.Does == mpi::Effect::Finalize ||
         (Procedure.Does == mpi::Effect::FreeHandle &&
          Function->getReturnType()->isVoidType());
}

const mpi::Procedure *Conventions::wrapped(const FunctionDecl *Function) const {
  if (const auto *Named = entryFor(Declared.Wrappers, Function))
    return beginsLike(Function, *Named->second) ? Named->second : nullptr;
  const StringRef Name = identifierOf(Function);
  const std::size_t Prefix = Name.rfind("MPI_");
  if (Prefix == StringRef::npos || Prefix == 0 || procedureOf(Function) ||
      isa<CXXMethodDecl>(Function) || !isKnownByNameAlone(Function))
    return nullptr;
  const mpi::Procedure *Found = mpi::findProcedure(Name.substr(Prefix));
  return Found && Function->getNumParams() == Found->Parameters.size() &&
                 beginsLike(Function, *Found) &&
                 !mayDiffer(Function, Name.take_front(Prefix), *Found)
             ? Found
             : nullptr;
}

/// A parameter that says where memory lies or who asks for it.
static bool isLabel(QualType T) {
  return T->isEnumeralType() ||
         (T->isPointerType() && T->getPointeeType()->isCharType() &&
          T->getPointeeType().isConstQualified());
}

/// For `xmalloc(size)` and `pool_calloc(count, size, __FILE__, __LINE__)`.
static llvm::SmallVector<unsigned, 2>
factorsByName(const FunctionDecl *Function) {
  const StringRef Name = identifierOf(Function);
  const bool Counts = Name.ends_with_insensitive("calloc");
  const QualType Result = Function->getReturnType();
  // `char *string_malloc(length)` may add room for a terminator.
  const bool YieldsBytes =
      Result->isVoidPointerType() ||
      (!Name.contains_insensitive("str") && Result->isPointerType() &&
       Result->getPointeeType()->isCharType());
  if (!YieldsBytes || (!Counts && !Name.ends_with_insensitive("malloc")))
    return {};
  llvm::SmallVector<unsigned, 2> Factors;
  bool FollowsText = false;
  for (const auto [Place, Each] : llvm::enumerate(Function->parameters())) {
    const QualType T = Each->getType();
    const bool IsLine = FollowsText && !Factors.empty() &&
                        T->isSpecificBuiltinType(BuiltinType::Int);
    FollowsText = isLabel(T) && T->isPointerType();
    if (isLabel(T) || IsLine)
      continue;
    if (!T->isIntegerType())
      return {};
    Factors.push_back(Place);
  }
  if (Factors.size() != (Counts ? 2 : 1))
    return {};
  return Factors;
}

llvm::SmallVector<unsigned, 2>
Conventions::sizeFactors(const FunctionDecl *Function) const {
  if (const auto *Named = entryFor(Declared.Allocators, Function)) {
    const bool Fits = llvm::all_of(Named->second, [&](unsigned Place) {
      return Place < Function->getNumParams() &&
             Function->getParamDecl(Place)->getType()->isIntegerType();
    });
    if (!Fits || !Function->getReturnType()->isPointerType())
      return {};
    return Named->second;
  }
  if (!isKnownByNameAlone(Function))
    return {};
  const auto *Size = Function->getAttr<AllocSizeAttr>();
  if (!Size)
    return factorsByName(Function);
  llvm::SmallVector<unsigned, 2> Factors{
      Size->getElemSizeParam().getASTIndex()};
  if (Size->getNumElemsParam().isValid())
    Factors.push_back(Size->getNumElemsParam().getASTIndex());
  return Factors;
}

bool Conventions::countsBytes(const FunctionDecl *Allocator) const {
  return entryFor(Declared.Allocators, Allocator) ||
         Allocator->hasAttr<AllocSizeAttr>() ||
         llvm::any_of(Allocator->parameters(), [](const ParmVarDecl *Each) {
           return Each->getName().contains_insensitive("size") ||
                  Each->getName().contains_insensitive("byte");
         });
}

std::optional<unsigned>
Conventions::freedParameter(const FunctionDecl *Function) const {
  const auto IsPointer = [&](unsigned Place) {
    return Place < Function->getNumParams() &&
           Function->getParamDecl(Place)->getType()->isPointerType();
  };
  if (const auto *Named = entryFor(Declared.Deallocators, Function))
    return IsPointer(Named->second) ? std::optional(Named->second)
                                    : std::nullopt;
  const StringRef Name = identifierOf(Function);
  if (!Name.ends_with_insensitive("free") || !isKnownByNameAlone(Function) ||
      !IsPointer(0) ||
      Function->getParamDecl(0)->getType()->getPointeeType()->isPointerType() ||
      !llvm::all_of(
          Function->parameters().drop_front(),
          [](const ParmVarDecl *Each) { return isLabel(Each->getType()); }))
    return std::nullopt;
  // `deferred_free` is no partner of a `deferred_malloc`, and frees nothing
  // yet.
  for (const StringRef Partner : {"malloc", "Malloc", "MAlloc"})
    if (!Function->getDeclContext()
             ->getRedeclContext()
             ->lookup(&Function->getASTContext().Idents.get(
                 (Name.drop_back(4) + Partner).str()))
             .empty())
      return 0;
  return std::nullopt;
}

bool Conventions::isGuessed(const FunctionDecl *Function) const {
  return !entryFor(Declared.Wrappers, Function) &&
         !entryFor(Declared.Allocators, Function) &&
         !entryFor(Declared.Deallocators, Function) &&
         !Function->hasAttr<AllocSizeAttr>();
}

ir::Model Conventions::modelOf(const FunctionDecl *Function) const {
  using enum ir::Model::Kind;
  ir::Model Found;
  if (!Function->getIdentifier() || Function->isTemplated() ||
      Function->getReturnType()->isRecordType())
    return Found;
  if (const mpi::Procedure *Wrapped = wrapped(Function)) {
    Found = {Wrapper, Wrapped->Name};
    llvm::append_range(Found.Arguments,
                       llvm::seq<unsigned>(Wrapped->Parameters.size()));
  } else if (const auto Factors = sizeFactors(Function); !Factors.empty()) {
    Found = {Allocator, "", {Factors.begin(), Factors.end()}};
    Found.MayCountElements = !countsBytes(Function);
  } else if (const std::optional<unsigned> Freed = freedParameter(Function)) {
    Found = {Deallocator, "", {*Freed}};
  }
  Found.IsGuessed = Found && isGuessed(Function);
  // The object comes before the arguments.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    for (unsigned &Each : Found.Arguments)
      ++Each;
  return Found;
}

bool Conventions::neverReturns(const FunctionDecl *Function) const {
  return Function->isNoReturn() || entryFor(Declared.NoReturn, Function);
}

} // namespace mpitidy::frontend
