#include "lib/frontend/flang/Misfits.h"

#include "lib/frontend/flang/Bindings.h"
#include "lib/frontend/flang/Layout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::fortran {

using ir::Misfit;
using llvm::formatv;
using llvm::StringRef;

namespace {

class Inspector {
public:
  Inspector(const Matched &Site, const Procedure &Caller, const Spelling &Spell)
      : Site(Site), Call(*Site.Call), Caller(Caller), Spell(Spell) {}

  std::optional<Misfit> inspect();

private:
  using Use = llvm::function_ref<bool(const mpi::Procedure &,
                                      const mpi::Parameter &, const Expr &)>;

  [[nodiscard]] Misfit make(Misfit::Kind Is) const;
  [[nodiscard]] Misfit wrongType(StringRef Parameter, const Expr &Given,
                                 std::string Has, std::string Needs) const;
  [[nodiscard]] unsigned countUses(const Entity &Var, Use Counts) const;
  [[nodiscard]] std::vector<const Entity *> errorVariables() const;
  [[nodiscard]] std::optional<Misfit> checkCount() const;
  [[nodiscard]] std::optional<Misfit> checkDeclared(const Expr &Given) const;
  [[nodiscard]] std::optional<Misfit> checkStatus(const mpi::Parameter &Formal,
                                                  const Expr &Given) const;
  [[nodiscard]] std::optional<Misfit> checkInteger(const mpi::Parameter &Formal,
                                                   const Expr &Given) const;
  void repairKind(Misfit &Found, const mpi::Parameter &Formal,
                  const Expr &Given, StringRef Kind) const;

  const Matched &Site;
  const Expr &Call;
  const Procedure &Caller;
  const Spelling &Spell;
};

} // namespace

Misfit Inspector::make(Misfit::Kind Is) const {
  return {.Is = Is, .Where = Call.Where, .Procedure = Call.Name};
}

Misfit Inspector::wrongType(StringRef Parameter, const Expr &Given,
                            std::string Has, std::string Needs) const {
  Misfit Found = make(Misfit::Kind::ArgumentType);
  Found.Parameter = Parameter;
  Found.Argument = Spell.text(Given.Where);
  Found.Has = std::move(Has);
  Found.Needs = std::move(Needs);
  if (const Expr *Named =
          Given.is(ExprKind::Subscript) ? Given.Operands[0] : &Given;
      Named->whole() && Named->Var->Statement)
    Found.DeclaredAt = Named->Var->Where;
  return Found;
}

/// How many arguments of the caller's MPI calls are parts of `Var` and count.
unsigned Inspector::countUses(const Entity &Var, Use Counts) const {
  unsigned Total = 0;
  for (const Expr *Each : Caller.MpiCalls) {
    Matched Other = matchArguments(*Each);
    for (auto [Formal, Actual] :
         llvm::zip_equal(Other.Called->Parameters, Other.Actuals))
      Total += Actual && (Actual->base() == &Var || Actual->Var == &Var) &&
               Counts(*Other.Called, Formal, *Actual);
  }
  return Total;
}

/// Those that take the error codes of the caller's sound calls.
std::vector<const Entity *> Inspector::errorVariables() const {
  std::vector<const Entity *> Found;
  for (const Expr *Each : Caller.MpiCalls)
    if (Matched Other = matchArguments(*Each);
        Other.IsComplete && Other.Error && Other.Error->is(ExprKind::Variable))
      Found.push_back(Other.Error->Var);
  return Found;
}

