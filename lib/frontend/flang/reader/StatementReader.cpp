#include "lib/frontend/flang/reader/StatementReader.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using ir::Operator;

Stmt &StatementReader::add(StmtKind Kind, Exprs Operands) {
  Stmt &Made = Statements->emplace_back();
  Made.Kind = Kind;
  Made.Where = Here;
  Made.Operands = std::move(Operands);
  Made.IsAttached = IsAttached;
  bool Defines = llvm::is_contained(
      {StmtKind::Assign, StmtKind::Input, StmtKind::Define, StmtKind::Do},
      Kind);
  // A name that gets a value is no MPI constant, whatever it looks like.
  if (Defines && Made.operand(0).is(ExprKind::UnknownVariable))
    if (Entity *Var = ownVariable(Made.operand(0)))
      Var->IsInitialized = true;
  return Made;
}

void StatementReader::beginAt(parser::CharBlock Source) {
  Shared.Context.set_location(Source);
  llvm::StringRef Unlabelled = textOf(Source).ltrim("0123456789 ");
  Here = Shared.Locate.range({Unlabelled.data(), Unlabelled.size()});
}

template <typename T>
void StatementReader::begin(const parser::Statement<T> &Next) {
  beginAt(Next.source);
  if (Next.label)
    add(StmtKind::Label).Label = static_cast<std::int64_t>(*Next.label);
}

template <typename Work> Block StatementReader::collect(Work Fill) {
  Block Made;
  llvm::SaveAndRestore Inside(Statements, &Made);
  llvm::SaveAndRestore Place(Here);
  Fill();
  return Made;
}

template <typename Work>
void StatementReader::construct(const std::optional<parser::Name> &Name,
                                bool IsLoop, Work Fill) {
  Constructs.push_back({Name ? Name->source : parser::CharBlock(), IsLoop});
  Fill();
  if (Constructs.back().Exit)
    add(StmtKind::Label).Label = Constructs.back().Exit;
  Constructs.pop_back();
}

void StatementReader::leave(const std::optional<parser::Name> &Name,
                            bool Cycles) {
  for (Construct &Each : llvm::reverse(Constructs)) {
    if (Name ? Each.Name != Name->source : !Each.IsLoop)
      continue;
    std::int64_t &Target = Cycles ? Each.Cycle : Each.Exit;
    if (!Target)
      Target = NextLabel++;
    add(StmtKind::Goto).Label = Target;
    return;
  }
  add(StmtKind::Fail);
}

void StatementReader::jumpPerhaps(parser::Label Target) {
  Block Jump = collect(
      [&] { add(StmtKind::Goto).Label = static_cast<std::int64_t>(Target); });
  add(StmtKind::If, {&Expressions.make(ExprKind::Unknown, {})}).Body =
      std::move(Jump);
}

void StatementReader::readBody(const parser::Block &All,
                               std::optional<parser::Label> End) {
  Statements = &Shared.Current->Body;
  read(All);
  if (End)
    add(StmtKind::Label).Label = static_cast<std::int64_t>(*End);
}

/// Of a value, only a literal or a name is understood. Any other item stands
/// for its whole variable, or for those of a common block.
Exprs StatementReader::readItem(llvm::StringRef Item, bool IsValue,
                                const Scope &Around) {
  std::int64_t Number = Item == ".true.";
  if (Item == ".true." || Item == ".false." || !Item.getAsInteger(10, Number))
    return {&Expressions.integer(Number)};
  auto Read = [&](const Symbol &Named) {
    return &Expressions.read(
        parser::Name{Named.name(), const_cast<Symbol *>(&Named)});
  };
  const llvm::StringRef Name =
      IsValue ? Item : Item.trim('/').substr(0, Item.find_first_of("(%"));
  const parser::CharBlock Wanted(Name.data(), Name.size());
  Exprs Found;
  if (const Symbol *Common =
          Item.starts_with("/") ? Around.FindCommonBlock(Wanted) : nullptr) {
    for (const auto &Each :
         Common->get<semantics::CommonBlockDetails>().objects())
      Found.push_back(Read(*Each));
  } else if (const Symbol *Named = Around.FindSymbol(Wanted);
             Named &&
             Named->GetUltimate().has<semantics::ObjectEntityDetails>()) {
    Found.push_back(Read(*Named));
  }
  if (Found.empty() || (IsValue && Found.front()->Rank > 0)) {
    Expr &Unknown = Expressions.integer(0);
    Unknown.Kind = ExprKind::Unknown;
    Unknown.Folded.reset();
    return {&Unknown};
  }
  return Found;
}

