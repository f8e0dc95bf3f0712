#include "lib/frontend/flang/source/ProgramUnits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <string>
#include <vector>

using llvm::StringRef;

namespace mpitidy::fortran {
namespace {

struct Statement {
  StringRef Text;
  /// The text without its label and blanks, so that both source forms read
  /// alike.
  std::string Packed;
};

struct OpenUnit {
  const char *Begin = nullptr;
  bool IsModule = false;
  bool IsPastContains = false;
};

} // namespace

/// Leaves out directives, and interface blocks, whose bodies end as units do.
static std::vector<Statement> statementsOf(StringRef Cooked) {
  static const llvm::Regex Opens(R"(^interface[a-z0-9_$]*(\(.*\))?$)");
  std::vector<Statement> All;
  int Interfaces = 0;
  for (StringRef Line : llvm::split(Cooked, '\n')) {
    for (StringRef Text : llvm::split(Line, ';')) {
      std::string Packed = Text.ltrim(" 0123456789").str();
      llvm::erase(Packed, ' ');
      if (Packed.empty() || Packed.front() == '!')
        continue;
      StringRef Words = Packed;
      if (Words.starts_with("endinterface"))
        Interfaces -= Interfaces > 0;
      else if (Words.starts_with("abstractinterface") ||
               (Words.starts_with("interface") && Opens.match(Words)))
        ++Interfaces;
      else if (Interfaces == 0)
        All.push_back({Text, std::move(Packed)});
    }
  }
  return All;
}

static bool endsUnit(const Statement &Each) {
  static const llvm::Regex End("^end((subroutine|function|procedure|program|"
                               "module|submodule|blockdata)[a-z0-9_$]*)?$");
  return StringRef(Each.Packed).starts_with("end") && End.match(Each.Packed);
}

static bool mayBeginUnit(const Statement &Each) {
  static const llvm::Regex Heading(
      "^(program|module|submodule|blockdata)|subroutine|function");
  return !endsUnit(Each) && Heading.match(Each.Packed);
}

/// Whether the `contains` before these statements is a derived type's.
static bool areBindings(llvm::ArrayRef<Statement> Rest) {
  const auto *End = llvm::find_if(Rest, [](const Statement &Each) {
    return StringRef(Each.Packed).starts_with("end");
  });
  return End != Rest.end() && StringRef(End->Packed).starts_with("endtype") &&
         (End == Rest.begin() || !mayBeginUnit(Rest.front()) ||
          StringRef(Rest.front().Packed).starts_with("procedure"));
}

StringRef unitAround(StringRef Cooked, const char *At) {
  const std::vector<Statement> All = statementsOf(Cooked);
  std::vector<OpenUnit> Open;
  const char *Previous = Cooked.begin();
  for (std::size_t Index = 0; Index < All.size(); ++Index) {
    const Statement &Next = All[Index];
    llvm::ArrayRef<Statement> Rest = llvm::ArrayRef(All).drop_front(Index + 1);
    StringRef Words = Next.Packed;
    const bool Ends = endsUnit(Next);
    if (Open.empty() || (Open.back().IsPastContains && !Ends))
      Open.push_back(
          {Previous, Open.empty() && (Words.starts_with("module") ||
                                      Words.starts_with("submodule"))});
    Previous = Next.Text.end();
    if (Words == "contains" && !areBindings(Rest))
      Open.back().IsPastContains = true;
    const bool IsInModule = Open.size() == 2 && Open.front().IsModule;
    // After a surplus `end`, the statements that follow still belong to the
    // same unit.
    const bool GoesOn = !Rest.empty() && !mayBeginUnit(Rest.front()) &&
                        (Open.size() == 1 || !endsUnit(Rest.front()));
    if (!Ends || GoesOn)
      continue;
    const char *Begin = Open.back().Begin;
    if ((Open.size() == 1 || IsInModule) && Begin <= At && At <= Previous)
      return {Begin, static_cast<std::size_t>(Previous - Begin)};
    Open.pop_back();
  }
  return Cooked.drop_front((Open.empty() ? Previous : Open.front().Begin) -
                           Cooked.begin());
}

} // namespace mpitidy::fortran
