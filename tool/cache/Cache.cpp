#include "tool/cache/Cache.h"

#include "tool/Lint.h"
#include "tool/Paths.h"
#include "tool/Writing.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr std::chrono::days UnusedLife{30};
static constexpr std::uint64_t MaxBytes = 1U << 30U;

/// Empty if the user has none. A relative one would follow the working folder
/// into source trees.
static std::string defaultFolder() {
  SmallString<128> Caches;
  if (!sys::path::cache_directory(Caches) || !sys::path::is_absolute(Caches))
    return "";
  return (Caches + "/mpi-tidy").str();
}

std::unique_ptr<Cache> Cache::open(const CommandLine &Call, Console &Out) {
  bool IsChosen = !Call.CacheFolder.empty();
  std::string Top = IsChosen ? Call.CacheFolder : defaultFolder();
  if (Call.NoCache || Call.DumpIr || Top.empty())
    return nullptr;
  auto Result = std::make_unique<Cache>();
  if (Error Failure = Result->setUp(Top)) {
    std::string Why = toString(std::move(Failure));
    if (IsChosen)
      Out.remark("cannot use the cache in '" + Top + "': " + Why);
    return nullptr;
  }
  return Result;
}

Error Cache::setUp(StringRef Top) {
  // A folder of our own, whatever else is in the one that the user names.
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

std::optional<Outcome> Cache::load(StringRef Key) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes = MemoryBuffer::getFile(
      fileFor(Key), /*IsText=*/false, /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true);
  if (!Bytes)
    return std::nullopt;
  std::optional<CacheEntry> Entry = decode((*Bytes)->getBuffer(), Key);
  if (!Entry || Current.state(Entry->Inputs) != Entry->InputState)
    return std::nullopt;
  Entry->Result.UnitsFromCache = 1;
  Entry->Result.Parsing = Entry->Result.Lowering = Entry->Result.Checking = {};
  return std::move(Entry->Result);
}

void Cache::store(StringRef Key, CacheEntry Entry) const {
  consumeError(replaceFiles({{fileFor(Key), encode(std::move(Entry), Key)}}));
}

Outcome Cache::reuseOrLint(const Unit &Source) {
  std::optional<std::string> Key = Keys.keyOf(Source);
  if (Key)
    if (std::optional<Outcome> Kept = load(*Key))
      return std::move(*Kept);
  InputLog Log;
  Outcome Result = lint(Source, /*DumpIr=*/false, &Log);
  if (Key && Log.isRepeatable() && Result.UnitsAnalysed &&
      Result.Failures.empty())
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
