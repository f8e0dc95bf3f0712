#include "lib/link/LinkedSyntax.h"

namespace mpitidy::link {

using ir::Edits;
using ir::Node;
using ir::Position;
using ir::Range;
using llvm::StringRef;

namespace {

class LinkedSyntax : public ir::Syntax {
public:
  explicit LinkedSyntax(const std::deque<Part> &Parts) : Parts(Parts) {}

  [[nodiscard]] std::string text(Range Where) const override {
    return isInOnePart(Where) ? at(Where.Begin).text(localTo(Where)) : "";
  }
  [[nodiscard]] bool canEdit(Range Where) const override {
    return isInOnePart(Where) && at(Where.Begin).canEdit(localTo(Where));
  }
  [[nodiscard]] Position shownAt(Position At) const override {
    return Parts[partOf(At)].linked(at(At).shownAt(localTo(At)));
  }
  [[nodiscard]] std::optional<ir::Location> locate(Position At) const override {
    return at(At).locate(localTo(At));
  }
  [[nodiscard]] std::string chooseBuffer(StringRef Left, StringRef Right,
                                         StringRef Then, StringRef Else,
                                         Position At) const override {
    return at(At).chooseBuffer(Left, Right, Then, Else, localTo(At));
  }
  [[nodiscard]] std::string sizeOf(StringRef Name, Position At) const override {
    return at(At).sizeOf(Name, localTo(At));
  }
  [[nodiscard]] std::string reword(StringRef Message,
                                   Range Where) const override {
    return at(Where.Begin).reword(Message, localTo(Where));
  }
  [[nodiscard]] std::optional<std::int64_t>
  lowerBound(StringRef Array, Position At) const override {
    return at(At).lowerBound(Array, localTo(At));
  }

  [[nodiscard]] std::string operand(const Node &Value) const override {
    return ask(Value.Where.Begin, &Syntax::operand, Value);
  }
  [[nodiscard]] std::string withIndex(const Node &Element,
                                      StringRef Index) const override {
    return ask(Element.Where.Begin, &Syntax::withIndex, Element, Index);
  }
  [[nodiscard]] std::string typeName(const ir::Type &Ty,
                                     Position At) const override {
    return ask(At, &Syntax::typeName, Ty, localTo(At));
  }
  [[nodiscard]] std::string subarrayOf(const Node &Pack) const override {
    return ask(Pack.Where.Begin, &Syntax::subarrayOf, Pack);
  }
  [[nodiscard]] Edits useOffsetOf(const Node &Value, const ir::Type &Record,
                                  const ir::Field &Member) const override {
    return ask(Value.Where.Begin, &Syntax::useOffsetOf, Value, Record, Member);
  }
  [[nodiscard]] Edits useElements(const Node &Address,
                                  const ir::Type &Holder) const override {
    return ask(Address.Where.Begin, &Syntax::useElements, Address, Holder);
  }
  [[nodiscard]] Edits useResize(const Node &Reserve) const override {
    return ask(Reserve.Where.Begin, &Syntax::useResize, Reserve);
  }
  [[nodiscard]] Edits useExclusiveScan(const Node &Scan) const override {
    return ask(Scan.Where.Begin, &Syntax::useExclusiveScan, Scan);
  }
  [[nodiscard]] Edits resizeAfter(const Node &Constructor,
                                  const ir::Type &Record) const override {
    return ask(Constructor.Where.Begin, &Syntax::resizeAfter, Constructor,
               Record);
  }
  [[nodiscard]] Edits callAfter(const Node &Statement, StringRef Procedure,
                                const Node &Address) const override {
    return ask(Statement.Where.Begin, &Syntax::callAfter, Statement, Procedure,
               Address);
  }
  [[nodiscard]] Edits chooseCall(const Node &Call, const Node &Buffer,
                                 StringRef Left, StringRef Right,
                                 StringRef Then,
                                 StringRef Else) const override {
    return ask(Call.Where.Begin, &Syntax::chooseCall, Call, Buffer, Left, Right,
               Then, Else);
  }
  [[nodiscard]] Edits useCopy(const Node &Pack) const override {
    return ask(Pack.Where.Begin, &Syntax::useCopy, Pack);
  }
  [[nodiscard]] Edits
  markAsynchronous(const ir::Variable &Buffer,
                   llvm::ArrayRef<const ir::Variable *> Marked) const override {
    const Part &In = Parts[partOf(Buffer.Where.Begin)];
    llvm::SmallVector<const ir::Variable *> Own;
    for (const ir::Variable *Each : Marked)
      if (const ir::Variable *Original = In.originalOf(*Each))
        Own.push_back(Original);
    return ask(Buffer.Where.Begin, &Syntax::markAsynchronous, Buffer, Own);
  }

private:
  static bool isInOnePart(Range Where) {
    return partOf(Where.Begin) == partOf(Where.End);
  }
  [[nodiscard]] const Syntax &at(Position At) const {
    return *Parts[partOf(At)].Source.module().Syntax;
  }

  /// Null if the part's syntax cannot know the argument.
  template <typename T>
  static const T *originalIn(const Part &In, const T &Argument) {
    if constexpr (llvm::is_one_of<T, Node, ir::Type, ir::Variable>::value)
      return In.originalOf(Argument);
    else
      return &Argument;
  }

  /// Puts a question to the part that holds `At`, in that part's terms.
  template <typename Result, typename... Formal, typename... Given>
  Result ask(Position At, Result (Syntax::*Question)(Formal...) const,
             const Given &...Arguments) const {
    const Part &In = Parts[partOf(At)];
    if (!(originalIn(In, Arguments) && ...))
      return {};
    Result Answer = (at(At).*Question)(*originalIn(In, Arguments)...);
    if constexpr (std::is_same_v<Result, Edits>)
      for (ir::Edit &Each : Answer)
        Each.Where = In.linked(Each.Where);
    return Answer;
  }

  const std::deque<Part> &Parts;
};

} // namespace

std::unique_ptr<ir::Syntax> makeLinkedSyntax(const std::deque<Part> &Parts) {
  return std::make_unique<LinkedSyntax>(Parts);
}

} // namespace mpitidy::link
