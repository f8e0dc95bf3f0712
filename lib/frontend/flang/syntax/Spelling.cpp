#include "lib/frontend/flang/syntax/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::fortran {

using ir::Edit;
using ir::Edits;
using llvm::formatv;
using llvm::StringRef;

void Spelling::noteVariable(const ir::Variable &Lowered, const Entity &Source) {
  Entities[&Lowered] = &Source;
}

void Spelling::noteArray(const Entity &Array) {
  bool DeclaresBounds =
      !Array.hasDescriptor() || Array.Shaped == Form::AssumedShape;
  if (!Array.Shape.empty() && DeclaresBounds)
    noteLowerBound(Array,
                   Array.Shape[0].Lower ? Array.Shape[0].Lower->Folded : 1);
}

void Spelling::noteLowerBound(const Entity &Array,
                              std::optional<std::int64_t> Bound) {
  if (Array.Shape.size() != 1)
    Bound.reset();
  auto &Known = LowerBounds.try_emplace(Array.Name, Bound).first->second;
  if (Known != Bound)
    Known.reset();
}

void Spelling::noteSection(const Expr &Section) {
  Sections[Section.Where.Begin] = &Section;
}

ir::Range Spelling::noteElementCount(const Expr &Array) {
  ir::Range Made{Array.Where.Begin | InMacro, Array.Where.End | InMacro};
  std::string Name = text(Array.Where);
  if (!Name.empty() && Array.Rank > 0 && !Array.Ty.is(Category::Character))
    ElementCounts[Made.Begin] = "size(" + Name + ")";
  return Made;
}

void Spelling::noteCall(const ir::Node &Lowered, CallSite Source) {
  Calls[&Lowered] = Source;
}

std::string Spelling::text(ir::Range Where) const {
  if (auto Count = ElementCounts.find(Where.Begin);
      Count != ElementCounts.end())
    return Count->second;
  StringRef Written = Text.bytes(Where);
  return Written.contains('\n') ? "" : Written.str();
}

bool Spelling::canEdit(ir::Range Where) const {
  StringRef Written = Text.bytes(Where);
  return !Written.empty() && !Written.contains("\n#") &&
         llvm::is_contained(Text.File.Texts, Text.find(Where));
}

ir::Position Spelling::shownAt(ir::Position At) const { return At & ~InMacro; }

std::optional<ir::Location> Spelling::locate(ir::Position At) const {
  const SourceText *In = Text.find({At, At});
  if (!In)
    return std::nullopt;
  const unsigned Offset = In->offsetOf(At);
  return ir::Location{
      In->Path, Offset,
      LineTables.try_emplace(In, In->Bytes).first->second.lineOf(Offset)};
}

std::string Spelling::operand(const ir::Node &Value) const {
  std::string Written = text(Value.Where);
  bool IsPrimary = Value.unconverted().is(ir::NodeKind::Load) ||
                   llvm::all_of(Written, [](char Each) {
                     return llvm::isAlnum(Each) || Each == '_';
                   });
  return IsPrimary ? Written : "(" + Written + ")";
}

std::string Spelling::withIndex(const ir::Node &Element,
                                StringRef Index) const {
  ir::Range Old = Element.operand(1).Where;
  std::string Before = text({Element.Where.Begin, Old.Begin - 1});
  std::string After = text({Old.End + 1, Element.Where.End});
  return Before.empty() || After.empty() || Index.empty()
             ? ""
             : Before + Index.str() + After;
}

/// A literal keeps its kind, as the items of a constructor must agree in that.
Edits Spelling::useOffsetOf(const ir::Node &Value, const ir::Type &,
                            const ir::Field &Member) const {
  std::string Written = text(Value.Where);
  StringRef Kind = StringRef(Written).drop_while(llvm::isDigit);
  if (Kind == Written || (!Kind.empty() && !Kind.starts_with("_")) ||
      !Value.unconverted().is(ir::NodeKind::Integer) ||
      Kind.find_first_of("+-*/") != StringRef::npos)
    return {};
  return {{Value.Where, std::to_string(Member.Offset) + Kind.str()}};
}

const Spelling::CallSite *Spelling::freeStanding(const ir::Node &Call) const {
  auto Found = Calls.find(&Call);
  if (Found == Calls.end() || Found->second.Statement->IsAttached)
    return nullptr;
  const CallSite &Site = Found->second;
  bool HasError = Site.Error && !text(Site.Error->Where).empty();
  return HasError || (!Site.Error && Site.Call->Through == Binding::F08)
             ? &Site
             : nullptr;
}

