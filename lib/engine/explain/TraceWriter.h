// Prints the traces of all the runs of one function.

#ifndef MPITIDY_LIB_ENGINE_EXPLAIN_TRACEWRITER_H
#define MPITIDY_LIB_ENGINE_EXPLAIN_TRACEWRITER_H

#include "lib/engine/events/Observer.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

#include <deque>

namespace mpitidy::engine {

/// Whether `--trace=Name` means this function. The name may lack qualifiers and
/// template arguments, and case does not matter in Fortran.
bool isNamed(const ir::Module &Unit, const ir::Function &Candidate,
             llvm::StringRef Name);

/// A function has dozens of runs that are nearly alike. The first symbolic run
/// and the first world are printed in full, and the others only where they add
/// something.
class TraceWriter {
public:
  /// Prints the function's heading.
  TraceWriter(const ir::Module &Unit, const ir::Function &Root,
              llvm::raw_ostream &Out);
  TraceWriter(const TraceWriter &) = delete;
  ~TraceWriter() { flushRepeats(); }

  /// Makes the run that is about to begin a traced one.
  void attach(RunPlan &Plan, Symbols &Algebra);
  /// Each prints the runs that have been attached since the last such call.
  void endSymbolicRun(const RunResult &Ended, llvm::StringRef Heading);
  void endWorld(const World &Finished);

  void beginScenario(const Scenario &Choices);
  /// Says that no run has come to this call of the root function.
  void unreached(const ir::Node &Call);
  /// Prints a line that concerns no single run.
  void remark(const llvm::Twine &What);

private:
  enum class Detail : std::uint8_t {
    All,
    /// The entries that have not been printed before.
    New,
    /// The entries that are new in more than their numbers.
    NewShapes,
  };

  [[nodiscard]] std::string select(llvm::ArrayRef<Trace::Entry> Entries,
                                   Detail Wanted, unsigned Indent);
  [[nodiscard]] std::string selectRanks(Detail Wanted, bool IsGiven);
  llvm::raw_ostream &beginSection();
  void flushRepeats();
  void clearRuns();

  const ir::Module &Unit;
  const ir::Function &Root;
  llvm::raw_ostream &Out;
  /// Has no entries, and serves to spell positions and names.
  const Trace Speller;
  /// By rank.
  std::map<int, Trace> Ranks;
  std::deque<Provenance> Origins;
  llvm::StringSet<> Printed;
  llvm::StringSet<> PrintedShapes;
  /// The outcome of the last world that was printed.
  std::vector<std::string> Outcome;
  /// The process counts since then that have added nothing.
  std::vector<std::string> Repeats;
  bool IsFirstScenario = true;
  /// The current scenario has had a world that was not discarded.
  bool HasWorld = false;
};

} // namespace mpitidy::engine

#endif
