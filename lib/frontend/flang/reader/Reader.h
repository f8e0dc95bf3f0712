// Copies Flang's parse tree and symbols into a `Tree`.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_READER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_READER_H

#include "lib/frontend/flang/reader/Flang.h"
#include "lib/frontend/flang/reader/Session.h"

namespace mpitidy::fortran {

/// Finds Flang's preprocessed characters in the files.
class Locator {
public:
  Locator(parser::AllCookedSources &Cooked, Sources &Texts)
      : Cooked(Cooked), Texts(Texts) {}

  ir::Range range(parser::CharBlock Source);
  ir::Position position(parser::Provenance At);
  /// The text as the file has it; empty if it is not in one file.
  llvm::StringRef text(parser::CharBlock Source);
  bool isInBindings(parser::CharBlock Source);
  const SourceText &textOfFile(const parser::SourceFile &File);
  const SourceText *fileAt(const char *Character);

private:
  parser::AllCookedSources &Cooked;
  Sources &Texts;
  llvm::DenseMap<const parser::SourceFile *, const SourceText *> Files;
  std::map<const SourceText *, std::vector<unsigned>> LineStarts;
};

/// Flang recovers from an absent module by guessing. The reader takes no type
/// or value from it that may rest on such a guess.
class Reader {
public:
  Reader(semantics::SemanticsContext &Context, Locator &Locate, Tree &Into)
      : Context(Context), Analyzer(Context), Locate(Locate), Into(Into) {}

  void read(const parser::Program &Program, ParsedFile &From);

private:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;
  using Exprs = std::vector<const Expr *>;

  /// The parts of the statements that declare one name.
  struct Declaration {
    const parser::DeclarationTypeSpec *TypeSpec = nullptr;
    const parser::ArraySpec *Shape = nullptr;
    const parser::ComponentArraySpec *ComponentShape = nullptr;
    const parser::CharLength *Length = nullptr;
    const parser::Expr *Value = nullptr;
    parser::CharBlock Statement;
    parser::CharBlock TypeText;
    unsigned Names = 0;
  };

  /// Where `exit` and `cycle` may lead.
  struct Construct {
    parser::CharBlock Name;
    bool IsLoop = false;
    std::int64_t Exit = 0;
    std::int64_t Cycle = 0;
  };

  // Declarations.cpp
  template <typename Unit> void readModule(const Unit &Module);
  template <typename Unit> void readProcedure(const Unit &Definition);
  template <typename List> void readProcedures(const List &All);
  void describe(Procedure &Made, const Scope &Own);
  Procedure &procedure(const Scope &Own);
  const Procedure *definitionOf(const Symbol &Called);
  const ExternalProcedure *externalOf(const Symbol &Called);
  const MpiNames &namesIn(const Scope &Own);
  void declare(const parser::SpecificationPart &Part, const Scope &Own);
  void declare(const parser::SpecificationConstruct &Next);
  void declare(const parser::OtherSpecificationStmt &Next);
  void declare(const parser::TypeDeclarationStmt &Next, parser::CharBlock All);
  void declare(const parser::DerivedTypeDef &Definition);
  void declare(const parser::InterfaceBlock &Interfaces);
  void inheritInterface(const Scope &Own);
  void declare(const parser::ParameterStmt &Next);
  void declare(const parser::DataStmtSet &Set);
  const Expr *readConstant(const parser::DataStmtConstant &Source);
  void noteUse(const parser::UseStmt &Use, const Scope &Own);
  Declaration &declarationOf(const parser::Name &Name);
  [[nodiscard]] bool isOpen(const Scope &Own) const;
  bool hasKnownKind(const parser::DeclarationTypeSpec &Spec);
  const Symbol *originOfKind(const parser::Expr &Kind);
  bool statesItsPrecision(const Symbol &Kind);
  Type typeOf(const evaluate::DynamicType &Dynamic);
  [[nodiscard]] Type promote(Type Plain, std::optional<bool> StatesKind) const;
  Type typeOf(const Symbol &Object, const Declaration &Declared);
  const Record *recordOf(const Symbol &TypeName);
  const Record *commonBlock(const Symbol &Common);
  Entity &entity(const Symbol &Named);
  void findStorage(Entity &Made, const Symbol &Object);
  bool findShape(Entity &Made, const Symbol &Object,
                 const Declaration &Declared);
  const Expr *lengthIn(const parser::IntrinsicTypeSpec &Spec);
  void findLength(Entity &Made, const Symbol &Object,
                  const Declaration &Declared);

