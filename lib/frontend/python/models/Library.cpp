// Sends each use of a library to its model. To model one more function, add its
// name to the function on the right:
//
//   a builtin                       `callBuiltin`, Builtins.cpp
//   a method of a list or a dict    `callListMethod`, Builtins.cpp
//   the standard library            `callStandard`, Standard.cpp
//   a function of NumPy             `callNumPy`, NumPy.cpp
//   a method of an array            `callArrayMethod`, ArrayMethods.cpp
//   a function of `mpi4py.MPI`      `callMpiFunction`, MpiCalls.cpp
//
// A method of an MPI handle needs only a row in tables/Methods.def. A function
// that merely reads its arrays needs only a word in `onlyReads` below.

#include "lib/frontend/python/models/Library.h"

#include "lib/frontend/python/lowering/Imports.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Process.h"
#include "lib/frontend/python/models/ArrayMethods.h"
#include "lib/frontend/python/models/Builtins.h"
#include "lib/frontend/python/models/Constants.h"
#include "lib/frontend/python/models/MpiCalls.h"
#include "lib/frontend/python/models/NumPy.h"
#include "lib/frontend/python/models/Scalars.h"
#include "lib/frontend/python/models/Standard.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

static Value memberOf(Lowering &L, StringRef Owner, StringRef Name) {
  if (Owner == "mpi4py.MPI")
    if (Maybe Found = mpiMember(L.Emit, Name))
      return *Found;
  StringRef Path = L.File.Strings.save(Owner + "." + Name);
  if (Owner == "mpi4py")
    return importLibrary(L, Path);
  if (Path == "numpy.newaxis")
    return Value::of(Kind::None);
  if (Name == "pi")
    return {.Is = Kind::Real, .IsWeak = true};
  return Value::library(Path);
}

/// Whether the function neither changes nor keeps an array that it is given.
static bool onlyReads(StringRef Name) {
  static constexpr StringRef Readers =
      "abs absolute all allclose amax amin any argmax argmin argsort "
      "array_equal "
      "assert_allclose assert_array_equal bincount bool ceil concatenate cos "
      "count_nonzero cumsum diff dot dumps exp float floor format histogram "
      "hstack "
      "int isclose list log max mean min nonzero norm outer print prod repeat "
      "repr "
      "round save savetxt set sin sorted sqrt std str sum tile tuple unique "
      "vstack "
      "where write";
  return Name.starts_with("math.") || Name.starts_with("logging.") ||
         llvm::is_contained(llvm::split(Readers, ' '), Name.rsplit('.').second);
}

/// What is safe to say of a function that has no model.
static Value callUnmodelled(Environment &Env, StringRef Name,
                            const Arguments &Given) {
  auto [Module, Function] = Name.rsplit('.');
  // NumPy's functions take their output as a further argument.
  bool HasOutput =
      Given.named("out") ||
      (Module == "numpy" && Given.Positional.size() > 1 &&
       Given.Positional.back().Elements && Function != "allclose" &&
       Function != "array_equal" && Function != "dot");
  Value Unknown =
      Env.Outside.callHarmless(Given.all(), onlyReads(Name) && !HasOutput);
  const Value *Output =
      Name == "numpy.copyto" ? Given.find(0, "dst") : Given.named("out");
  if (Module == "numpy" && Output && Output->Elements && !Output->Presence &&
      !Given.named("where") && Given.IsComplete)
    fillArray(Env, *Output->Elements, Value::plain());
  Unknown.IsPlain |= Module.starts_with("numpy") || Module == "math";
  return Unknown;
}

/// The functions whose effect is known even if their arguments are not.
static Maybe callVariadic(Lowering &L, StringRef Name, const Arguments &Given) {
  if (Name == "sys.exit" || Name == "builtins.exit" ||
      Name == "builtins.quit" || Name == "os._exit" || Name == "os.abort") {
    Value None = Value::of(Kind::None);
    const Value *Status = Given.Positional.empty() ? &None : Given.find(0);
    if (Name.starts_with("os."))
      abortProgram(L);
    else
      raiseException(L, Status);
    return Value();
  }
  if (llvm::is_contained({"time.time", "time.perf_counter", "time.monotonic",
                          "time.process_time", "timeit.default_timer"},
                         Name))
    return readClock(L.Emit);
  if (Name == "random.random")
    return Value{.Is = Kind::Real, .IsWeak = true};
  if (Name != "builtins.print" && Name != "builtins.str")
    return std::nullopt;
  for (const Value &Each : Given.all())
    if (Each.is(Kind::Array))
      readArray(L.Emit, *Each.Elements);
  return Value::of(Name == "builtins.str" ? Kind::Text : Kind::None);
}

