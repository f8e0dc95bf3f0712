#include "tool/support/RewrittenFiles.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

class RewrittenFile : public vfs::File {
public:
  RewrittenFile(std::unique_ptr<File> Real, Rewrite Change)
      : Real(std::move(Real)), Change(Change) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  std::error_code close() override { return Real->close(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, std::int64_t, bool, bool) override {
    auto Text = Real->getBuffer(Name);
    if (!Text)
      return Text;
    return MemoryBuffer::getMemBufferCopy(Change((*Text)->getBuffer()), Name);
  }

private:
  std::unique_ptr<File> Real;
  Rewrite Change;
};

class RewrittenFiles : public vfs::ProxyFileSystem {
public:
  RewrittenFiles(IntrusiveRefCntPtr<FileSystem> Real, Rewrite Change)
      : ProxyFileSystem(std::move(Real)), Change(Change) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    return std::make_unique<RewrittenFile>(std::move(*Real), Change);
  }

private:
  Rewrite Change;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
rewriteFiles(IntrusiveRefCntPtr<vfs::FileSystem> Files, Rewrite Change) {
  return makeIntrusiveRefCnt<RewrittenFiles>(std::move(Files), Change);
}

} // namespace mpitidy::tool
