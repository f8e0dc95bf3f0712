#include "tool/bridge/UserDeclarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace mpitidy::tool {

/// A precompiled file tells where a declaration is without loading it.
static void addPrecompiled(ASTReader &Reader, std::vector<Decl *> &Found) {
  for (serialization::ModuleFile &File : Reader.getModuleManager()) {
    for (auto Raw : ArrayRef(File.FileSortedDecls, File.NumFileSortedDecls)) {
      GlobalDeclID Id =
          Reader.getGlobalDeclID(File, LocalDeclID::get(Reader, File, Raw));
      if (Reader.getSourceManager().isInSystemHeader(
              Reader.getSourceLocationForDeclID(Id)))
        continue;
      Decl *Loaded = Reader.GetDecl(Id);
      if (Loaded->getLexicalDeclContext()->isTranslationUnit())
        Found.push_back(Loaded);
    }
  }
}

std::vector<Decl *> userDeclarations(ASTContext &Ast) {
  std::vector<Decl *> Found;
  if (auto *Reader = dynamic_cast<ASTReader *>(Ast.getExternalSource()))
    addPrecompiled(*Reader, Found);
  for (Decl *Each : Ast.getTranslationUnitDecl()->noload_decls())
    if (!Each->isFromASTFile())
      Found.push_back(Each);
  return Found;
}

} // namespace mpitidy::tool
