// Lowers a script, or one function with unknown arguments, to the IR.
//
// It follows the code once, keeping a `Value` for each variable, attribute and
// container. Temporaries are written at one place, except where paths meet. A
// call of one of the file's functions gets a copy of it, typed for that call.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_LOWERING_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_LOWERING_H

#include "lib/frontend/python/lowering/Unit.h"
#include "lib/frontend/python/lowering/Value.h"
#include "lib/frontend/python/tables/Methods.h"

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
using Kind = Value::Kind;
using Maybe = std::optional<Value>;

class Lowering {
public:
  explicit Lowering(Unit &File);

  void lowerScript();
  /// The module's own statements, as an import of it runs them.
  void lowerImport();
  void lowerAlone(const Outline::Definition &Defined);

private:
  /// A variable of a scope, an attribute of an object, or its `Contents`.
  using Slot = std::pair<unsigned, StringRef>;
  static constexpr llvm::StringLiteral Contents = "<contents>";
  /// What a call or a conditional yields, while its paths are joined.
  static constexpr Slot Yielded{0, "<result>"};
  static constexpr unsigned ModuleScope = 1;
  /// Stands for the `__name__` of a module that is imported.
  static constexpr llvm::StringLiteral NotMain = "<not __main__>";

  struct State {
    std::map<Slot, const Value *> Slots;
    bool Live = true;
    /// At the head of a loop: the objects from this one on are made in it.
    std::size_t FirstNewObject = 0;
  };
  /// A path that goes on elsewhere, and the block that it ends with.
  struct Arrival {
    State Was;
    ir::Node *Tail;
  };
  struct Object {
    /// For a scope: its code, and the scope around it.
    const Tree *Scope = nullptr;
    unsigned Parent = 0;
    /// For an instance.
    const Value *Class = nullptr;
    bool IsList = false;
    /// Code out of view may read and change its slots.
    bool IsOpen = false;
    /// For a scope: a function that was made in it may outlive it.
    bool IsCaptured = false;
  };
  /// Where `return`, `break` or `continue` leads.
  struct Exit {
    std::int64_t Label = 0;
    /// How many `finally` blocks and `__exit__` methods were pending there.
    std::size_t Cleanups = 0;
    std::vector<Arrival> Arrivals;
  };
  struct Frame {
    const Value *Function = nullptr;
    Exit *Return = nullptr;
    Exit *Break = nullptr;
    Exit *Continue = nullptr;
    std::vector<function_ref<void()>> Cleanups;
    /// The simple statement that is being lowered.
    const Tree *Statement = nullptr;
  };
  /// The temporaries that stand for values which differ where paths meet.
  struct Junction {
    bool IsLoop = false;
    llvm::DenseSet<Code> Merged;
    std::map<std::pair<Code, Code>, Code> ByPair;
  };
  using Copies = std::vector<std::pair<Code, Code>>;
  /// Scalars side by side in memory.
  struct Sequence {
    Code Data = nullptr;
    Code Length = nullptr;
    const ir::Type *Element = nullptr;
    Value Sample;
  };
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
  /// The arguments of an mpi4py method, by the names of the C binding.
  using Bound = std::map<StringRef, Value>;
  struct Iteration;

  // Emission.cpp
  void emit(Code Statement) { Out->Operands.push_back(Statement); }
  ir::Node *block() { return Make->action(NodeKind::Block); }
  ir::Node *blockOf(function_ref<void()> Fill);
  ir::Variable *temporary(const ir::Type *Ty);
  Code read(const ir::Variable *Var);
  void write(const ir::Variable *Var, Code New);
  Code copy(Code Computed, const ir::Type *Ty, StringRef Name = "");
  Code hold(Code Computed);
  Code literal(std::int64_t Number);
  Code unknown(const ir::Type *Ty = nullptr);
  Code pure(StringRef Name, ArrayRef<Code> Given = {});
  Code compute(Operator Op, Code Left, Code Right);
  Code negate(Code Test);
  Code select(Code Test, Code Then, Code Else);
  Code allocate(Code Bytes, const ir::Type *Element);
  Code element(Code First, Code Index, const ir::Type *Element);
  void count(Code Limit, function_ref<void(Code)> Body);
  Code token(const Value &Of);
  Code isNone(const Value &Of);
  Code truth(const Value &Of);