PlacedDirective StatementReader::place(const char *At, const Directive &Text) {
  PlacedDirective Made{Statements->size(), &Text,
                       Shared.Locate.range({At, Text.Length})};
  const Scope &Around = Shared.Context.FindScope({At, 1});
  for (const Directive::Clause &Each : Text.Clauses)
    for (const std::string &Item : Each.Items)
      Made.Named[Item] = readItem(
          Item, llvm::is_contained({"if", "num_threads", "filter"}, Each.Name),
          Around);
  return Made;
}

void StatementReader::read(const parser::Block &All) {
  const Directives &OpenMp = Shared.File->OpenMp;
  std::vector<PlacedDirective> Placed;
  for (const parser::ExecutionPartConstruct &Each : All) {
    const auto *Next = getIf<parser::ExecutableConstruct>(Each);
    const auto *Plain =
        Next ? std::get_if<parser::Statement<parser::ActionStmt>>(&Next->u)
             : nullptr;
    const auto Found = OpenMp.find(Plain ? Plain->source.begin() : nullptr);
    if (Found != OpenMp.end())
      Placed.push_back(place(Found->first, Found->second));
    else if (Next)
      read(*Next);
    else if (getIf<parser::EntryStmt>(Each))
      add(StmtKind::Label).Label =
          Shared.Current->Entries.emplace_back(NextLabel++);
  }
  if (!Placed.empty())
    nestRegions(*Statements, Placed, [&](std::int64_t Value) {
      return &Expressions.integer(Value);
    });
}

void StatementReader::read(const parser::ExecutableConstruct &Next) {
  using Action = parser::Statement<parser::ActionStmt>;
  if (const auto *Plain = std::get_if<Action>(&Next.u)) {
    begin(*Plain);
    // A label may end a loop, which a statement after it would then leave.
    llvm::SaveAndRestore Labelled(IsAttached, Plain->label.has_value());
    read(Plain->statement);
  } else if (const auto *If = getIf<parser::IfConstruct>(Next)) {
    read(*If);
  } else if (const auto *Do = getIf<parser::DoConstruct>(Next)) {
    read(*Do);
  } else if (const auto *Case = getIf<parser::CaseConstruct>(Next)) {
    read(*Case);
  } else if (const auto *Names = getIf<parser::AssociateConstruct>(Next)) {
    read(*Names);
  } else if (const auto *Inner = getIf<parser::BlockConstruct>(Next)) {
    read(*Inner);
  } else if (const auto *Types = getIf<parser::SelectTypeConstruct>(Next)) {
    readSelect(*Types);
  } else if (const auto *Ranks = getIf<parser::SelectRankConstruct>(Next)) {
    readSelect(*Ranks);
  } else if (const auto *Where = getIf<parser::WhereConstruct>(Next)) {
    begin(std::get<0>(Where->t));
    add(StmtKind::Evaluate,
        {Expressions.readAny(std::get<1>(std::get<0>(Where->t).statement.t))});
    readMasked(*Where);
  } else if (const auto *Forall = getIf<parser::ForallConstruct>(Next)) {
    begin(std::get<0>(Forall->t));
    readMasked(*Forall);
  } else if (const auto *Critical = getIf<parser::CriticalConstruct>(Next)) {
    read(std::get<parser::Block>(Critical->t));
  } else if (const auto *Team = getIf<parser::ChangeTeamConstruct>(Next)) {
    read(std::get<parser::Block>(Team->t));
  }
}

void StatementReader::read(const parser::ActionStmt &Next) {
  if (const auto *Assignment = getIf<parser::AssignmentStmt>(Next)) {
    read(*Assignment);
  } else if (const auto *Call = getIf<parser::CallStmt>(Next)) {
    read(*Call);
  } else if (const auto *If = getIf<parser::IfStmt>(Next)) {
    const Expr *Condition = Expressions.readAny(std::get<0>(If->t));
    Block Then = collect([&] {
      llvm::SaveAndRestore Attached(IsAttached, true);
      beginAt(std::get<1>(If->t).source);
      read(std::get<1>(If->t).statement);
    });
    add(StmtKind::If, {Condition}).Body = std::move(Then);
  } else if (const auto *Where = getIf<parser::WhereStmt>(Next)) {
    add(StmtKind::Evaluate, {Expressions.readAny(std::get<0>(Where->t))});
    readMasked(*Where);
  } else if (const auto *Forall = getIf<parser::ForallStmt>(Next)) {
    read(*Forall);
  } else {
    readJump(Next);
    readMemory(Next);
    readTransfer(Next);
  }
}

