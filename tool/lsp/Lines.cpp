#include "tool/lsp/Lines.h"

#include "tool/support/Escaping.h"

#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace mpitidy::tool {

Lines::Lines(StringRef Text) : Text(Text) {
  for (auto [Offset, Byte] : enumerate(Text))
    if (Byte == '\n' ||
        (Byte == '\r' && !Text.substr(Offset).starts_with("\r\n")))
      Starts.push_back(Offset + 1);
}

StringRef Lines::line(int Number) const {
  return Text.slice(Starts[Number], Text.find_first_of("\r\n", Starts[Number]));
}

lsp::Position Lines::position(size_t Offset) const {
  const int Line =
      static_cast<int>(upper_bound(Starts, Offset) - Starts.begin()) - 1;
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(
      validUtf8(line(Line).take_front(Offset - Starts[Line])), Units);
  return {Line, static_cast<int>(Units.size())};
}

} // namespace mpitidy::tool
