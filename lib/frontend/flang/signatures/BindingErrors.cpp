#include "lib/frontend/flang/signatures/BindingErrors.h"

#include "lib/frontend/flang/bindings/Bindings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::fortran {

using ir::BindingError;
using llvm::formatv;
using llvm::StringRef;

namespace {

class CallChecker {
public:
  CallChecker(const Matched &Site, const Procedure &Caller,
              const Spelling &Spell)
      : Site(Site), Call(*Site.Call), Caller(Caller), Spell(Spell) {}

  std::optional<BindingError> findError();
  [[nodiscard]] bool fitsInterface() const;

private:
  using Use = llvm::function_ref<bool(const mpi::Procedure &,
                                      const mpi::Parameter &, const Expr &)>;

  [[nodiscard]] BindingError make(BindingError::Kind Is) const;
  [[nodiscard]] BindingError wrongType(StringRef Parameter, const Expr &Given,
                                       std::string Has,
                                       std::string Needs) const;
  [[nodiscard]] unsigned countUses(const Entity &Var, Use Counts) const;
  [[nodiscard]] std::vector<const Entity *> errorVariables() const;
  [[nodiscard]] const Entity *errorVariable() const;
  [[nodiscard]] bool isNeverDefined(const Entity &Var, unsigned Mentions,
                                    bool IsAddress) const;
  [[nodiscard]] std::optional<StringRef> evidentKind(const Entity &Var) const;
  [[nodiscard]] bool lacksOnlyStatus() const;
  [[nodiscard]] std::optional<BindingError> checkResult() const;
  [[nodiscard]] std::optional<BindingError> checkCount() const;
  [[nodiscard]] std::optional<BindingError>
  checkIgnored(const mpi::Parameter &Formal, const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkSpelling(const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkVariable(StringRef Parameter, const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError> check(const mpi::Parameter &Formal,
                                                  const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkDeclared(const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkStatus(const mpi::Parameter &Formal, const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkRecord(const mpi::Parameter &Formal, const Expr &Given) const;
  [[nodiscard]] std::optional<BindingError>
  checkInteger(const mpi::Parameter &Formal, const Expr &Given) const;
  void repairKind(BindingError &Found, const mpi::Parameter &Formal,
                  const Expr &Given, StringRef Kind) const;

  const Matched &Site;
  const Expr &Call;
  const Procedure &Caller;
  const Spelling &Spell;
};

} // namespace

static const Expr *withoutSubscripts(const Expr *Given) {
  return Given->is(ExprKind::Subscript) ? Given->Operands[0] : Given;
}

static bool isUndeclaredConstant(const Expr &Given) {
  return Given.is(ExprKind::UnknownVariable) && !Given.Name.empty();
}

static std::string describe(const Type &Of) {
  if (Of.is(Category::Integer) && Of.Kind == 4)
    return "a default integer";
  return Of.is(Category::Integer) ? formatv("an integer({0})", Of.Kind).str()
                                  : "a real";
}

static StringRef ignoredStatus(const mpi::Parameter &Formal) {
  return Formal.Passed == mpi::Passing::Array ? "MPI_STATUSES_IGNORE"
                                              : "MPI_STATUS_IGNORE";
}

BindingError CallChecker::make(BindingError::Kind Is) const {
  return {.Is = Is, .Where = Call.Where, .Procedure = Call.Name};
}

BindingError CallChecker::wrongType(StringRef Parameter, const Expr &Given,
                                    std::string Has, std::string Needs) const {
  BindingError Found = make(BindingError::Kind::ArgumentType);
  Found.Parameter = Parameter;
  Found.Argument = Spell.text(Given.Where);
  Found.Has = std::move(Has);
  Found.Needs = std::move(Needs);
  if (const Entity *Var = withoutSubscripts(&Given)->whole();
      Var && Var->Statement)
    Found.DeclaredAt = Var->Where;
  return Found;
}

/// Counts the arguments of the caller's MPI calls that are parts of `Var` and
/// satisfy `Counts`.
unsigned CallChecker::countUses(const Entity &Var, Use Counts) const {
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

/// Returns the variables that take the error codes of the caller's complete
/// calls.
std::vector<const Entity *> CallChecker::errorVariables() const {
  std::vector<const Entity *> Found;
  for (const Expr *Each : Caller.MpiCalls)
    if (Matched Other = matchArguments(*Each);
        Other.IsComplete && Other.Error && Other.Error->is(ExprKind::Variable))
      Found.push_back(Other.Error->Var);
  return Found;
}

/// Returns the error variable that all complete calls pass, or else an unused
/// local that is named like one. Returns null if there is no single candidate.
const Entity *CallChecker::errorVariable() const {
  std::vector<const Entity *> Errors = errorVariables();
  if (Errors.empty())
    llvm::copy_if(Caller.NamedAsErrors, std::back_inserter(Errors),
                  [](const Entity *Each) {
                    return Each->Kept == Storage::Local && Each->Uses == 0 &&
                           Each->Ty.is(Category::Integer) &&
                           Each->Ty.Kind == 4 && Each->Shape.empty() &&
                           !Each->hasDescriptor();
                  });
  // A variable that a block declares is not in scope everywhere.
  if (Errors.empty() || !llvm::all_equal(Errors) || Errors.front()->IsInBlock ||
      Errors.front()->IsOptional)
    return nullptr;
  return Errors.front();
}

/// Whether the status is what is missing from a call that is one argument
/// short. If another argument were missing, a status would be among the rest.
bool CallChecker::lacksOnlyStatus() const {
  const auto &Formals = Site.Called->Parameters;
  if (Formals.empty() || Formals.back().Entries != mpi::Entry::Status ||
      Formals.back().Use != mpi::Access::Out)
    return false;
  auto IsInPlace = [&](const auto &Pair) {
    auto [Formal, Actual] = Pair;
    return Formal.Is == mpi::Role::Buffer ||
           (Actual && Actual->Ty.isIntegral() &&
            (Actual->Rank == 0 || Formal.Passed == mpi::Passing::Array) &&
            Spell.countMentions(Actual->Where, "stat") == 0);
  };
  return llvm::all_of(llvm::drop_end(llvm::zip_equal(Formals, Site.Actuals)),
                      IsInPlace);
}

std::optional<BindingError> CallChecker::checkCount() const {
  bool HasKeywords = llvm::any_of(
      Call.Operands, [](const Expr *Each) { return !Each->Keyword.empty(); });
  // A scope that includes `mpif.h` calls the legacy binding, even if it also
  // uses a module that is not in view.
  bool IsIncluded = Call.Through == Binding::Unknown && Caller.Sees.HasAll &&
                    Site.IsComplete && !HasKeywords;
  Binding Through = IsIncluded ? Binding::Legacy : Call.Through;
  bool MayOmitError = Through != Binding::Legacy || !Site.TakesError;
  // The model's names for parameters are not all the standard's.
  if ((Site.IsComplete && (Site.Error || MayOmitError)) ||
      (HasKeywords && !Site.IsComplete) || Through == Binding::Unknown ||
      Site.Called->IsVariadic)
    return std::nullopt;
  BindingError Found = make(BindingError::Kind::ArgumentCount);
  Found.Has = std::to_string(Call.Operands.size());
  Found.Needs = std::to_string(Site.Wanted);
  if (Site.TakesError && MayOmitError)
    Found.Needs = formatv("{0} or {1}", Site.Wanted - 1, Site.Wanted);

  // If the error code's variable comes last, something before it is missing.
  const Expr *Last = Call.Operands.empty() ? nullptr : Call.Operands.back();
  bool EndsInError = Last && Last->is(ExprKind::Variable) &&
                     (llvm::is_contained(errorVariables(), Last->Var) ||
                      StringRef(Last->Var->Name).contains_insensitive("err"));
  if (!Site.IsComplete || EndsInError) {
    std::vector<StringRef> Names;
    for (const mpi::Parameter &Each : Site.Called->Parameters)
      if (!Each.IsOnlyInC)
        Names.push_back(Each.Name);
    if (Site.TakesError)
      Names.emplace_back("ierror");
    Found.Parameter = llvm::join(Names, ", ");
    if (Site.IsComplete && !HasKeywords && lacksOnlyStatus()) {
      std::string Ignored = ignoredStatus(Site.Called->Parameters.back()).str();
      Found.Advice = "pass " + Ignored;
      Found.Repair = {{Last->Where, Ignored + ", ", ir::Edit::Place::Before}};
      Found.IsEvident = true;
    }
    return Found;
  }
  Found.Is = BindingError::Kind::MissingArgument;
  Found.Parameter = "ierror";
  const Entity *Error = errorVariable();
  if (!Error)
    return Found;
  const std::string &Name = Error->Name;
  Found.Advice = "pass '" + Name + "'";
  Found.Repair =
      Spell.appendArgument(Call, HasKeywords ? "ierror=" + Name : Name);
  // A local that has no other use may have been meant for the error code.
  Found.IsEvident = !Last || !Last->is(ExprKind::Variable) ||
                    Last->Var->Kept != Storage::Local || Last->Var->Uses > 1;
  return Found;
}

/// Whether all `Mentions` uses of the variable are arguments that MPI only
/// reads.
bool CallChecker::isNeverDefined(const Entity &Var, unsigned Mentions,
                                 bool IsAddress) const {
  return !Var.IsInitialized &&
         Mentions == countUses(Var, [&](const auto &, const auto &Formal,
                                        const auto &) {
           return Formal.Use == mpi::Access::In || IsAddress;
         });
}

/// Whether a compiler would take the call if it knew the procedure's interface.
bool CallChecker::fitsInterface() const {
  if (!Site.IsComplete || !Site.Error ||
      !Site.Error->Ty.is(Category::Integer) || Site.Error->Ty.Kind != 4)
    return false;
  auto Fits = [&](const auto &Pair) {
    auto [Formal, Actual] = Pair;
    if (!Actual || isUndeclaredConstant(*Actual) ||
        Formal.Is == mpi::Role::Buffer)
      return true;
    bool IsArray = Formal.Passed == mpi::Passing::Array ||
                   Formal.Entries == mpi::Entry::Status;
    return Actual->Ty.is(Formal.IsLogical ? Category::Logical
                                          : Category::Integer) &&
           IsArray == (Actual->Rank > 0) && !this->check(Formal, *Actual);
  };
  return llvm::all_of(llvm::zip_equal(Site.Called->Parameters, Site.Actuals),
                      Fits);
}

/// Whether the caller would still compile with `use mpi`: its calls fit their
/// interfaces, and it uses MPI's names nowhere else.
static bool canUseModule(const Procedure &Caller, const Spelling &Spell) {
  std::size_t Names = 0;
  for (const Expr *Each : Caller.MpiCalls) {
    Matched Other = matchArguments(*Each);
    if (!CallChecker(Other, Caller, Spell).fitsInterface())
      return false;
    ++Names;
    for (auto [Formal, Actual] :
         llvm::zip_equal(Other.Called->Parameters, Other.Actuals))
      Names +=
          Actual && isUndeclaredConstant(*Actual) &&
          (Formal.Use == mpi::Access::In || isAddressConstant(Actual->Name));
  }
  return Caller.Sees.Some.empty() &&
         Spell.countMentions(Caller.Whole, "mpi_") == Names &&
         Spell.countMentions(Caller.Whole, "include") == 0;
}

static BindingError undeclared(const Expr &Constant, ir::Range Where,
                               const Procedure &In, const Spelling &Spell) {
  BindingError Found{.Is = BindingError::Kind::UndeclaredConstant,
                     .Where = Where};
  Found.Argument = Constant.Name;
  Found.Advice = "add 'use mpi'";
  if (In.Heading)
    Found.Repair = {{In.Heading, "\n  use mpi", ir::Edit::Place::After}};
  Found.IsEvident = canUseModule(In, Spell);
  return Found;
}

std::optional<BindingError>
CallChecker::checkDeclared(const Expr &Given) const {
  if (!isUndeclaredConstant(Given) ||
      !isNeverDefined(*Given.Var, Given.Var->Passes,
                      isAddressConstant(Given.Name)))
    return std::nullopt;
  return undeclared(Given, Call.Where, Caller, Spell);
}

/// Without a declaration, `MPI_Wtime` is an integer function.
std::optional<BindingError> CallChecker::checkResult() const {
  bool IsClock = Call.Name == "MPI_Wtime" || Call.Name == "MPI_Wtick";
  bool IsMistyped = Call.Ty.is(Category::Integer) ||
                    (Call.Ty.is(Category::Real) && Call.Ty.Kind == 4);
  if (!IsClock || !IsMistyped || Call.Through != Binding::Legacy)
    return std::nullopt;
  BindingError Found =
      wrongType("result", Call, describe(Call.Ty), "double precision");
  Found.Argument = Spell.text(Call.NameWhere);
  return Found;
}

std::optional<BindingError>
CallChecker::checkSpelling(const Expr &Given) const {
  const Entity *Var = Given.Var;
  if (!Var->IsImplicit || Var->Kept != Storage::Local || !Var->Shape.empty() ||
      !StringRef(Var->Name).starts_with_insensitive("mpi_") ||
      !isNeverDefined(*Var, Var->Uses, /*IsAddress=*/false))
    return std::nullopt;
  std::vector<StringRef> Meant = findLookalikes(Var->Name);
  if (Meant.empty())
    return std::nullopt;
  BindingError Found = make(BindingError::Kind::UndeclaredConstant);
  Found.Argument = Var->Name;
  Found.Advice = formatv("write {0}", Meant.front());
  Found.Repair = {{Given.Where, Meant.front().str()}};
  Found.IsEvident = Meant.size() == 1;
  return Found;
}

std::optional<BindingError>
CallChecker::checkVariable(StringRef Parameter, const Expr &Given) const {
  if (!Given.is(ExprKind::Integer))
    return std::nullopt;
  return wrongType(Parameter, Given, "a constant", "a variable");
}

std::optional<BindingError>
CallChecker::checkStatus(const mpi::Parameter &Formal,
                         const Expr &Given) const {
  const Entity *Var = Given.whole();
  // A dummy argument or a common variable may be the start of a longer array.
  if (!Var || Var->Ty.Parts || Var->hasDescriptor() ||
      (Var->Kept != Storage::Local && Var->Kept != Storage::Static))
    return std::nullopt;
  std::optional<std::int64_t> Count = constantCount(*Var);
  if (!Count || *Count >= StatusSize)
    return std::nullopt;
  bool IsOne = Formal.Passed != mpi::Passing::Array;
  BindingError Found =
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

/// Unlike in C, the two constants differ, and MPI takes the wrong one for an
/// array with room for one status.
std::optional<BindingError>
CallChecker::checkIgnored(const mpi::Parameter &Formal,
                          const Expr &Given) const {
  if (Formal.Entries != mpi::Entry::Status ||
      Formal.Passed != mpi::Passing::Array ||
      Given.Name != "MPI_STATUS_IGNORE" ||
      Site.Actuals.front()->Folded.value_or(2) < 2)
    return std::nullopt;
  std::string Meant = ignoredStatus(Formal).str();
  BindingError Found = wrongType(Formal.Name, Given, "a single status",
                                 "an array of statuses or " + Meant);
  Found.Advice = "pass " + Meant;
  Found.Repair = {{Given.Where, Meant}};
  Found.IsEvident = true;
  return Found;
}

static std::string integerOfKind(StringRef Kind) {
  return Kind.empty() ? "integer" : formatv("integer(kind={0})", Kind).str();
}

/// Returns the kind that a narrow integer must be declared with. MPI must want
/// it wide wherever it is passed, and take it by reference at least once.
std::optional<StringRef> CallChecker::evidentKind(const Entity &Var) const {
  if (!Var.Ty.is(Category::Integer) || Var.Ty.Kind == 8 ||
      !Spell.canRedeclare(Var, Caller))
    return std::nullopt;
  std::optional<StringRef> Kind;
  unsigned Wide =
      countUses(Var, [&](const auto &Called, const auto &Formal, const auto &) {
        StringRef Wanted = integerKindOf(Called, Formal).value_or("");
        if (!Kind && !Wanted.empty() && Formal.Passed != mpi::Passing::Value)
          Kind = Wanted;
        return !Wanted.empty();
      });
  return Wide == Var.Passes ? Kind : std::nullopt;
}

void CallChecker::repairKind(BindingError &Found, const mpi::Parameter &Formal,
                             const Expr &Given, StringRef Kind) const {
  std::string Text = Spell.text(Given.Where);
  const Expr &Named = *withoutSubscripts(&Given);
  bool IsWidened = Named.is(ExprKind::Variable) && evidentKind(*Named.Var);
  if (!Text.empty() && !IsWidened &&
      (Formal.Passed == mpi::Passing::Value ||
       Given.is(ExprKind::Constructor))) {
    Found.Advice = "convert it";
    std::string Converted = formatv("int({0}, {1})", Text, Kind);
    if (Kind.empty())
      Converted = formatv("int({0})", Text);
    else if (llvm::all_of(Text, llvm::isDigit))
      Converted = formatv("{0}_{1}", Text, Kind);
    Found.Repair = {{Given.Where, Converted}};
    Found.IsEvident = !Kind.empty();
    return;
  }
  if (!Named.is(ExprKind::Variable) || !Spell.canRedeclare(*Named.Var, Caller))
    return;
  Found.Advice = "declare it as " + integerOfKind(Kind);
  Found.IsEvident = IsWidened;
  if (!Found.IsEvident) {
    Found.Repair = Spell.redeclare({{Named.Var, integerOfKind(Kind)}});
    return;
  }
  // The fixes for the variables of one declaration must have the same edits, or
  // they would conflict.
  std::map<ir::Position, Spelling::Retyped> Moved;
  for (const Expr *Each : Caller.MpiCalls)
    for (const Expr *Actual : Each->Operands)
      if (const Entity *Var = Actual->base();
          Var && Var->Statement == Named.Var->Statement)
        if (std::optional<StringRef> Own = evidentKind(*Var))
          Moved[Var->Where.Begin] = {Var, integerOfKind(*Own)};
  Found.Repair =
      Spell.redeclare(llvm::to_vector(llvm::make_second_range(Moved)));
}

/// A record that is nothing but one integer has the layout of that integer, and
/// one of several may serve as an array.
std::optional<BindingError>
CallChecker::checkRecord(const mpi::Parameter &Formal,
                         const Expr &Given) const {
  const Record &Parts = *Given.Ty.Parts;
  bool IsOneInteger = Parts.Members.size() == 1 && !Parts.HasDescriptors &&
                      !Parts.Members.front()->Ty.isFloating() &&
                      !Parts.Members.front()->Ty.is(Category::Character);
  bool IsScalar = Formal.Passed == mpi::Passing::Value ||
                  Formal.Passed == mpi::Passing::Reference;
  // An absent module may have a procedure of that name for its own types.
  if (IsOneInteger || !IsScalar || Call.Through == Binding::Unknown ||
      Formal.Entries == mpi::Entry::Pointer)
    return std::nullopt;
  std::string Needs = Formal.IsLogical ? "a logical" : "an integer";
  if (Formal.Handle != mpi::HandleKind::None)
    Needs =
        Call.Through == Binding::F08
            ? formatv("a type({0})", mpi::handleType(Formal.Handle).Name).str()
            : "an integer handle";
  return wrongType(Formal.Name, Given, formatv("a type({0})", Parts.Name),
                   Needs);
}

std::optional<BindingError>
CallChecker::checkInteger(const mpi::Parameter &Formal,
                          const Expr &Given) const {
  std::optional<StringRef> Kind = integerKindOf(*Site.Called, Formal);
  if (!Kind)
    return std::nullopt;
  if (Given.Ty.is(Category::Derived))
    return checkRecord(Formal, Given);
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
  if (Formal.IsLogical)
    return wrongType(Formal.Name, Given, describe(Given.Ty), "a logical");
  BindingError Found = wrongType(Formal.Name, Given, describe(Given.Ty),
                                 Kind->empty() ? "a default integer"
                                               : "an " + integerOfKind(*Kind));
  if (IsInteger)
    repairKind(Found, Formal, Given, *Kind);
  return Found;
}

std::optional<BindingError> CallChecker::check(const mpi::Parameter &Formal,
                                               const Expr &Given) const {
  if (Given.is(ExprKind::MpiConstant))
    return checkIgnored(Formal, Given);
  if (Formal.Use == mpi::Access::Out &&
      Formal.Passed == mpi::Passing::Reference)
    if (std::optional<BindingError> Found = checkVariable(Formal.Name, Given))
      return Found;
  return Formal.Entries == mpi::Entry::Status ? checkStatus(Formal, Given)
                                              : checkInteger(Formal, Given);
}

std::optional<BindingError> CallChecker::findError() {
  std::optional<BindingError> Found = checkCount();
  if (!Site.IsComplete || Found)
    return Found;
  Found = checkResult();
  for (const Expr *Each : Site.Actuals)
    if (!Found && Each)
      Found = Each->is(ExprKind::Variable) ? checkSpelling(*Each)
                                           : checkDeclared(*Each);
  if (Found)
    return Found;
  for (auto [Formal, Actual] :
       llvm::zip_equal(Site.Called->Parameters, Site.Actuals)) {
    std::optional<BindingError> Next =
        Actual ? check(Formal, *Actual) : std::nullopt;
    if (!Found)
      Found = Next;
    // A call draws one warning, whose fix is for all its arguments.
    else if (Next && Next->IsEvident && !Found->Repair.empty() &&
             Found->IsEvident)
      for (const ir::Edit &Each : Next->Repair)
        if (!llvm::is_contained(Found->Repair, Each))
          Found->Repair.push_back(Each);
  }
  // An abort does not return, so it writes no error code.
  if (!Found && Site.Error && Site.Called->Does != mpi::Effect::Abort)
    return checkVariable("ierror", *Site.Error);
  return Found;
}

std::optional<BindingError> findBindingError(const Matched &Site,
                                             const Procedure &Caller,
                                             const Spelling &Spell) {
  return CallChecker(Site, Caller, Spell).findError();
}

/// Returns the first undeclared constant that is read and never passed, or
/// null.
static const Expr *findUndeclared(const Expr *Source) {
  if (!Source)
    return nullptr;
  if (isUndeclaredConstant(*Source))
    return Source->Var->IsInitialized || Source->Var->Passes > 0 ? nullptr
                                                                 : Source;
  for (const Expr *Each : Source->Operands)
    if (const Expr *Found = findUndeclared(Each))
      return Found;
  return nullptr;
}

static const Expr *findUndeclared(const Block &All) {
  for (const Stmt &Each : All) {
    for (const Expr *Operand : Each.Operands)
      if (const Expr *Found = findUndeclared(Operand))
        return Found;
    for (const Block *Inner : {&Each.Body, &Each.Otherwise})
      if (const Expr *Found = findUndeclared(*Inner))
        return Found;
  }
  return nullptr;
}

std::optional<BindingError> findUndeclaredRead(const Procedure &In,
                                               const Spelling &Spell) {
  const Expr *Found = In.Sees.HasAll ? nullptr : findUndeclared(In.Body);
  if (!Found || !Found->Where)
    return std::nullopt;
  return undeclared(*Found, Found->Where, In, Spell);
}

} // namespace mpitidy::fortran
