#include "tool/parse/SystemBodies.h"

#include "lib/frontend/clang/ast/MpiReach.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclBase.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace mpitidy::tool {

/// Whether the header is a part of the standard library that deals only in text
/// and numbers. Any other template may construct, copy or call something of the
/// user's.
static bool runsNoUsersCode(StringRef Path) {
  constexpr StringRef Parts[] = {
      "string", "stream", "ios",     "locale", "regex",    "charconv",
      "format", "fs_",    "chrono",  "random", "valarray", "complex",
      "cmath",  "tr1/",   "bvector", "bitset", "atomic"};
  StringRef InLibrary = Path.rsplit("/c++/").second;
  return llvm::any_of(Parts,
                      [&](StringRef Part) { return InLibrary.contains(Part); });
}

namespace {

class Skipper : public ASTConsumer {
public:
  explicit Skipper(const SourceManager &Sources) : Sources(Sources) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    SourceLocation At = Sources.getExpansionLoc(Function->getLocation());
    if (!Sources.isInSystemHeader(At) ||
        (Function->isTemplated() && !runsNoUsersCode(Sources.getFilename(At))))
      return false;
    auto [Known, IsNew] = WrappingHeaders.try_emplace(Sources.getFileID(At));
    if (IsNew)
      Known->second = frontend::mayWrapMpi(Sources, Known->first);
    return !Known->second;
  }

private:
  const SourceManager &Sources;
  llvm::DenseMap<FileID, bool> WrappingHeaders;
};

} // namespace

std::unique_ptr<ASTConsumer> skipSystemBodies(CompilerInstance &Compiler) {
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  return std::make_unique<Skipper>(Compiler.getSourceManager());
}

} // namespace mpitidy::tool