std::string Spelling::callText(const CallSite &Like, StringRef Procedure,
                               StringRef Arguments) const {
  bool IsUpperCase = Text.bytes(Like.Statement->Where).starts_with("CALL");
  return formatv("{0}({1}{2})",
                 IsUpperCase ? "CALL " + Procedure.upper()
                             : "call " + Procedure.str(),
                 Arguments, Like.Error ? ", " + text(Like.Error->Where) : "");
}

Edits Spelling::callAfter(const ir::Node &Statement, StringRef Procedure,
                          const ir::Node &Address) const {
  const CallSite *Site = freeStanding(Statement);
  std::string Handle = text(Address.Where);
  if (!Site || Handle.empty())
    return {};
  return {{Site->Statement->Where, "\n" + callText(*Site, Procedure, Handle),
           Edit::Place::After}};
}

Edits Spelling::chooseCall(const ir::Node &Call, const ir::Node &Buffer,
                           StringRef Left, StringRef Right, StringRef Then,
                           StringRef Else) const {
  const CallSite *Site = freeStanding(Call);
  if (!Site || Text.bytes(Site->Statement->Where).contains('!'))
    return {};
  std::string Head =
      text({Site->Statement->Where.Begin, Site->Call->NameWhere.End});
  bool IsSpelled = !Head.empty();
  auto With = [&](StringRef Chosen) {
    std::vector<std::string> Arguments;
    for (const Expr *Each : Site->Call->Operands) {
      std::string Value =
          Each->Where == Buffer.Where ? Chosen.str() : text(Each->Where);
      IsSpelled &= !Value.empty();
      Arguments.push_back(Each->Keyword.empty() ? Value
                                                : Each->Keyword + "=" + Value);
    }
    return Head + "(" + llvm::join(Arguments, ", ") + ")";
  };
  std::string Both =
      formatv(StringRef(Head).starts_with("CALL")
                  ? "IF ({0} .EQ. {1}) THEN\n  {2}\nELSE\n  {3}\nEND IF"
                  : "if ({0} == {1}) then\n  {2}\nelse\n  {3}\nend if",
              Left, Right, With(Then), With(Else));
  return IsSpelled ? Edits{{Site->Statement->Where, Both}} : Edits();
}

Edits Spelling::resizeAfter(const ir::Node &Constructor,
                            const ir::Type &Record) const {
  const CallSite *Site = freeStanding(Constructor);
  std::string Handle = text(Constructor.Operands.back()->Where);
  if (!Site || Handle.empty() || Site->Call->Through == Binding::Unknown ||
      StringRef(Handle).contains_insensitive("unresized"))
    return {};
  std::string Bounds =
      formatv("unresized, 0_MPI_ADDRESS_KIND, {0}_MPI_ADDRESS_KIND, {1}",
              Record.Size, Handle);
  return {{Site->Statement->Where,
           formatv("\nblock\n  {0} :: unresized\n  unresized = {1}\n  {2}\n  "
                   "{3}\nend block",
                   Site->Call->Through == Binding::F08 ? "type(MPI_Datatype)"
                                                       : "integer",
                   Handle, callText(*Site, "MPI_Type_create_resized", Bounds),
                   callText(*Site, "MPI_Type_free", "unresized")),
           Edit::Place::After}};
}

std::optional<std::int64_t> Spelling::lowerBound(StringRef Array,
                                                 ir::Position /*At*/) const {
  return LowerBounds.lookup(Array);
}

namespace {

/// A number plus a text, either of which may be missing.
struct Term {
  std::int64_t Number = 0;
  std::string Text;

  Term minus(const Term &Other) const {
    if (Text == Other.Text)
      return {Number - Other.Number};
    bool IsSum = Other.Text.find_first_of("+-") != std::string::npos;
    std::string Rest = IsSum ? "(" + Other.Text + ")" : Other.Text;
    return {Number - Other.Number, Rest.empty() ? Text : Text + "-" + Rest};
  }
  [[nodiscard]] std::string str() const {
    if (Text.empty())
      return std::to_string(Number);
    return Text + (Number > 0 ? "+" : "") +
           (Number == 0 ? "" : std::to_string(Number));
  }
};

} // namespace

