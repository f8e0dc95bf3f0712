#include "lib/frontend/python/syntax/Spelling.h"

#include "lib/frontend/python/tables/Methods.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

static bool isInName(char Each) {
  return llvm::isAlnum(Each) || Each == '_' || !llvm::isASCII(Each);
}

static bool isDottedName(StringRef Text) {
  return llvm::all_of(Text,
                      [](char Each) { return isInName(Each) || Each == '.'; });
}

/// Replaces each word that begins with `MPI_`, unless a quote comes before it.
static std::string
replaceMpiNames(StringRef Text,
                llvm::function_ref<std::string(StringRef)> Replace) {
  std::string Result;
  while (!Text.empty()) {
    StringRef Word = Text.take_while(isInName);
    if (Word.empty())
      Word = Text.take_front();
    bool IsOurs = Word.starts_with("MPI_") && !Result.ends_with('\'');
    Result += IsOurs ? Replace(Word) : Word.str();
    Text = Text.drop_front(Word.size());
  }
  return Result;
}

File SourceText::keep(StringRef Path, Buffer Bytes) {
  const auto &Own = Kept.emplace_back(Path, std::move(Bytes));
  return {Own.first, Own.second->getBuffer()};
}

ir::Position SourceText::add(StringRef Path, Buffer Bytes) {
  const ir::Position Base =
      Parts.empty() ? 0
                    : Parts.back().Base + Parts.back().Text.Bytes.size() + 1;
  Parts.push_back({keep(Path, std::move(Bytes)), Base});
  return Base;
}

const SourceText::Part &SourceText::partAt(ir::Position At) const {
  return *std::prev(llvm::partition_point(
      Parts, [&](const Part &Each) { return Each.Base < At; }));
}

StringRef SourceText::text(ir::Range Where) const {
  const std::optional<Span> At = locate(Where);
  return At ? At->In.Bytes.slice(At->Begin, At->End) : "";
}

std::optional<Span> SourceText::locate(ir::Range Where) const {
  if (!Where)
    return std::nullopt;
  const Part &In = partAt(Where.Begin);
  // A range that two files share is shown by its start.
  const bool IsWhole =
      Where.End >= In.Base && Where.End <= In.Base + In.Text.Bytes.size();
  const auto Begin = static_cast<unsigned>(Where.Begin - 1 - In.Base);
  return Span{In.Text, Begin,
              IsWhole ? static_cast<unsigned>(Where.End - In.Base) : Begin};
}

ir::Edits SourceText::complete(const ir::Edits &Fix) const {
  ir::Edits All;
  for (ir::Edit Each : Fix) {
    ir::Position At = Each.Where.Begin;
    if (auto Exchange = Exchanges.find(At); Exchange != Exchanges.end())
      return Exchange->second;
    // Two names for one layout are two datatypes to mpi4py.
    if (StringRef Other = Inferred.lookup(At);
        mpi::findConstant(Each.Text) && !Other.empty())
      Each.Text = Other;
    std::vector<ir::Range> Places = Twins.lookup(At);
    Places.push_back(Each.Where);
    for (ir::Range Place : Places)
      if (ir::Edit Same{Place, Each.Text, Each.How};
          !llvm::is_contained(All, Same))
        All.push_back(Same);
  }
  return All;
}

std::vector<Replacement> SourceText::spell(const ir::Edits &Fix) {
  std::vector<Replacement> All;
  bool CanName = true;
  for (const ir::Edit &Each : complete(Fix)) {
    const std::optional<Span> Edited = locate(Each.Where);
    if (!Edited || !isEditable(Each.Where))
      return {};
    Span Where = *Edited;
    if (Each.How == ir::Edit::Place::After)
      Where.Begin = Where.End;
    else if (Each.How == ir::Edit::Place::Before)
      Where.End = Where.Begin;
    auto [Owner, Old] = text(Each.Where).rsplit('.');
    bool NamesModule =
        isDottedName(Owner) && mpi::findConstant(("MPI_" + Old).str());
    StringRef Module =
        NamesModule && MpiName.empty() ? Owner : StringRef(MpiName);
    All.push_back({Where, replaceMpiNames(Each.Text, [&](StringRef Name) {
                     // The program may have a variable of that name.
                     if (!mpi::findConstant(Name) ||
                         text(Each.Where).contains(Name))
                       return Name.str();
                     CanName &= !Module.empty();
                     return (Module + "." + Name.drop_front(4)).str();
                   })});
  }
  return CanName ? All : std::vector<Replacement>();
}

