// One of mpi4py's buffer specifications, as arguments of the C binding.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_MODELS_BUFFERS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_MODELS_BUFFERS_H

#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/tables/Methods.h"
#include "lib/frontend/python/values/Lists.h"

namespace mpitidy::frontend::python {

/// The arguments of the C binding that describe one buffer.
struct Message {
  Code Address = nullptr;
  Code Count = nullptr;
  Code Displacements = nullptr;
  Code Datatype = nullptr;
  /// The elements of the buffer, if they are certain.
  const Dtype *Held = nullptr;
  /// The datatype as the program gives it; `None` if mpi4py infers it.
  Value Stated;
};

/// A buffer specification, taken apart. What is left out is `None`.
struct Specification {
  Value Buffer;
  Value Count = Value::of(Kind::None);
  Value Displacement = Value::of(Kind::None);
  Value Datatype = Value::of(Kind::None);
};

/// Calls a procedure whose other arguments are all outputs, and returns the
/// last of those.
Code queryHandle(Emitter &Emit, StringRef Procedure, const Value &Handle);
/// An argument that is an array of integers or handles, such as the counts.
Code arrayOperand(Emitter &Emit, const Value &Given, const Sequence &All);
/// The address of an array. `Whole` is the specification that `Buffer` is, or
/// is part of.
Code bufferOperand(Lowering &L, const Value &Buffer, const Value &Whole);
/// Nothing if it cannot be told which item is what. `IsVector` says that the
/// call takes a count for each peer.
std::optional<Specification>
parseSpecification(Environment &Env, const Value &Given, bool IsVector);
/// The extent of a datatype, in bytes.
Code extentOf(Emitter &Emit, const Value &Datatype);
/// How many processes a collective has a block for.
Code countPeers(Emitter &Emit, const Value &Comm);
/// Works out the address, the count and the datatype as mpi4py does.
Message describeBuffer(Lowering &L, const Value &Given,
                       const mpi::Transfer &Rule, const Value &Comm);
/// The name of the value's class, if that certainly is no buffer; otherwise
/// empty.
StringRef classWithoutBuffer(Environment &Env, const Value &Given,
                             bool MayBeSpecification = true);
/// Describes such a value as a container that is passed in place of its
/// elements, which the checks report.
Message describeRefused(Environment &Env, const Value &Given);

} // namespace mpitidy::frontend::python

#endif
