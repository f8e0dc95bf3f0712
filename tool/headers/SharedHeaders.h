// Parses C and C++ units after the headers that they share.
//
// Most of the time that a unit takes goes into its headers. The parser's state
// is shared by forking, so nothing is written or read back.

#ifndef MPITIDY_TOOL_HEADERS_SHAREDHEADERS_H
#define MPITIDY_TOOL_HEADERS_SHAREDHEADERS_H

#include "lib/ir/Module.h"
#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/headers/HeaderPlan.h"
#include "tool/results/TaskResult.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

class SharedHeaders : private Checkpoints {
public:
  struct User {
    const Unit *Source = nullptr;
    Inclusions Scanned;
  };
  /// Is given the user's number, its module, and what its parse has noted.
  using Indexer =
      llvm::function_ref<TaskResult(size_t, ir::Module &, LintResult)>;

  /// The disk must stay the same.
  SharedHeaders(std::vector<User> All, const OverlaidFiles &Disk,
                Indexer Index);
  ~SharedHeaders() override;

  /// A route for each user, in the order that shares most.
  [[nodiscard]] llvm::ArrayRef<HeaderPlan::Route> routes() const {
    return Plan.Routes;
  }
  /// Returns nothing if the unit must be parsed whole: it has errors, or the
  /// order of its headers matters. `Inputs` is null in all calls or in none.
  std::optional<TaskResult> index(const HeaderPlan::Route &Way,
                                  InputLog *Inputs);
  using Checkpoints::close;

private:
  struct Progress;

  bool take(Step Next, size_t Task) override;
  bool suits(size_t Task) override;
  std::string finish(size_t Task) override;

  std::vector<User> Users;
  const OverlaidFiles &Disk;
  Indexer Index;
  HeaderPlan Plan;
  bool LogsInputs = false;
  /// Null until this process has taken a step.
  std::unique_ptr<Progress> SoFar;
};

} // namespace mpitidy::tool

#endif
