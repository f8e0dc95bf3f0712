#include "tool/fixes/Patch.h"

#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr int ContextLines = 3;

namespace {
/// Whole lines of the original, as offsets.
struct Lines {
  size_t Begin;
  size_t End;
};
} // namespace

static size_t lineStart(StringRef Text, size_t At) {
  return Text.take_front(At).rfind('\n') + 1;
}

static size_t nextLineStart(StringRef Text, size_t At) {
  size_t Newline = Text.find('\n', At);
  return Newline == StringRef::npos ? Text.size() : Newline + 1;
}

static Lines withContext(StringRef Text, Lines Changed) {
  for (int Line = 0; Line < ContextLines; ++Line) {
    Changed.Begin = lineStart(Text, Changed.Begin ? Changed.Begin - 1 : 0);
    Changed.End = nextLineStart(Text, Changed.End);
  }
  return Changed;
}

/// The runs of lines that edits touch.
static std::vector<Lines> changedLines(const FileFix &Fix) {
  std::vector<Lines> Runs;
  for (const clang::tooling::Replacement &Edit : Fix.Edits) {
    Lines Run{lineStart(Fix.Original, Edit.getOffset()),
              nextLineStart(Fix.Original, Edit.getOffset() + Edit.getLength())};
    if (!Runs.empty() && Run.Begin <= Runs.back().End)
      Runs.back().End = Run.End;
    else
      Runs.push_back(Run);
  }
  return Runs;
}

/// Returns the number of lines.
static size_t printLines(char Mark, StringRef Text, raw_ostream &Out) {
  size_t Count = 0;
  for (; !Text.empty(); ++Count) {
    StringRef Line = Text.take_front(nextLineStart(Text, 0));
    Out << Mark << Line;
    if (!Line.ends_with("\n"))
      Out << "\n\\ No newline at end of file\n";
    Text = Text.drop_front(Line.size());
  }
  return Count;
}

/// `Growth` is the number of lines that the hunks so far have added.
static void printHunk(const FileFix &Fix, ArrayRef<Lines> Runs,
                      std::int64_t &Growth, raw_ostream &Out) {
  StringRef Text = Fix.Original;
  Lines Hunk = withContext(Text, {Runs.front().Begin, Runs.back().End});
  std::string Body;
  raw_string_ostream BodyOut(Body);
  size_t Kept = 0;
  size_t Removed = 0;
  size_t Added = 0;
  size_t At = Hunk.Begin;
  for (Lines Run : Runs) {
    Kept += printLines(' ', Text.slice(At, Run.Begin), BodyOut);
    Removed += printLines('-', Text.slice(Run.Begin, Run.End), BodyOut);
    Added += printLines('+', Fix.edited(Run.Begin, Run.End), BodyOut);
    At = Run.End;
  }
  Kept += printLines(' ', Text.slice(At, Hunk.End), BodyOut);

  auto First =
      static_cast<std::int64_t>(Text.take_front(Hunk.Begin).count('\n') + 1);
  Out << formatv("@@ -{0},{1} +{2},{3} @@\n", First, Kept + Removed,
                 First + Growth, Kept + Added)
      << Body;
  Growth += static_cast<std::int64_t>(Added - Removed);
}

static void printHunks(const FileFix &Fix, raw_ostream &Out) {
  std::vector<Lines> Runs = changedLines(Fix);
  auto ShareContext = [&](Lines Earlier, Lines Later) {
    return withContext(Fix.Original, Later).Begin <=
           withContext(Fix.Original, Earlier).End;
  };
  std::int64_t Growth = 0;
  for (ArrayRef<Lines> Rest = Runs; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() && ShareContext(Rest[Count - 1], Rest[Count]))
      ++Count;
    printHunk(Fix, Rest.take_front(Count), Growth, Out);
    Rest = Rest.drop_front(Count);
  }
}

static void printHeader(StringRef Mark, StringRef Name, raw_ostream &Out) {
  Out << Mark;
  // Git and patch both read C's string literals.
  if (printable(Name) != Name || Name.contains('"') || Name.contains('\\'))
    Out.write('"').write_escaped(Name).write('"');
  else
    Out << Name;
  // Without a tab, patch ends the name at its first space.
  Out << (Name.contains(' ') ? "\t\n" : "\n");
}

StringRef patchFolder(const Fixes &Chosen) {
  StringRef Folder = workingFolder();
  for (StringRef File : make_first_range(Chosen.Files))
    Folder = commonFolder(Folder, File);
  return Folder;
}

void printPatch(const Fixes &Chosen, raw_ostream &Out) {
  StringRef Folder = patchFolder(Chosen);
  for (const auto &[File, Fix] : Chosen.Files) {
    StringRef Name = shortPath(File, Folder);
    printHeader("--- ", "a/" + Name.str(), Out);
    printHeader("+++ ", "b/" + Name.str(), Out);
    printHunks(Fix, Out);
  }
}

} // namespace mpitidy::tool