void StatementReader::read(const parser::AssignmentStmt &Next) {
  const Expr *Target = Expressions.readAny(std::get<0>(Next.t));
  const Expr *Value = Expressions.readAny(std::get<1>(Next.t));
  if (Target->Ty.is(Category::Derived) || Value->Ty.is(Category::Derived)) {
    const evaluate::Assignment *Typed = Shared.Analyzer.Analyze(Next);
    if (!Typed || std::holds_alternative<evaluate::ProcedureRef>(Typed->u)) {
      add(StmtKind::Evaluate,
          {&Expressions.make(ExprKind::Call, {}, {Target, Value})});
      return;
    }
  }
  add(StmtKind::Assign, {Target, Value});
}

void StatementReader::read(const parser::PointerAssignmentStmt &Next) {
  const auto &[Pointer, Bounds, Target] = Next.t;
  Exprs Both{Expressions.readAny(Pointer), Expressions.readAny(Target)};
  if (std::visit([](const auto &Given) { return Given.empty(); }, Bounds.u))
    add(StmtKind::Point, std::move(Both));
  else
    add(StmtKind::Alias, std::move(Both));
}

void StatementReader::read(const parser::CallStmt &Next) {
  // The analysis replaces a generic name with the specific one.
  const auto *Name = getIf<parser::Name>(std::get<0>(Next.call.t));
  if (!Name || (Name->symbol &&
                Name->symbol->GetUltimate().has<semantics::GenericDetails>()))
    Shared.Analyzer.Analyze(Next);
  Expr &Made = Expressions.read(Next.call);
  Made.Where = {Made.NameWhere.Begin, Here.End};
  Made.IsSubroutine = true;
  add(StmtKind::Evaluate, {&Made});
  for (const parser::ActualArgSpec &Each : std::get<1>(Next.call.t))
    if (const auto *Return = getIf<parser::AltReturnSpec>(std::get<1>(Each.t)))
      jumpPerhaps(Return->v);
  if (Made.Name == "mpi_f_sync_reg" && !Made.Operands.empty())
    if (Entity *Buffer = ownVariable(Made.operand(0)))
      Buffer->IsSynchronized = true;
}

void StatementReader::read(const parser::StopStmt &Next) {
  const auto &[Kind, Code, Quiet] = Next.t;
  const Expr *Status = Code ? Expressions.readAny(Code->v) : nullptr;
  // Programs also use `stop` to fail, with or without a message. So it counts
  // as success only after `MPI_Finalize`, or if it is the first `stop` at the
  // program's outermost level.
  auto Before = std::find_if(
      Statements->rbegin(), Statements->rend(), [](const Stmt &Each) {
        return Each.Kind == StmtKind::Stop || Each.Kind == StmtKind::Fail ||
               (Each.Kind == StmtKind::Evaluate &&
                Each.operand(0).Name == "MPI_Finalize");
      });
  bool IsPlanned =
      Before == Statements->rend()
          ? Shared.Current->IsMain && Statements == &Shared.Current->Body
          : Before->Kind == StmtKind::Evaluate;
  bool Succeeds = Status && Status->Folded ? Status->Folded == 0 : IsPlanned;
  add(Kind == parser::StopStmt::Kind::Stop && Succeeds ? StmtKind::Stop
                                                       : StmtKind::Fail);
}

