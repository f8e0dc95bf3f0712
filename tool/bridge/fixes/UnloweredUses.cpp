// Finds code that depends on a fix in ways that leave no trace in the IR.

#include "tool/bridge/fixes/Review.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Applicability;

/// Objects if the statement takes the size, or copies the bytes, of a variable
/// that the fix resizes. The IR has the value of a `sizeof`, but not what it
/// measures, and does not show what a library does with raw memory.
void Review::reviewSizes(Located At) {
  static const StringSet<> Measures = {
      "sizeof", "__typeof__", "decltype", "typeof",       "size",
      "end",    "len",        "c_sizeof", "storage_size", "kind"};
  static const StringSet<> CopiesBytes = {
      "fwrite", "fread",    "write",       "read",     "memcpy", "memmove",
      "memcmp", "transfer", "equivalence", "namelist", "common"};
  const Statement &Each = *At.second;
  if (!isInvolved(At) && (!Each.IsDirective || Each.Defines.empty()))
    return;
  bool IsAsked = false;
  bool IsRaw = false;
  bool IsFormatted = false;
  for (const RawToken &Token : At.first->Tokens) {
    if (Token.Offset < Each.Begin || Token.Offset >= Each.End)
      continue;
    IsFormatted |=
        isFortran() && (Token.Text == "*" || Token.Text.starts_with("'(") ||
                        Token.Text.starts_with("\"("));
    // A range-based `for` goes through the whole array.
    IsAsked |= Token.Text == ":" && is_contained(Each.Words, "for");
    if (!Token.isWord())
      continue;
    std::string Word = normal(Token.Text);
    if ((IsAsked || (IsRaw && !IsFormatted)) &&
        any_of(Found.Premises.Resized,
               [&](StringRef Name) { return normal(Name) == Word; })) {
      object(Applicability::Manual, At, "which depends on its size");
      return;
    }
    IsAsked = Measures.contains(Word);
    StringSet<> Expanded;
    std::ignore = addExpansions(Word, Expanded);
    IsRaw |= any_of(Expanded.keys(), [&](StringRef Part) {
      return CopiesBytes.contains(Part) ||
             (Part != Word && Measures.contains(Part));
    });
  }
}

/// A call that is added must run as often as the one that it belongs to.
void Review::reviewRepeats(const ir::Edit &Change) {
  std::optional<frontend::Span> To = Unit.Locate(Change.Where);
  if (Change.How != ir::Edit::Place::After ||
      !StringRef(Change.Text).contains_insensitive("MPI_") || !To ||
      Involved.empty())
    return;
  const auto &[File, Warned] = Involved.front();
  if (Text.fileOf(*To) != File)
    return;
  // A directive governs the statement after it.
  unsigned From = 0;
  for (const Statement &Each : File->Statements)
    if (!Each.IsDirective && Each.End < std::min(Warned->Begin, To->Begin))
      From = std::max(From, Each.End);
  for (const RawToken &Each : File->Tokens)
    if (Each.Offset >= From && Each.Offset < To->End &&
        (Each.is(RawToken::Kind::Comment)
             ? isFortran() && Each.Text.contains_insensitive("$omp")
             : is_contained({"omp", "_Pragma", "setjmp", "sigsetjmp"},
                            Each.Text)))
      Found.withhold(
          {Applicability::Suggested, "that it runs once, and in one thread"});
}

void Review::reviewWords(const Outline &File) {
  if (File.Tokens.empty())
    return;
  const checks::FixPremises &Premises = Found.Premises;
  bool IsPacked = is_contained(Premises.Names, "MPI_Pack") ||
                  is_contained(Premises.Names, "MPI_Unpack");
  bool IsPython = Unit.Language == ir::SourceLanguage::Python;
  bool InDirective = false;
  for (auto [Each, Next] : zip(File.Tokens, drop_begin(File.Tokens))) {
    InDirective = Each.is(RawToken::Kind::Directive) ||
                  (InDirective && !Each.is(RawToken::Kind::End));
    if (!Each.isWord() || InDirective)
      continue;
    if (IsPython && !Premises.Locals.empty() &&
        is_contained({"locals", "eval", "exec"}, Each.Text))
      Found.withhold(
          {Applicability::Suggested, formatv("what {0}() reads", Each.Text)});
    if (IsPacked && is_contained({"fwrite", "fread"}, Each.Text))
      Found.withhold(
          {Applicability::Manual, "that the packed data goes to no file"});
    if (Premises.ChangesMessages && Each.Text.starts_with("MPI_") &&
        Next.Text != "(" && is_contained(Premises.Names, Each.Text))
      Found.withhold(
          {Applicability::Manual,
           formatv("the calls through a pointer to {0}", Each.Text)});
  }
}

void Review::reviewUnloweredUses() {
  for (const ir::Edit &Change : ir::Edits(Found.onlyRepair()))
    reviewRepeats(Change);
  for (const Outline &File : Text.Files) {
    reviewWords(File);
    if (!Found.Premises.Resized.empty())
      for (const Statement &Each : File.Statements)
        reviewSizes({&File, &Each});
  }
}

} // namespace mpitidy::tool
