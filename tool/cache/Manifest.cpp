#include "tool/cache/Manifest.h"

#include "lib/ir/storage/Archive.h"
#include "tool/support/Digest.h"
#include "tool/support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

/// A hash of the sources that decide what the stored bytes mean.
static constexpr StringLiteral Format =
#include "tool/StoredFormat.inc"
    ;

std::string defaultCacheFolder() {
  // A relative path would put caches into source trees.
  SmallString<128> Caches;
  if (!sys::path::cache_directory(Caches) || !sys::path::is_absolute(Caches))
    return "";
  return (Caches + "/mpi-tidy").str();
}

std::string entriesIn(StringRef CacheFolder) {
  return absolutePath("mpi-tidy-results", absolutePath(CacheFolder));
}

std::string entryFile(StringRef Entries, StringRef Key) {
  // LLVM prunes the files with this prefix, and no others.
  return (Entries + "/llvmcache-" + Key).str();
}

std::string seal(StringRef Body, StringRef Key) {
  return (digest({Key, Body}) + "\n" + Body).str();
}

std::optional<StringRef> unseal(StringRef Bytes, StringRef Key) {
  auto [Checksum, Body] = Bytes.split('\n');
  return Checksum == digest({Key, Body}) ? std::optional(Body) : std::nullopt;
}

namespace {

class ManifestArchive : public ir::Archive<ManifestArchive> {
public:
  using Archive::transfer;

  explicit ManifestArchive(raw_ostream &Out) : Archive(Out) {}
  explicit ManifestArchive(StringRef Bytes) : Archive(Bytes) {}

  void transfer(Input &Seen) { (*this)(Seen.Path, Seen.WasRead); }

  void transfer(Manifest::Listed &Unit) {
    auto &[File, Key, Name, Affinities] = Unit;
    (*this)(File, Key, Name, Affinities);
  }

  void transfer(Manifest &Project) {
    auto &[Units, Known, Inputs, InputState] = Project;
    (*this)(Units, Known, Inputs, InputState);
  }
};

} // namespace

std::string manifestKey(StringRef Top) { return digest({Format, Top}); }

std::string encode(const Manifest &Project, StringRef Key) {
  return seal(ir::toBytes<ManifestArchive>(Project), Key);
}

std::optional<Manifest> decodeManifest(StringRef Bytes, StringRef Key) {
  const std::optional<StringRef> Body = unseal(Bytes, Key);
  return Body ? ir::fromBytes<ManifestArchive, Manifest>(*Body) : std::nullopt;
}

std::optional<StoredIndex> decodeIndex(StringRef Bytes, StringRef Key) {
  const std::optional<StringRef> Body = unseal(Bytes, Key);
  if (!Body)
    return std::nullopt;
  StoredIndex Index;
  auto &[Inputs, InputState, Summary, Module, IsBroken] = Index;
  ManifestArchive Reader(*Body);
  Reader(Inputs, InputState, Summary, Module, IsBroken);
  Reader.finish();
  return Index;
}

} // namespace mpitidy::tool
