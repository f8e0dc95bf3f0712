#include "tool/support/Escaping.h"

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mpitidy::tool {

std::string printable(StringRef Text) {
  SmallString<128> Escaped;
  clang::EscapeStringForDiagnostic(Text, Escaped);
  // Clang leaves tabs and line ends as they are.
  std::string Line;
  for (char Byte : Escaped)
    if (isSpace(Byte) && Byte != ' ')
      Line += "<U+00" + toHex(StringRef(&Byte, 1)) + ">";
    else
      Line += Byte;
  return Line;
}

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string percentEncoded(StringRef Text,
                           function_ref<bool(char)> IsReserved) {
  std::string Encoded;
  for (char Byte : Text)
    if (IsReserved(Byte))
      Encoded += "%" + toHex(StringRef(&Byte, 1));
    else
      Encoded += Byte;
  return Encoded;
}

} // namespace mpitidy::tool
