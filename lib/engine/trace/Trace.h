// Collects the lines that `--trace` prints for one run.

#ifndef MPITIDY_LIB_ENGINE_TRACE_TRACE_H
#define MPITIDY_LIB_ENGINE_TRACE_TRACE_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace mpitidy::engine {

/// A loop comes to a node many times. Equal notes are therefore counted and not
/// repeated, and only the first few different ones are kept for each node.
class Trace {
public:
  struct Entry {
    /// Begins with the position.
    std::string Text;
    /// The lines that explain it.
    std::vector<std::string> Details;
    unsigned Times = 1;
    /// The number of later notes at the same node that were not kept.
    unsigned Dropped = 0;
  };

  Trace(const ir::Module &Unit, const ir::Function &Root)
      : Unit(Unit), Root(Root) {}

  /// Says what happened at a node, in one line.
  void note(const ir::Node &At, const llvm::Twine &What,
            llvm::ArrayRef<std::string> Details = {});
  /// Says why something is not followed or not reported. Such a line is always
  /// kept, however many the node has.
  void noteReason(const ir::Node &At, const llvm::Twine &Why);
  [[nodiscard]] llvm::ArrayRef<Entry> entries() const { return Entries; }

  /// `line 40`, or `halo.h:40` outside the file of the root function.
  [[nodiscard]] std::string line(const ir::Node &At) const;
  [[nodiscard]] std::string line(ir::Position At) const;
  /// The source text in quotes; empty if there is none, or if it is long.
  [[nodiscard]] std::string quote(ir::Range Where) const;
  /// The name of a procedure or a constant of the C binding, as the language of
  /// the node has it.
  [[nodiscard]] std::string mpiName(llvm::StringRef Name,
                                    const ir::Node &At) const;

private:
  const ir::Module &Unit;
  const ir::Function &Root;
  std::vector<Entry> Entries;
  /// Indices into `Entries`.
  llvm::StringMap<std::size_t> ByText;
  llvm::DenseMap<const ir::Node *, llvm::SmallVector<std::size_t, 4>> ByNode;
};

} // namespace mpitidy::engine

#endif