  // Expressions.cpp
  Expr &make(ExprKind Kind, parser::CharBlock Source, Exprs Operands = {});
  Expr &integer(std::int64_t Value);
  Expr &binary(ir::Operator Op, const Expr *Left, const Expr *Right);
  Expr &logical(ExprKind Kind, Exprs Operands);
  template <typename T> const Expr *readAny(const T &Wrapped) {
    return &read(unwrap(Wrapped));
  }
  template <typename T> const Expr *readAny(const std::optional<T> &Wrapped) {
    return Wrapped ? readAny(*Wrapped) : nullptr;
  }
  Expr &read(const parser::Expr &Source);
  Expr &read(const parser::Variable &Source);
  Expr &read(const parser::Designator &Source);
  Expr &read(const parser::DataRef &Source);
  Expr &read(const parser::Name &Source);
  Expr &read(const parser::StructureComponent &Source);
  Expr &read(const parser::ArrayElement &Source);
  Expr &read(const parser::LiteralConstant &Source);
  Expr &read(const parser::AcValue &Source);
  Expr &read(const parser::StructureConstructor &Source);
  Expr &read(const parser::Call &Source);
  static void notePassing(const Expr &Given);
  static Entity *ownVariable(const Expr &Given);
  Expr &readForm(const parser::Expr &Source);
  Expr *readMpiName(const Symbol &Named, parser::CharBlock Source);
  void askEachAxis(Expr &Inquiry);
  void findCallee(Expr &Made, const parser::Name &Name);
  void findCallee(Expr &Made, const parser::StructureComponent &Bound);

  // Statements.cpp
  Stmt &add(StmtKind Kind, Exprs Operands = {});
  template <typename T> void begin(const parser::Statement<T> &Next);
  void beginAt(parser::CharBlock Source);
  template <typename Work> Block collect(Work Fill);
  template <typename Work>
  void construct(const std::optional<parser::Name> &Name, bool IsLoop,
                 Work Fill);
  void jumpPerhaps(parser::Label Target);
  void leave(const std::optional<parser::Name> &Name, bool Cycles);
  void readBody(const parser::Block &All, std::optional<parser::Label> End);
  void read(const parser::Block &All);
  void read(const parser::ExecutableConstruct &Next);
  void read(const parser::ActionStmt &Next);
  void read(const parser::AssignmentStmt &Next);
  void read(const parser::PointerAssignmentStmt &Next);
  void read(const parser::CallStmt &Next);
  void read(const parser::AllocateStmt &Next);
  void read(const parser::StopStmt &Next);
  void read(const parser::IfConstruct &Next);
  void read(const parser::DoConstruct &Next);
  void read(const parser::CaseConstruct &Next);
  void read(const parser::AssociateConstruct &Next);
  void read(const parser::BlockConstruct &Next);
  void read(const parser::ForallStmt &Next);
  void wrap(Block &Body, StmtKind Kind, Exprs Operands);
  void wrapInLoops(Block &Body, const parser::ConcurrentHeader &Header);
  void readJump(const parser::ActionStmt &Next);
  void readMemory(const parser::ActionStmt &Next);
  void readTransfer(const parser::ActionStmt &Next);
  const Expr *matches(const Expr &Selector, const parser::CaseValueRange &Case);
  template <typename T> void readSelect(const T &Next);
  template <typename T> void readMasked(const T &Next);
  template <typename T> void readItems(const std::list<T> &Items);
  template <typename T> void readSpecifiers(const std::list<T> &All);
  template <typename T> const Expr *readObject(const T &Object);

  semantics::SemanticsContext &Context;
  evaluate::ExpressionAnalyzer Analyzer;
  Locator &Locate;
  Tree &Into;

  llvm::DenseMap<const Symbol *, Entity *> Entities;
  llvm::DenseMap<const Symbol *, const Record *> Records;
  llvm::DenseMap<const Scope *, Procedure *> Procedures;
  llvm::DenseMap<const Symbol *, const ExternalProcedure *> Externals;
  std::map<const Symbol *, Declaration> Declarations;
  std::map<const Scope *, MpiNames> Visible;
  /// The scopes in which a name may come from an absent module or include file.
  llvm::DenseSet<const Scope *> OpenScopes;

  ParsedFile *File = nullptr;
  Procedure *Current = nullptr;
  Block *Statements = nullptr;
  ir::Range Here;
  std::vector<Construct> Constructs;
  bool IsAttached = false;
  /// Generated labels are above every label that a program can write.
  std::int64_t NextLabel = 100000;
};

/// Whether the module that declares it is one of the compiler's own.
bool isFromCompiler(const semantics::Symbol &Named);

} // namespace mpitidy::fortran

#endif
