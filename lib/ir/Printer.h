// Writes the IR as text, for `--dump-ir` and for tests.

#ifndef MPITIDY_LIB_IR_PRINTER_H
#define MPITIDY_LIB_IR_PRINTER_H

#include "lib/ir/Module.h"

#include "llvm/Support/raw_ostream.h"

namespace mpitidy::ir {

/// Prints the globals, then the functions. A node reads
/// `Kind<detail>(operands)`, an address `&name`, and a temporary `%slot`.
void print(const Module &Unit, llvm::raw_ostream &Out);

} // namespace mpitidy::ir

#endif