void Spelling::noteTwin(ir::Range Edited, ir::Range Other) {
  if (Edited && Other)
    Source.Twins[Edited.Begin].push_back(Other);
}

void Spelling::noteInferred(ir::Range Edited, StringRef Other) {
  if (Edited && !Other.empty())
    Source.Inferred[Edited.Begin] = Other;
}

ir::Range Spelling::noteExchange(const Tree &Call) {
  constexpr std::size_t ReceiveBuffer = 4;
  auto Length = [](const Tree &Named) {
    return static_cast<ir::Position>(Named.Text.size());
  };
  ir::Position End = Call[0].Where.End;
  if (!Call.Where || llvm::any_of(Call.Children, [](const Tree &Each) {
        return !Each.Where || Each.is(Form::Starred);
      }))
    return {};
  ir::Range Name{End + 1 - Length(Call[0]), End};
  ir::Edits Edits{{Name, "Sendrecv_replace"}};
  bool DropsBuffer = false;
  for (std::size_t Index = 1; Index < Call.Children.size(); ++Index) {
    const Tree &Each = Call[Index];
    ir::Position Begin = Each.Where.Begin;
    ir::Position Gap = Call[Index - 1].Where.End + 1;
    if (Each.is(Form::Keyword, "sendbuf"))
      Edits.push_back({{Begin, Begin + Length(Each) - 1}, "buf"});
    bool IsBuffer = Each.is(Form::Keyword) ? Each.Text == "recvbuf"
                                           : Index == ReceiveBuffer;
    // Parentheses and comments between two arguments are part of neither.
    if (IsBuffer && Source.text({Gap, Begin - 1}).trim() == ",") {
      Edits.push_back({{Gap, Each.Where.End}, ""});
      DropsBuffer = true;
    }
  }
  if (!DropsBuffer)
    return {};
  Source.Exchanges[Name.Begin] = std::move(Edits);
  return Name;
}

std::string Spelling::text(ir::Range Where) const {
  return Source.text(Where).str();
}

bool Spelling::canEdit(ir::Range Where) const {
  return Source.isEditable(Where) && Where.Begin <= Where.End;
}

std::optional<ir::Location> Spelling::locate(ir::Position At) const {
  if (!At)
    return std::nullopt;
  const SourceText::Part &In = Source.partAt(At);
  const unsigned Offset = At - 1 - In.Base;
  return ir::Location{In.Text.Path, Offset, In.Lines.lineOf(Offset)};
}

std::string Spelling::operand(const ir::Node &Value) const {
  std::string Text = text(Value.Where);
  return isDottedName(Text) ? Text : "(" + Text + ")";
}

std::string Spelling::chooseBuffer(StringRef Left, StringRef Right,
                                   StringRef Then, StringRef Else,
                                   ir::Position /*At*/) const {
  // The parentheses of a conditional or a tuple are not part of its text.
  if (Right.empty() || Else.contains(" if "))
    return "";
  return llvm::formatv("{0} if {1} == {2} else {3}", Then, Left, Right, Else);
}

ir::Edits Spelling::callAfter(const ir::Node &Statement, StringRef Procedure,
                              const ir::Node &Address) const {
  ir::Edits Line = callOnNextLine(Statement, Procedure, Address);
  // `Commit` returns its datatype, so it can be chained where there is no name.
  if (Line.empty() && Procedure == "MPI_Type_commit" &&
      canEdit(Statement.Where) && Source.text(Statement.Where).ends_with(")"))
    return {{Statement.Where, ".Commit()", ir::Edit::Place::After}};
  return Line;
}

