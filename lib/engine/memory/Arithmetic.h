// Operators and conversions on values, with the wrapping of machine types.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_ARITHMETIC_H
#define MPITIDY_LIB_ENGINE_MEMORY_ARITHMETIC_H

#include "lib/engine/memory/Memory.h"

namespace mpitidy::engine {

/// The integer that a value is; a new symbol if it is not one.
Integer toInteger(Memory &Heap, const Value &Of);

/// An integer that is 0 exactly if the value is zero or null.
Integer truthOf(Memory &Heap, const Value &Of);

/// `Operands` is the type of both operands, and `Result` that of the result.
Value applyOperator(Memory &Heap, ir::Operator Op, const Value &Left,
                    const Value &Right, const ir::Type &Operands,
                    const ir::Type &Result);

Value convert(Memory &Heap, const Value &From, const ir::Type &FromType,
              const ir::Type &To);

/// The pointer as one of this type. Memory that had no type takes this one.
Value viewAs(Value Pointer, const ir::Type &PointerType);

} // namespace mpitidy::engine

#endif
