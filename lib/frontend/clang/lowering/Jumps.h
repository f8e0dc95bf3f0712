// Numbers the labels of a function, and lowers the jumps to them.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_JUMPS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_JUMPS_H

#include "lib/frontend/clang/lowering/Body.h"

#include "llvm/ADT/MapVector.h"

namespace mpitidy::frontend {

class JumpLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Where `break` or `continue` leads.
  struct Exit {
    std::int64_t Label = 0;
    /// The number of scopes that are open at the label.
    std::size_t Depth = 0;
    bool IsUsed = false;
  };

  /// A new exit, whose label the caller places in the current scope.
  Exit newExit();
  /// These make `To` the target until their result goes away.
  [[nodiscard]] llvm::SaveAndRestore<Exit *> breakTo(Exit &To) {
    return {Break, &To};
  }
  [[nodiscard]] llvm::SaveAndRestore<Exit *> continueTo(Exit &To) {
    return {Continue, &To};
  }

  /// The `Label` node of a labelled statement or a `case`.
  ir::Node *labelOf(const clang::Stmt *Marked);
  /// Puts that node in `Out`, unless it has been placed already.
  void place(const clang::Stmt *Marked, Steps &Out);
  /// The value of `&&Label`.
  ir::Node *labelAddress(const clang::LabelDecl *Label);

  void lowerBreak(Steps &Out) { leave(Break, Out); }
  void lowerContinue(Steps &Out) { leave(Continue, Out); }
  void lowerGoto(const clang::LabelDecl *To, Steps &Out);
  /// `Address` yields the `labelAddress` of the target.
  void lowerComputedGoto(llvm::function_ref<ir::Node *()> Address, Steps &Out);
  /// Appends to a function's body the labels that its jumps still need.
  void finish(Steps &Out);

private:
  void leave(Exit *To, Steps &Out);
  void dispatch(Steps &Out);

  Exit *Break = nullptr;
  Exit *Continue = nullptr;
  llvm::MapVector<const clang::Stmt *, ir::Node *> Labels;
  llvm::DenseSet<const clang::Stmt *> PlacedLabels;
  std::int64_t LabelCount = 0;
  /// Each computed jump stores its target in `Target`, and goes to `Label`.
  struct {
    const ir::Variable *Target = nullptr;
    std::int64_t Label = 0;
  } Dispatch;
};

} // namespace mpitidy::frontend

#endif
