#include "tool/bridge/fixes/Definitions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using Kind = RawToken::Kind;
using Tokens = ArrayRef<RawToken>;

int nesting(const RawToken &Each) {
  if (!Each.is(Kind::Punctuation) || Each.Text.size() != 1)
    return 0;
  return StringRef("([{").contains(Each.Text) -
         StringRef(")]}").contains(Each.Text);
}

/// The parts between the separators that stand outside all brackets.
static SmallVector<Tokens> splitAt(Tokens All,
                                   function_ref<bool(StringRef)> Separates) {
  SmallVector<Tokens> Parts;
  int Depth = 0;
  std::size_t Begin = 0;
  for (auto [Index, Each] : enumerate(All)) {
    Depth += nesting(Each);
    if (Depth == 0 && Each.is(Kind::Punctuation) && Separates(Each.Text)) {
      Parts.push_back(All.slice(Begin, Index - Begin));
      Begin = Index + 1;
    }
  }
  Parts.push_back(All.drop_front(Begin));
  return Parts;
}

static bool isComma(StringRef Text) { return Text == ","; }

static bool assigns(StringRef Text) {
  return Text == "=>" || Text == "++" || Text == "--" ||
         (Text.ends_with("=") &&
          !is_contained({"==", "!=", "/=", "<=", ">="}, Text.str()));
}

static bool beginsAction(StringRef Word) {
  return is_contained({"if", "else", "for", "while", "do", "switch", "case",
                       "return", "goto", "throw", "delete", "call", "then",
                       "print", "write", "end"},
                      Word.lower());
}

/// The tokens in the first outermost pair of parentheses that follows another
/// token, skipping those of `__attribute__` and the like.
static Tokens inParentheses(Tokens All) {
  int Depth = 0;
  std::size_t Begin = 0;
  for (auto [Index, Each] : enumerate(All)) {
    if (Depth == 0 && Each.Text == "(")
      Begin = Index + 1;
    Depth += nesting(Each);
    if (Depth == 0 && Each.Text == ")" && Begin > 1 &&
        !All[Begin - 2].Text.starts_with("__"))
      return All.slice(Begin, Index - Begin);
  }
  return {};
}

namespace {

class Describer {
public:
  Describer(Statement &Made, bool IsFortran)
      : Made(Made), IsFortran(IsFortran) {}

  [[nodiscard]] std::string word(const RawToken &Each) const {
    return IsFortran ? Each.Text.lower() : Each.Text.str();
  }

  [[nodiscard]] std::vector<std::string> words(Tokens All) const {
    std::vector<std::string> Found;
    for (const RawToken &Each : All) {
      if (Each.isWord())
        Found.push_back(word(Each));
      // A Fortran literal names its kind: `1.0_wp`.
      else if (IsFortran && Each.is(Kind::Literal) && Each.Text.contains('_'))
        Found.push_back(Each.Text.split('_').second.lower());
    }
    return Found;
  }

  void readDirective(Tokens All) {
    if (All.size() < 2)
      return;
    if (All[0].Text == "include") {
      std::string Path;
      for (const RawToken &Each : All.drop_front())
        Path += Each.Text;
      Made.Includes = sys::path::filename(StringRef(Path).trim("<>\""));
    }
    if (All[0].Text != "define" && All[0].Text != "undef")
      return;
    Tokens Body = All.drop_front(2);
    std::vector<std::string> Parameters;
    if (!Body.empty() && Body[0].Text == "(" &&
        Body[0].Offset == All[1].Offset + All[1].Text.size()) {
      Tokens List = Body.take_until(
          [](const RawToken &Each) { return Each.Text == ")"; });
      Parameters = words(List);
      if (List.back().Text == "..." && !List.drop_back().back().isWord())
        Parameters.emplace_back("__VA_ARGS__");
      Body = Body.drop_front(List.size());
    }
    std::vector<std::string> Uses = words(Body);
    Made.DropsArgument = any_of(Parameters, [&](const std::string &Each) {
      return !is_contained(Uses, Each);
    });
    erase_if(Uses,
             [&](StringRef Each) { return is_contained(Parameters, Each); });
    Made.Words = Uses;
    Made.Defines.push_back({word(All[1]), std::move(Uses)});
  }