void StatementReader::readJump(const parser::ActionStmt &Next) {
  auto Jump = [&](parser::Label Target) {
    add(StmtKind::Goto).Label = static_cast<std::int64_t>(Target);
  };
  auto JumpIf = [&](Operator Op, const Expr *Value, std::int64_t Bound,
                    parser::Label Target) {
    Block Then = collect([&] { Jump(Target); });
    add(StmtKind::If,
        {&Expressions.binary(Op, Value, &Expressions.integer(Bound))})
        .Body = std::move(Then);
  };
  if (const auto *Goto = getIf<parser::GotoStmt>(Next)) {
    Jump(Goto->v);
  } else if (const auto *Exit = getIf<parser::ExitStmt>(Next)) {
    leave(Exit->v, /*Cycles=*/false);
  } else if (const auto *Cycle = getIf<parser::CycleStmt>(Next)) {
    leave(Cycle->v, /*Cycles=*/true);
  } else if (getIf<parser::ReturnStmt>(Next)) {
    add(StmtKind::Return);
  } else if (const auto *Stop = getIf<parser::StopStmt>(Next)) {
    read(*Stop);
  } else if (const auto *Computed = getIf<parser::ComputedGotoStmt>(Next)) {
    const Expr *Choice = Expressions.readAny(std::get<1>(Computed->t));
    std::int64_t Number = 0;
    for (parser::Label Each : std::get<0>(Computed->t))
      JumpIf(Operator::Equal, Choice, ++Number, Each);
  } else if (const auto *Signed = getIf<parser::ArithmeticIfStmt>(Next)) {
    const auto &[Tested, Negative, Zero, Positive] = Signed->t;
    const Expr *Value = Expressions.readAny(Tested);
    JumpIf(Operator::Less, Value, 0, Negative);
    JumpIf(Operator::Equal, Value, 0, Zero);
    Jump(Positive);
  } else if (const auto *Assign = getIf<parser::AssignStmt>(Next)) {
    auto Target = static_cast<std::int64_t>(std::get<0>(Assign->t));
    Shared.Current->AssignedLabels.push_back(Target);
    add(StmtKind::Assign, {&Expressions.read(std::get<1>(Assign->t)),
                           &Expressions.integer(Target)});
  } else if (const auto *Assigned = getIf<parser::AssignedGotoStmt>(Next)) {
    const auto &[Name, Listed] = Assigned->t;
    std::vector<std::int64_t> Targets(Listed.begin(), Listed.end());
    for (std::int64_t Each :
         Listed.empty() ? Shared.Current->AssignedLabels : Targets)
      JumpIf(Operator::Equal, &Expressions.read(Name), Each, Each);
    add(StmtKind::Fail);
  } else if (getIf<parser::FailImageStmt>(Next)) {
    add(StmtKind::Fail);
  }
}

template <typename T> const Expr *StatementReader::readObject(const T &Object) {
  if (const auto *Name = getIf<parser::Name>(Object))
    return &Expressions.read(*Name);
  return &Expressions.read(*getIf<parser::StructureComponent>(Object));
}

void StatementReader::read(const parser::AllocateStmt &Next) {
  const auto &[Spec, Allocations, Options] = Next.t;
  const Expr *Source = nullptr;
  const Expr *Mold = nullptr;
  const Expr *Status = nullptr;
  for (const parser::AllocOpt &Each : Options) {
    if (const auto *Copied = getIf<parser::AllocOpt::Source>(Each))
      Source = Expressions.readAny(Copied->v);
    else if (const auto *Shaped = getIf<parser::AllocOpt::Mold>(Each))
      Mold = Expressions.readAny(Shaped->v);
    else if (const auto *Report = getIf<parser::StatOrErrmsg>(Each))
      if (const auto *Stat = getIf<parser::StatVariable>(*Report))
        Status = Expressions.readAny(Stat->v);
  }
  const auto *Plain = Spec ? getIf<parser::IntrinsicTypeSpec>(*Spec) : nullptr;
  const Expr *Length = Plain ? Entities.lengthIn(*Plain) : nullptr;
  for (const parser::Allocation &Each : Allocations) {
    Exprs Operands{readObject(std::get<0>(Each.t)), Source ? Source : Mold,
                   Length};
    for (const parser::AllocateShapeSpec &Bounds : std::get<1>(Each.t))
      llvm::append_values(Operands, Expressions.readAny(std::get<0>(Bounds.t)),
                          Expressions.readAny(std::get<1>(Bounds.t)));
    add(StmtKind::Allocate, std::move(Operands)).IsMold = !Source;
  }
  if (Status)
    add(StmtKind::Assign, {Status, &Expressions.integer(0)});
}

