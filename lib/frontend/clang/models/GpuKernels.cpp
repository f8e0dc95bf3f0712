// The launches of kernels, and what CUDA and HIP give the code in them.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"
#include "lib/frontend/clang/models/Gpu.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::DeviceOperation;
using ir::Node;

static constexpr StringRef Dimensions[] = {"x", "y", "z"};

static constexpr DeviceOperation Coordinates[] = {
    DeviceOperation::ThreadIndex, DeviceOperation::BlockIndex,
    DeviceOperation::BlockSize, DeviceOperation::GridSize};
/// The names of each of those.
static constexpr StringRef Variables[] = {"threadIdx", "blockIdx", "blockDim",
                                          "gridDim"};
static constexpr StringRef HipQueries[] = {
    "__ockl_get_local_id", "__ockl_get_group_id", "__ockl_get_local_size",
    "__ockl_get_num_groups"};

static bool isDim3(QualType T) {
  const RecordDecl *Record = T->getAsRecordDecl();
  return Record && identifierOf(Record) == "dim3" &&
         llvm::equal(llvm::map_range(Record->fields(), identifierOf),
                     Dimensions);
}

/// The addresses of the three sizes in a `dim3`.
static Steps sizesIn(Body &Code, Saved Place, QualType T) {
  Steps Sizes;
  for (const FieldDecl *Each : T->getAsRecordDecl()->fields())
    Sizes.push_back(Code.Places.field(Place(), Each));
  return Sizes;
}

static Node *constructDim3(Body &Code, const Invocation &Call) {
  const QualType T = Code.Context.getCanonicalTagType(
      cast<CXXConstructorDecl>(Call.Callee)->getParent());
  if (!isDim3(T) || Call.Given.size() != std::size(Dimensions))
    return nullptr;
  Steps All;
  for (const auto [Size, Given] :
       llvm::zip(sizesIn(Code, Call.Result, T), Call.Given))
    All.push_back(
        Code.Make.store(Size, Code.Values.value(Given), Size->Ty->Element));
  return Code.Make.block(All);
}

/// Whether the function has directives that may wait for the GPU. This searches
/// the text, since the parser drops them.
static bool hasOffloadDirectives(const Body &Code) {
  if (!Code.Source)
    return false;
  const SourceManager &Sources = Code.Context.getSourceManager();
  const StringRef Text = Lexer::getSourceText(
      Sources.getExpansionRange(Code.Source->getSourceRange()), Sources,
      Code.Context.getLangOpts());
  return Text.contains("pragma acc") || Text.contains("omp target");
}

/// Makes unknown the managed variables that the kernel changes.
static void forgetGlobals(Body &Code, const FunctionDecl *Kernel, Steps &Out) {
  const Stmt *Source = Kernel ? Kernel->getBody() : nullptr;
  if (!Source)
    return;
  forEachUse(Source, [&](const VarDecl *Var, Use How) {
    if (How != Use::Read && Var->isFileVarDecl() &&
        !Var->getType().isConstQualified() && !Code.TheUnit.Reach.isSystem(Var))
      Out.push_back(
          Code.Memory.forget(Code.Variables.named(Var), Var->getType()));
  });
}

Node *launchKernel(Body &Code, const CUDAKernelCallExpr *Launch) {
  // The grid, the block, the bytes of shared memory and the stream.
  const CallExpr *Shape = Launch->getConfig();
  if (!Shape || Shape->getNumArgs() != 4 ||
      !isDim3(Shape->getArg(0)->getType()) ||
      !isDim3(Shape->getArg(1)->getType()))
    return nullptr;
  Builder &Make = Code.Make;
  const StringRef Name =
      Code.Context.getLangOpts().HIP ? "hipLaunchKernel" : "cudaLaunchKernel";
  const ir::Type *Nothing = Code.TypeOf.nothing();
  Steps All;
  if (hasOffloadDirectives(Code))
    All.push_back(
        deviceOperation(Code, DeviceOperation::Suspend, Nothing, {}, Name));
  Steps From = queueOperands(Code, Shape->getArg(3));
  for (const Expr *Sizes : {Shape->getArg(0), Shape->getArg(1)})
    for (const Node *Each :
         sizesIn(Code, Make.save(Code.Places.address(Sizes), All),
                 Sizes->getType()))
      From.push_back(Make.load(Each, Each->Ty->Element));
  All.push_back(Code.Values.effect(Shape->getArg(2)));
  From.push_back(Code.Values.value(Launch->getCallee()));
  for (const Expr *Each : Launch->arguments())
    From.push_back(Code.Values.argument(Each));
  All.push_back(
      deviceOperation(Code, DeviceOperation::Launch, Nothing, From, Name));
  forgetGlobals(Code, Launch->getDirectCallee(), All);
  return Make.block(All);
}

