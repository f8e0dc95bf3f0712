// How checks read and write source text without knowing its language.

#ifndef MPITIDY_LIB_IR_SYNTAX_H
#define MPITIDY_LIB_IR_SYNTAX_H

#include "lib/ir/Node.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace mpitidy::ir {

/// Edits that belong together. Empty if the change cannot be spelled.
using Edits = std::vector<Edit>;

class Syntax {
public:
  virtual ~Syntax() = default;

  /// The text as written, or empty if it is not one stretch of one file.
  [[nodiscard]] virtual std::string text(Range Where) const = 0;
  /// False inside a macro's body or a system header, and for a macro argument
  /// that is expanded more than once in different roles.
  [[nodiscard]] virtual bool canEdit(Range Where) const = 0;
  /// Equal for all positions that are shown at one place in one file, and
  /// ordered as the source is.
  [[nodiscard]] virtual Position shownAt(Position At) const = 0;
  /// Nothing for a position that is in no file of the user's or the system's.
  [[nodiscard]] virtual std::optional<Location> locate(Position At) const = 0;
  /// `line 40`, or `halo.h:40` if that is another file than the one of `From`.
  [[nodiscard]] std::string line(Position At, Position From) const;

  // A language overrides those of the following that it can spell. The others
  // give nothing, and a check then offers no edit. `At` is where the text will
  // stand.

  /// The text of `Value`, in parentheses unless it binds tighter than any
  /// binary operator. Empty as for `text`.
  [[nodiscard]] virtual std::string operand(const Node & /*Value*/) const {
    return {};
  }
  /// `Then` if `Left` equals `Right`, or `Else`. Both arms are buffers or
  /// `MPI_IN_PLACE`.
  [[nodiscard]] virtual std::string chooseBuffer(llvm::StringRef /*Left*/,
                                                 llvm::StringRef /*Right*/,
                                                 llvm::StringRef /*Then*/,
                                                 llvm::StringRef /*Else*/,
                                                 Position /*At*/) const {
    return {};
  }
  /// The text of `Element`, an `Index`, with another index; or empty.
  [[nodiscard]] virtual std::string withIndex(const Node & /*Element*/,
                                              llvm::StringRef /*Index*/) const {
    return {};
  }
  /// The size in bytes of the type or the variable with this name.
  [[nodiscard]] virtual std::string sizeOf(llvm::StringRef /*Name*/,
                                           Position /*At*/) const {
    return {};
  }
  /// The name of `Ty` if it can be written at `At`, or empty.
  [[nodiscard]] virtual std::string typeName(const Type & /*Ty*/,
                                             Position /*At*/) const {
    return {};
  }

  /// Replaces `Value` with the offset of `Member` in `Record`, and includes
  /// the header that this needs.
  [[nodiscard]] virtual Edits useOffsetOf(const Node & /*Value*/,
                                          const Type & /*Record*/,
                                          const Field & /*Member*/) const {
    return {};
  }
  /// Turns `Address`, the address of a pointer, list or smart pointer of type
  /// `Holder`, into the address of the elements that it holds.
  [[nodiscard]] virtual Edits useElements(const Node & /*Address*/,
                                          const Type & /*Holder*/) const {
    return {};
  }
  /// Turns a `ListReserve` into a resize.
  [[nodiscard]] virtual Edits useResize(const Node & /*Reserve*/) const {
    return {};
  }
  /// Turns an `InclusiveScan` into an exclusive one that starts at 0.
  [[nodiscard]] virtual Edits useExclusiveScan(const Node & /*Scan*/) const {
    return {};
  }
  /// Follows `Constructor`, an MPI call that is a statement in a block and
  /// whose last argument receives a datatype, with statements that give that
  /// datatype the extent of `Record` and free the original.
  [[nodiscard]] virtual Edits resizeAfter(const Node & /*Constructor*/,
                                          const Type & /*Record*/) const {
    return {};
  }
  /// Follows `Statement`, an MPI call that stands in a block, with a call of
  /// `Procedure` on the handle that the argument `Address` points to.
  [[nodiscard]] virtual Edits callAfter(const Node & /*Statement*/,
                                        llvm::StringRef /*Procedure*/,
                                        const Node & /*Address*/) const {
    return {};
  }

  /// A message about the code at `Where`, with the names that the language has
  /// for those of MPI's C binding.
  [[nodiscard]] virtual std::string reword(llvm::StringRef Message,
                                           Range /*Where*/) const {
    return Message.str();
  }
  /// Does the job of `chooseBuffer` for `Buffer`, an argument of `Call`, with
  /// two calls.
  [[nodiscard]] virtual Edits
  chooseCall(const Node & /*Call*/, const Node & /*Buffer*/,
             llvm::StringRef /*Left*/, llvm::StringRef /*Right*/,
             llvm::StringRef /*Then*/, llvm::StringRef /*Else*/) const {
    return {};
  }
  /// The subscript of the first element of the array with this name; nothing
  /// if it is not always the same.
  [[nodiscard]] virtual std::optional<std::int64_t>
  lowerBound(llvm::StringRef /*Array*/, Position /*At*/) const {
    return 0;
  }
  /// The first five arguments of the `MPI_Type_create_subarray` that describes
  /// a `Pack`; empty if there is none.
  [[nodiscard]] virtual std::string subarrayOf(const Node & /*Pack*/) const {
    return "";
  }
  /// Turns a `Pack` into a contiguous copy of its view.
  [[nodiscard]] virtual Edits useCopy(const Node & /*Pack*/) const {
    return {};
  }
  /// Makes the compiler expect `Buffer` to change while MPI has it. It is one
  /// of those that will be `Marked`.
  [[nodiscard]] virtual Edits
  markAsynchronous(const Variable & /*Buffer*/,
                   llvm::ArrayRef<const Variable *> /*Marked*/) const {
    return {};
  }
};

} // namespace mpitidy::ir

#endif
