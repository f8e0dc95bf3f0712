#include "tool/since/Revision.h"

#include "tool/languages/FileKinds.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string firstLine(StringRef Text) {
  return Text.split('\n').first.str();
}

static Expected<std::string> forkPoint(const Git &Checkout, StringRef Name) {
  Expected<std::string> Commit =
      Checkout.ask({"rev-parse", "--verify", "--end-of-options",
                    (Name + "^{commit}").str()});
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

Expected<Revision> Revision::find(StringRef Name, const LintedTree &Tree) {
  Expected<Git> Checkout = Git::find(Tree);
  if (!Checkout)
    return Checkout.takeError();
  if (!sys::fs::exists(projectFolder() + "/.git"))
    return createStringError("the working folder is not in a Git checkout");
  Expected<std::string> Commit = forkPoint(*Checkout, Name);
  if (!Commit)
    return Commit.takeError();
  return Revision(std::move(*Checkout), std::move(*Commit));
}

static std::optional<std::string> bytesOnDisk(StringRef File) {
  if (sys::fs::is_regular_file(File))
    if (auto Text = MemoryBuffer::getFile(File))
      return (*Text)->getBuffer().str();
  return std::nullopt;
}

/// Whether the bytes hash to the Git object. Asking Git would run the
/// checkout's filters.
static bool isObject(StringRef Bytes, StringRef Object) {
  std::string Blob = ("blob " + Twine(Bytes.size())).str() + '\0' + Bytes.str();
  ArrayRef<std::uint8_t> Data = arrayRefFromStringRef(Blob);
  constexpr size_t Sha1Digits = 40;
  return Object.equals_insensitive(Object.size() == Sha1Digits
                                       ? toHex(SHA1::hash(Data))
                                       : toHex(SHA256::hash(Data)));
}

static std::string withoutReturns(std::string Text) {
  std::erase(Text, '\r');
  return Text;
}

namespace {

/// Compares one checkout with one commit.
class Comparison {
public:
  Comparison(Git Checkout, const std::set<std::string> &Read, FormerTree &Tree,
             Console &Out)
      : Checkout(std::move(Checkout)), Read(Read), Tree(Tree), Out(Out) {}

  Error run(StringRef Commit) {
    if (Error Failure = joinErrors(listFormer(Commit), listPresent()))
      return Failure;
    if (Error Failure = restore([&](StringRef Path) { return matters(Path); }))
      return Failure;
    // An include file may have any name.
    if (Error Failure = restore([&](StringRef Path) {
          return !matters(Path) && !sys::fs::exists(Path) && isNamed(Path);
        }))
      return Failure;
    hideAdded();
    for (const auto &[Path, Each] : Former)
      if (Each.Mode == SubmoduleMode)
        enterSubmodule(Path, Each.Object);
    return restoreLinks();
  }

private:
  static constexpr StringLiteral LinkMode = "120000";
  static constexpr StringLiteral SubmoduleMode = "160000";
  /// The tags of `git ls-files -t`.
  static constexpr char UntrackedTag = '?';
  static constexpr char SparseTag = 'S';

  struct Entry {
    std::string Mode;
    std::string Object;
  };

  Error listFormer(StringRef Commit) {
    Expected<std::string> Listed =
        Checkout.ask({"ls-tree", "-r", "-z", Commit});
    if (!Listed)
      return Listed.takeError();
    // Each line is "MODE TYPE OBJECT\tNAME".
    for (StringRef Line : split(*Listed, '\0'))
      if (auto [Fields, Name] = Line.split('\t'); !Name.empty())
        Former[absolutePath(Name, Checkout.top())] = {
            Fields.split(' ').first.str(), Fields.rsplit(' ').second.str()};
    return Error::success();
  }

  Error listPresent() {
    Expected<std::string> Listed = Checkout.ask(
        {"ls-files", "-t", "-z", "--cached", "--others", "--exclude-standard"});
    if (!Listed)
      return Listed.takeError();
    for (StringRef Line : split(*Listed, '\0'))
      if (Line.size() > 2)
        Tags[absolutePath(Line.drop_front(2), Checkout.top())] = Line.front();
    return Error::success();
  }

  bool matters(StringRef Path) const {
    return kindOfFile(Path) != FileKind::Other || Read.contains(Path.str());
  }

  bool isNamed(StringRef Path) const {
    return any_of(make_second_range(Tree.Texts), [&](const auto &Text) {
      return Text && StringRef(*Text).contains(sys::path::filename(Path));
    });
  }

  Error restore(function_ref<bool(StringRef)> IsWanted) {
    std::vector<std::string> Files;
    std::vector<StringRef> Objects;
    for (const auto &[Path, Each] : Former) {
      if (Each.Mode == LinkMode || Each.Mode == SubmoduleMode ||
          !IsWanted(Path))
        continue;
      std::string Real = realPath(Path);
      std::optional<std::string> Now = bytesOnDisk(Real);
      // A file that is now a link to another must not replace that one's text.
      if ((Real != Path && Former.contains(Real)) ||
          (!Now && Tags.lookup(Path) == SparseTag))
        continue;
      Tree.Files.insert(Real);
      if (!Now || !isObject(*Now, Each.Object)) {
        Files.push_back(std::move(Real));
        Objects.emplace_back(Each.Object);
      }
    }
    Expected<std::vector<std::string>> Texts = Checkout.blobs(Objects);
    if (!Texts)
      return Texts.takeError();
    for (auto [File, Text] : zip_equal(Files, *Texts))
      if (std::optional<std::string> Now = bytesOnDisk(File);
          !Now || withoutReturns(*Now) != withoutReturns(Text))
        Tree.Texts[File] = std::move(Text);
    return Error::success();
  }

  void hideAdded() {
    for (const auto &[Name, Tag] : Tags) {
      std::string Path = Name.str();
      if (Former.contains(Path) || Tree.Files.contains(Path) ||
          !matters(Path) || sys::fs::is_symlink_file(Path))
        continue;
      Tree.Texts[Path] = std::nullopt;
      if (Tag == UntrackedTag)
        Tree.Untracked.insert(Path);
    }
  }

  /// Adds to `Ends` the paths of the relevant files below `Place`, without that
  /// prefix. If `Place` is itself such a file, it adds "".
  void gatherBelow(StringRef Place, std::set<std::string> &Ends) const {
    for (const auto *Files : {&Read, &std::as_const(Tree.Files)})
      for (StringRef File : *Files)
        if (isWithin(File, Place))
          Ends.insert(File.drop_front(Place.size()).str());
  }

  /// Gives the present target of each changed symbolic link the texts of its
  /// former target.
  Error restoreLinks() {
    std::vector<StringRef> Links;
    std::vector<StringRef> Objects;
    for (const auto &[Path, Each] : Former)
      if (Each.Mode == LinkMode) {
        Links.emplace_back(Path);
        Objects.emplace_back(Each.Object);
      }
    Expected<std::vector<std::string>> Targets = Checkout.blobs(Objects);
    if (!Targets)
      return Targets.takeError();
    frontend::Overlay Led;
    for (auto [Link, Target] : zip_equal(Links, *Targets)) {
      std::string Then = realPath(Target, sys::path::parent_path(Link));
      std::string Now = realPath(Link);
      if (Then == Now)
        continue;
      std::set<std::string> Ends;
      gatherBelow(Then, Ends);
      gatherBelow(Now, Ends);
      if (kindOfFile(Link) != FileKind::Other)
        Ends.emplace();
      for (const std::string &End : Ends)
        Led[Now + End] = Tree.Texts.contains(Then + End)
                             ? Tree.Texts[Then + End]
                             : bytesOnDisk(Then + End);
    }
    Led.merge(Tree.Texts);
    Tree.Texts = std::move(Led);
    return Error::success();
  }

  void enterSubmodule(const std::string &Folder, StringRef Commit) {
    if (!sys::fs::exists(Folder + "/.git") ||
        none_of(Read, [&](StringRef File) { return isWithin(File, Folder); }))
      return;
    // A submodule is often cloned without its history.
    if (Error Failure =
            Comparison(Checkout.forSubmodule(Folder), Read, Tree, Out)
                .run(Commit))
      Out.remark("--since takes the submodule '" + shortPath(Folder) +
                 "' to be unchanged: " + toString(std::move(Failure)) +
                 "; fetch its commit " + Commit);
  }

  Git Checkout;
  const std::set<std::string> &Read;
  FormerTree &Tree;
  Console &Out;
  std::map<std::string, Entry> Former;
  /// The tag of each file that the checkout has now and does not ignore.
  StringMap<char> Tags;
};

} // namespace

Expected<FormerTree> Revision::tree(const std::set<std::string> &Read,
                                    Console &Out) const {
  FormerTree Tree;
  if (Error Failure = Comparison(Checkout, Read, Tree, Out).run(Commit))
    return Failure;
  return Tree;
}

} // namespace mpitidy::tool
