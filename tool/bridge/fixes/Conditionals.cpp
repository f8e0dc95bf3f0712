#include "tool/bridge/fixes/Conditionals.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace mpitidy::tool {

using Kind = RawToken::Kind;

/// `defined(A)` and `A` are taken for one test, and `!A` for its opposite.
static Conditions::value_type normalize(ArrayRef<RawToken> Test, bool Holds) {
  SmallVector<StringRef> Parts;
  for (const RawToken &Each : Test)
    if (!is_contained({"defined", "(", ")"}, Each.Text.str()))
      Parts.push_back(Each.Text);
  if (Parts.size() == 2 && Parts[0] == "!")
    return {Parts[1].str(), !Holds};
  if (Parts.size() == 1)
    return {Parts[0].str(), Holds};
  std::string Whole;
  for (const RawToken &Each : Test)
    Whole += Each.Text;
  return {Whole, Holds};
}

/// The conditions that hold if the test does: each operand of a plain
/// conjunction, or else the whole test.
static Conditions conjuncts(ArrayRef<RawToken> Test) {
  auto Is = [](StringRef Text) {
    return [Text](const RawToken &Each) { return Each.Text == Text; };
  };
  if (any_of(Test, Is("||")))
    return {normalize(Test, true)};
  Conditions All;
  for (ArrayRef<RawToken> Rest = Test; !Rest.empty();) {
    ArrayRef<RawToken> First = Rest.take_until(Is("&&"));
    if (count_if(First, Is("(")) != count_if(First, Is(")")))
      return {normalize(Test, true)};
    All.insert(normalize(First, true));
    Rest = Rest.drop_front(std::min(First.size() + 1, Rest.size()));
  }
  return All;
}

/// Whether the conditional is an include guard: an `#ifndef X` that is followed
/// by `#define X`.
static bool isGuard(const Conditions &Holds, ArrayRef<RawToken> Rest) {
  SmallVector<RawToken> Next;
  for (const RawToken &Each : Rest) {
    if (Each.is(Kind::End) && !Next.empty())
      break;
    if (!Each.is(Kind::Comment) && !Each.is(Kind::End))
      Next.push_back(Each);
    if (!Next.empty() && !Next[0].is(Kind::Directive))
      return false;
  }
  if (Next.size() < 3 || Next[1].Text != "define" ||
      Holds != Conditions{{Next[2].Text.str(), false}} ||
      (Next.size() > 3 && Next[3].Text != "1"))
    return false;
  // `#ifndef N`, `#define N 1`, `#endif` gives a default.
  auto After = Rest.drop_until([&](const RawToken &Each) {
    return Each.Offset > Next.back().Offset && Each.isWord();
  });
  return After.empty() || After[0].Text != "endif";
}

Conditionals::Step Conditionals::read(ArrayRef<RawToken> Directive,
                                      ArrayRef<RawToken> Rest) {
  StringRef Name = Directive.empty() ? "" : Directive[0].Text;
  bool Opens = Name.starts_with("if");
  if (Opens)
    Open.emplace_back();
  else if (Open.empty() || !(Name.starts_with("el") || Name == "endif"))
    return Step::None;
  if (Name == "endif") {
    Open.pop_back();
    return Step::Closes;
  }
  Group &Own = Open.back();
  Own.Passed.merge(Own.Fails);
  Own.Holds.clear();
  Own.Fails.clear();
  if (Name != "else") {
    ArrayRef<RawToken> Test = Directive.drop_front();
    bool IsNegated = Name.ends_with("ndef");
    Own.Holds =
        IsNegated ? Conditions{normalize(Test, false)} : conjuncts(Test);
    Own.Fails = {normalize(Test, IsNegated)};
    if (Opens && isGuard(Own.Holds, Rest))
      Own.Holds.clear();
  }
  return Opens ? Step::Opens : Step::NextArm;
}

Conditions Conditionals::current() const {
  Conditions All;
  for (const Group &Each : Open) {
    All.insert(Each.Passed.begin(), Each.Passed.end());
    All.insert(Each.Holds.begin(), Each.Holds.end());
  }
  All.erase({"1", true});
  All.erase({"0", false});
  return All;
}

bool contradict(const Conditions &Left, const Conditions &Right) {
  return Left.contains({"0", true}) || Left.contains({"1", false}) ||
         any_of(Left, [&](const auto &Each) {
           return Right.contains({Each.first, !Each.second});
         });
}

} // namespace mpitidy::tool
