// Lists, tuples and dictionaries. Their items are known one by one as long as
// their number is. Any other list is a dynamic one, of numbers or handles.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_VALUES_LISTS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_VALUES_LISTS_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// Scalars side by side in memory.
struct Sequence {
  Code Data = nullptr;
  Code Length = nullptr;
  const ir::Type *Element = nullptr;
  /// The type of each item, as a value without code.
  Value ItemType;
};

/// A dictionary of the keyword arguments.
Value dictionaryOf(Environment &Env, const Arguments &Given);
/// The `Items` of a dynamic list that can hold all of these: one value without
/// code, or none if there are no items.
std::vector<Value> itemTypeOf(ArrayRef<Value> Items);
/// The contents of a new dynamic list, whose items are not yet set.
Value newDynamicList(Emitter &Emit, Code Length, std::vector<Value> ItemType);
/// The token that a dynamic list keeps for an item. The item escapes if the
/// list loses its kind.
Code storedToken(Environment &Env, const Value &Item, const Value &ItemType);
/// Copies a tuple into a new dynamic list, and returns the contents of that.
Value toDynamicList(Environment &Env, const Value &Items,
                    std::vector<Value> ItemType);
/// `Range[Index]`.
Value rangeItem(Emitter &Emit, const Value &Range, Code Index);
/// The items in memory, if they are scalars. They are a copy, unless the value
/// is a dynamic list or an array.
std::optional<Sequence> sequenceOf(Environment &Env, const Value &Whole);
/// Loads one item.
Value itemOf(Emitter &Emit, const Sequence &All, Code Index);
/// Copies the items to memory of another element type.
void copyItems(Emitter &Emit, const Sequence &From, Code To,
               const ir::Type *Element);
/// `len(Whole)`, or null if it is not known.
Code lengthOf(Environment &Env, const Value &Whole);
/// The position that an index selects. A negative one counts from the end.
Code fromEnd(Emitter &Emit, const Value &Index, Code Length);
/// The first index, the count and the step that a slice selects, if they are
/// known.
std::optional<std::array<Code, 3>>
boundsOfSlice(Emitter &Emit, const Value &Slice, Code Length);
/// `Whole[Index]`.
Value listItem(Environment &Env, const Value &Whole, const Value &Index);
/// `Whole[Slice]`.
Value sliceList(Environment &Env, const Value &Whole, const Value &Slice);
/// `List[Index] = New`, for a dictionary too.
void setListItem(Environment &Env, const Value &List, const Value &Index,
                 const Value &New);
/// `List.append(Item)`.
void appendItem(Environment &Env, const Value &List, const Value &Item);
/// Calls a container's method that has no model.
Value callUnmodelledMethod(Environment &Env, const Value &Whole,
                           ArrayRef<Value> Given, bool OnlyReads);
/// `List.extend(More)`.
Value extendList(Environment &Env, const Value &List, const Value &More);
/// `list(Iterable)`.
Value listFrom(Environment &Env, const Value &Iterable);
/// `+` and `*` on lists and tuples; nothing for other operators or operands.
Maybe combineLists(Environment &Env, StringRef Op, const Value &Left,
                   const Value &Right);

} // namespace mpitidy::frontend::python

#endif
