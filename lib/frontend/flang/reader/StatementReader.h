// Reads executable statements and constructs.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_STATEMENTREADER_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_STATEMENTREADER_H

#include "lib/frontend/flang/reader/ExpressionReader.h"

namespace mpitidy::fortran {

/// Reduces Fortran's statements to the few kinds that the tree has.
class StatementReader {
public:
  StatementReader(ReaderContext &Shared, DeclarationReader &Declarations,
                  EntityReader &Entities, ExpressionReader &Expressions)
      : Shared(Shared), Declarations(Declarations), Entities(Entities),
        Expressions(Expressions) {}

  /// Fills the body of the current procedure. `End` is the label of its `end`
  /// statement.
  void readBody(const parser::Block &All, std::optional<parser::Label> End);

private:
  using Symbol = semantics::Symbol;
  using Scope = semantics::Scope;

  /// A construct that `exit` or `cycle` may name, with the labels to jump to.
  struct Construct {
    parser::CharBlock Name;
    bool IsLoop = false;
    std::int64_t Exit = 0;
    std::int64_t Cycle = 0;
  };

  Stmt &add(StmtKind Kind, Exprs Operands = {});
  template <typename T> void begin(const parser::Statement<T> &Next);
  void beginAt(parser::CharBlock Source);
  template <typename Work> Block collect(Work Fill);
  template <typename Work>
  void construct(const std::optional<parser::Name> &Name, bool IsLoop,
                 Work Fill);
  void jumpPerhaps(parser::Label Target);
  void leave(const std::optional<parser::Name> &Name, bool Cycles);

  PlacedDirective place(const char *At, const Directive &Text);
  Exprs readItem(llvm::StringRef Item, bool IsValue, const Scope &Around);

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

  ReaderContext &Shared;
  DeclarationReader &Declarations;
  EntityReader &Entities;
  ExpressionReader &Expressions;

  /// The block that new statements are added to.
  Block *Statements = nullptr;
  ir::Range Here;
  std::vector<Construct> Constructs;
  bool IsAttached = false;
  /// Generated labels are above every label that a program can write.
  std::int64_t NextLabel = 100000;
};

} // namespace mpitidy::fortran

#endif