void StatementReader::readMemory(const parser::ActionStmt &Next) {
  if (const auto *Allocate = getIf<parser::AllocateStmt>(Next)) {
    read(*Allocate);
  } else if (const auto *Free = getIf<parser::DeallocateStmt>(Next)) {
    for (const parser::AllocateObject &Each : std::get<0>(Free->t))
      add(StmtKind::Deallocate, {readObject(Each)});
    for (const parser::StatOrErrmsg &Each : std::get<1>(Free->t))
      if (const auto *Stat = getIf<parser::StatVariable>(Each))
        add(StmtKind::Assign,
            {Expressions.readAny(Stat->v), &Expressions.integer(0)});
  } else if (const auto *Nullify = getIf<parser::NullifyStmt>(Next)) {
    for (const parser::PointerObject &Each : Nullify->v)
      add(StmtKind::Nullify, {readObject(Each)});
  } else if (const auto *Point = getIf<parser::PointerAssignmentStmt>(Next)) {
    read(*Point);
  }
}

template <typename T>
void StatementReader::readItems(const std::list<T> &Items) {
  using Loop =
      std::conditional_t<std::is_same_v<T, parser::InputItem>,
                         parser::InputImpliedDo, parser::OutputImpliedDo>;
  for (const T &Each : Items) {
    if (const auto *Variable = getIf<parser::Variable>(Each)) {
      add(StmtKind::Input, {&Expressions.read(*Variable)});
    } else if (const auto *Value = getIf<parser::Expr>(Each)) {
      add(StmtKind::Evaluate, {&Expressions.read(*Value)});
    } else {
      const auto &Implied = getIf<Loop>(Each)->t;
      const parser::IoImpliedDoControl &Bounds = std::get<1>(Implied);
      Block Body = collect([&] { readItems(std::get<0>(Implied)); });
      add(StmtKind::Do,
          {Expressions.readAny(Bounds.name), Expressions.readAny(Bounds.lower),
           Expressions.readAny(Bounds.upper), Expressions.readAny(Bounds.step)})
          .Body = std::move(Body);
    }
  }
}

/// Of an I/O statement's specifiers, only those that define or jump matter.
template <typename T>
void StatementReader::readSpecifiers(const std::list<T> &All) {
  using Inquiry = parser::InquireSpec;
  std::vector<parser::Label> Targets;
  auto Visit = [&](const auto &Spec) {
    using S = std::decay_t<decltype(Spec)>;
    if constexpr (llvm::is_one_of<S, parser::ErrLabel, parser::EndLabel,
                                  parser::EorLabel>::value)
      Targets.push_back(Spec.v);
    else if constexpr (llvm::is_one_of<S, parser::StatVariable,
                                       parser::MsgVariable, parser::IdVariable,
                                       parser::ConnectSpec::Newunit,
                                       parser::IoControlSpec::Size>::value)
      add(StmtKind::Define, {Expressions.readAny(Spec.v)});
    else if constexpr (llvm::is_one_of<S, Inquiry::CharVar, Inquiry::IntVar,
                                       Inquiry::LogVar>::value)
      add(StmtKind::Define, {Expressions.readAny(std::get<1>(Spec.t))});
  };
  for (const T &Each : All)
    std::visit(Visit, Each.u);
  for (parser::Label Each : Targets)
    jumpPerhaps(Each);
}

void StatementReader::readTransfer(const parser::ActionStmt &Next) {
  if (const auto *Print = getIf<parser::PrintStmt>(Next)) {
    readItems(std::get<1>(Print->t));
  } else if (const auto *Write = getIf<parser::WriteStmt>(Next)) {
    readItems(Write->items);
    if (const auto *Unit =
            Write->iounit ? getIf<parser::Variable>(*Write->iounit) : nullptr)
      if (const Expr &Text = Expressions.read(*Unit);
          Text.Ty.is(Category::Character))
        add(StmtKind::Define, {&Text});
    readSpecifiers(Write->controls);
  } else if (const auto *Read = getIf<parser::ReadStmt>(Next)) {
    readItems(Read->items);
    for (const parser::IoControlSpec &Each : Read->controls) {
      const auto *Name = getIf<parser::Name>(Each);
      const auto *Group = Name && Name->symbol
                              ? Name->symbol->GetUltimate()
                                    .detailsIf<semantics::NamelistDetails>()
                              : nullptr;
      if (Group)
        for (const Symbol &Member : Group->objects())
          add(StmtKind::Define,
              {&Expressions.read(
                  parser::Name{Name->source, const_cast<Symbol *>(&Member)})});
    }
    readSpecifiers(Read->controls);
  } else if (const auto *Open = getIf<parser::OpenStmt>(Next)) {
    readSpecifiers(Open->v);
  } else if (const auto *Close = getIf<parser::CloseStmt>(Next)) {
    readSpecifiers(Close->v);
  } else if (const auto *Rewind = getIf<parser::RewindStmt>(Next)) {
    readSpecifiers(Rewind->v);
  } else if (const auto *Back = getIf<parser::BackspaceStmt>(Next)) {
    readSpecifiers(Back->v);
  } else if (const auto *Flush = getIf<parser::FlushStmt>(Next)) {
    readSpecifiers(Flush->v);
  } else if (const auto *End = getIf<parser::EndfileStmt>(Next)) {
    readSpecifiers(End->v);
  } else if (const auto *Wait = getIf<parser::WaitStmt>(Next)) {
    readSpecifiers(Wait->v);
  } else if (const auto *Inquire = getIf<parser::InquireStmt>(Next)) {
    if (const auto *Specs = getIf<std::list<parser::InquireSpec>>(*Inquire))
      readSpecifiers(*Specs);
    else
      add(StmtKind::Define,
          {Expressions.readAny(
              std::get<0>(getIf<parser::InquireStmt::Iolength>(*Inquire)->t))});
  }
}

