#include "tool/parse/LoadedFiles.h"

using namespace clang;

namespace mpitidy::tool {

LoadedFiles::LoadedFiles(DiagnosticsEngine &Diagnostics, frontend::File Main)
    : Files(FileSystemOptions()), Sources(Diagnostics, Files) {
  Sources.setMainFileID(load(Main));
}

FileID LoadedFiles::load(frontend::File Read) {
  FileID &Known = Loaded[Read.Path];
  if (Known.isValid())
    return Known;
  // The text is the one that was parsed, whatever is on disk by now.
  FileEntryRef Entry = Files.getVirtualFileRef(
      Read.Path, static_cast<off_t>(Read.Bytes.size()), 0);
  Sources.overrideFileContents(
      Entry, llvm::MemoryBuffer::getMemBufferCopy(Read.Bytes, Read.Path));
  // Entering the file as a header of the main file makes the header filter
  // apply to it.
  SourceLocation Includer;
  if (Sources.getMainFileID().isValid())
    Includer = Sources.getLocForStartOfFile(Sources.getMainFileID());
  return Known = Sources.createFileID(Entry, Includer, SrcMgr::C_User);
}

CharSourceRange LoadedFiles::characters(const frontend::Span &Where) {
  FileID In = load(Where.In);
  return CharSourceRange::getCharRange(Sources.getComposedLoc(In, Where.Begin),
                                       Sources.getComposedLoc(In, Where.End));
}

} // namespace mpitidy::tool
