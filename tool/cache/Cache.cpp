#include "tool/cache/Cache.h"

#include "tool/support/Digest.h"
#include "tool/support/Paths.h"
#include "tool/support/Writing.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

static constexpr std::chrono::days UnusedLife{30};
static constexpr std::uint64_t MaxBytes = 1U << 30U;

namespace {

/// While it lives, other processes wait before they do the same task. It is a
/// lock on one byte of a shared file, so it ends with its process. Where the
/// file system has no locks, the work is merely done twice.
class Claim {
public:
  Claim(const std::string &File, StringRef Key)
      : Descriptor(::open(File.c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
                          sys::fs::all_read | sys::fs::all_write)) {
    struct flock Byte = {};
    Byte.l_type = F_WRLCK;
    Byte.l_start = static_cast<std::uint32_t>(xxh3_64bits(Key)) >> 1U;
    Byte.l_len = 1;
    // The wait does not count against the task's time limit.
    const unsigned SecondsLeft = alarm(0);
    const auto End = std::chrono::steady_clock::now() + LongestWait;
    while (fcntl(Descriptor, F_SETLK, &Byte) != 0 &&
           (errno == EAGAIN || errno == EACCES) &&
           std::chrono::steady_clock::now() < End)
      std::this_thread::sleep_for(Pause);
    alarm(SecondsLeft);
  }
  Claim(const Claim &) = delete;
  Claim &operator=(const Claim &) = delete;
  ~Claim() {
    if (Descriptor >= 0)
      close(Descriptor);
  }

private:
  /// The holder may have been suspended.
  static constexpr std::chrono::seconds LongestWait{30};
  static constexpr std::chrono::milliseconds Pause{20};

  int Descriptor;
};

} // namespace

std::unique_ptr<Cache> Cache::open(const CommandLine &Args,
                                   const OverlaidFiles &Disk, Console &Out) {
  bool IsChosen = !Args.CacheFolder.empty();
  std::string Top = IsChosen ? Args.CacheFolder : defaultCacheFolder();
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
  Folder = entriesIn(Top);
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return errorCodeToError(Failure);
  // GitLab can keep a cache only inside the checkout.
  if (std::string Ignore = Folder + "/.gitignore"; !sys::fs::exists(Ignore))
    if (Error Failure = replaceFiles({{Ignore, "*\n"}}))
      return Failure;
  return Keys.identifyBuild();
}

std::optional<CacheEntry> Cache::load(StringRef Key) const {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes = MemoryBuffer::getFile(
      entryFile(Folder, Key), /*IsText=*/false, /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true);
  if (!Bytes)
    return std::nullopt;
  const std::optional<StringRef> Body = unseal((*Bytes)->getBuffer(), Key);
  return Body ? decodeEntry(*Body) : std::nullopt;
}

void Cache::store(StringRef Key, const CacheEntry &Entry) const {
  consumeError(
      replaceFiles({{entryFile(Folder, Key), seal(encode(Entry), Key)}}));
}

static TaskResult reused(TaskResult Result) {
  LintResult &Linted = Result.Linted;
  Result.Parses = 0;
  Linted.UnitsFromCache = 1;
  Linted.Parsing = Linted.Lowering = Linted.Checking = {};
  return Result;
}

bool Cache::isCurrent(const std::optional<CacheEntry> &Entry, Test Holds) {
  return Entry && Current.state(Entry->Inputs) == Entry->InputState &&
         (!Holds || Holds(Entry->Result));
}

/// A unit's key holds its result for the files on disk. A result under an
/// overlay has a second key, which also hashes the state of the inputs under
/// that overlay. `Key` becomes the one under which a new result belongs.
std::optional<TaskResult> Cache::find(std::string &Key, Test Holds) {
  std::optional<CacheEntry> Kept = load(Key);
  if (isCurrent(Kept, Holds))
    return reused(std::move(Kept->Result));
  if (!Disk.empty()) {
    Key = digest({Key, Kept ? Current.state(Kept->Inputs) : ""});
    if (Kept = load(Key); isCurrent(Kept, Holds))
      return reused(std::move(Kept->Result));
  } else if (Kept && KeepsFormer) {
    store(digest({Key, Kept->InputState}), *Kept);
  }
  return std::nullopt;
}

std::optional<TaskResult> Cache::reuse(const Unit &Source, StringRef Purpose,
                                       Test Holds) {
  std::optional<std::string> Key = Keys.keyOf(Source, Purpose);
  return Key ? find(*Key, Holds) : std::nullopt;
}

TaskResult Cache::reuseOrRun(const Unit &Source, StringRef Purpose, Test Holds,
                             function_ref<TaskResult(InputLog *)> Work) {
  std::optional<std::string> Key = Keys.keyOf(Source, Purpose);
  if (!Key)
    return Work(nullptr);
  if (std::optional<TaskResult> Kept = find(*Key, Holds))
    return std::move(*Kept);

  const Claim Own(Folder + "/claims", *Key);
  if (std::optional<CacheEntry> Kept = load(*Key); isCurrent(Kept, Holds))
    return reused(std::move(Kept->Result));
  InputLog Log;
  TaskResult Result = Work(&Log);
  Result.Key = *Key;
  if (Log.isRepeatable() && Result.Linted.UnitsAnalysed &&
      Result.Linted.Failures.empty())
    store(*Key, {Log.inputs(), Log.state(), Result});
  return Result;
}

void Cache::publish(Manifest Project, ArrayRef<std::string> Databases) const {
  StringRef Top = sys::path::parent_path(Project.Units.front().File);
  std::set<std::string> Deciding(Databases.begin(), Databases.end());
  for (const Manifest::Listed &Each : Project.Units) {
    Top = commonFolder(Top, Each.File);
    for (StringRef Above = sys::path::parent_path(Each.File); !Above.empty();
         Above = sys::path::parent_path(Above))
      Deciding.insert(absolutePath(".clang-tidy", Above));
  }
  InputLog Log;
  const IntrusiveRefCntPtr<vfs::FileSystem> Files = Log.watch(Disk.open());
  for (const std::string &File : Deciding)
    if (auto Status = Files->status(File); Status && Status->isRegularFile())
      std::ignore = Files->getBufferForFile(File);
  if (!Log.isRepeatable())
    return;
  Project.Inputs = Log.inputs();
  Project.InputState = Log.state();
  const std::string Key = manifestKey(Top);
  consumeError(replaceFiles({{entryFile(Folder, Key), encode(Project, Key)}}));
}

void Cache::prune() const {
  CachePruningPolicy Policy;
  Policy.Expiration = UnusedLife;
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(Folder, Policy);
}

} // namespace mpitidy::tool
