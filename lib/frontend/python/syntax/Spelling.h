// The text of a unit's files, and how edits and messages are spelled for it.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_SYNTAX_SPELLING_H
#define MPITIDY_LIB_FRONTEND_PYTHON_SYNTAX_SPELLING_H

#include "lib/frontend/Frontend.h"
#include "lib/frontend/LineTable.h"
#include "lib/frontend/python/parser/Tree.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MemoryBuffer.h"

#include <deque>

namespace mpitidy::frontend::python {

/// The positions of the file that is checked come first, and those of the
/// modules that it uses follow. Only that file is edited, since the other
/// importers of a module are not in view.
class SourceText : public SourceMap {
public:
  using Buffer = std::shared_ptr<const llvm::MemoryBuffer>;

  SourceText(llvm::StringRef Path, Buffer Bytes) {
    add(Path, std::move(Bytes));
  }

  /// Keeps a file for as long as this object lives.
  File keep(llvm::StringRef Path, Buffer Bytes);
  /// Gives a file positions, and returns the one before its first.
  ir::Position add(llvm::StringRef Path, Buffer Bytes);

  /// The file that is checked.
  [[nodiscard]] File file() const { return Parts.front().Text; }
  [[nodiscard]] bool isEditable(ir::Range Where) const {
    return Where && &partAt(Where.Begin) == &Parts.front();
  }
  [[nodiscard]] llvm::StringRef text(ir::Range Where) const;
  [[nodiscard]] std::optional<Span> locate(ir::Range Where) const override;
  std::vector<Replacement> spell(const ir::Edits &Fix) override;

  /// How the whole file names the module `mpi4py.MPI`; empty if it does not.
  std::string MpiName;

private:
  friend class Spelling;

  struct Part {
    File Text;
    ir::Position Base = 0;
    LineTable Lines{Text.Bytes};
  };

  [[nodiscard]] const Part &partAt(ir::Position At) const;
  [[nodiscard]] ir::Edits complete(const ir::Edits &Fix) const;

  // Checks write their fixes for the C binding. These say, by where an edit
  // begins, what mpi4py needs instead or besides.

  /// The other datatypes of the reductions that a datatype is given to.
  llvm::DenseMap<ir::Position, std::vector<ir::Range>> Twins;
  /// The name of a reduction's other datatype, where mpi4py infers that.
  llvm::DenseMap<ir::Position, llvm::StringRef> Inferred;
  /// The edits that turn a `Sendrecv` into a `Sendrecv_replace`.
  llvm::DenseMap<ir::Position, ir::Edits> Exchanges;
  std::deque<std::pair<std::string, Buffer>> Kept;
  std::vector<Part> Parts;
};

class Spelling : public ir::Syntax {
public:
  explicit Spelling(SourceText &Source) : Source(Source) {}

  /// The source that a fix for a node needs, besides the node's own: for an MPI
  /// call its simple statement, for a `Pack` the expression of its view, and
  /// for an `InclusiveScan` the name of its counts.
  llvm::DenseMap<const ir::Node *, ir::Range> FixRanges;
  /// The variables whose names mean them throughout their function's source.
  llvm::DenseSet<const ir::Variable *> Nameable;

  /// The datatype at `Edited` must stay the same as another.
  void noteTwin(ir::Range Edited, ir::Range Other);
  void noteInferred(ir::Range Edited, llvm::StringRef Other);
  /// Returns where this call of `Sendrecv` names it, if it can be rewritten.
  ir::Range noteExchange(const Tree &Call);

  [[nodiscard]] std::string text(ir::Range Where) const override;
  [[nodiscard]] bool canEdit(ir::Range Where) const override;
  [[nodiscard]] ir::Position shownAt(ir::Position At) const override {
    return At;
  }
  [[nodiscard]] std::optional<ir::Location>
  locate(ir::Position At) const override;
  [[nodiscard]] std::string operand(const ir::Node &Value) const override;
  [[nodiscard]] std::string chooseBuffer(llvm::StringRef Left,
                                         llvm::StringRef Right,
                                         llvm::StringRef Then,
                                         llvm::StringRef Else,
                                         ir::Position At) const override;
  [[nodiscard]] ir::Edits callAfter(const ir::Node &Statement,
                                    llvm::StringRef Procedure,
                                    const ir::Node &Address) const override;
  [[nodiscard]] ir::Edits useExclusiveScan(const ir::Node &Scan) const override;
  [[nodiscard]] ir::Edits useCopy(const ir::Node &Pack) const override;
  [[nodiscard]] std::string reword(llvm::StringRef Message,
                                   ir::Range Where) const override;

private:
  [[nodiscard]] ir::Edits callOnNextLine(const ir::Node &Statement,
                                         llvm::StringRef Procedure,
                                         const ir::Node &Address) const;

  SourceText &Source;
};

} // namespace mpitidy::frontend::python

#endif
