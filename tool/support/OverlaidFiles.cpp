#include "tool/support/OverlaidFiles.h"

#include "tool/support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status Status, StringRef Text)
      : Status(std::move(Status)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }
  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, std::int64_t, bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }

private:
  vfs::Status Status;
  StringRef Text;
};

} // namespace

class OverlaidFiles::View : public vfs::ProxyFileSystem {
public:
  explicit View(const OverlaidFiles &Owner)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), Owner(Owner) {}

  ErrorOr<vfs::Status> status(const Twine &Name) override {
    return find(Name).Status;
  }

  bool exists(const Twine &Name) override { return !status(Name).getError(); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    auto [Status, Text] = find(Name);
    if (!Status)
      return Status.getError();
    if (Text)
      return std::make_unique<TextFile>(*Status, *Text);
    return ProxyFileSystem::openFileForRead(Name);
  }

private:
  struct Found {
    ErrorOr<vfs::Status> Status;
    /// The overlay's text for the file, or null if the overlay has none.
    const std::string *Text = nullptr;
  };

  Found find(const Twine &Name) {
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Name);
    SmallString<256> Path;
    Name.toVector(Path);
    if (makeAbsolute(Path))
      return {OnDisk};
    sys::path::remove_dots(Path);
    if (OnDisk ? !Owner.Replaced.contains(OnDisk->getUniqueID())
               : !Owner.AddedNames.contains(sys::path::filename(Path)))
      return {OnDisk};

    std::string Real = realPath(Path);
    auto Describe = [&](sys::fs::file_type Type, size_t Size) {
      return vfs::Status(
          Name, OnDisk ? OnDisk->getUniqueID() : Owner.Added.lookup(Real), {},
          0, 0, Size, Type, sys::fs::all_all);
    };
    auto Entry = Owner.Texts.find(Real);
    if (Entry == Owner.Texts.end())
      return {Owner.Added.contains(Real)
                  ? Describe(sys::fs::file_type::directory_file, 0)
                  : OnDisk};
    const std::optional<std::string> &Text = Entry->second;
    if (!Text)
      return {std::make_error_code(std::errc::no_such_file_or_directory)};
    return {Describe(sys::fs::file_type::regular_file, Text->size()), &*Text};
  }

  const OverlaidFiles &Owner;
};

OverlaidFiles::OverlaidFiles(const frontend::Overlay &Texts) : Texts(Texts) {
  for (const auto &[File, Text] : Texts) {
    if (sys::fs::UniqueID OnDisk; !sys::fs::getUniqueID(File, OnDisk)) {
      Replaced.insert(OnDisk);
      continue;
    }
    for (StringRef Path = File; Text && !Path.empty() && !sys::fs::exists(Path);
         Path = sys::path::parent_path(Path)) {
      Added.try_emplace(Path, vfs::getNextVirtualUniqueID());
      AddedNames.insert(sys::path::filename(Path));
    }
  }
}

IntrusiveRefCntPtr<vfs::FileSystem> OverlaidFiles::open() const {
  if (empty())
    return vfs::createPhysicalFileSystem();
  return makeIntrusiveRefCnt<View>(*this);
}

} // namespace mpitidy::tool
