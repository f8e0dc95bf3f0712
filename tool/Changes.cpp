#include "tool/Changes.h"

#include "tool/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string firstLine(StringRef Text) {
  return Text.split('\n').first.str();
}

static Expected<std::string> forkPoint(const Git &Checkout,
                                       StringRef Revision) {
  Expected<std::string> Commit =
      Checkout.ask({"rev-parse", "--verify", "--end-of-options",
                    (Revision + "^{commit}").str()});
  if (!Commit)
    return createStringError(
        "cannot find that revision: " + toString(Commit.takeError()) +
        "; in a shallow clone, fetch it first");
  std::string Named = firstLine(*Commit);
  if (!all_of(Named, isHexDigit))
    return createStringError("it is not one revision");
  // A shallow clone may have both commits and no history to join them.
  return firstLine(
      expectedToOptional(Checkout.ask({"merge-base", Named, "HEAD"}))
          .value_or(Named));
}

Expected<Changes> Changes::since(StringRef Revision, const LintedTree &Tree) {
  Expected<Git> Checkout = Git::find(Tree);
  if (!Checkout)
    return Checkout.takeError();
  if (!sys::fs::exists(projectFolder() + "/.git"))
    return createStringError("the working folder is not in a Git checkout");
  Expected<std::string> Commit = forkPoint(*Checkout, Revision);
  if (!Commit)
    return Commit.takeError();
  Changes Result(std::move(*Checkout), std::move(*Commit));
  if (Error Failure = Result.findRenames())
    return Failure;
  return Result;
}

Error Changes::findRenames() {
  Expected<std::string> Listed = Checkout.ask(
      {"diff-index", "--cached", "--find-renames", "--diff-filter=R",
       "--ignore-submodules", "--name-status", "-z", Commit, "--"});
  if (!Listed)
    return Listed.takeError();
  // Each is a score, the old name and the new.
  SmallVector<StringRef> Fields;
  StringRef(*Listed).split(Fields, '\0');
  for (size_t At = 0; At + 2 < Fields.size(); At += 3)
    FormerNames[Fields[At + 2]] = Fields[At + 1];
  return Error::success();
}

Expected<std::vector<Changes::Hunk>> Changes::compare(StringRef File) const {
  std::vector<Hunk> Found;
  if (!isWithin(File, projectFolder()))
    return Found;
  StringRef Name = shortPath(File, projectFolder());
  // Ignored files and those of submodules are not the checkout's to change.
  Expected<std::string> Own = Checkout.ask(
      {"ls-files", "--cached", "--others", "--exclude-standard", "--", Name});
  if (!Own)
    return Own.takeError();
  if (Own->empty())
    return Found;

  if (auto Renamed = FormerNames.find(Name); Renamed != FormerNames.end())
    Name = Renamed->second;
  Expected<std::string> Listed = Checkout.ask({"ls-tree", Commit, "--", Name});
  if (!Listed)
    return Listed.takeError();
  // The mode, the type, the object and the name.
  SmallVector<StringRef> Fields;
  SplitString(*Listed, Fields);
  if (Fields.size() < 3 || Fields[1] != "blob")
    return std::vector<Hunk>{{1, SIZE_MAX}};
  Expected<std::string> Before = Checkout.ask({"cat-file", "blob", Fields[2]});
  if (!Before)
    return Before.takeError();
  Expected<std::string> Patch = Checkout.diff(*Before, File);
  if (!Patch)
    return Patch.takeError();

  for (StringRef Line : split(*Patch, '\n')) {
    if (!Line.starts_with("@@ "))
      continue;
    // "@@ -7,2 +9,3 @@", where a count of 1 is left out.
    StringRef New = Line.split('+').second;
    size_t Start = 0;
    size_t Count = 1;
    if (New.consumeInteger(10, Start) ||
        (New.consume_front(",") && New.consumeInteger(10, Count)))
      return createStringError("cannot read '" + Line + "' from git diff");
    Found.push_back(Count ? Hunk{Start, Start + Count - 1}
                          : Hunk{Start + 1, Start});
  }
  return Found;
}

static std::vector<std::pair<StringRef, Span>> placesOf(const Diagnostic &Found,
                                                        SourceFiles &Sources) {
  std::vector<std::pair<StringRef, Span>> Places;
  auto Add = [&](const clang::tooling::DiagnosticMessage &Message) {
    if (!Message.FilePath.empty())
      Places.emplace_back(Message.FilePath, Sources.span(Message));
    for (const auto &[File, Edits] : Message.Fix)
      for (const clang::tooling::Replacement &Edit : Edits)
        Places.emplace_back(
            File, Sources[File].span(Edit.getOffset(), Edit.getLength()));
  };
  Add(Found.Message);
  for_each(Found.Notes, Add);
  return Places;
}

Expected<bool> Changes::touch(const Diagnostic &Found, SourceFiles &Sources) {
  for (const auto &[File, Place] : placesOf(Found, Sources)) {
    if (!Hunks.contains(File)) {
      Expected<std::vector<Hunk>> Compared = compare(File);
      if (!Compared)
        return Compared.takeError();
      Hunks[File] = std::move(*Compared);
    }
    for (Hunk Changed : Hunks[File])
      if (Changed.First <= Place.End.Line && Place.Begin.Line <= Changed.Last)
        return true;
  }
  return false;
}

} // namespace mpitidy::tool
