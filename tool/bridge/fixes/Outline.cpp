#include "tool/bridge/fixes/Outline.h"

#include "tool/bridge/fixes/Conditionals.h"
#include "tool/bridge/fixes/Definitions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

using Kind = RawToken::Kind;

namespace {

class OutlineBuilder {
public:
  OutlineBuilder(Outline &Result, bool IsFortran)
      : Result(Result), IsFortran(IsFortran) {}

  void build() {
    for (ArrayRef<RawToken> Rest = Result.Tokens; !Rest.empty();) {
      const RawToken &Next = Rest.consume_front();
      if (Next.is(Kind::Directive))
        readDirective(Next, Rest);
      else if (Next.is(Kind::Sentinel))
        Now.NeedsOpenMp = true;
      else if (Next.is(Kind::End))
        endFortranStatement();
      else if (IsFortran && Next.Text == ";")
        endFortranStatement(/*EndsLine=*/false);
      else if (!Next.is(Kind::Comment))
        IsFortran ? add(Next) : readC(Next);
    }
    endStatement();
  }

private:
  /// An open function, block, namespace or record.
  struct Scope {
    unsigned Function = 0;
    /// For a record, a made-up name that all its members define.
    std::string Record;
  };

  /// The parser's state. Each arm of a conditional starts from the state at its
  /// `#if`.
  struct State {
    std::vector<Scope> Scopes{1};
    int Depth = 0;
    bool NeedsOpenMp = false;
  };

  void readDirective(const RawToken &Hash, ArrayRef<RawToken> &Rest) {
    SmallVector<RawToken> Own;
    while (!Rest[0].is(Kind::End))
      if (const RawToken &Next = Rest.consume_front(); !Next.is(Kind::Comment))
        Own.push_back(Next);
    unsigned End = Rest.consume_front().Offset;
    switch (Arms.read(Own, Rest)) {
    case Conditionals::Step::Opens:
      Saved.push_back(Now);
      break;
    case Conditionals::Step::NextArm:
      Now = Saved.back();
      break;
    case Conditionals::Step::Closes:
      Saved.pop_back();
      break;
    case Conditionals::Step::None:
      describe(Result.Statements.emplace_back(
                   Statement{.Begin = Hash.Offset,
                             .End = End,
                             .Function = Now.Scopes.back().Function,
                             .Under = Arms.current(),
                             .IsDirective = true}),
               Own, IsFortran, /*IsHead=*/false);
    }
  }

  void add(const RawToken &Next) {
    Conditions Under = Arms.current();
    if (Now.NeedsOpenMp)
      Under.emplace("_OPENMP", true);
    if (Pending.empty())
      Open = {.Begin = Next.Offset, .Under = std::move(Under)};
    else
      Open.IsSplit |= Open.Under != Under;
    Open.End = Next.Offset + Next.Text.size();
    Pending.push_back(Next);
  }

  Statement *endStatement(bool IsHead = false) {
    if (Pending.empty())
      return nullptr;
    Open.Function = Now.Scopes.back().Function;
    describe(Open, Pending, IsFortran, IsHead);
    if (const std::string &Record = Now.Scopes.back().Record; !Record.empty())
      Open.Defines.push_back({Record, Open.Words});
    // `} cell;` names the record that has just ended.
    if (std::string Record = std::exchange(Ended, ""); !Record.empty())
      for (const std::string &Name : Open.Words)
        Open.Defines.push_back({Name, {Record}});
    Pending.clear();
    return &Result.Statements.emplace_back(std::move(Open));
  }

  void openRecord(Statement &Head, ArrayRef<std::string> Names) {
    std::string Record = (Result.Source.Path + ":" + Twine(Head.Begin)).str();
    for (const std::string &Name : Names)
      Head.Defines.push_back({Name, {Record}});
    Now.Scopes.push_back({Now.Scopes.back().Function, Record});
  }

  void openFunction() {
    unsigned Outer = Now.Scopes.back().Function;
    Now.Scopes.push_back({Outer ? Outer : ++Functions});
    endStatement(/*IsHead=*/true);
  }

  void closeScope() {
    if (Now.Scopes.size() > 1)
      Now.Scopes.pop_back();
  }

  [[nodiscard]] bool has(StringRef Text) const {
    return any_of(Pending, [&](const RawToken &Each) {
      return Each.Text.equals_insensitive(Text);
    });
  }

  /// Whether a brace here begins the values of an initialiser.
  [[nodiscard]] bool beginsValues() const {
    if (Now.Depth > 0)
      return true;
    if (Pending.empty() || has("struct") || has("class") || has("namespace") ||
        has("union") || has("enum"))
      return !Pending.empty() && Pending.back().Text == "=";
    return Pending.back().is(Kind::Name) ||
           is_contained({"=", ">", "]", "return"}, Pending.back().Text.str());
  }

  void readC(const RawToken &Next) {
    if (Next.Text == "{" && !beginsValues()) {
      bool IsRecord = !has("(") && (has("struct") || has("class") ||
                                    has("union") || has("enum"));
      if (has("(")) {
        openFunction();
      } else if (IsRecord) {
        std::vector<std::string> Names;
        for (const RawToken &Each : Pending)
          if (Each.is(Kind::Name))
            Names.push_back(Each.Text.str());
        openRecord(*endStatement(), Names);
      } else {
        endStatement();
        Now.Scopes.push_back({Now.Scopes.back().Function});
      }
    } else if (Now.Depth <= 0 && Next.Text == "}") {
      endStatement();
      Ended = Now.Scopes.back().Record;
      closeScope();
    } else if (Now.Depth <= 0 && Next.Text == ";") {
      endStatement();
      Ended.clear();
      Now.Depth = 0;
    } else {
      Now.Depth += nesting(Next);
      add(Next);
    }
  }

  void endFortranStatement(bool EndsLine = true) {
    Now.NeedsOpenMp &= !EndsLine;
    if (!Pending.empty() && Pending[0].is(Kind::Literal))
      Pending.erase(Pending.begin());
    if (Pending.empty())
      return;
    std::string First = Pending[0].Text.lower();
    std::string Second = Pending.size() > 1 ? Pending[1].Text.lower() : "";
    StringRef Closed = First;
    auto IsScope = [](StringRef Word) {
      return is_contained({"subroutine", "function", "program", "type"},
                          Word.str());
    };
    if (has("=")) {
      endStatement();
    } else if (Closed.consume_front("end")) {
      endStatement();
      if (Closed.empty() ? Second.empty() || IsScope(Second) : IsScope(Closed))
        closeScope();
    } else if (has("subroutine") || has("function") || First == "program") {
      openFunction();
    } else if (First == "type" && Second != "(" && Second != "is") {
      Statement &Head = *endStatement();
      openRecord(Head, std::vector{Head.Words.back()});
    } else {
      if (First == "module" && Pending.size() == 2)
        Result.Names.push_back(Second);
      endStatement();
    }
  }

  Outline &Result;
  bool IsFortran;
  Conditionals Arms;
  State Now;
  std::vector<State> Saved;
  Statement Open;
  std::vector<RawToken> Pending;
  std::string Ended;
  unsigned Functions = 0;
};

} // namespace

Outline::Outline(const frontend::File &Source, ir::SourceLanguage Language)
    : Source(Source), Tokens(tokenize(Source, Language)),
      Names{sys::path::filename(Source.Path).str()} {
  if (Language != ir::SourceLanguage::Python)
    OutlineBuilder(*this, Language == ir::SourceLanguage::Fortran).build();
}

} // namespace mpitidy::tool
