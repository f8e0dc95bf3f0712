#include "tool/plugin/StoredProject.h"

#include "tool/cache/Manifest.h"

#include "llvm/Support/Path.h"

#include <mutex>

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// Tells by its status when a file may have changed.
struct WatchedFile {
  std::tuple<sys::fs::UniqueID, std::uint64_t, sys::TimePoint<>> Stamp;
  /// The rounds in which it was last looked at, and last found changed.
  unsigned LookedAt = 0;
  unsigned ChangedAt = 0;
};

/// What is remembered of an entry of the cache, and of the files that it was
/// made from.
struct Remembered {
  /// The entry's own file is the first.
  std::vector<StringMapEntry<WatchedFile> *> Files;
  unsigned ReadAt = 0;
  bool IsCurrent = false;
};

struct RememberedManifest : Remembered {
  Manifest Listed;
};

struct RememberedUnit : Remembered {
  bool IsBroken = false;
  /// Null if the entry could not be read.
  std::shared_ptr<const StoredUnit> Unit;
};

/// Keeps what has been read of the cache from one call to the next.
class IndexReader {
public:
  StoredProject find(StringRef File) {
    const std::scoped_lock Alone(Busy);
    ++Round;
    Current.emplace(vfs::getRealFileSystem());
    if (Entries.empty())
      return {};
    for (StringRef Top = sys::path::parent_path(File); !Top.empty();
         Top = sys::path::parent_path(Top)) {
      const RememberedManifest &Found = manifestOf(Top);
      if (Found.IsCurrent &&
          any_of(Found.Listed.Units, [&](const Manifest::Listed &Each) {
            return Each.File == File;
          }))
        return projectAround(File, Found.Listed);
    }
    return {};
  }

private:
  const WatchedFile &look(StringMapEntry<WatchedFile> &Entry) const {
    WatchedFile &File = Entry.second;
    if (std::exchange(File.LookedAt, Round) == Round)
      return File;
    decltype(File.Stamp) Now{{0, 0}, 0, {}};
    if (sys::fs::file_status Status; !sys::fs::status(Entry.first(), Status))
      Now = {Status.getUniqueID(), Status.getSize(),
             Status.getLastModificationTime()};
    if (std::exchange(File.Stamp, Now) != Now)
      File.ChangedAt = Round;
    return File;
  }

  void watch(Remembered &Entry, StringRef Path) {
    Entry.Files.push_back(&*Watched.try_emplace(Path).first);
    look(*Entry.Files.back());
  }

  /// Reads the entry unless what is remembered of it still holds. The text is
  /// empty if there is no such entry.
  std::unique_ptr<MemoryBuffer> readIfChanged(Remembered &Entry,
                                              StringRef Key) {
    if (Entry.ReadAt && none_of(Entry.Files, [&](auto *Each) {
          return look(*Each).ChangedAt > Entry.ReadAt;
        }))
      return nullptr;
    Entry = {.ReadAt = Round};
    const std::string Path = entryFile(Entries, Key);
    watch(Entry, Path);
    auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/true,
                                       /*IsVolatile=*/true);
    return Bytes ? std::move(*Bytes) : MemoryBuffer::getMemBuffer("");
  }

  void checkInputs(Remembered &Entry, ArrayRef<Input> Inputs, StringRef State) {
    for (const Input &Each : Inputs)
      watch(Entry, Each.Path);
    Entry.IsCurrent = Current->state(Inputs) == State;
  }

  const RememberedManifest &manifestOf(StringRef Top) {
    const std::string Key = manifestKey(Top);
    RememberedManifest &Known = Manifests[Key];
    if (const auto Bytes = readIfChanged(Known, Key))
      if (std::optional Read = decodeManifest(Bytes->getBuffer(), Key)) {
        Known.Listed = std::move(*Read);
        checkInputs(Known, Known.Listed.Inputs, Known.Listed.InputState);
      }
    return Known;
  }

  const RememberedUnit &unitOf(const Manifest::Listed &Listed) {
    RememberedUnit &Known = Units[Listed.Name];
    if (Known.ReadAt &&
        Known.Files.front()->first() != entryFile(Entries, Listed.Key))
      Known = {};
    const auto Bytes = readIfChanged(Known, Listed.Key);
    if (!Bytes)
      return Known;
    Known.Unit.reset();
    std::optional Read = decodeIndex(Bytes->getBuffer(), Listed.Key);
    if (!Read || Read->Module.empty())
      return Known;
    checkInputs(Known, Read->Inputs, Read->InputState);
    auto Made = std::make_shared<StoredUnit>();
    Made->Module = std::move(Read->Module);
    Made->Indexed = {Listed.Name, Listed.Affinities,
                     link::decodeSummary(Read->Summary), Made->Module};
    Known.Unit = std::move(Made);
    Known.IsBroken = Read->IsBroken;
    return Known;
  }

  StoredProject projectAround(StringRef File, const Manifest &Listed) {
    StoredProject Found{.Known = Listed.Known};
    // The origins of what the stale units define, by symbol.
    DenseMap<ir::SymbolId, std::uint64_t> Lost;
    for (const Manifest::Listed &Each : Listed.Units) {
      if (Each.File == File) {
        Found.Own = {Each.Name, Each.Affinities};
        continue;
      }
      const RememberedUnit &Known = unitOf(Each);
      if (!Known.IsCurrent || Known.IsBroken)
        Found.Known = link::Extent::Damaged;
      if (Known.IsCurrent)
        Found.Others.push_back(Known.Unit);
      else if (Known.Unit)
        for (const link::FunctionSummary &Own :
             Known.Unit->Indexed.Summary.Functions)
          if (!Own.IsEntry)
            Lost[Own.Symbol] = Own.Origin;
    }
    // A rival, such as a serial stub, must not stand in for a stale unit.
    std::erase_if(Found.Others, [&](const auto &Each) {
      return !Lost.empty() &&
             any_of(Each->Indexed.Summary.Functions,
                    [&](const link::FunctionSummary &Own) {
                      return Lost.lookup_or(Own.Symbol, Own.Origin) !=
                             Own.Origin;
                    });
    });
    return Found;
  }

  const std::string Entries =
      defaultCacheFolder().empty() ? "" : entriesIn(defaultCacheFolder());
  std::mutex Busy;
  /// The number of the present call.
  unsigned Round = 0;
  std::optional<CurrentInputs> Current;
  StringMap<WatchedFile> Watched;
  StringMap<RememberedManifest> Manifests;
  StringMap<RememberedUnit> Units;
};

} // namespace

StoredProject findStoredProject(StringRef File) {
  static IndexReader Reader;
  return Reader.find(File);
}

} // namespace mpitidy::tool
