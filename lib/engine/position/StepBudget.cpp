#include "lib/engine/position/StepBudget.h"

#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>

namespace mpitidy::engine {

void StepBudget::ration(std::uint64_t Allowed, llvm::function_ref<void()> Run) {
  llvm::SaveAndRestore Rationed(EconomizeFrom,
                                std::min(EconomizeFrom, Steps + Allowed));
  Run();
}

void StepBudget::probe(llvm::function_ref<void()> Run) {
  if (ProbeSteps > limits::ProbeSteps)
    return;
  llvm::SaveAndRestore Probing(IsProbing, true);
  llvm::SaveAndRestore Rationed(EconomizeFrom,
                                Steps + limits::ProbeSteps - ProbeSteps);
  llvm::SaveAndRestore Spent(IsSpent);
  llvm::SaveAndRestore Before(Steps);
  Run();
  ProbeSteps += Steps - Before.get();
}

} // namespace mpitidy::engine
