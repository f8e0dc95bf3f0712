#include "tool/cache/Cache.h"

#include "tool/support/Digest.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr std::chrono::days UnusedLife{30};
static constexpr std::uint64_t MaxBytes = 1U << 30U;

/// The default cache folder, or empty if the user has none. A relative path is
/// refused, since it would put caches into source trees.
static std::string defaultFolder() {
  SmallString<128> Caches;
  if (!sys::path::cache_directory(Caches) || !sys::path::is_absolute(Caches))
    return "";
  return (Caches + "/mpi-tidy").str();
}

std::unique_ptr<Cache> Cache::open(const CommandLine &Args,
                                   const OverlaidFiles &Disk, Console &Out) {
  bool IsChosen = !Args.CacheFolder.empty();
  std::string Top = IsChosen ? Args.CacheFolder : defaultFolder();
  if (Args.NoCache || Args.Inspect || Top.empty())
    return nullptr;
  auto Result = std::make_unique<Cache>(Disk, Args.Since.has_value());
  if (Error Failure = Result->setUp(Top)) {
    std::string Why = toString(std::move(Failure));
    // The first run, which has no overlay, is the only one to report this.
    if (IsChosen && Disk.empty())
      Out.remark("cannot use the cache in '" + Top + "': " + Why);
    return nullptr;
  }
  return Result;
}

Error Cache::setUp(StringRef Top) {
  // The cache gets its own subfolder, since the named folder may hold other
  // files.
  Folder = absolutePath("mpi-tidy-results", absolutePath(Top));
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return errorCodeToError(Failure);
  // GitLab can keep a cache only inside the checkout.
  if (std::string Ignore = Folder + "/.gitignore"; !sys::fs::exists(Ignore))
    if (Error Failure = replaceFiles({{Ignore, "*\n"}}))
      return Failure;
  return Keys.identifyBuild();
}

std::string Cache::fileFor(StringRef Key) const {
  // LLVM prunes the files with this prefix, and no others.
  return (Folder + "/llvmcache-" + Key).str();
}

std::optional<CacheEntry> Cache::load(StringRef Key) const {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes = MemoryBuffer::getFile(
      fileFor(Key), /*IsText=*/false, /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true);
  if (!Bytes)
    return std::nullopt;
  return decode((*Bytes)->getBuffer(), Key);
}

void Cache::store(StringRef Key, CacheEntry Entry) const {
  consumeError(replaceFiles({{fileFor(Key), encode(std::move(Entry), Key)}}));
}

static TaskResult reused(TaskResult Result) {
  LintResult &Linted = Result.Linted;
  Linted.UnitsFromCache = 1;
  Linted.Parsing = Linted.Lowering = Linted.Checking = {};
  return Result;
}

/// A unit's key holds its result for the files on disk. A result under an
/// overlay has a second key, which also hashes the state of the inputs under
/// that overlay.
TaskResult Cache::reuseOrRun(const Unit &Source, StringRef Purpose,
                             function_ref<bool(const TaskResult &)> Holds,
                             function_ref<TaskResult(InputLog *)> Work) {
  std::optional<std::string> Key = Keys.keyOf(Source);
  if (!Key)
    return Work(nullptr);
  Key = digest({*Key, Purpose});

  std::optional<CacheEntry> Kept = load(*Key);
  std::string State = Kept ? Current.state(Kept->Inputs) : "";
  if (Kept && State == Kept->InputState && Holds(Kept->Result))
    return reused(std::move(Kept->Result));
  if (!Disk.empty()) {
    Key = digest({*Key, State});
    if (std::optional<CacheEntry> Other = load(*Key);
        Other && Current.state(Other->Inputs) == Other->InputState &&
        Holds(Other->Result))
      return reused(std::move(Other->Result));
  } else if (Kept && KeepsFormer) {
    store(digest({*Key, Kept->InputState}), *Kept);
  }

  InputLog Log;
  TaskResult Result = Work(&Log);
  if (Log.isRepeatable() && Result.Linted.UnitsAnalysed &&
      Result.Linted.Failures.empty())
    store(*Key, {Log.inputs(), Log.state(), Result});
  return Result;
}

void Cache::prune() const {
  CachePruningPolicy Policy;
  Policy.Expiration = UnusedLife;
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(Folder, Policy);
}

} // namespace mpitidy::tool