template <typename T> using Alternatives = decltype(T::u);

/// Finds the assignments in a `where` or a `forall`.
template <typename T> void StatementReader::readMasked(const T &Next) {
  auto ReadAll = [&](const auto &All) {
    for (const auto &Each : All)
      readMasked(unwrap(Each));
  };
  if constexpr (std::is_same_v<T, parser::AssignmentStmt>) {
    add(StmtKind::Mask, {Expressions.readAny(std::get<0>(Next.t)),
                         Expressions.readAny(std::get<1>(Next.t))});
  } else if constexpr (std::is_same_v<T, parser::PointerAssignmentStmt>) {
    add(StmtKind::Alias, {Expressions.readAny(std::get<0>(Next.t)),
                          Expressions.readAny(std::get<2>(Next.t))});
  } else if constexpr (llvm::is_detected<Alternatives, T>::value) {
    std::visit([&](const auto &Each) { readMasked(unwrap(Each)); }, Next.u);
  } else if constexpr (llvm::is_one_of<T, parser::WhereStmt,
                                       parser::ForallStmt>::value) {
    readMasked(unwrap(std::get<1>(Next.t)));
  } else {
    ReadAll(std::get<1>(Next.t));
    if constexpr (std::is_same_v<T, parser::WhereConstruct>) {
      ReadAll(std::get<2>(Next.t));
      if (const auto &Elsewhere = std::get<3>(Next.t))
        readMasked(*Elsewhere);
    }
  }
}

/// Nests each of the `If` statements in the `Otherwise` of the one before.
static Block chain(Block Arms, Block Last) {
  for (Stmt &Each : llvm::reverse(Arms)) {
    Each.Otherwise = std::move(Last);
    Last = Block();
    Last.push_back(std::move(Each));
  }
  return Last;
}

static void append(Block &To, Block More) {
  std::move(More.begin(), More.end(), std::back_inserter(To));
}

void StatementReader::read(const parser::IfConstruct &Next) {
  const auto &First = std::get<0>(Next.t);
  auto AddArm = [&](const parser::ScalarLogicalExpr &Test,
                    const parser::Block &Body) {
    const Expr *Condition = Expressions.readAny(Test);
    Block Then = collect([&] { read(Body); });
    add(StmtKind::If, {Condition}).Body = std::move(Then);
  };
  begin(First);
  construct(std::get<0>(First.statement.t), /*IsLoop=*/false, [&] {
    Block Arms = collect([&] {
      AddArm(std::get<1>(First.statement.t), std::get<1>(Next.t));
      for (const auto &Each : std::get<2>(Next.t)) {
        beginAt(std::get<0>(Each.t).source);
        AddArm(std::get<0>(std::get<0>(Each.t).statement.t),
               std::get<1>(Each.t));
      }
    });
    Block Last = collect([&] {
      if (const auto &Else = std::get<3>(Next.t))
        read(std::get<1>(Else->t));
    });
    append(*Statements, chain(std::move(Arms), std::move(Last)));
    begin(std::get<4>(Next.t));
  });
}

void StatementReader::wrap(Block &Body, StmtKind Kind, Exprs Operands) {
  Body =
      collect([&] { add(Kind, std::move(Operands)).Body = std::move(Body); });
}