  // Names.cpp
  unsigned create(Object Made);
  [[nodiscard]] const Value *find(Slot Wanted) const;
  void set(Slot Changed, Value New);
  void erase(unsigned Owner);
  void collect(unsigned FirstObject);
  Value settle(Value Loose);
  unsigned scopeOf(StringRef Name, unsigned From);
  Value lookUp(StringRef Name);
  Value recall(StringRef Name);
  Maybe recallArray(const Tree &Made);
  Maybe recallAttribute(const Value &Owner, StringRef Name);
  bool isRepeatable(const Tree &Expression);
  void bind(StringRef Name, Value New);
  Value import(StringRef Path);
  void importAll(StringRef Module);
  Value libraryMember(StringRef Owner, StringRef Name);

  // Escapes.cpp
  void escape(const Value &Lost);
  void escapeCode(const Value &Defined);
  void escapeNames(const Tree &Part, unsigned From);
  void forgetShared();
  void forgetData(unsigned Owner);
  Value callUnseen(ArrayRef<Value> Given);
  Value callHarmless(ArrayRef<Value> Given, bool OnlyReads);
  void clobber();
  Value skip(const Tree &Part);

  // Joins.cpp
  Code merge(Code A, Code B, Junction &At);
  Value widen(const Value &A, const Value &B, Junction &At);
  Value widenArrays(const View &A, const View &B, Junction &At);
  Value widenSlot(Slot Changed, const Value &A, const Value &B, Junction &At);
  Value loosen(const Value &Old, Junction &At);
  bool assignPhi(const Value &Phi, const Value &Source, const Junction &At,
                 Copies *Into);
  void perform(const Copies &All, bool MayOverlap);
  void within(Arrival &Path, function_ref<void()> Work);
  void unifyLists(std::vector<Arrival> &Paths);
  void join(std::vector<Arrival> Paths);
  Value takeYielded();
  Value choose(Code Test, function_ref<Value()> Then,
               function_ref<Value()> Else);

  // Statements.cpp
  void run(const Tree &Statement);
  void runSimple(const Tree &Statement);
  void assign(const Tree &Target, const Value &New);
  void unpack(const Tree &Targets, const Value &Whole);
  void update(const Tree &Statement);
  void runDefinition(const Tree &Definition);
  void runTry(const Tree &Statement);
  void runWith(const Tree &Statement, ArrayRef<Tree> Managers);
  void leave(Exit &To);
  void arrive(Exit &At);
  void stop(const Value *Status);
  void initialize();
  void finalize();

  // Loops.cpp
  void loop(const Tree &Whole, function_ref<Code()> Test,
            function_ref<void()> Body, Code Step, Exit &Break);
  bool fitHead(std::map<Slot, Value> &Phis, const State &Head, Junction &At,
               bool IsLastTry);
  std::map<Slot, Value> carry(const Tree &Whole, const State &Head);
  Iteration iterationOver(const Tree &Iterable);
  Iteration byIndex(const Value &Items, Code Length);
  bool mayUnroll(const Tree &Whole, std::size_t Length);
  Iteration iterationOver(const Value &Iterable);
  void iterate(const Tree &Whole, const Iteration &Over,
               function_ref<void(const Value &)> Body, Exit &Break);
  void runBody(const Tree &Loop, Exit &Break);
  void runExactly(const Tree &Loop, Exit &Break);
  void runOnce(const Tree &Loop);
  void runLoop(const Tree &Statement);
  Value comprehend(const Tree &Expression);
  Value listFrom(const Value &Iterable);

