#include "tool/preprocessed/Expansion.h"

#include "lib/mpi/Constant.h"
#include "tool/commands/Invocation.h"
#include "tool/preprocessed/Words.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

class ExpandAction : public PreprocessorFrontendAction {
public:
  std::vector<OriginalWord> Words;

protected:
  void ExecuteAction() override {
    Preprocessor &Macros = getCompilerInstance().getPreprocessor();
    const SourceManager &Sources = Macros.getSourceManager();
    Macros.IgnorePragmas();
    Macros.EnterMainSourceFile();
    Token Next;
    for (Macros.Lex(Next); Next.isNot(tok::eof); Macros.Lex(Next)) {
      auto [File, Start] =
          Sources.getDecomposedExpansionLoc(Next.getLocation());
      if (Next.isAnnotation() || File != Sources.getMainFileID())
        continue;
      SourceLocation At = Sources.getFileLoc(Next.getLocation());
      unsigned Begin = Sources.getFileOffset(At);
      unsigned End =
          Begin + Lexer::MeasureTokenLength(At, Sources, Macros.getLangOpts());
      std::string Spelling = Macros.getSpelling(Next);
      for (StringRef Word : splitWords(Spelling))
        Words.push_back({Word.str(), Begin, End, Start});
    }
  }
};

} // namespace

void replaceMainFile(CompilerInvocation &Invocation, llvm::MemoryBuffer &Text) {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.RetainRemappedFileBuffers = true;
  Options.addRemappedFile(Invocation.getFrontendOpts().Inputs[0].getFile(),
                          &Text);
}

std::vector<OriginalWord> Expander::preprocess(StringRef Text) const {
  auto Buffer = llvm::MemoryBuffer::getMemBufferCopy(Text);
  CompilerInvocation Own(Invocation);
  replaceMainFile(Own, *Buffer);
  ExpandAction Action;
  runSilently(Action, Own, Files);
  return std::move(Action.Words);
}

ConstantTable Expander::readConstants(StringRef Header) const {
  std::string Text = ("#include " + Header + "\n").str();
  std::map<unsigned, StringRef> ByOffset;
  for (const mpi::Constant &Each : mpi::constants()) {
    ByOffset[Text.size()] = Each.Name;
    Text += (Each.Name + "\n").str();
  }
  ConstantTable Table;
  for (OriginalWord &Word : preprocess(Text))
    if (StringRef Name = ByOffset[Word.Start];
        !Name.empty() && Name != Word.Text)
      Table[Name].push_back(std::move(Word.Text));
  return Table;
}

/// Blanks every directive except the `#define` of a name that is not MPI's. If
/// `Defined` is given, it also blanks each definition of a macro after the
/// first.
static std::string withDefinitionsOnly(StringRef Text,
                                       llvm::StringSet<> *Defined) {
  std::string Kept;
  bool IsBlanked = false;
  bool IsContinued = false;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (!IsContinued) {
      std::vector<StringRef> Words = splitWords(Line);
      IsBlanked = !Words.empty() && Words[0] == "#" &&
                  (Words.size() < 3 || Words[1] != "define" ||
                   Words[2].starts_with("MPI_") ||
                   (Defined && !Defined->insert(Words[2]).second));
    }
    IsContinued = Line.rtrim().ends_with("\\");
    // A comment is kept, since it may continue on the next line.
    size_t Blank = IsBlanked ? std::min(Line.find("/*"), Line.size()) : 0;
    Kept += std::string(Blank, ' ') + Line.substr(Blank).str() + '\n';
  }
  return Kept;
}

std::vector<std::vector<OriginalWord>>
Expander::expand(ArrayRef<frontend::File> Originals,
                 const ConstantTable &Constants, Redefinitions Kept) const {
  std::string All;
  std::vector<unsigned> Bases;
  llvm::StringSet<> Defined;
  for (const frontend::File &Each : Originals) {
    Bases.push_back(All.size());
    All += withDefinitionsOnly(
        Each.Bytes, Kept == Redefinitions::KeepFirst ? &Defined : nullptr);
  }
  std::vector<std::vector<OriginalWord>> ByFile(Originals.size());
  for (OriginalWord &Word : preprocess(All)) {
    size_t File = llvm::upper_bound(Bases, Word.Start) - Bases.begin() - 1;
    for (unsigned *Offset : {&Word.Begin, &Word.End, &Word.Start})
      *Offset =
          std::min<size_t>(*Offset - Bases[File], Originals[File].Bytes.size());
    auto Constant = Constants.find(Word.Text);
    if (Constant == Constants.end()) {
      ByFile[File].push_back(std::move(Word));
      continue;
    }
    for (auto [Place, Part] : llvm::enumerate(Constant->second))
      ByFile[File].push_back({Part, Word.Begin, Word.End, Word.Start,
                              Constant->first, static_cast<unsigned>(Place)});
  }
  return ByFile;
}

std::vector<OriginalWord> wordsAsWritten(StringRef Text) {
  std::vector<OriginalWord> Words;
  for (StringRef Line : llvm::split(Text, '\n'))
    for (StringRef Word : splitWords(Line)) {
      unsigned Begin = Word.begin() - Text.begin();
      Words.push_back({Word.str(), Begin,
                       Begin + static_cast<unsigned>(Word.size()), Begin});
    }
  return Words;
}

} // namespace mpitidy::tool