/// Whether the call computes a number from its arguments alone.
static bool isArithmetic(StringRef Name, const Arguments &Given) {
  static constexpr StringRef Functions =
      "abs absolute ceil cos exp fabs float float32 float64 floor log log10 "
      "log2 maximum minimum pow round sin sqrt tan tanh";
  auto [Module, Function] = Name.rsplit('.');
  if (!Given.IsComplete || !Given.Named.empty() || Given.Positional.empty() ||
      !llvm::all_of(Given.Positional, std::mem_fn(&Value::mayBeNumber)))
    return false;
  if (Name == "builtins.min" || Name == "builtins.max")
    return Given.Positional.size() > 1;
  return Module == "math" ||
         ((Module == "builtins" || Module == "numpy") &&
          llvm::is_contained(llvm::split(Functions, ' '), Function));
}

/// Whether the function raises an error if its first argument is `None`.
static bool needsObject(StringRef Name) {
  static constexpr StringRef Functions =
      "builtins.len builtins.sum builtins.min builtins.max builtins.int "
      "builtins.float builtins.sorted numpy.concatenate numpy.hstack "
      "numpy.vstack numpy.sqrt math.sqrt";
  return llvm::is_contained(llvm::split(Functions, ' '), Name);
}

/// Hands the call to the model of its module.
static Value callLibrary(Lowering &L, StringRef Name, const Arguments &Given) {
  if (Name.starts_with("mpi4py.MPI"))
    return callMpiFunction(L, Name.substr(StringRef("mpi4py.MPI.").size()),
                           Given);
  if (needsObject(Name) && !Given.Positional.empty())
    requireObject(L.Env, Given.Positional.front());
  Maybe Result = callVariadic(L, Name, Given);
  if (!Result && Given.IsComplete) {
    auto [Module, Function] = Name.rsplit('.');
    if (Module == "builtins")
      Result = callBuiltin(L, Function, Given);
    else if (Module.starts_with("numpy"))
      Result = callNumPy(L, Name.split('.').second, Given);
    else
      Result = callStandard(L, Name, Given);
  }
  Value Made = Result ? *Result : callUnmodelled(L.Env, Name, Given);
  if (Made.mayBeNumber() && !Made.Number && isArithmetic(Name, Given)) {
    Made.Number = tokenFrom(L.Emit, Given.Positional);
    Made.IsComputed = Made.is(Kind::Unknown);
  }
  return Made;
}

/// Hands the call to the model of the object's class.
static Maybe callLibraryMethod(Lowering &L, const Value &Owner, StringRef Name,
                               const Arguments &Given) {
  if (Given.IsComplete)
    if (Maybe Result = callMpiMethod(L, Owner, Name, Given))
      return Result;
  std::vector<Value> All = Given.all();
  All.push_back(Owner);
  switch (Owner.Is) {
  case Kind::Array:
    return Given.IsComplete ? callArrayMethod(L, Owner, Name, Given)
                            : L.Outside.callHarmless(All, /*OnlyReads=*/false);
  case Kind::List:
  case Kind::Dictionary:
  case Kind::Tuple:
    return callListMethod(L.Env, Owner, Given.IsComplete ? Name : "", Given);
  case Kind::Text:
    L.Outside.callHarmless(All, /*OnlyReads=*/true);
    return Name == "format" || Name == "join" ? Value::of(Kind::Text)
                                              : Value::plain();
  case Kind::Handle:
    return L.Outside.callUnseen(All);
  default:
    return std::nullopt;
  }
}

static Maybe libraryAttribute(Lowering &L, const Value &Owner, StringRef Name) {
  Environment &Env = L.Env;
  switch (Owner.Is) {
  case Kind::Library: {
    const Dtype *Type = dtypeOf(Env, Owner);
    Maybe Found = Type ? describeDtype(Env, *Type, Name) : std::nullopt;
    return Found ? *Found : memberOf(L, *Owner.Name, Name);
  }
  case Kind::Array:
    return arrayAttribute(Env, Owner, Name);
  case Kind::Status:
    return statusField(Env, Owner, Name);
  default:
    return std::nullopt;
  }
}

namespace {

class LibraryModels : public Models {
public:
  Value member(Lowering &L, StringRef Module, StringRef Name) const override {
    return memberOf(L, Module, Name);
  }
  Value callFunction(Lowering &L, StringRef Name,
                     const Arguments &Given) const override {
    return callLibrary(L, Name, Given);
  }
  Maybe callMethod(Lowering &L, const Value &Owner, StringRef Name,
                   const Arguments &Given) const override {
    return callLibraryMethod(L, Owner, Name, Given);
  }
  Maybe attribute(Lowering &L, const Value &Owner,
                  StringRef Name) const override {
    return libraryAttribute(L, Owner, Name);
  }
  Maybe handleProperty(Lowering &L, const Value &Owner,
                       StringRef Name) const override {
    return mpiProperty(L, Owner, Name);
  }
  Value arrayOperator(Lowering &L, StringRef Op, const Value &Left,
                      const Value &Right) const override {
    return computeArray(L.Env, Op, Left, Right);
  }
};

} // namespace

const Models &libraryModels() {
  static const LibraryModels Only;
  return Only;
}

} // namespace mpitidy::frontend::python
