#include "lib/mpi/ConstantValues.h"

namespace mpitidy::mpi {

constexpr ConstantValue Values[] = {
#include "lib/mpi/ConstantValues.def"
};

llvm::ArrayRef<ConstantValue> constantValues() { return Values; }

std::optional<std::int64_t> findConstantValue(llvm::StringRef Name) {
  for (const ConstantValue &Each : Values)
    if (Each.Name == Name)
      return Each.Value;
  return std::nullopt;
}

} // namespace mpitidy::mpi
