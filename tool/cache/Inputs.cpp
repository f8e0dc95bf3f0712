#include "tool/cache/Inputs.h"

#include "lib/ir/storage/Archive.h"
#include "tool/support/Digest.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace mpitidy::tool {

// A state includes the real path, because findings name that path and
// `#pragma once` depends on it.

static std::string presence(StringRef Path,
                            const ErrorOr<vfs::Status> &Status) {
  if (!Status)
    return std::to_string(Status.getError().value());
  return (Status->isDirectory() ? "folder " : "file ") + realPath(Path);
}

static std::string content(StringRef Path, const MemoryBuffer &Text) {
  return digest({realPath(Path), Text.getBuffer()});
}

class InputLog::WatchedFile : public vfs::File {
public:
  WatchedFile(std::unique_ptr<File> Real, std::string Path, InputLog &Log)
      : Real(std::move(Real)), Path(std::move(Path)), Log(Log) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   std::int64_t Size,
                                                   bool NeedsTerminator,
                                                   bool) override {
    // The text is copied, since a mapped file could change between the hash and
    // the parse.
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
        Real->getBuffer(Name, Size, NeedsTerminator, /*IsVolatile=*/true);
    if (Text)
      Log.note({Path, /*WasRead=*/true}, content(Path, **Text));
    else
      Log.Repeatable = false;
    return Text;
  }

private:
  std::unique_ptr<File> Real;
  std::string Path;
  InputLog &Log;
};

class InputLog::WatchedFiles : public vfs::ProxyFileSystem {
public:
  WatchedFiles(IntrusiveRefCntPtr<FileSystem> Real, InputLog &Log)
      : ProxyFileSystem(std::move(Real)), Log(Log) {}

  ErrorOr<vfs::Status> status(const Twine &Name) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Name);
    notePresence(Name, Status);
    return Status;
  }

  bool exists(const Twine &Name) override { return !status(Name).getError(); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    ErrorOr<std::unique_ptr<vfs::File>> Opened =
        ProxyFileSystem::openFileForRead(Name);
    if (!Opened) {
      notePresence(Name, Opened.getError());
      return Opened;
    }
    notePresence(Name, (*Opened)->status());
    return std::make_unique<WatchedFile>(std::move(*Opened), absolute(Name),
                                         Log);
  }

  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Failure) override {
    Log.Repeatable = false;
    return ProxyFileSystem::dir_begin(Folder, Failure);
  }

private:
  std::string absolute(const Twine &Name) {
    SmallString<256> Path;
    Name.toVector(Path);
    if (makeAbsolute(Path))
      Log.Repeatable = false;
    return std::string(Path);
  }

  void notePresence(const Twine &Name, const ErrorOr<vfs::Status> &Status) {
    // Reading a pipe to check it would drain it.
    if (Status && Status->isOther())
      Log.Repeatable = false;
    std::string Path = absolute(Name);
    Log.note({Path}, presence(Path, Status));
  }

  InputLog &Log;
};

IntrusiveRefCntPtr<vfs::FileSystem>
InputLog::watch(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  return makeIntrusiveRefCnt<WatchedFiles>(std::move(Files), *this);
}

void InputLog::note(Input Seen, StringRef State) {
  if (States.try_emplace(std::move(Seen), State).first->second != State)
    Repeatable = false;
}

void InputLog::note(const frontend::LoweredFile &Lowered,
                    vfs::FileSystem &Files) {
  // An error may be about a missing file, and does not say where that was
  // looked for.
  Repeatable &= Lowered.Errors.empty();
  for (const frontend::File &Each : Lowered.Read)
    note({Each.Path.str(), /*WasRead=*/true},
         digest({realPath(Each.Path), Each.Bytes}));
  for (const std::string &Path : Lowered.LookedFor)
    note({Path}, presence(Path, Files.status(Path)));
}

void InputLog::note(const InputLog &Earlier) {
  Repeatable &= Earlier.Repeatable;
  for (const auto &[Seen, State] : Earlier.States)
    note(Seen, State);
}

std::vector<Input> InputLog::inputs() const {
  auto Keys = make_first_range(States);
  return {Keys.begin(), Keys.end()};
}

std::string InputLog::state() const {
  return digest(to_vector_of<StringRef>(make_second_range(States)));
}

class InputLog::Format : public ir::Archive<Format> {
public:
  using Archive::transfer;

  explicit Format(raw_ostream &Out) : Archive(Out) {}
  explicit Format(StringRef Bytes) : Archive(Bytes) {}

  void transfer(Input &Seen) { (*this)(Seen.Path, Seen.WasRead); }
  void transfer(InputLog &Log) { (*this)(Log.States, Log.Repeatable); }
};

std::string InputLog::encode() const { return ir::toBytes<Format>(*this); }

InputLog InputLog::decode(StringRef Bytes) {
  return *ir::fromBytes<Format, InputLog>(Bytes);
}

static std::string examine(const Input &Wanted, vfs::FileSystem &Files) {
  ErrorOr<vfs::Status> Status = Files.status(Wanted.Path);
  if (Wanted.WasRead && Status && Status->isRegularFile())
    if (ErrorOr<std::unique_ptr<MemoryBuffer>> Text = Files.getBufferForFile(
            Wanted.Path, /*FileSize=*/-1, /*RequiresNullTerminator=*/true,
            /*IsVolatile=*/true))
      return content(Wanted.Path, **Text);
  return presence(Wanted.Path, Status);
}

StringRef CurrentInputs::stateOf(const Input &Wanted) {
  StringMap<std::string> &Known = Wanted.WasRead ? Read : LookedFor;
  auto [Found, IsNew] = Known.try_emplace(Wanted.Path);
  if (IsNew)
    Found->second = examine(Wanted, *Files);
  return Found->second;
}

std::string CurrentInputs::state(ArrayRef<Input> Inputs) {
  SmallVector<StringRef> States;
  for (const Input &Each : Inputs)
    States.push_back(stateOf(Each));
  return digest(States);
}

} // namespace mpitidy::tool