std::optional<Misfit> Inspector::checkCount() const {
  bool HasKeywords = llvm::any_of(
      Call.Operands, [](const Expr *Each) { return !Each->Keyword.empty(); });
  bool MayOmitError = Call.Through != Binding::Legacy || !Site.TakesError;
  // The model's names for parameters are not all the standard's.
  if ((Site.IsComplete && (Site.Error || MayOmitError)) ||
      (HasKeywords && !Site.IsComplete) || Call.Through == Binding::Unknown ||
      Site.Called->IsVariadic)
    return std::nullopt;
  Misfit Found = make(Misfit::Kind::ArgumentCount);
  Found.Has = std::to_string(Call.Operands.size());
  Found.Needs = std::to_string(Site.Wanted);
  if (Site.TakesError && MayOmitError)
    Found.Needs = formatv("{0} or {1}", Site.Wanted - 1, Site.Wanted);

  // If the error code's variable comes last, something before it is missing.
  std::vector<const Entity *> Errors = errorVariables();
  const Expr *Last = Call.Operands.empty() ? nullptr : Call.Operands.back();
  bool EndsInError = Last && Last->is(ExprKind::Variable) &&
                     (llvm::is_contained(Errors, Last->Var) ||
                      StringRef(Last->Var->Name).contains_insensitive("err"));
  if (!Site.IsComplete || EndsInError) {
    std::vector<StringRef> Names;
    for (const mpi::Parameter &Each : Site.Called->Parameters)
      if (isInFortran(*Site.Called, Each))
        Names.push_back(Each.Name);
    if (Site.TakesError)
      Names.emplace_back("ierror");
    Found.Parameter = llvm::join(Names, ", ");
    return Found;
  }
  Found.Is = Misfit::Kind::MissingArgument;
  Found.Parameter = "ierror";
  // One that a block declares is not in scope everywhere.
  if (Errors.empty() || !llvm::all_equal(Errors) || Errors.front()->IsInBlock ||
      Errors.front()->IsOptional)
    return Found;
  const std::string &Name = Errors.front()->Name;
  Found.Advice = "pass '" + Name + "'";
  Found.Repair =
      Spell.appendArgument(Call, HasKeywords ? "ierror=" + Name : Name);
  // A local that has no other use may have been meant for the error code.
  Found.IsEvident = !Last || !Last->is(ExprKind::Variable) ||
                    Last->Var->Kept != Storage::Local || Last->Var->Uses > 1;
  return Found;
}

std::optional<Misfit> Inspector::checkDeclared(const Expr &Given) const {
  if (!Given.is(ExprKind::UnknownVariable) || Given.Name.empty() ||
      Given.Var->IsInitialized)
    return std::nullopt;
  // It is the program's own variable if anything may give it a value.
  unsigned Reads = countUses(
      *Given.Var, [&](const auto &, const auto &Formal, const auto &) {
        return Formal.Use == mpi::Access::In || isAddressConstant(Given.Name);
      });
  if (Reads != Given.Var->Passes)
    return std::nullopt;
  Misfit Found = make(Misfit::Kind::UndeclaredConstant);
  Found.Argument = Given.Name;
  Found.Advice = "add 'use mpi'";
  Found.Repair = Spell.useModule(Caller, "mpi");
  return Found;
}

std::optional<Misfit> Inspector::checkStatus(const mpi::Parameter &Formal,
                                             const Expr &Given) const {
  const Entity *Var = Given.whole();
  // The memory after a dummy argument or a common variable may be meant.
  if (!Var || Var->Ty.Parts || Var->hasDescriptor() ||
      (Var->Kept != Storage::Local && Var->Kept != Storage::Static))
    return std::nullopt;
  std::optional<std::int64_t> Count = constantCount(*Var);
  if (!Count || *Count >= StatusSize)
    return std::nullopt;
  bool IsOne = Formal.Passed != mpi::Passing::Array;
  Misfit Found =
      wrongType(Formal.Name, Given,
                Var->Shape.empty() ? "a scalar"
                                   : formatv("an array of {0}", *Count).str(),
                IsOne ? "an array of MPI_STATUS_SIZE integers"
                      : "MPI_STATUS_SIZE integers for each request");
  if (Call.Through == Binding::F08)
    Found.Needs = "a type(MPI_Status)";
  unsigned AsStatus =
      countUses(*Var, [](const auto &, const auto &Other, const auto &) {
        return Other.Is == mpi::Role::Status;
      });
  if (IsOne && Var->Shape.empty() && Var->Ty.is(Category::Integer) &&
      Call.Through == Binding::Legacy && Spell.canRedeclare(*Var, Caller) &&
      AsStatus == Var->Uses) {
    Found.Advice = "declare it as an array";
    Found.Repair = {{Var->Where, "(MPI_STATUS_SIZE)", ir::Edit::Place::After}};
    Found.IsEvident = true;
  }
  return Found;
}

