#include "lib/engine/memory/Memory.h"
#include "lib/engine/memory/Layout.h"

#include <gtest/gtest.h>

namespace mpitidy::engine {
namespace {

using ir::TypeKind;

class MemoryTest : public testing::Test {
protected:
  MemoryTest() {
    Heap.Now.Live = true;
    Record.Fields = {{"n", &Int, 0},
                     {"data", &Pointer, 8},
                     {"table", &Table, 16},
                     {"last", &Int, 32}};
  }

  Value make(const ir::Type &Element, std::int64_t Count) {
    Object &Made = Heap.create(Object::Kind::Heap, &Element);
    Heap.begin(Made, Count * Element.Size, Cell::of(Value::uninitialized()));
    return Value::pointer(&Made, 0, &Element);
  }
  void set(const Value &To, const Integer &Number) {
    Heap.store(To, Value::integer(Number), Int, nullptr);
  }
  std::optional<std::int64_t> get(const Value &From) {
    return Heap.load(From, Int).constant();
  }

  ir::Type Int{TypeKind::Integer, "int", "int", 4, true};
  ir::Type Char{TypeKind::Integer, "char", "char", 1, true};
  ir::Type Pointer{.Kind = TypeKind::Pointer,
                   .Name = "int *",
                   .CanonicalName = "int *",
                   .Size = 8,
                   .Element = &Int};
  ir::Type Table{.Kind = TypeKind::Array,
                 .Name = "int[4]",
                 .CanonicalName = "int[4]",
                 .Size = 16,
                 .Element = &Int,
                 .Length = 4};
  ir::Type Record{TypeKind::Record, "grid", "grid", 40};
  Symbols Algebra;
  Memory Heap{Algebra};
};

TEST_F(MemoryTest, TellsWrittenFromUninitializedFromMissing) {
  Value Array = make(Int, 2);
  set(Array, 7);
  EXPECT_EQ(get(Array), 7);
  EXPECT_TRUE(Heap.load(Array.movedBy(4), Int).is(Value::Kind::Uninitialized));
  EXPECT_FALSE(Heap.isInvalid(Array.movedBy(4), 4));
  EXPECT_TRUE(Heap.isInvalid(Array.movedBy(8), 4));
}

TEST_F(MemoryTest, WritingPartOfAValueLosesIt) {
  Value Array = make(Int, 3);
  Heap.fill(Array, 12, Cell::of(Value::integer(7), 4));
  set(Array, 1);
  Heap.store(Array.movedBy(9), Value::integer(1), Char, nullptr);
  EXPECT_EQ(get(Array), 1);
  EXPECT_EQ(get(Array.movedBy(8)), std::nullopt);
}

TEST_F(MemoryTest, AnUnknownIndexStaysInItsMember) {
  Value Grid = make(Record, 1);
  set(Grid, 1);
  set(Grid.movedBy(20), 2);
  set(Grid.movedBy(32), 3);
  set(Value::pointer(Grid.Target, Heap.Algebra.fresh() * 4 + 16, &Int), 9);
  EXPECT_EQ(get(Grid), 1);
  EXPECT_EQ(get(Grid.movedBy(20)), std::nullopt);
  EXPECT_EQ(get(Grid.movedBy(32)), 3);
}

TEST_F(MemoryTest, UnknownBytesReadTheSameThroughACopy) {
  Value From = Heap.fresh(Pointer);
  Value To = make(Int, 4);
  Heap.copy(To.movedBy(8), From, 8);
  EXPECT_EQ(Heap.load(To.movedBy(12), Int).number(),
            Heap.load(From.movedBy(4), Int).number());
}

TEST_F(MemoryTest, CodeOutOfViewChangesOnlyWhatItReaches) {
  Value Grid = make(Record, 1);
  Value Behind = make(Int, 1);
  Value Private = make(Int, 1);
  Heap.store(Grid.movedBy(8), Behind, Pointer, nullptr);
  for (const Value &Each : {Grid, Behind, Private})
    set(Each, 5);
  Heap.escape(Grid, /*ReadOnly=*/true);
  Heap.forgetEscaped();
  EXPECT_EQ(get(Grid), 5);
  EXPECT_EQ(get(Behind), std::nullopt);
  EXPECT_EQ(get(Private), 5);
}

TEST_F(MemoryTest, AJoinKeepsWhatAgreesAndThePointerBesideNull) {
  Value Grid = make(Record, 1);
  set(Grid, 1);
  set(Grid.movedBy(32), 2);
  Heap.store(Grid.movedBy(8), Value::pointer(nullptr), Pointer, nullptr);
  State Other = Heap.Now;
  Value Data = make(Int, 3);
  Heap.store(Grid.movedBy(8), Data, Pointer, nullptr);
  set(Grid, 4);
  Heap.join(std::move(Other));
  EXPECT_EQ(get(Grid), std::nullopt);
  EXPECT_EQ(get(Grid.movedBy(32)), 2);
  Value Joined = Heap.load(Grid.movedBy(8), Pointer);
  EXPECT_EQ(Joined.Target, Data.Target);
  EXPECT_TRUE(Joined.MaybeNull);
}

TEST_F(MemoryTest, WideningReachesAFixedPoint) {
  Value Counter = make(Int, 1);
  set(Counter, 0);
  State Head = Heap.Now;
  LoopVersions Versions;
  auto Iterate = [&] {
    Heap.Now = Head;
    set(Counter, Heap.load(Counter, Int).number() + 1);
    return Heap.widen(Head, Versions);
  };
  EXPECT_TRUE(Iterate());
  EXPECT_FALSE(Iterate());
}

TEST_F(MemoryTest, FindsMembersAndPadding) {
  EXPECT_EQ(leafAt(Record, 5).Ty, nullptr);
  Leaf Entry = leafAt(Record, 22);
  EXPECT_EQ(Entry.Path, "table");
  EXPECT_EQ(Entry.Begin, 20);
  EXPECT_EQ(Entry.RunEnd, 32);
}

} // namespace
} // namespace mpitidy::engine
