// Reads and writes Fortran for the checks.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_SPELLING_H
#define MPITIDY_LIB_FRONTEND_FLANG_SYNTAX_SPELLING_H

#include "lib/frontend/LineTable.h"
#include "lib/frontend/flang/syntax/Lines.h"
#include "lib/ir/Module.h"

#include "llvm/ADT/StringMap.h"

namespace mpitidy::fortran {

class Spelling : public ir::Syntax {
public:
  struct CallSite {
    const Stmt *Statement = nullptr;
    const Expr *Call = nullptr;
    /// Null if it has no error code.
    const Expr *Error = nullptr;
  };

  struct Retyped {
    const Entity *Var = nullptr;
    std::string NewType;
  };

  explicit Spelling(UnitText Text) : Text(std::move(Text)) {}

  // What lowering tells of the source behind the IR.
  void noteVariable(const ir::Variable &Lowered, const Entity &Source);
  void noteArray(const Entity &Array);
  void noteLowerBound(const Entity &Array, std::optional<std::int64_t> Bound);
  void noteSection(const Expr &Section);
  /// A range that cannot be edited, whose text counts the scalars of `Array`.
  ir::Range noteElementCount(const Expr &Array);
  void noteCall(const ir::Node &Lowered, CallSite Source);

  // Repairs of signatures.
  [[nodiscard]] const Dialect &rules() const { return Text.File.Rules; }
  [[nodiscard]] ir::Edits appendArgument(const Expr &Call,
                                         const std::string &Argument) const;
  /// How often the name is written in the range, in any case and outside
  /// comments.
  [[nodiscard]] std::size_t countMentions(ir::Range Where,
                                          llvm::StringRef LowerCase) const;
  /// Whether a statement in the text of `In` declares it for `In` alone.
  [[nodiscard]] bool canRedeclare(const Entity &Var, const Procedure &In) const;
  /// The variables are of one statement, and in its order.
  [[nodiscard]] ir::Edits redeclare(llvm::ArrayRef<Retyped> All) const;

  [[nodiscard]] std::string text(ir::Range Where) const override;
  [[nodiscard]] bool canEdit(ir::Range Where) const override;
  [[nodiscard]] ir::Position shownAt(ir::Position At) const override;
  [[nodiscard]] std::optional<ir::Location>
  locate(ir::Position At) const override;
  [[nodiscard]] std::string operand(const ir::Node &Value) const override;
  [[nodiscard]] std::string withIndex(const ir::Node &Element,
                                      llvm::StringRef Index) const override;
  [[nodiscard]] ir::Edits useOffsetOf(const ir::Node &Value,
                                      const ir::Type &Record,
                                      const ir::Field &Member) const override;
  [[nodiscard]] ir::Edits resizeAfter(const ir::Node &Constructor,
                                      const ir::Type &Record) const override;
  [[nodiscard]] ir::Edits callAfter(const ir::Node &Statement,
                                    llvm::StringRef Procedure,
                                    const ir::Node &Address) const override;
  [[nodiscard]] ir::Edits
  chooseCall(const ir::Node &Call, const ir::Node &Buffer, llvm::StringRef Left,
             llvm::StringRef Right, llvm::StringRef Then,
             llvm::StringRef Else) const override;
  [[nodiscard]] std::optional<std::int64_t>
  lowerBound(llvm::StringRef Array, ir::Position At) const override;
  [[nodiscard]] std::string subarrayOf(const ir::Node &Pack) const override;
  [[nodiscard]] ir::Edits
  markAsynchronous(const ir::Variable &Buffer,
                   llvm::ArrayRef<const ir::Variable *> Marked) const override;

private:
  /// The site of a call that other statements can follow, or null.
  [[nodiscard]] const CallSite *freeStanding(const ir::Node &Call) const;
  /// `call Procedure(Arguments, ierror)` in the manner of `Like`.
  [[nodiscard]] std::string callText(const CallSite &Like,
                                     llvm::StringRef Procedure,
                                     llvm::StringRef Arguments) const;

  UnitText Text;
  mutable std::map<const SourceText *, frontend::LineTable> LineTables;
  std::map<const ir::Variable *, const Entity *> Entities;
  llvm::StringMap<std::optional<std::int64_t>> LowerBounds;
  std::map<ir::Position, const Expr *> Sections;
  std::map<ir::Position, std::string> ElementCounts;
  std::map<const ir::Node *, CallSite> Calls;
};

} // namespace mpitidy::fortran

#endif