ir::Edits Spelling::callOnNextLine(const ir::Node &Statement,
                                   StringRef Procedure,
                                   const ir::Node &Address) const {
  ir::Range Whole = FixRanges.lookup(&Statement);
  // A handle that outlives its function is set through a parameter of its name.
  const ir::Variable *Var =
      Address.is(ir::NodeKind::Load) ? Address.operand(0).Var : Address.Var;
  if (!canEdit(Whole) || !Nameable.contains(Var))
    return {};
  StringRef Bytes = Source.file().Bytes;
  StringRef Before = Bytes.take_front(Whole.Begin - 1);
  StringRef Indent = Before.substr(Before.find_last_of("\r\n") + 1);
  StringRef After = Bytes.drop_front(Whole.End);
  StringRef Rest = After.take_front(After.find_first_of("\r\n"));
  // The parser gives names in UTF-8, whatever the file is written in.
  if (!Bytes.contains(Var->Name) || !Indent.ltrim(" \t").empty() ||
      !(Rest.ltrim().empty() || Rest.ltrim().starts_with("#")))
    return {};
  StringRef Newline = Bytes.detectEOL();
  ir::Range Line{Whole.Begin,
                 static_cast<ir::Position>(Whole.End + Rest.size())};
  return {{Line,
           llvm::formatv("{0}{1}{2}.{3}()", Newline, Indent, Var->Name,
                         methodName(Procedure)),
           ir::Edit::Place::After}};
}

ir::Edits Spelling::useExclusiveScan(const ir::Node &Scan) const {
  StringRef Counts = Source.text(FixRanges.lookup(&Scan));
  if (Counts.empty() || !canEdit(Scan.Where))
    return {};
  StringRef Bytes = Source.file().Bytes;
  StringRef Before = Bytes.take_front(Scan.Where.Begin - 1).rtrim(" \t");
  StringRef After = Bytes.drop_front(Scan.Where.End).ltrim(" \t");
  bool StandsAlone = (Before.ends_with("=") || Before.ends_with(",")) &&
                     After.find_first_of(",)]#\r\n") == 0;
  return {{Scan.Where, llvm::formatv(StandsAlone ? "{0} - {1}" : "({0} - {1})",
                                     Source.text(Scan.Where), Counts)}};
}

ir::Edits Spelling::useCopy(const ir::Node &Pack) const {
  ir::Range View = FixRanges.lookup(&Pack);
  StringRef Text = Source.text(View);
  if (Text.empty() || !canEdit(View))
    return {};
  // Only a name with attributes and subscripts needs no parentheses.
  int Depth = 0;
  bool IsPrimary = llvm::all_of(Text, [&](char Each) {
    Depth += (Each == '[') - (Each == ']');
    return Depth > 0 || isInName(Each) || Each == '.' || Each == ']';
  });
  return {
      {View, llvm::formatv(IsPrimary ? "{0}.copy()" : "({0}).copy()", Text)}};
}

std::string Spelling::reword(StringRef Message, ir::Range Where) const {
  StringRef Code = Source.text(Where);
  std::string Text = Message.str();
  for (auto [InC, Own] :
       {std::pair<StringRef, StringRef>{" is null but ", " is None but "},
        {"the null pointer", "None"},
        {"is given the 'object' object itself, not its elements",
         "holds references to Python objects, not data"},
        {"' object itself, not its elements",
         "' object, which has no buffer; use an array or the lower-case "
         "method"}})
    if (std::size_t At = Text.find(InC); At != std::string::npos)
      Text.replace(At, InC.size(), Own);
  // The C binding's parameters are renamed, unless the program has such a name.
  for (auto [InC, Own] :
       {std::pair<StringRef, StringRef>{"'array_of_", "'"}, {"_addr'", "'"}})
    if (std::size_t At = Text.find(InC);
        At != std::string::npos &&
        !Source.file().Bytes.contains(InC.trim('\'')))
      Text.replace(At, InC.size(), Own);
  return replaceMpiNames(Text, [&](StringRef Name) -> std::string {
    if (Name == mpi::pickleDatatype().Name)
      return "a pickled object";
    if (mpi::findConstant(Name) || Name == "MPI_Finalize" || Name == "MPI_Init")
      return ("MPI." + Name.drop_front(4)).str();
    if (!mpi::findProcedure(Name))
      return Name.str();
    std::string Method = methodName(Name);
    std::string Pickling = StringRef(Method).lower();
    return Code.contains("." + Pickling + "(") ? Pickling : Method;
  });
}

} // namespace mpitidy::frontend::python
