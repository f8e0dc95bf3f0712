// The type environment: what each variable, attribute and container holds on
// the path that is being lowered.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_VALUES_ENVIRONMENT_H
#define MPITIDY_LIB_FRONTEND_PYTHON_VALUES_ENVIRONMENT_H

#include "lib/frontend/python/values/Escapes.h"
#include "lib/frontend/python/values/Value.h"

namespace mpitidy::frontend::python {

/// An object's number, with the name of a variable, an attribute or `Contents`.
using Slot = std::pair<unsigned, StringRef>;
/// The slot of a list or a dictionary that has its items.
constexpr llvm::StringLiteral Contents = "<contents>";
/// Has the value of a call or a conditional while its paths are joined.
constexpr Slot ResultSlot{0, "<result>"};

/// Something that has slots: a scope, an instance or a container.
struct Object {
  /// For a scope: its code, and the scope around it.
  const Tree *Scope = nullptr;
  unsigned Parent = 0;
  /// For a scope: the module that it is in. The scope of a module has that
  /// module's number.
  unsigned Module = 0;
  /// For an instance.
  const Value *Class = nullptr;
  bool IsList = false;
  /// Code out of view may read and change its slots.
  bool IsOpen = false;
  /// For a scope: a function that was made in it may outlive it.
  bool IsCaptured = false;
};

/// The slots at one point of one path. Equal pointers mean an unchanged value.
struct State {
  std::map<Slot, const Value *> Slots;
  bool Live = true;
};

/// A path that leads to a join.
struct Edge {
  State AtEnd;
  /// The path's last block, which gets its assignments to phis.
  ir::Node *Tail;
};

class Environment {
public:
  explicit Environment(Emitter &Emit);

  /// Returns the number of the new object. Numbers grow with each.
  unsigned create(Object Made);
  Object &object(unsigned Number) { return Objects[Number]; }
  [[nodiscard]] unsigned objectCount() const { return Objects.size(); }
  /// The scope that owns a name, as seen from the scope `From`.
  unsigned scopeOf(StringRef Name, unsigned From);
  [[nodiscard]] bool isModule(unsigned Number) const {
    return Number && Objects[Number].Module == Number;
  }
  [[nodiscard]] bool isImported(unsigned Number) const {
    return Number != HomeModule && isModule(Number);
  }
  /// The module of the code that is being lowered.
  [[nodiscard]] unsigned module() const { return Objects[Scope].Module; }
  [[nodiscard]] NameTable &text() const { return textOf(Scope); }
  [[nodiscard]] NameTable &textOf(unsigned OfScope) const {
    return File.Whole.text(Objects[OfScope].Module);
  }
  /// Whether no other statement can give a scope's variable another value.
  bool isBoundOnce(unsigned Owner, StringRef Name);
  /// How many statements may bind that attribute of an object of the class.
  unsigned storesOf(const Value &Class, StringRef Attribute);

  /// Null if the slot has no value on this path.
  [[nodiscard]] const Value *find(Slot Wanted) const;
  void set(Slot Changed, Value New);
  /// Empties `ResultSlot`, and returns its value or `None`.
  Value takeResult();
  /// Drops the slots of an object, unless a closure may still read them.
  void erase(unsigned Owner);
  /// Drops the containers and instances, from `FirstObject` on, that nothing
  /// refers to. The handles in them are then lost, and joins compare less.
  void collect(unsigned FirstObject);

  /// Computes the value's code here, and gives an unknown object its identity.
  /// The result can be kept, and read more than once.
  Value materialize(Value Lazy);
  /// Returns a copy that lives as long as the environment.
  const Value *keep(Value Kept) {
    return &Values.emplace_back(std::move(Kept));
  }
  /// A new list or dictionary.
  Value container(Kind Is, Value Held);
  /// Anything but a list or a dictionary is its own contents.
  [[nodiscard]] Value contentsOf(const Value &Whole) const;

  /// Does the work at the end of another path.
  void within(Edge &Path, function_ref<void()> Work);

  Emitter &Emit;
  Unit &File;
  PythonTypes &Types;
  OutsideCode Outside{*this, Emit};

  State Now;
  /// The buffers of the results that are `None` away from the root, by the
  /// variable that tells whether they are.
  llvm::DenseMap<const ir::Variable *, Code> RootResults;
  /// The scope of the code that is being lowered.
  unsigned Scope = HomeModule;
  /// How many loops enclose that code, in its callers too.
  unsigned LoopDepth = 0;
  /// Grows with each `set`, so that a fixed point can be recognised.
  unsigned Changes = 0;
  /// The slots that were read while they had no value.
  std::set<Slot> ReadUnbound;

private:
  std::deque<Value> Values;
  std::deque<Object> Objects;
};

} // namespace mpitidy::frontend::python

#endif