  // Expressions.cpp
  Value evaluate(const Tree &Expression);
  Value evaluateBare(const Tree &Expression);
  Value evaluateItems(const Tree &Display);
  Value spliceList(const Tree &Display);
  Value logical(const Tree &Expression, std::size_t First);
  Code condition(const Tree &Expression);
  Code conjoin(Code Left, bool IsAnd, function_ref<Code()> Right);
  Value attribute(const Value &Owner, StringRef Name);
  void setAttribute(const Value &Owner, StringRef Name, const Value &New);
  Value subscript(const Value &Whole, const Value &Index);
  void setSubscript(const Value &Whole, const Value &Index, const Value &New);

  // Operators.cpp
  Code modulo(Code Left, Code Right);
  Code arithmetic(StringRef Op, Code Left, Code Right, bool AreNatural = false);
  Value binary(StringRef Op, const Value &Left, const Value &Right);
  Value unary(StringRef Op, const Value &Operand);
  static std::optional<Operator> comparisonNamed(StringRef Op);
  Code equal(const Value &Left, const Value &Right);
  Value compare(StringRef Op, const Value &Left, const Value &Right);
  Value compareChain(const Tree &Chain, const Value &Left, std::size_t Link);

  // Lists.cpp
  Value container(Kind Is, Value Held);
  Value dictionaryOf(const Arguments &Given);
  [[nodiscard]] Value contentsOf(const Value &Whole) const;
  static std::vector<Value> sampleOf(ArrayRef<Value> Items);
  Value newRun(Code Length, std::vector<Value> Sample);
  Code store(const Value &Item, const Value &Sample);
  Value toRun(const Value &Items, std::vector<Value> Sample);
  std::optional<Sequence> sequenceOf(const Value &Whole);
  Value itemOf(const Sequence &All, Code Index);
  void copyItems(const Sequence &From, Code To, const ir::Type *Element);
  Code lengthOf(const Value &Whole);
  Code fromEnd(const Value &Index, Code Length);
  std::optional<std::array<Code, 3>> cut(const Value &Slice, Code Length);
  std::optional<std::size_t> placeOf(const Value &Whole, const Value &Index);
  Value listItem(const Value &Whole, const Value &Index);
  Value sliceList(const Value &Whole, const Value &Slice);
  bool admit(const Value &List, ArrayRef<Value> Items);
  void setListItem(const Value &List, const Value &Index, const Value &New);
  void append(const Value &List, const Value &Item);
  Maybe combineLists(StringRef Op, const Value &Left, const Value &Right);
  Value callListMethod(const Value &Whole, StringRef Name,
                       const Arguments &Given);

  // Calls.cpp
  Arguments evaluateArguments(const Tree &Call);
  Value consumeLazily(const Tree &Generator);
  const Tree *methodKeptIn(const Tree &Callee);
  Value call(const Tree &Call);
  Value callMethod(const Value &Owner, StringRef Name, const Arguments &Given);
  Value callValue(const Value &Callee, const Arguments &Given);
  Value callSpecial(const Value &Owner, StringRef Name, const Arguments &Given);
  Value define(const Tree &Definition);
  Maybe findInClass(const Value &Class, StringRef Name, const Value &Self);
  Value evaluateAtDefinition(const Tree &Expression, const Value &Defined);
  Value instantiate(const Value &Class, const Arguments &Given);
  bool matchParameters(const Value &Callee, const Arguments &Given,
                       Bound &Into);
  Value callFunction(const Value &Callee, const Arguments &Given);
  void releaseHandles(const Tree &Definition, std::size_t FirstVariable,
                      ArrayRef<ir::Node *> Tails);

  // Builtins.cpp
  Value callLibrary(StringRef Name, const Arguments &Given);
  Maybe callBuiltin(StringRef Name, const Arguments &Given);
  Maybe total(const Value &Whole);
  Maybe runningSums(const Arguments &Given);
  Code input(StringRef Name, ArrayRef<Code> From);