  /// Reads one declarator or assignment. `Type` has the type's tokens if an
  /// earlier part of the statement gave them. Returns the type's tokens for the
  /// later parts.
  Tokens readPart(Tokens Part, Tokens Type) {
    SmallVector<Tokens> Sides = splitAt(Part, assigns);
    SmallVector<const RawToken *> Outer;
    bool HasMember = false;
    bool HasOperator = false;
    int Depth = 0;
    for (const RawToken &Each : Sides[0].empty() ? Part : Sides[0]) {
      if (Depth == 0 && Each.isWord() && !beginsAction(Each.Text))
        Outer.push_back(&Each);
      HasMember |=
          Depth == 0 && is_contained({".", "->", "%"}, Each.Text.str());
      HasOperator |= Depth == 0 && Each.Text == "<<";
      Depth += nesting(Each);
    }
    bool Declares =
        !HasMember && !HasOperator && (Outer.size() > 1 || !Type.empty());
    if (Outer.empty() || (!Declares && !HasMember && Sides.size() <= 1))
      return {};
    auto Define = [&](const RawToken &Name) {
      if (Name.is(Kind::Name)) {
        Made.Defines.push_back({word(Name), words(Part)});
        append_range(Made.Defines.back().Uses, words(Type));
      }
    };
    // A method that is called on an object may change it.
    if (Sides.size() > 1 || Declares)
      Define(*Outer.back());
    else
      Define(*Outer[Outer.size() - std::min<std::size_t>(Outer.size(), 2)]);
    if (!Declares)
      return {};
    return Type.empty() ? Part.take_front(Outer.back() - Part.begin()) : Type;
  }

  void readList(Tokens All, Tokens Type) {
    for (Tokens Part : splitAt(All, isComma))
      if (Tokens Shared = readPart(Part, Type); Type.empty())
        Type = Shared;
  }

  void readFortran(Tokens All) {
    std::string First = word(All[0]);
    SmallVector<Tokens> Halves =
        splitAt(All, [](StringRef Text) { return Text == "::"; });
    if (First == "implicit")
      Made.Defines.push_back({Outline::AnyName.str(), Made.Words});
    else if (First == "include" && All.size() > 1)
      Made.Includes = sys::path::filename(All[1].Text.trim("'\""));
    else if (First == "use" && Made.Words.size() > 1)
      Made.Includes = Made.Words[1];
    else if (First == "parameter" || First == "allocate")
      readList(inParentheses(All), All.take_front());
    else if (Halves.size() == 2)
      readList(Halves[1], Halves[0]);
    else
      readList(All, {});
    // `use kinds, only: wp => dp` gives a name its meaning.
    if (First == "use")
      for (auto Parts = splitAt(All, isComma); Tokens Part : drop_begin(Parts))
        if (splitAt(Part, assigns).size() > 1)
          readList(Part, {});
  }

private:
  Statement &Made;
  bool IsFortran;
};

} // namespace

void describe(Statement &Made, Tokens All, bool IsFortran, bool IsHead) {
  Describer Read(Made, IsFortran);
  if (Made.IsDirective) {
    Read.readDirective(All);
    return;
  }
  Made.IsHead = IsHead;
  Made.Words = Read.words(All);
  for (auto [Name, Next] : zip(All, All.drop_front()))
    Made.HasCall |= IsFortran ? Name.Text.equals_insensitive("call")
                              : Name.is(Kind::Name) && Next.Text == "(";
  if (IsFortran) {
    Read.readFortran(All);
    return;
  }
  Read.readList(All, {});
  if (IsHead)
    for (Tokens Parameter : splitAt(inParentheses(All), isComma))
      Read.readList(Parameter, {});
}

} // namespace mpitidy::tool
