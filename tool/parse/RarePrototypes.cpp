#include "tool/parse/RarePrototypes.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace mpitidy::tool {

static bool isRare(StringRef Name) {
  return Name.starts_with("PMPI") || Name.starts_with("QMPI_") ||
         Name.starts_with("MPI_T_") ||
         (Name.starts_with("MPI_") && Name.ends_with("_c"));
}

/// Returns the name in `T name(…);` or `typedef T (name)(…);`, and otherwise an
/// empty string.
static StringRef functionDeclaredBy(ArrayRef<Token> Statement) {
  ArrayRef<Token> Head = Statement.take_while([](const Token &Each) {
    return Each.isOneOf(tok::raw_identifier, tok::star);
  });
  ArrayRef<Token> Rest = Statement.drop_front(Head.size());
  if (Head.size() < 2 || Rest.size() < 3 || Rest[0].isNot(tok::l_paren) ||
      Head[0].isNot(tok::raw_identifier) ||
      llvm::is_contained({"return", "else", "do"}, Head[0].getRawIdentifier()))
    return "";
  bool IsParenthesized =
      Head[0].getRawIdentifier() == "typedef" && Rest[2].is(tok::r_paren);
  const Token &Name = IsParenthesized ? Rest[1] : Head.back();
  return Name.is(tok::raw_identifier) ? Name.getRawIdentifier() : "";
}

struct RarePrototypes::Header {
  explicit Header(StringRef Bytes);

  std::string Text;
  llvm::StringSet<> Hidden;
};

RarePrototypes::Header::Header(StringRef Bytes) : Text(Bytes) {
  LangOptions Language;
  Language.LineComment = true;
  Lexer Raw({}, Language, Bytes.begin(), Bytes.begin(), Bytes.end());
  llvm::StringMap<unsigned> Mentions;
  std::vector<std::tuple<StringRef, unsigned, unsigned>> Found;
  std::vector<Token> Statement;
  bool InDirective = false;
  bool IsCutByDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (Next.is(tok::raw_identifier) && isRare(Next.getRawIdentifier()))
      ++Mentions[Next.getRawIdentifier()];
    if (InDirective) {
      IsCutByDirective |= !Statement.empty();
    } else if (Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
      // With no file, a location is an offset.
      if (StringRef Name = functionDeclaredBy(Statement);
          isRare(Name) && Next.is(tok::semi) && !IsCutByDirective)
        Found.emplace_back(Name, Statement[0].getLocation().getRawEncoding(),
                           Raw.getCurrentBufferOffset());
      Statement.clear();
      IsCutByDirective = false;
    } else {
      Statement.push_back(Next);
    }
  }
  for (auto [Name, Begin, End] : Found) {
    if (Mentions[Name] > 1)
      continue;
    Hidden.insert(Name);
    std::replace_if(
        Text.begin() + Begin, Text.begin() + End,
        [](char Each) { return Each != '\n' && Each != '\r'; }, ' ');
  }
}

class RarePrototypes::ShownFile : public llvm::vfs::File {
public:
  ShownFile(std::unique_ptr<File> Real, RarePrototypes &Owner)
      : Real(std::move(Real)), Owner(Owner) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Real->status(); }
  llvm::ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, std::int64_t Size, bool /*NeedsTerminator*/,
            bool IsVolatile) override {
    static std::map<std::uint64_t, Header> ByHash;
    auto Whole = Real->getBuffer(Name, Size, true, IsVolatile);
    if (!Whole)
      return Whole;
    // Only a library's header is trimmed. A project's own mpi.h may have code
    // that is to be fixed.
    StringRef Bytes = (*Whole)->getBuffer();
    if (!Bytes.contains("PMPI_Win_free(") && !Bytes.contains("PMPI_File_open("))
      return Whole;
    const Header &Trimmed =
        ByHash.try_emplace(llvm::xxh3_64bits(Bytes), Bytes).first->second;
    Owner.Shown.push_back(&Trimmed);
    return llvm::MemoryBuffer::getMemBuffer(Trimmed.Text,
                                            (*Whole)->getBufferIdentifier());
  }

private:
  std::unique_ptr<File> Real;
  RarePrototypes &Owner;
};

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
RarePrototypes::openFileForRead(const Twine &Path) {
  auto Real = ProxyFileSystem::openFileForRead(Path);
  if (!Real || !llvm::is_contained({"mpi.h", "mpi_proto.h", "mpio.h"},
                                   llvm::sys::path::filename(Path.str())))
    return Real;
  return std::make_unique<ShownFile>(std::move(*Real), *this);
}

void RarePrototypes::watch(Preprocessor &Macros) {
  Macros.setTokenWatcher([this](const Token &Next) {
    if (Next.isNot(tok::identifier))
      return;
    StringRef Name = Next.getIdentifierInfo()->getName();
    WereNeeded |= isRare(Name) && llvm::any_of(Shown, [&](const Header *Each) {
                    return Each->Hidden.contains(Name);
                  });
  });
}

} // namespace mpitidy::tool