  // Scalars.cpp
  Maybe round(StringRef Name, const Value &Quotient);
  Maybe wholeNumber(const Value &Real);
  Maybe makeScalar(const Dtype &Type, const Value &From);
  Maybe computeReal(StringRef Name, const Value &From);
  Maybe describeDtype(const Dtype &Type, StringRef Name);
  Maybe testDtype(StringRef Name, ArrayRef<Value> Given);
  Code isInstance(const Value &Object, const Value &Class);

  // Arrays.cpp
  View describe(const Dtype *Type, ArrayRef<Code> Shape);
  View allocateArray(View Described);
  View allocateLike(const View &Model, const Dtype *Type);
  Value aliasOf(const Value &Array);
  void forgetArray(const Value &Array, const Value &Becomes = Value::plain());
  Value arrayAttribute(const Value &Array, StringRef Name);
  Value indexArray(const Value &Array, const Value &Index, bool Loads);
  void fillArray(const View &Whole, const Value &New);
  void readArray(const View &Whole);
  void setArrayItem(const Value &Array, const Value &Index, const Value &New);
  Value computeArray(StringRef Op, const Value &Left, const Value &Right);
  Value reshape(const Value &Array, const Value &Shape);

  // NumPy.cpp
  const Dtype *dtypeOf(const Value &Named);
  Value dtypeValue(const Dtype &Type);
  std::optional<std::vector<Code>> shapeFrom(const Value &Given);
  View describeShaped(const Dtype *Type, const Value &Shape);
  Maybe makeRandom(StringRef Name, const Arguments &Given);
  Maybe makeArray(StringRef Name, const Arguments &Given);
  Value convert(const Value &From, const Value *Named, View::Order Laid);
  Value asArray(StringRef Name, const Arguments &Given);
  Maybe arange(const Arguments &Given);
  Maybe accumulate(const Value &From, const Value *Named);
  Maybe callNumPy(StringRef Name, const Arguments &Given);
  Value callArrayMethod(const Value &Array, StringRef Name,
                        const Arguments &Given);
  Value makeBytes(const Dtype *Type, const Value &From);

  // Assembly.cpp
  Maybe concatenate(ArrayRef<Value> Parts);
  Maybe stack(ArrayRef<Value> Parts, bool KeepsLines);
  Maybe repeat(const Value &Unit, const Value &Times);
  Value multiplyMatrices(const View &Left, const View &Right);
  Maybe assemble(StringRef Name, const Arguments &Given);

  // Records.cpp
  const Dtype *recordOf(const Value &List, bool IsAligned);
  Maybe describeRecord(const ir::Type &Record, StringRef Name);
  Value partOfEach(const Value &Array, StringRef Name);

  // Constants.cpp
  Code constant(StringRef Name);
  Maybe mpiMember(StringRef Name);

  // Messages.cpp
  Code operand(const Value &Given, const ir::Type *Ty);
  Code implied(Code Computed);
  Code arrayOperand(const Value &Given, const Sequence &All);
  Code bufferOperand(const Value &Buffer, const Value &Whole);
  std::optional<Specification> takeApart(const Value &Given, bool IsVector);
  Code extentOf(const Value &Datatype);
  void placeBlocks(const Specification &Parts, Code Entries,
                   function_ref<Code()> CountPeers, Message &Into);
  Code optionalArray(const Value &Given, const std::optional<Sequence> &All);
  Code countPeers(const Value &Comm);
  Message message(const Value &Given, const mpi::Transfer &Rule,
                  const Value &Comm);
  [[nodiscard]] StringRef
  classWithoutBuffer(const Value &Given, bool MayBeSpecification = true) const;
  Message refusedMessage(const Value &Given);
  void describeTransfers(const mpi::Procedure &Called, Bound &Given,
                         const Value &Owner, std::vector<Code> &Operands);
  void reconcile(const mpi::Procedure &Called, const Message &Sent,
                 const Message &Received, std::vector<Code> &Operands);
  void describeTarget(const mpi::Procedure &Called, const Value &Target,
                      std::vector<Code> &Operands);