void StatementReader::wrapInLoops(Block &Body,
                                  const parser::ConcurrentHeader &Header) {
  if (const Expr *Mask = Expressions.readAny(std::get<2>(Header.t)))
    wrap(Body, StmtKind::If, {Mask});
  for (const parser::ConcurrentControl &Each : std::get<1>(Header.t)) {
    const auto &[Index, From, To, Step] = Each.t;
    wrap(Body, StmtKind::Do,
         {Expressions.readAny(Index), Expressions.readAny(From),
          Expressions.readAny(To), Expressions.readAny(Step)});
  }
}

/// A `forall` becomes a loop if it sets integers that it does not read.
void StatementReader::read(const parser::ForallStmt &Next) {
  Block Body = collect([&] { readMasked(Next); });
  Stmt &Only = Body.front();
  const parser::ConcurrentHeader &Header = unwrap(std::get<0>(Next.t));
  const Expr &Target = Only.operand(0);
  auto Reads = [&](const Expr *Each) { return mayRead(Each, Target.base()); };
  if (Only.Kind == StmtKind::Mask && Target.is(ExprKind::Subscript) &&
      Target.Ty.is(Category::Integer) && !std::get<2>(Header.t) &&
      std::get<1>(Header.t).size() == 1 && !Reads(Only.Operands[1]) &&
      llvm::none_of(llvm::drop_begin(Target.Operands), Reads)) {
    Only.Kind = StmtKind::Assign;
    Only.IsAttached = true;
    wrapInLoops(Body, Header);
  }
  append(*Statements, std::move(Body));
}

void StatementReader::read(const parser::DoConstruct &Next) {
  using Control = parser::LoopControl;
  const auto &First = std::get<0>(Next.t);
  const std::optional<Control> &Given = Next.GetLoopControl();
  // The statement that Flang makes for a labelled loop keeps its source.
  begin(First);
  construct(std::get<0>(First.statement.t), /*IsLoop=*/true, [&] {
    Block Body = collect([&] {
      read(std::get<parser::Block>(Next.t));
      if (const auto &Last = std::get<2>(Next.t); Last.label)
        add(StmtKind::Label).Label = static_cast<std::int64_t>(*Last.label);
      if (Constructs.back().Cycle)
        add(StmtKind::Label).Label = Constructs.back().Cycle;
    });
    if (!Given) {
      wrap(Body, StmtKind::While, {});
    } else if (const auto *Test = getIf<parser::Expr>(*Given)) {
      wrap(Body, StmtKind::While, {&Expressions.read(*Test)});
    } else if (const auto *Bounds = getIf<Control::Bounds>(*Given)) {
      wrap(Body, StmtKind::Do,
           {Expressions.readAny(Bounds->name),
            Expressions.readAny(Bounds->lower),
            Expressions.readAny(Bounds->upper),
            Expressions.readAny(Bounds->step)});
    } else {
      wrapInLoops(Body, std::get<0>(getIf<Control::Concurrent>(*Given)->t));
    }
    append(*Statements, std::move(Body));
  });
}

const Expr *StatementReader::matches(const Expr &Selector,
                                     const parser::CaseValueRange &Case) {
  const auto *Range = getIf<parser::CaseValueRange::Range>(Case);
  if (!Range)
    return &Expressions.binary(Operator::Equal, &Selector,
                               Expressions.readAny(*getIf<parser::Expr>(Case)));
  Exprs Tests;
  if (const Expr *Least = Expressions.readAny(std::get<0>(Range->t)))
    Tests.push_back(
        &Expressions.binary(Operator::GreaterEqual, &Selector, Least));
  if (const Expr *Most = Expressions.readAny(std::get<1>(Range->t)))
    Tests.push_back(&Expressions.binary(Operator::LessEqual, &Selector, Most));
  return Tests.size() == 1 ? Tests.front()
                           : &Expressions.logical(ExprKind::And, Tests);
}

/// Makes `Name` stand for `Selector`.
static void associate(Entity &Name, const Expr &Selector, Procedure *Owner) {
  Name.Kept = Storage::Associated;
  Name.Ty = Selector.Ty;
  Name.Shape.resize(Selector.Rank);
  Name.Value = &Selector;
  Name.Owner = Owner;
  Name.IsUnreliable = Selector.IsUnreliable;
}

