#include "lib/frontend/python/imports/Scanner.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

static bool isInName(char Each) {
  return llvm::isAlnum(Each) || Each == '_' || !llvm::isASCII(Each);
}

/// The length of the string literal that `Text` begins with.
static std::size_t literalAt(StringRef Text) {
  const bool IsLong = Text.starts_with(R"(""")") || Text.starts_with("'''");
  const StringRef Quote = Text.take_front(IsLong ? 3 : 1);
  for (std::size_t At = Quote.size(); At < Text.size(); ++At) {
    const char Next = Text[At];
    if (Next == '\\')
      ++At;
    else if (Next == '\n' && !IsLong)
      return At;
    else if (Next == Quote.front() && Text.substr(At).starts_with(Quote))
      return At + Quote.size();
  }
  return Text.size();
}

/// Takes a simple statement, or the head of a compound one, off the front of
/// `Text`. Returns its names, dots, commas and stars.
static llvm::SmallVector<StringRef> takeStatement(StringRef &Text) {
  llvm::SmallVector<StringRef> Tokens;
  bool IsInParentheses = false;
  while (!Text.empty()) {
    const char Next = Text.front();
    std::size_t Length = 1;
    if (isInName(Next)) {
      Tokens.push_back(Text.take_while(isInName));
      Length = Tokens.back().size();
    } else if (Next == '.' || Next == ',' || Next == '*') {
      Tokens.push_back(Text.take_front());
    } else if (Next == '#') {
      Length = Text.find_first_of("\r\n");
    } else if (Next == '"' || Next == '\'') {
      Length = literalAt(Text);
    } else if (Next == '\\') {
      Length = Text.starts_with("\\\r\n") ? 3 : 2;
    } else if (Next == '(' || Next == ')') {
      IsInParentheses = Next == '(';
    }
    Text = Text.substr(Length);
    if (Next == ';' || Next == ':' ||
        ((Next == '\n' || Next == '\r') && !IsInParentheses))
      break;
  }
  return Tokens;
}

std::string memberPath(StringRef Module, StringRef Name) {
  return (Module + (Module.ends_with(".") ? "" : ".") + Name).str();
}

static void addImports(llvm::ArrayRef<StringRef> Tokens,
                       std::set<std::string> &Paths) {
  const auto Head =
      Tokens.take_until([](StringRef Each) { return Each == "import"; });
  if (Head.size() == Tokens.size() || (!Head.empty() && Head.front() != "from"))
    return;
  const std::string Module =
      Head.empty() ? "" : llvm::join(Head.drop_front(), "");
  for (auto Rest = Tokens.drop_front(Head.size()); Rest.size() > 1;) {
    const auto Item = Rest.drop_front().take_until(
        [](StringRef Each) { return Each == ","; });
    Rest = Rest.drop_front(Item.size() + 1);
    std::string Path;
    for (const StringRef Part :
         Item.take_until([](StringRef Each) { return Each == "as"; })) {
      Path += Part;
      if (Part != ".")
        Paths.insert(Module.empty() ? Path : memberPath(Module, Path));
    }
  }
}

std::set<std::string> scanImports(StringRef Text) {
  std::set<std::string> Paths;
  Text.consume_front("\xEF\xBB\xBF");
  while (!Text.empty())
    addImports(takeStatement(Text), Paths);
  return Paths;
}

} // namespace mpitidy::frontend::python