  // MpiCalls.cpp
  Code emitMpi(StringRef Procedure, ArrayRef<Code> Operands,
               bool IsGuessed = false);
  Code ask(StringRef Procedure, const Value &Handle);
  [[nodiscard]] HandleKind handleKindOf(const Value &Owner,
                                        StringRef Method) const;
  std::optional<Bound> match(const Method &Called, const Arguments &Given);
  Code cellOf(const Value &Handle);
  const ir::Variable *nameRank(const Value &Comm, Bound &Given);
  Value invoke(const Method &Called, const Value &Owner, Bound Given);
  Code statusOperand(const Value *Given, bool AreSeveral);
  Maybe callMpiMethod(const Value &Owner, StringRef Name, Arguments Given);
  Maybe mpiProperty(const Value &Owner, StringRef Name);
  Value callMpiFunction(StringRef Name, const Arguments &Given);
  Value statusField(const Value &Status, StringRef Name,
                    const Value *Datatype = nullptr);

  // Pickles.cpp
  Code leastPickledBytes(const Value &Object, unsigned Depth = 0);
  Value pickles(Code Count);
  Value pickle(const Value &Object, bool HasSize);
  Value pickleEach(const Value &Objects);
  Value roomForPickle(const Method &Called, const Value &Owner,
                      const Value &Buffer);
  Maybe callPickling(const Method &Called, const Value &Owner,
                     const Arguments &Given);

  Unit &File;
  ir::TypeTable &Types;
  Draft Drafted;
  ir::Function &Root = Drafted.Root;
  ir::Builder RootBuilder;
  /// These change inside an inlined call.
  ir::Function *Current = &Root;
  ir::Builder *Make = &RootBuilder;
  Frame Active;
  std::vector<const Tree *> CallStack;

  /// The block that statements are added to.
  ir::Node *Out = nullptr;
  /// Runs before a function that is lowered alone, and computes its globals.
  ir::Node *Prologue = nullptr;
  State Now;
  unsigned Scope = ModuleScope;
  unsigned LoopDepth = 0;
  /// How many copies of the present code unrolled loops make.
  std::size_t Repeats = 1;
  /// A handler awaits the exception with which mpi4py refuses a buffer.
  bool ExpectsRefusal = false;
  std::int64_t Labels = 0;
  /// Grow with each change of a slot, and each call that may communicate.
  unsigned Changes = 0;
  unsigned Communications = 0;
  /// Count the calls out of view, and the buffers of MPI calls.
  unsigned UnseenCalls = 0;
  unsigned KnownBuffers = 0;
  unsigned UnknownBuffers = 0;

  std::deque<Value> Values;
  std::deque<Object> Objects;
  std::map<StringRef, Value> Recalled;
  /// The variables that were read while they had no value.
  std::set<Slot> Missed;
  /// The functions and classes that code out of view may call.
  std::vector<Value> EscapedCode;
  std::set<std::pair<const Tree *, unsigned>> Escaping;
  /// Of the variables that hold handles: those of requests, and those ended.
  llvm::DenseSet<const ir::Variable *> Requests;
  llvm::DenseSet<const ir::Variable *> Released;
  /// The loops that are not worth following from one iteration to the next.
  llvm::DenseSet<const Tree *> BlindLoops;
  bool IntegersHaveEscaped = false;
  bool IsImport = false;
};

/// Either the items, or how many there are and how to get one.
struct Lowering::Iteration {
  std::optional<std::vector<Value>> Items;
  /// Null if it is not known.
  Code Length = nullptr;
  std::function<Value(Code)> At;
};

} // namespace mpitidy::frontend::python

#endif
