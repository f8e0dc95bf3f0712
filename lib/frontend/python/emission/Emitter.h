// Writes the IR of a draft. It knows nothing of Python's values.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_EMITTER_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_EMITTER_H

#include "lib/frontend/python/emission/Draft.h"
#include "lib/frontend/python/emission/Unit.h"
#include "lib/mpi/Constant.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::frontend::python {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;
using llvm::ArrayRef;
using llvm::function_ref;
using llvm::StringRef;
using mpi::HandleKind;

/// An IR expression. It is computed wherever a statement uses it.
using Code = const ir::Node *;

/// A builder with a current function and a current block.
class Emitter : public ir::Builder {
public:
  Emitter(Unit &File, Draft &Drafted);

  // These add a statement to the current block.

  void add(Code Next) { Out->Operands.push_back(Next); }
  void addStore(Code Address, Code New, const ir::Type *Ty) {
    add(store(Address, New, Ty));
  }
  ir::Node *addBuiltin(Builtin Does, ArrayRef<Code> Given,
                       const ir::Type *Element = nullptr);
  /// `IsGuessed` says that only a name shows the object to be a handle.
  Code callMpi(StringRef Procedure, ArrayRef<Code> Given,
               bool IsGuessed = false);
  /// A call that mpi4py makes and the source does not spell.
  void implyMpi(StringRef Procedure, ArrayRef<Code> Given);
  /// Calls code out of view, which may communicate.
  void callUnknown();
  /// Loops from 0 up to `Limit`. The body must not change the environment.
  void forEachIndex(Code Limit, function_ref<void(Code)> Body);
  /// Null if the current block is empty.
  [[nodiscard]] Code lastStatement() const {
    return Out->Operands.empty() ? nullptr : Out->Operands.back();
  }

  // These change where statements go, for the duration of `Fill`.

  /// Returns a new block with the statements, which is not yet added anywhere.
  ir::Node *blockOf(function_ref<void()> Fill);
  void extend(ir::Node *Block, function_ref<void()> Fill);
  /// `Block` is one of the root's, whichever function is current.
  void extendRoot(ir::Node *Block, function_ref<void()> Fill);
  /// Adds a call of `Callee`, and fills its body.
  void callNew(ir::Function &Callee, function_ref<void()> Fill);

  // A temporary is written at one place, unless it is a phi.

  ir::Variable *temporary(const ir::Type *Ty) { return local(Ty); }
  /// A temporary whose life begins here, for MPI to write.
  ir::Variable *declare(const ir::Type *Ty);
  Code read(const ir::Variable *Var);
  void write(const ir::Variable *Var, Code New);
  /// Computes the value into a new temporary, and returns a read of that.
  Code copy(Code Computed, const ir::Type *Ty, StringRef Name = "");
  /// Computes the value here. The result can be used any number of times.
  Code hold(Code Computed);
  /// Allocates here, and returns a read of the address.
  Code allocate(Code Bytes, const ir::Type *Element);
  /// Marks an argument that mpi4py works out, so that no fix changes it.
  Code implied(Code Computed);

  // These only make expressions, and fold literals.

  ir::Node *block() { return action(NodeKind::Block); }
  Code literal(std::int64_t Number);
  /// An MPI constant that the source does not spell.
  Code constant(StringRef Name);
  using Builder::unknown;
  Code unknown() { return unknown(Types.Index); }
  /// An unknown value that `--trace` blames on `Origin`, or on the current
  /// position if that is null.
  Code unknownFrom(const Tree *Origin, const ir::Type *Ty);
  /// An unknown number that is the same at every rank, and every time.
  Code pure(StringRef Name, ArrayRef<Code> Given = {});
  /// A number that the user chooses, and gives to every rank.
  Code input(StringRef Name, ArrayRef<Code> From);
  Code apply(Operator Op, Code Left, Code Right);
  Code negate(Code Test);
  Code select(Code Test, Code Then, Code Else);
  /// The address of an element.
  Code element(Code First, Code Index, const ir::Type *Element);
  std::int64_t newLabel() { return ++Labels; }

  [[nodiscard]] const ir::Function &function() const { return *Current; }
  [[nodiscard]] bool isInRoot() const { return Current == &Drafted.Root; }
  /// Whether statements go into the root, outside all branches and loops.
  [[nodiscard]] bool isUnconditional() const {
    return Out == Drafted.Root.Body;
  }
  [[nodiscard]] std::size_t nodeCount() const {
    return Drafted.Arena.NodeArena.size();
  }
  /// Counts the calls so far that may communicate.
  [[nodiscard]] unsigned communications() const { return Communications; }
  [[nodiscard]] unsigned unknownCalls() const { return UnknownCalls; }

  Unit &File;
  PythonTypes &Types;
  Draft &Drafted;
  /// The simple statement being lowered, if all of it runs; otherwise null.
  const Tree *Statement = nullptr;

private:
  ir::Function *Current = &Drafted.Root;
  ir::Node *Out = block();
  /// The call in the root that has led to the current function.
  ir::Range OutermostCall;
  std::int64_t Labels = 0;
  unsigned Communications = 0;
  unsigned UnknownCalls = 0;
};

} // namespace mpitidy::frontend::python

#endif