std::string Spelling::subarrayOf(const ir::Node &Pack) const {
  auto Found = Sections.find(Pack.Where.Begin);
  if (Found == Sections.end() || !Found->second->is(ExprKind::Subscript))
    return "";
  const Expr &Array = Found->second->operand(0);
  std::string Name = text(Array.Where);
  if (Name.empty() || (Array.is(ExprKind::Component) && Array.operand(0).Rank))
    return "";
  bool IsSpelled = true;
  auto TermOf = [&](const Expr *Given, const Term &Otherwise) -> Term {
    if (!Given || Given->Folded)
      return Given ? Term{*Given->Folded} : Otherwise;
    if (Given->is(ExprKind::Binary) && Given->operand(0).Where &&
        Given->operand(1).Folded && Given->Op <= ir::Operator::Subtract) {
      IsSpelled &= !text(Given->operand(0).Where).empty();
      std::int64_t Number = *Given->operand(1).Folded;
      return {Given->Op == ir::Operator::Add ? Number : -Number,
              text(Given->operand(0).Where)};
    }
    IsSpelled &= !text(Given->Where).empty();
    return {0, text(Given->Where)};
  };
  std::vector<std::string> Sizes;
  std::vector<std::string> SubSizes;
  std::vector<std::string> Starts;
  for (auto [Index, Declared] : llvm::enumerate(Array.Var->Shape)) {
    auto Ask = [&](StringRef What) {
      return Term{0, formatv("{0}({1},{2})", What, Name, Index + 1)};
    };
    bool IsDeferred =
        Array.Var->Kept == Storage::Associated ||
        (Array.Var->hasDescriptor() && Array.Var->Shaped != Form::AssumedShape);
    Term Lower = TermOf(Declared.Lower, IsDeferred ? Ask("lbound") : Term{1});
    Term Upper = TermOf(Declared.Upper, Ask("ubound"));
    auto Span = [](const Term &From, const Term &To) {
      return To.minus(From).minus({-1}).str();
    };
    const Expr &Given = Found->second->operand(Index + 1);
    bool IsRange = Given.is(ExprKind::Triplet);
    // An assumed-size array has no last extent, but reaches at least this far.
    if (!Declared.Upper && !IsDeferred && !Array.Var->hasDescriptor())
      Sizes.push_back(
          Span(Lower, TermOf(IsRange ? Given.Operands[1] : &Given, Upper)));
    else
      Sizes.push_back(Declared.Upper ? Span(Lower, Upper) : Ask("size").str());
    if (IsRange && Given.Operands[2] && Given.operand(2).Folded != 1)
      return "";
    Term First = TermOf(IsRange ? Given.Operands[0] : &Given, Lower);
    bool IsWhole = IsRange && !Given.Operands[0] && !Given.Operands[1];
    SubSizes.push_back(
        IsWhole
            ? Sizes.back()
            : Span(First, IsRange ? TermOf(Given.Operands[1], Upper) : First));
    Starts.push_back(First.minus(Lower).str());
  }
  if (!IsSpelled)
    return "";
  return formatv("{0}, [{1}], [{2}], [{3}], MPI_ORDER_FORTRAN", Sizes.size(),
                 llvm::join(Sizes, ", "), llvm::join(SubSizes, ", "),
                 llvm::join(Starts, ", "));
}

bool Spelling::canRedeclare(const Entity &Var, const Procedure &In) const {
  return Var.Owner == &In && !Var.IsResult &&
         (Var.Kept == Storage::Local || Var.Kept == Storage::Static) &&
         canEdit(Var.Statement) && canEdit(Var.Where) &&
         Text.procedureAt(Var.Where.Begin) == &In;
}

Edits Spelling::markAsynchronous(
    const ir::Variable &Buffer,
    llvm::ArrayRef<const ir::Variable *> Marked) const {
  const Entity &Var = *Entities.at(&Buffer);
  if (!canRedeclare(Var, *Var.Owner))
    return {};
  StringRef Declaration = Text.bytes(Var.Statement);
  std::string Word =
      llvm::isUpper(Declaration.front()) ? "ASYNCHRONOUS" : "asynchronous";
  if (Var.isAlone() && canEdit(Var.TypeWhere) &&
      Text.bytes({Var.TypeWhere.End, Var.Where.Begin}).contains("::"))
    return {{Var.TypeWhere, ", " + Word, Edit::Place::After}};
  // Variables that are declared together get the same edit, as two edits at one
  // place would conflict.
  std::vector<StringRef> Names;
  for (const ir::Variable *Each : Marked)
    if (Entities.at(Each)->Statement == Var.Statement)
      Names.emplace_back(Each->Name);
  return {{Var.Statement, "\n" + Word + " :: " + llvm::join(Names, ", "),
           Edit::Place::After}};
}