/// The headers make each coordinate a property, or a member with a conversion.
Node *readCoordinate(Body &Code, const Expr *E) {
  if (!Code.Context.getLangOpts().CUDA)
    return nullptr;
  const Expr *Base = nullptr;
  StringRef Name;
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E))
    if (const auto *Property =
            dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm())) {
      Base = Property->getBaseExpr();
      Name = identifierOf(Property->getPropertyDecl());
    }
  if (const auto *Conversion = dyn_cast<CXXMemberCallExpr>(E);
      Conversion &&
      isa_and_nonnull<CXXConversionDecl>(Conversion->getMethodDecl()))
    if (const auto *Member = dyn_cast<MemberExpr>(
            Conversion->getImplicitObjectArgument()->IgnoreParenImpCasts())) {
      Base = Member->getBase();
      Name = identifierOf(Member->getMemberDecl());
    }
  if (const auto *Bound = dyn_cast_or_null<OpaqueValueExpr>(Base))
    Base = Bound->getSourceExpr();
  const auto *Variable = dyn_cast_or_null<DeclRefExpr>(Base);
  if (!Variable)
    return nullptr;
  const StringRef *Asked =
      llvm::find(Variables, identifierOf(Variable->getDecl()));
  const StringRef *Dimension = llvm::find(Dimensions, Name);
  if (Asked == std::end(Variables) || Dimension == std::end(Dimensions))
    return nullptr;
  return deviceOperation(Code, Coordinates[Asked - Variables],
                         Code.Values.resultType(E),
                         {Code.Make.size(Dimension - Dimensions)}, *Asked);
}

static Node *callIntrinsic(Body &Code, const Invocation &Call) {
  const StringRef Name = Call.name();
  // HIP's `hipThreadIdx_x` and its like expand to these.
  const StringRef *Query = llvm::find(HipQueries, Name);
  if (Query != std::end(HipQueries) && Call.Given.size() == 1)
    return deviceOperation(Code, Coordinates[Query - HipQueries],
                           Code.Values.resultType(Call.Site),
                           {Code.Values.value(Call.Given[0])}, Name);
  const bool IsAtomic = Name.starts_with("atomic");
  const bool Signals =
      Name == "__threadfence_system" || (IsAtomic && Name.ends_with("_system"));
  const bool IsAccess = (IsAtomic || Name == "__ldg") && !Call.Given.empty() &&
                        Call.Given[0]->getType()->isPointerType() &&
                        Call.Site->getType()->isRealType();
  if (!Signals && !IsAccess)
    return nullptr;
  const ir::Type *Ty = Code.Values.resultType(Call.Site);
  Steps Given;
  for (const Expr *Each : Call.Given)
    Given.push_back(Code.Values.argument(Each));
  if (Signals)
    return deviceOperation(Code, DeviceOperation::SignalHost, Ty, Given, Name);
  return spelled(
      IsAtomic ? Code.Make.store(
                     Given[0],
                     Code.Make.unknown(Ty, Operands(Given).drop_front()), Ty)
               : Code.Make.load(Given[0], Ty));
}

Node *callDeviceLibrary(Body &Code, const Invocation &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return Call.Result ? constructDim3(Code, Call) : nullptr;
  return Code.Context.getLangOpts().CUDA ? callIntrinsic(Code, Call) : nullptr;
}

} // namespace mpitidy::frontend::library
