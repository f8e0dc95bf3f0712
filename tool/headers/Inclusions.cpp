#include "tool/headers/Inclusions.h"

#include "lib/ir/storage/Archive.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

class InclusionArchive : public ir::Archive<InclusionArchive> {
public:
  using Archive::transfer;

  explicit InclusionArchive(raw_ostream &Out) : Archive(Out) {}
  explicit InclusionArchive(StringRef Bytes) : Archive(Bytes) {}

  void transfer(IncludedFile &Each) {
    auto &[Meaning, End, Tokens, IsMovable, Name] = Each;
    (*this)(Meaning, End, Tokens, IsMovable, Name);
  }
  void transfer(Inclusions &Found) { (*this)(Found.All, Found.Essence); }
};

} // namespace

std::string encode(const Inclusions &Found) {
  return ir::toBytes<InclusionArchive>(Found);
}

Inclusions decodeInclusions(StringRef Bytes) {
  return ir::fromBytes<InclusionArchive, Inclusions>(Bytes).value_or(
      Inclusions());
}

} // namespace mpitidy::tool