std::size_t Spelling::countMentions(ir::Range Where,
                                    StringRef LowerCase) const {
  if (Text.bytes(Where).empty())
    return 0;
  const SourceText &In = *Text.find(Where);
  StringRef Bytes = StringRef(In.Bytes).take_front(In.offsetOf(Where.End) + 1);
  std::size_t Count = 0;
  for (std::size_t At = In.offsetOf(Where.Begin); At < Bytes.size();
       At = std::min(Bytes.find('\n', At), Bytes.size()) + 1) {
    Line Here = Text.lineAt(In, At);
    bool IsComment =
        rules().IsFixedForm && StringRef("Cc*!").contains(Bytes[Here.Begin]);
    if (!IsComment)
      Count +=
          StringRef(Bytes.slice(At, Here.CodeEnd).lower()).count(LowerCase);
  }
  return Count;
}

Edits Spelling::appendArgument(const Expr &Call,
                               const std::string &Argument) const {
  ir::Range Last{Call.Where.End, Call.Where.End};
  if (Text.bytes(Last) != ")")
    return {{Call.NameWhere, "(" + Argument + ")", Edit::Place::After}};
  return {{Last, (Call.Operands.empty() ? "" : ", ") + Argument,
           Edit::Place::Before}};
}

/// Where the entity that begins at `Begin` ends, with its bounds and its value.
static std::optional<unsigned> findEnd(StringRef Code, unsigned Begin) {
  int Depth = 0;
  unsigned End = Begin;
  for (; End < Code.size() && (Depth > 0 || Code[End] != ','); ++End)
    Depth += StringRef("([").contains(Code[End]) -
             StringRef(")]").contains(Code[End]);
  if (Depth != 0 ||
      Code.slice(Begin, End).find_first_of("&;") != StringRef::npos)
    return std::nullopt;
  return End;
}

Edits Spelling::redeclare(llvm::ArrayRef<Retyped> All) const {
  const Entity &First = *All.front().Var;
  if (!canEdit(First.TypeWhere))
    return {};
  if (All.size() == First.NamesInStatement)
    return {{First.TypeWhere, All.front().NewType}};

  // Each variable moves to a statement of its own, if one line holds all that
  // this statement needs.
  StringRef Head =
      Text.bytes({First.TypeWhere.End, First.Statement.End}).substr(1);
  StringRef Attributes =
      Head.contains("::") ? Head.split("::").first.rtrim() : "";
  if (Attributes.contains('\n'))
    return {};
  const SourceText &In = *Text.find(First.Where);
  Edits Made;
  std::string Added;
  unsigned Taken = 0;
  for (const auto &[Var, NewType] : All) {
    unsigned Begin = In.offsetOf(Var->Where.Begin);
    Line Around = Text.lineAt(In, Begin);
    StringRef Code = StringRef(In.Bytes).take_front(Around.CodeEnd);
    std::optional<unsigned> End = findEnd(Code, Begin);
    if (!End ||
        (End == Code.size() && In.First + *End - 1 != First.Statement.End))
      return {};
    StringRef Own = Code.slice(Begin, *End).rtrim();
    // With `::`, a value between slashes is no longer allowed.
    if (!Own.contains('=') && Own.ends_with("/"))
      return {};
    Added += formatv("\n{0}{1} :: {2}", NewType, Attributes, Own);
    // The entity is removed together with one comma.
    StringRef Before = Code.slice(Around.Begin, Begin).rtrim();
    StringRef After = Code.substr(*End).ltrim(", ");
    if (Before.ends_with(",") && Around.Begin + Before.size() > Taken)
      Begin = Around.Begin + Before.size() - 1;
    else if (!After.empty() && After != "&")
      End = Code.size() - After.size();
    else
      return {};
    Made.push_back({{In.First + Begin, In.First + *End - 1}, ""});
    Taken = *End;
  }
  Made.push_back({First.Statement, Added, Edit::Place::After});
  return Made;
}

} // namespace mpitidy::fortran
