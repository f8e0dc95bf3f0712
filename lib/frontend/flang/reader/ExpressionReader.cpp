#include "lib/frontend/flang/reader/ExpressionReader.h"

#include "lib/frontend/flang/bindings/Bindings.h"

namespace mpitidy::fortran {

using ir::Operator;
using semantics::Attr;
using Flag = semantics::Symbol::Flag;

static Type defaultType(Category Is) {
  Type Made;
  Made.Is = Is;
  Made.Kind = Is == Category::Character ? 1 : 4;
  return Made;
}

Expr &ExpressionReader::make(ExprKind Kind, parser::CharBlock Source,
                             Exprs Operands) {
  Expr &Made = Shared.Into.Exprs.emplace_back();
  Made.Kind = Kind;
  Made.Where = Shared.Locate.range(Source);
  Made.IsUnreliable = Kind == ExprKind::UnknownVariable;
  for (const Expr *Each : Operands) {
    if (!Each)
      continue;
    Made.IsUnreliable |= Each->IsUnreliable;
    Made.KeepsForm |= Each->KeepsForm;
    Made.IsMisfolded |= Each->IsMisfolded;
    Made.Rank = std::max(Made.Rank, Each->Rank);
  }
  Made.Operands = std::move(Operands);
  return Made;
}

Expr &ExpressionReader::integer(std::int64_t Value) {
  Expr &Made = make(ExprKind::Integer, {});
  Made.Ty = defaultType(Category::Integer);
  Made.Folded = Value;
  return Made;
}

Expr &ExpressionReader::binary(Operator Op, const Expr *Left,
                               const Expr *Right) {
  // An operator on a derived type is a call.
  bool IsDefined =
      Left->Ty.is(Category::Derived) || Right->Ty.is(Category::Derived);
  Expr &Made =
      make(IsDefined ? ExprKind::Call : ExprKind::Binary, {}, {Left, Right});
  Made.Op = Op;
  if (Op >= Operator::Equal && !IsDefined)
    Made.Ty = defaultType(Category::Logical);
  return Made;
}

Expr &ExpressionReader::logical(ExprKind Kind, Exprs Operands) {
  Expr &Made = make(Kind, {}, std::move(Operands));
  Made.Ty = defaultType(Category::Logical);
  return Made;
}

template <typename T> static constexpr std::optional<Operator> operatorOf() {
  using E = parser::Expr;
  using Row = std::pair<bool, Operator>;
  for (Row Each : {Row{std::is_same_v<T, E::Add>, Operator::Add},
                   Row{std::is_same_v<T, E::Subtract>, Operator::Subtract},
                   Row{std::is_same_v<T, E::Multiply>, Operator::Multiply},
                   Row{std::is_same_v<T, E::Divide>, Operator::Divide},
                   Row{std::is_same_v<T, E::LT>, Operator::Less},
                   Row{std::is_same_v<T, E::LE>, Operator::LessEqual},
                   Row{std::is_same_v<T, E::GT>, Operator::Greater},
                   Row{std::is_same_v<T, E::GE>, Operator::GreaterEqual},
                   Row{std::is_same_v<T, E::EQ>, Operator::Equal},
                   Row{std::is_same_v<T, E::EQV>, Operator::Equal},
                   Row{std::is_same_v<T, E::NE>, Operator::NotEqual},
                   Row{std::is_same_v<T, E::NEQV>, Operator::NotEqual}})
    if (Each.first)
      return Each.second;
  return std::nullopt;
}

Expr &ExpressionReader::readForm(const parser::Expr &Source) {
  using E = parser::Expr;
  auto Visit = [&](const auto &Wrapped) -> Expr & {
    const auto &Node = unwrap(Wrapped);
    using T = std::decay_t<decltype(Node)>;
    if constexpr (std::is_base_of_v<E::IntrinsicBinary, T>) {
      const Expr *Left = readAny(std::get<0>(Node.t));
      const Expr *Right = readAny(std::get<1>(Node.t));
      if (constexpr std::optional<Operator> Op = operatorOf<T>(); Op)
        return binary(*Op, Left, Right);
      if (std::is_same_v<T, E::AND>)
        return logical(ExprKind::And, {Left, Right});
      if (std::is_same_v<T, E::OR>)
        return logical(ExprKind::Or, {Left, Right});
      Expr &Made = make(ExprKind::Intrinsic, {}, {Left, Right});
      Made.Name = std::is_same_v<T, E::Power> ? "**" : "";
      return Made;
    } else if constexpr (std::is_same_v<T, E::Negate>) {
      return binary(Operator::Subtract, &integer(0), readAny(Node.v));
    } else if constexpr (std::is_same_v<T, E::NOT>) {
      return logical(ExprKind::Not, {readAny(Node.v)});
    } else if constexpr (std::is_base_of_v<E::IntrinsicUnary, T>) {
      Expr &Made = make(ExprKind::Parentheses, {}, {readAny(Node.v)});
      Made.Ty = Made.operand(0).Ty;
      return Made;
    } else if constexpr (std::is_same_v<T, E::DefinedUnary>) {
      return make(ExprKind::Call, {}, {readAny(std::get<1>(Node.t))});
    } else if constexpr (std::is_same_v<T, E::DefinedBinary>) {
      return make(ExprKind::Call, {},
                  {readAny(std::get<1>(Node.t)), readAny(std::get<2>(Node.t))});
    } else if constexpr (std::is_same_v<T, E::PercentLoc>) {
      return make(ExprKind::Call, {}, {readAny(Node.v)});
    } else if constexpr (std::is_same_v<T, parser::FunctionReference>) {
      return read(Node.v);
    } else if constexpr (std::is_same_v<T, parser::ArrayConstructor>) {
      Exprs Items;
      for (const parser::AcValue &Each : std::get<1>(Node.v.t))
        Items.push_back(&read(Each));
      Expr &Made = make(ExprKind::Constructor, {}, std::move(Items));
      Made.Rank = 1;
      return Made;
    } else if constexpr (llvm::is_one_of<T, parser::LiteralConstant,
                                         parser::Designator,
                                         parser::StructureConstructor>::value) {
      return read(Node);
    } else {
      return make(ExprKind::Unknown, {});
    }
  };
  return std::visit(Visit, Source.u);
}

Expr &ExpressionReader::read(const parser::Expr &Source) {
  // This also settles which of the references are to arrays.
  if (!Source.typedExpr)
    Shared.Analyzer.Analyze(Source);
  Expr &Made = readForm(Source);
  Made.Where = Shared.Locate.range(Source.source);
  const semantics::SomeExpr *Typed =
      Source.typedExpr && Source.typedExpr->v ? &*Source.typedExpr->v : nullptr;
  Made.IsUnreliable |= !Typed && !Made.isDesignator();
  if (Made.IsUnreliable || !Typed)
    return Made;
  if (!Made.isDesignator() && !Made.is(ExprKind::MpiConstant)) {
    if (std::optional<evaluate::DynamicType> Dynamic = Typed->GetType())
      Made.Ty = Made.is(ExprKind::MpiCall)
                    ? Entities.typeOf(*Dynamic)
                    : Entities.promote(Entities.typeOf(*Dynamic), std::nullopt);
    Made.Rank = std::max(Typed->Rank(), 0);
  }
  if (Made.Ty.is(Category::Integer) && Made.Rank == 0 && !Made.IsMisfolded)
    Made.Folded = evaluate::ToInt64(*Typed);
  // Flang can fold conditions that the engine cannot, such as a test of a
  // precision.
  if (Made.Ty.is(Category::Logical) && Made.Rank == 0 && !Made.IsMisfolded &&
      !Made.KeepsForm)
    if (auto Truth =
            evaluate::GetScalarConstantValue<evaluate::LogicalResult>(*Typed))
      Made.Folded = Truth->IsTrue();
  if (Made.Ty.isIntegral() && Made.Folded && !Made.KeepsForm) {
    Made.Kind = ExprKind::Integer;
    Made.Operands.clear();
  }
  return Made;
}

Expr &ExpressionReader::read(const parser::Variable &Source) {
  if (!Source.typedExpr)
    Shared.Analyzer.Analyze(Source);
  if (const auto *Designator = getIf<parser::Designator>(Source))
    return read(*Designator);
  return make(ExprKind::UnknownVariable, Source.GetSource(),
              {&read(getIf<parser::FunctionReference>(Source)->v)});
}

Expr &ExpressionReader::read(const parser::Designator &Source) {
  Expr *Made = nullptr;
  if (const auto *Part = getIf<parser::Substring>(Source)) {
    const auto &[First, Last] = std::get<1>(Part->t).t;
    const Expr &Text = read(std::get<0>(Part->t));
    Made = &make(Text.isDesignator() ? ExprKind::Substring : ExprKind::Unknown,
                 {}, {&Text, readAny(First), readAny(Last)});
    Made->Ty = Text.Ty;
  } else {
    Made = &read(std::get<parser::DataRef>(Source.u));
  }
  Made->Where = Shared.Locate.range(Source.source);
  return *Made;
}

Expr &ExpressionReader::read(const parser::DataRef &Source) {
  if (const auto *Name = getIf<parser::Name>(Source))
    return read(*Name);
  if (const auto *Part = getIf<parser::StructureComponent>(Source))
    return read(*Part);
  if (const auto *Element = getIf<parser::ArrayElement>(Source))
    return read(*Element);
  return make(ExprKind::UnknownVariable, {});
}

/// Returns null if the name does not stand for one of MPI's constants.
Expr *ExpressionReader::readMpiName(const Symbol &Named,
                                    parser::CharBlock Source) {
  const NamedConstant *Known = findNamedConstant(textOf(Named.name()));
  bool IsConstant = Named.attrs().test(Attr::PARAMETER);
  if (!Known || semantics::IsDummy(Named) || Named.owner().IsDerivedType())
    return nullptr;
  if (!Shared.Locate.isInBindings(Named.name())) {
    // Some other `mpif.h` has values of its own.
    bool IsForeign = IsConstant || Known->Is == NamedConstant::Form::Variable;
    bool IsUndeclared = Named.test(Flag::Implicit) && !IsConstant &&
                        Entities.entity(Named).Kept == Storage::Local;
    if (!IsForeign && !IsUndeclared)
      return nullptr;
    Expr &Made = make(ExprKind::UnknownVariable, Source);
    if (IsUndeclared) {
      Made.Name = Known->Name;
      Made.Var = &Entities.entity(Named);
    }
    return &Made;
  }

  const mpi::Constant *Modelled = mpi::findConstant(Known->Name);
  if (Known->Is == NamedConstant::Form::Procedure)
    return &make(ExprKind::Unknown, Source);
  if (Known->Is == NamedConstant::Form::Integer &&
      (!Modelled || Modelled->SmallestValue))
    return &integer(Known->Value);
  Expr &Made = make(ExprKind::MpiConstant, Source);
  Made.Name = Known->Name;
  Made.KeepsForm = true;
  if (std::optional<evaluate::DynamicType> Dynamic =
          evaluate::DynamicType::From(Named))
    Made.Ty = Entities.typeOf(*Dynamic);
  return &Made;
}

static bool isImpliedIndex(const semantics::Symbol &Named) {
  return Named.owner().kind() == semantics::Scope::Kind::ImpliedDos;
}

Expr &ExpressionReader::read(const parser::Name &Source) {
  if (!Source.symbol)
    return make(ExprKind::UnknownVariable, Source.source);
  const Symbol &Named = Source.symbol->GetUltimate();
  if (Expr *OfMpi = readMpiName(Named, Source.source))
    return *OfMpi;
  // Flang and gfortran have the same list of kinds only for integers.
  if (llvm::StringRef Name = textOf(Named.name());
      Name.ends_with("_kinds") && !Name.ends_with("integer_kinds") &&
      isFromCompiler(Named))
    return make(ExprKind::UnknownVariable, Source.source);

  Entity &Var = Entities.entity(Named);
  // Flang has the values of its own constants, and of enumerators.
  const Expr *Value = Var.Kept == Storage::Constant ? Var.Value : nullptr;
  if (Value && Var.Shape.empty() && !Var.IsUnreliable &&
      (Value->is(ExprKind::MpiConstant) ||
       (Value->is(ExprKind::Integer) && Var.Ty.is(Category::Logical))))
    return Shared.Into.Exprs.emplace_back(*Value);

  // A block may add these attributes to its host's variable.
  if (Source.symbol->attrs().HasAny({Attr::ASYNCHRONOUS, Attr::VOLATILE}) &&
      Var.Owner)
    Var.IsSynchronized = true;
  if (Var.Owner && Shared.Current && Var.Owner != Shared.Current &&
      !Var.IsCaptured) {
    Var.IsCaptured = true;
    Var.Owner->Captured.push_back(&Var);
  }
  Expr &Made = make(ExprKind::Variable, Source.source);
  Made.Var = &Var;
  Made.Ty = Var.Ty;
  Made.Rank = static_cast<int>(Var.Shape.size());
  Made.IsUnreliable = Var.IsUnreliable || Var.Ty.is(Category::Unknown);
  Made.KeepsForm = Value && Value->KeepsForm && !Var.Shape.empty();
  Made.IsMisfolded = isImpliedIndex(Named) || (Value && Value->IsMisfolded);
  if (Var.Owner)
    ++Var.Uses;
  if (semantics::IsProcedure(Named))
    refer(Made, Named);
  return Made;
}

Expr &ExpressionReader::read(const parser::StructureComponent &Source) {
  Expr &Whole = read(Source.base);
  const Symbol *Named = Source.component.symbol;
  if (Named && Named->owner().IsDerivedType() && Named->owner().symbol())
    Entities.recordOf(*Named->owner().symbol());
  const Entity *Part = Named ? &Entities.entity(*Named) : nullptr;
  if (Whole.is(ExprKind::MpiConstant) && Whole.Ty.is(Category::Handle)) {
    Whole.Ty = defaultType(Category::Integer);
    return Whole;
  }
  // `x%re` is a variable too, but no component.
  if (!Part || !Part->PartOf || !Whole.isDesignator())
    return make(ExprKind::UnknownVariable, {}, {&Whole});
  Expr &Made = make(ExprKind::Component, {}, {&Whole});
  Made.Where = {Whole.Where.Begin,
                Shared.Locate.range(Source.component.source).End};
  Made.Var = Part;
  // A record of unknown type may be an array, which no rank shows.
  if (Whole.Ty.Parts)
    Made.Ty = Part->Ty;
  Made.Rank = std::max(Whole.Rank, static_cast<int>(Part->Shape.size()));
  Made.IsUnreliable |= Part->IsUnreliable || Made.Ty.is(Category::Unknown);
  return Made;
}

Expr &ExpressionReader::read(const parser::ArrayElement &Source) {
  const Expr &Array = read(Source.base);
  Exprs Operands{&Array};
  int Rank = Array.is(ExprKind::Component) ? Array.operand(0).Rank : 0;
  for (const parser::SectionSubscript &Each : Source.subscripts) {
    if (const auto *Triplet = getIf<parser::SubscriptTriplet>(Each)) {
      const auto &[First, Last, Step] = Triplet->t;
      Expr &Made = make(ExprKind::Triplet, {},
                        {readAny(First), readAny(Last), readAny(Step)});
      Made.Rank = 1;
      Operands.push_back(&Made);
    } else {
      Operands.push_back(readAny(*getIf<parser::Expr>(Each)));
    }
    Rank += Operands.back()->Rank;
  }
  bool Fits = Array.whole() && Array.Var->Shape.size() == Operands.size() - 1;
  Expr &Made = make(Fits ? ExprKind::Subscript : ExprKind::UnknownVariable, {},
                    std::move(Operands));
  if (Fits)
    Made.Ty = Array.Ty;
  Made.Rank = Rank;
  return Made;
}

Expr &ExpressionReader::read(const parser::LiteralConstant &Source) {
  const std::optional<parser::KindParam> *Kind = nullptr;
  Expr &Made = make(ExprKind::Unknown, {});
  if (const auto *Truth = getIf<parser::LogicalLiteralConstant>(Source)) {
    Made.Kind = ExprKind::Integer;
    Made.Folded = std::get<bool>(Truth->t);
  } else if (const auto *Text = getIf<parser::CharLiteralConstant>(Source)) {
    Made.Kind = ExprKind::Text;
    Made.Name = Text->GetString();
  } else if (const auto *Real = getIf<parser::RealLiteralConstant>(Source)) {
    Kind = &Real->kind;
  } else if (const auto *Whole = getIf<parser::IntLiteralConstant>(Source)) {
    Kind = &std::get<1>(Whole->t);
  }
  if (const auto *Named = Kind && *Kind ? getIf<parser::Name>(**Kind) : nullptr)
    Made.IsUnreliable = read(*Named).IsUnreliable;
  return Made;
}

static void notePassing(const Expr &Given) {
  if (Entity *Var = ownVariable(Given))
    ++Var->Passes;
}

Entity *ownVariable(const Expr &Given) {
  const Entity *Var =
      Given.is(ExprKind::UnknownVariable) ? Given.Var : Given.base();
  // What is known of a module's variable must not depend on which files have
  // used it so far.
  return Var && Var->Owner ? const_cast<Entity *>(Var) : nullptr;
}

Expr &ExpressionReader::read(const parser::AcValue &Source) {
  if (const auto *Item = getIf<parser::Expr>(Source)) {
    Expr &Made = read(*Item);
    notePassing(Made);
    return Made;
  }
  const auto *Loop = getIf<parser::AcImpliedDo>(Source);
  if (!Loop)
    return make(ExprKind::UnknownVariable, {});
  const auto &Bounds = std::get<1>(std::get<1>(Loop->t).t);
  Exprs Operands{readAny(Bounds.name), readAny(Bounds.lower),
                 readAny(Bounds.upper), readAny(Bounds.step)};
  for (const parser::AcValue &Each : std::get<0>(Loop->t))
    Operands.push_back(&read(Each));
  Expr &Made = make(ExprKind::ImpliedDo, {}, std::move(Operands));
  Made.Rank = 1;
  return Made;
}

Expr &ExpressionReader::read(const parser::StructureConstructor &Source) {
  Exprs Parts;
  for (const parser::ComponentSpec &Each : std::get<1>(Source.t)) {
    Expr &Part = read(unwrap(std::get<1>(Each.t).v));
    if (const auto &Keyword = std::get<0>(Each.t))
      Part.Keyword = Keyword->v.ToString();
    Parts.push_back(&Part);
  }
  return make(ExprKind::Structure, {}, std::move(Parts));
}

/// Writes `shape(a)` as `[size(a, 1), size(a, 2)]`, and the bounds likewise.
void ExpressionReader::askEachAxis(Expr &Inquiry) {
  if (!llvm::is_contained({"shape", "lbound", "ubound"}, Inquiry.Name) ||
      Inquiry.Operands.size() != 1 || Inquiry.IsUnreliable ||
      !hasNoCall(&Inquiry))
    return;
  const Expr *Array = Inquiry.Operands.front();
  Inquiry.Kind = ExprKind::Constructor;
  Inquiry.Operands.clear();
  for (int Number = 1; Number <= Array->Rank; ++Number) {
    Expr &Item = make(ExprKind::Intrinsic, {}, {Array, &integer(Number)});
    Item.Name = Inquiry.Name == "shape" ? "size" : Inquiry.Name;
    Item.Ty = defaultType(Category::Integer);
    Item.Rank = 0;
    Inquiry.Operands.push_back(&Item);
  }
}

/// Whether compilers supply it, so that it reaches nothing but its arguments.
static bool isRuntimeProcedure(llvm::StringRef Name) {
  return Name.starts_with("omp_") ||
         llvm::is_contained({"etime", "fdate", "flush", "getarg", "getenv",
                             "hostnm", "iargc", "irand", "mpi_f_sync_reg",
                             "mpi_sizeof", "rand", "sleep", "srand"},
                            Name);
}

static bool asksAboutKind(llvm::StringRef Intrinsic) {
  return llvm::is_contained({"bit_size", "c_sizeof", "digits", "epsilon",
                             "huge", "kind", "maxexponent", "minexponent",
                             "precision", "range", "sizeof", "storage_size",
                             "tiny", "transfer"},
                            Intrinsic);
}

/// Sets `Callee` or `External`, unless the procedure is a dummy or a pointer.
void ExpressionReader::refer(Expr &Made, const Symbol &Called) {
  Made.Callee = Procedures.definitionOf(Called);
  if (Made.Callee)
    return;
  if (ExternalProcedure *Declared = Procedures.externalOf(Called)) {
    Declared->Interface = Entities.interfaceOf(Called);
    Made.External = Declared;
  }
}

void ExpressionReader::findCallee(Expr &Made, const parser::Name &Name) {
  Made.NameWhere = Shared.Locate.range(Name.source);
  const Symbol *Called = Name.symbol ? &Name.symbol->GetUltimate() : nullptr;
  llvm::StringRef Spelled = textOf(Called ? Called->name() : Name.source);
  if (Called && Called->test(Flag::StmtFunction)) {
    Made.Kind = ExprKind::Unknown;
    return;
  }
  if (Called &&
      (Called->attrs().test(Attr::INTRINSIC) || isFromCompiler(*Called))) {
    Spelled.consume_front("__builtin_");
    Made.Kind = ExprKind::Intrinsic;
    Made.Name = Spelled;
    Made.KeepsForm |= Spelled.ends_with("sizeof");
    if (Spelled.ends_with("sizeof") || Spelled == "storage_size" ||
        Spelled == "transfer")
      Made.IsMisfolded |= llvm::any_of(
          Made.Operands, [](const Expr *Each) { return Each->Ty.Parts; });
    if (asksAboutKind(Spelled))
      Made.IsMisfolded |= llvm::any_of(
          Made.Operands, [](const Expr *Each) { return Each->Ty.IsPromoted; });
    askEachAxis(Made);
    return;
  }
  if (Called && Shared.Locate.isInBindings(Called->name()))
    Made.Callee = Procedures.definitionOf(*Called);
  else if (Called)
    refer(Made, *Called);
  bool IsExternal =
      !Called || Shared.Context.HasError(*Called) ||
      (Called->attrs().test(Attr::EXTERNAL) && !semantics::IsDummy(*Called) &&
       !Called->attrs().test(Attr::BIND_C));
  if (Made.Callee || !IsExternal)
    return;
  bool MayBeImported =
      Declarations.isOpen(Shared.Context.FindScope(Name.source));
  Made.HasImplicitInterface =
      Called && !Called->HasExplicitInterface() && !MayBeImported;

  if (isRuntimeProcedure(Spelled)) {
    Made.Kind = ExprKind::Intrinsic;
    Made.Name = Spelled;
  } else if (const mpi::Procedure *Known = findFortranProcedure(Spelled)) {
    Made.Kind = ExprKind::MpiCall;
    Made.Name = Known->Name;
    if (Called && Shared.Locate.isInBindings(Called->name()))
      Made.Through =
          Called->owner().GetName().value_or(Name.source) == "mpi_f08"
              ? Binding::F08
              : Binding::Legacy;
    else if (!Made.HasImplicitInterface)
      Made.Through = Binding::Unknown;
  } else if (!Made.HasImplicitInterface &&
             !(Called && Called->HasExplicitInterface())) {
    const bool IsIndirect = Called && (semantics::IsDummy(*Called) ||
                                       semantics::IsPointer(*Called));
    Made.External = MayBeImported && !IsIndirect
                        ? &Procedures.importedAs(Spelled)
                        : nullptr;
  }
}

/// Makes the object the argument `Name`, among those that the call spells.
static void passAs(Expr &Call, Expr &Object, parser::CharBlock Name,
                   const semantics::SubprogramDetails &Interface) {
  auto Place = Call.Operands.begin();
  for (const semantics::Symbol *Dummy : Interface.dummyArgs()) {
    if ((Dummy && Dummy->name() == Name) || Place == Call.Operands.end() ||
        !(*Place)->Keyword.empty())
      break;
    ++Place;
  }
  Object.Keyword = Name.ToString();
  Call.Operands.insert(Place, &Object);
}

void ExpressionReader::findCallee(Expr &Made,
                                  const parser::StructureComponent &Bound) {
  Made.NameWhere = Shared.Locate.range(Bound.component.source);
  Expr &Object = read(Bound.base);
  Made.IsUnreliable |= Object.IsUnreliable;
  const Symbol *Named = Bound.component.symbol;
  const auto *Details =
      Named ? Named->detailsIf<semantics::ProcBindingDetails>() : nullptr;
  const Symbol *Target =
      Details ? semantics::FindSubprogram(Details->symbol()) : nullptr;
  const auto *Interface =
      Target ? Target->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (Interface && Details->passName())
    passAs(Made, Object, *Details->passName(), *Interface);
  else if (!Interface || !Named->attrs().test(Attr::NOPASS))
    Made.Operands.insert(Made.Operands.begin(), &Object);
  if (!Interface)
    return;
  if ((Object.Ty.Parts && !Object.Ty.IsPolymorphic) ||
      Named->attrs().test(Attr::NON_OVERRIDABLE)) {
    refer(Made, Details->symbol().GetUltimate());
  } else if (const Procedure *Described = Entities.interfaceOf(*Target)) {
    ExternalProcedure &Virtual = Procedures.virtualOf(*Named);
    Virtual.Interface = Described;
    Made.External = &Virtual;
  }
}

Expr &ExpressionReader::read(const parser::Call &Source) {
  Exprs Arguments;
  for (const parser::ActualArgSpec &Each : std::get<1>(Source.t)) {
    const auto &[Keyword, Actual] = Each.t;
    const auto *Given = getIf<parser::Expr>(Actual);
    if (const auto *Reference = getIf<parser::ActualArg::PercentRef>(Actual))
      Given = &Reference->v;
    // `%val(p)` passes what an integer points to.
    Expr &Made = Given ? read(*Given) : make(ExprKind::UnknownVariable, {});
    if (Keyword)
      Made.Keyword = Keyword->v.ToString();
    Arguments.push_back(&Made);
  }
  Expr &Made = make(ExprKind::Call, {}, Arguments);
  const parser::ProcedureDesignator &Designator = std::get<0>(Source.t);
  if (const auto *Name = getIf<parser::Name>(Designator)) {
    findCallee(Made, *Name);
    // The result of a function from an absent module has a guessed type.
    Made.IsUnreliable |=
        Made.is(ExprKind::Call) &&
        (Made.Callee
             ? Made.Callee->Result &&
                   Made.Callee->Result->Ty.is(Category::Unknown)
             : Declarations.isOpen(Shared.Context.FindScope(Name->source)));
  } else {
    findCallee(Made, unwrap(getIf<parser::ProcComponentRef>(Designator)->v));
  }
  Made.Rank = 0;
  if (Made.Name != "size")
    llvm::for_each(llvm::make_pointee_range(Arguments), notePassing);
  if (Shared.Current && Made.Callee)
    Shared.Current->Callees.push_back(Made.Callee);
  if (Shared.Current && Made.is(ExprKind::MpiCall))
    Shared.Current->MpiCalls.push_back(&Made);
  return Made;
}

} // namespace mpitidy::fortran