void StatementReader::read(const parser::CaseConstruct &Next) {
  const auto &First = std::get<0>(Next.t);
  begin(First);
  Entity &Saved = Shared.Into.Entities.emplace_back();
  associate(Saved, *Expressions.readAny(std::get<1>(First.statement.t)),
            Shared.Current);
  Expr &Selector = Expressions.make(ExprKind::Variable, {});
  Selector.Var = &Saved;
  Selector.Ty = Saved.Ty;
  construct(std::get<0>(First.statement.t), /*IsLoop=*/false, [&] {
    Block Default;
    Block Arms = collect([&] {
      for (const parser::CaseConstruct::Case &Each : std::get<1>(Next.t)) {
        beginAt(std::get<0>(Each.t).source);
        Block Body = collect([&] { read(std::get<1>(Each.t)); });
        const auto *Cases = getIf<std::list<parser::CaseValueRange>>(
            std::get<0>(std::get<0>(Each.t).statement.t));
        if (!Cases) {
          Default = std::move(Body);
          continue;
        }
        const Expr *Test = nullptr;
        for (const parser::CaseValueRange &Case : *Cases)
          Test = Test ? &Expressions.logical(ExprKind::Or,
                                             {Test, matches(Selector, Case)})
                      : matches(Selector, Case);
        add(StmtKind::If, {Test}).Body = std::move(Body);
      }
    });
    Stmt &Made = add(StmtKind::Scope);
    Made.Entities = {&Saved};
    Made.Body = chain(std::move(Arms), std::move(Default));
    begin(std::get<2>(Next.t));
  });
}

/// The associate name of a `select type` or a `select rank` stays unknown.
template <typename T> void StatementReader::readSelect(const T &Next) {
  const auto &First = std::get<0>(Next.t);
  begin(First);
  add(StmtKind::Alias,
      {std::visit([&](const auto &Given) { return Expressions.readAny(Given); },
                  std::get<parser::Selector>(First.statement.t).u)});
  construct(std::get<0>(First.statement.t), /*IsLoop=*/false, [&] {
    Block Arms = collect([&] {
      for (const auto &Each : std::get<1>(Next.t)) {
        Block Body = collect([&] { read(std::get<1>(Each.t)); });
        add(StmtKind::If, {&Expressions.make(ExprKind::Unknown, {})}).Body =
            std::move(Body);
      }
    });
    // The cases are assumed to cover every value of the selector.
    Block Rest = collect([&] { add(StmtKind::Fail); });
    append(*Statements, chain(std::move(Arms), std::move(Rest)));
    begin(std::get<2>(Next.t));
  });
}

void StatementReader::read(const parser::AssociateConstruct &Next) {
  const auto &First = std::get<0>(Next.t);
  begin(First);
  std::vector<const Entity *> Names;
  for (const parser::Association &Each : std::get<1>(First.statement.t)) {
    const auto &[Name, Selector] = Each.t;
    const Expr *Given = std::visit(
        [&](const auto &Value) { return Expressions.readAny(Value); },
        Selector.u);
    if (!Name.symbol)
      continue;
    associate(Entities.entity(*Name.symbol), *Given, Shared.Current);
    Names.push_back(&Entities.entity(*Name.symbol));
  }
  construct(std::get<0>(First.statement.t), /*IsLoop=*/false, [&] {
    Block Body = collect([&] { read(std::get<parser::Block>(Next.t)); });
    Stmt &Made = add(StmtKind::Scope);
    Made.Entities = std::move(Names);
    Made.Body = std::move(Body);
    begin(std::get<2>(Next.t));
  });
}

void StatementReader::read(const parser::BlockConstruct &Next) {
  const auto &First = std::get<0>(Next.t);
  begin(First);
  const Scope &Own = Shared.Context.FindScope(std::get<3>(Next.t).source);
  Declarations.declare(std::get<1>(Next.t).v, Own);
  std::vector<const Entity *> Locals;
  if (Own.kind() == Scope::Kind::BlockConstruct)
    for (const Symbol &Each : Own.GetSymbols())
      if (Each.has<semantics::ObjectEntityDetails>() &&
          Entities.entity(Each).Kept == Storage::Local)
        Locals.push_back(&Entities.entity(Each));
  construct(First.statement.v, /*IsLoop=*/false, [&] {
    Block Body = collect([&] { read(std::get<parser::Block>(Next.t)); });
    Stmt &Made = add(StmtKind::Scope);
    Made.Entities = std::move(Locals);
    Made.Body = std::move(Body);
    begin(std::get<3>(Next.t));
  });
}

} // namespace mpitidy::fortran