static std::string describe(const Type &Of) {
  if (Of.is(Category::Integer) && Of.Kind == 4)
    return "a default integer";
  return Of.is(Category::Integer) ? formatv("an integer({0})", Of.Kind).str()
                                  : "a real";
}

void Inspector::repairKind(Misfit &Found, const mpi::Parameter &Formal,
                           const Expr &Given, StringRef Kind) const {
  std::string Text = Spell.text(Given.Where);
  const Expr &Named = Given.is(ExprKind::Subscript) ? Given.operand(0) : Given;
  Found.IsEvident = !Kind.empty();
  if (Formal.Passed == mpi::Passing::Value && !Text.empty()) {
    Found.Advice = "convert it";
    std::string Converted = formatv("int({0}, {1})", Text, Kind);
    if (Kind.empty())
      Converted = formatv("int({0})", Text);
    else if (llvm::all_of(Text, llvm::isDigit))
      Converted = formatv("{0}_{1}", Text, Kind);
    Found.Repair = {{Given.Where, Converted}};
  } else if (Named.is(ExprKind::Variable) &&
             Spell.canRedeclare(*Named.Var, Caller)) {
    unsigned Agreeing = countUses(
        *Named.Var, [&](const auto &Called, const auto &Other, const auto &) {
          std::optional<StringRef> Wanted = integerKindOf(Called, Other);
          return Wanted && Wanted->empty() == Kind.empty();
        });
    std::string New =
        Kind.empty() ? "integer" : formatv("integer(kind={0})", Kind).str();
    Found.Advice = "declare it as " + New;
    Found.Repair = Spell.redeclare(*Named.Var, New);
    Found.IsEvident &= Agreeing == Named.Var->Passes;
  }
}

std::optional<Misfit> Inspector::checkInteger(const mpi::Parameter &Formal,
                                              const Expr &Given) const {
  std::optional<StringRef> Kind = integerKindOf(*Site.Called, Formal);
  if (!Kind)
    return std::nullopt;
  bool IsInteger = Given.Ty.is(Category::Integer);
  // A real can keep a handle that only MPI looks at.
  bool IsReal = Given.Ty.is(Category::Real) &&
                Formal.Handle == mpi::HandleKind::None &&
                Formal.Entries != mpi::Entry::Pointer &&
                Formal.Passed != mpi::Passing::Untyped;
  // With wide default integers, the library may have either width.
  bool HasOtherKind = IsInteger && Spell.rules().Kinds.Integer == 4 &&
                      Given.Ty.Kind != (Kind->empty() ? 4 : 8);
  if (!IsReal && !HasOtherKind)
    return std::nullopt;
  Misfit Found =
      wrongType(Formal.Name, Given, describe(Given.Ty),
                Kind->empty() ? "a default integer"
                              : formatv("an integer(kind={0})", *Kind).str());
  if (IsInteger)
    repairKind(Found, Formal, Given, *Kind);
  return Found;
}

std::optional<Misfit> Inspector::inspect() {
  std::optional<Misfit> Found = checkCount();
  if (!Site.IsComplete)
    return Found;
  for (const Expr *Each : Site.Actuals)
    if (!Found && Each)
      Found = checkDeclared(*Each);
  for (auto [Formal, Actual] :
       llvm::zip_equal(Site.Called->Parameters, Site.Actuals))
    if (!Found && Actual && !Actual->is(ExprKind::MpiConstant))
      Found = Formal.Entries == mpi::Entry::Status
                  ? checkStatus(Formal, *Actual)
                  : checkInteger(Formal, *Actual);
  return Found;
}

std::optional<Misfit> findMisfit(const Matched &Site, const Procedure &Caller,
                                 const Spelling &Spell) {
  return Inspector(Site, Caller, Spell).inspect();
}

} // namespace mpitidy::fortran
