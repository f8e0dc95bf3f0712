// Builds random nested datatypes both in MPICH and as type maps, and compares
// their figures and the bytes that they pack.

#include "lib/mpi/Constant.h"
#include "lib/mpi/TypeMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

using namespace mpitidy::mpi;

namespace {

/// One datatype in both forms.
struct Sample {
  MPI_Datatype Handle = MPI_DATATYPE_NULL;
  TypeMap::Ref Map;
  /// How it was made, for the report.
  std::string Recipe;
  /// Its bounds were set, not derived from its data.
  bool HasMarkers = false;
  /// The size of every predefined datatype in it, or 0 if they differ.
  std::int64_t ElementSize = 0;
  /// MPICH departs from the standard in these figures. The others are still
  /// compared, but nothing is built on top of such a datatype.
  bool SkipBounds = false;
  bool SkipTrueBounds = false;
};

struct Basic {
  llvm::StringRef Name;
  MPI_Datatype Handle;
};

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  Sample any(int Depth);
  /// Frees the derived datatypes made so far.
  void release();
  [[nodiscard]] bool madeNegativeExtent() const { return MadeNegativeExtent; }

private:
  // The standard's distributions give other numbers in each C++ library.
  int between(int Low, int High) {
    return Low + static_cast<int>(Random() % (High - Low + 1));
  }
  /// Now and then 0.
  int count() { return between(0, 11) == 0 ? 0 : between(1, 3); }
  Sample member(int Depth);

  Sample predefined();
  Sample contiguous(const Sample &Old);
  Sample vector(const Sample &Old, bool InBytes);
  Sample indexed(const Sample &Old, bool InBytes, bool OneLength);
  Sample structure(int Depth);
  Sample marked(const Sample &Old);
  Sample resized(const Sample &Old);
  Sample subarray(const Sample &Old);
  Sample distributed(const Sample &Old);
  Sample derived(int Depth);

  std::mt19937 Random;
  std::vector<MPI_Datatype> Made;
  bool MadeNegativeExtent = false;
};

} // namespace

#define BASIC(NAME) {#NAME, NAME}
constexpr Basic Basics[] = {
    BASIC(MPI_BYTE),
    BASIC(MPI_PACKED),
    BASIC(MPI_AINT),
    BASIC(MPI_OFFSET),
    BASIC(MPI_COUNT),
    BASIC(MPI_CHAR),
    BASIC(MPI_WCHAR),
    BASIC(MPI_SHORT),
    BASIC(MPI_INT),
    BASIC(MPI_LONG),
    BASIC(MPI_LONG_LONG_INT),
    BASIC(MPI_UNSIGNED),
    BASIC(MPI_INT16_T),
    BASIC(MPI_UINT64_T),
    BASIC(MPI_FLOAT),
    BASIC(MPI_DOUBLE),
    BASIC(MPI_LONG_DOUBLE),
    BASIC(MPI_C_BOOL),
    BASIC(MPI_C_COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX),
    BASIC(MPI_CXX_BOOL),
    BASIC(MPI_CXX_DOUBLE_COMPLEX),
    BASIC(MPI_INTEGER),
    BASIC(MPI_LOGICAL),
    BASIC(MPI_REAL8),
    BASIC(MPI_COMPLEX),
    BASIC(MPI_2INT),
    BASIC(MPI_SHORT_INT),
    BASIC(MPI_LONG_INT),
    BASIC(MPI_FLOAT_INT),
    BASIC(MPI_DOUBLE_INT),
    BASIC(MPI_LONG_DOUBLE_INT),
    BASIC(MPI_2REAL),
    BASIC(MPI_2DOUBLE_PRECISION),
};
#undef BASIC

static Sample sampleOf(const Basic &Datatype) {
  const Constant &Ours = *findConstant(Datatype.Name);
  return {.Handle = Datatype.Handle,
          .Map = TypeMap::predefined(Ours),
          .Recipe = Datatype.Name.str(),
          .ElementSize = Ours.Size};
}

template <typename Number>
static std::string list(const std::vector<Number> &Numbers) {
  return llvm::formatv("[{0}]", llvm::iterator_range(Numbers));
}

Sample Generator::predefined() {
  return sampleOf(Basics[Random() % std::size(Basics)]);
}

Sample Generator::contiguous(const Sample &Old) {
  Sample New = Old;
  const int Count = count();
  MPI_Type_contiguous(Count, Old.Handle, &New.Handle);
  New.Map = TypeMap::strided(1, Count, 0, Old.Map);
  New.Recipe = llvm::formatv("contiguous({0}, {1})", Count, Old.Recipe);
  return New;
}

Sample Generator::vector(const Sample &Old, bool InBytes) {
  Sample New = Old;
  const int Count = count();
  const int Length = count();
  const int Stride = InBytes ? between(-40, 60) : between(-4, 5);
  if (InBytes)
    MPI_Type_create_hvector(Count, Length, Stride, Old.Handle, &New.Handle);
  else
    MPI_Type_vector(Count, Length, Stride, Old.Handle, &New.Handle);
  New.Map = TypeMap::strided(
      Count, Length, Stride * (InBytes ? 1 : Old.Map->extent()), Old.Map);
  New.Recipe =
      llvm::formatv("{0}vector({1}, {2}, {3}, {4})", InBytes ? "h" : "", Count,
                    Length, Stride, Old.Recipe);
  return New;
}

Sample Generator::indexed(const Sample &Old, bool InBytes, bool OneLength) {
  Sample New = Old;
  const int Count = count();
  const int Length = count();
  std::vector<int> Lengths;
  std::vector<int> Places;
  std::vector<TypeMap::Block> Blocks;
  for (int I = 0; I < Count; ++I) {
    Lengths.push_back(OneLength ? Length : count());
    Places.push_back(InBytes ? between(-40, 60) : between(-4, 8));
    Blocks.push_back(
        {Places[I] * (InBytes ? 1 : Old.Map->extent()), Lengths[I], Old.Map});
  }
  const std::vector<MPI_Aint> Bytes(Places.begin(), Places.end());
  if (InBytes && OneLength)
    MPI_Type_create_hindexed_block(Count, Length, Bytes.data(), Old.Handle,
                                   &New.Handle);
  else if (InBytes)
    MPI_Type_create_hindexed(Count, Lengths.data(), Bytes.data(), Old.Handle,
                             &New.Handle);
  else if (OneLength)
    MPI_Type_create_indexed_block(Count, Length, Places.data(), Old.Handle,
                                  &New.Handle);
  else
    MPI_Type_indexed(Count, Lengths.data(), Places.data(), Old.Handle,
                     &New.Handle);
  New.Map = TypeMap::indexed(Blocks);
  New.Recipe = llvm::formatv("{0}indexed{1}({2}, {3}, {4})", InBytes ? "h" : "",
                             OneLength ? "_block" : "", list(Lengths),
                             list(Places), Old.Recipe);
  return New;
}

static Sample structOf(const std::vector<int> &Lengths,
                       const std::vector<MPI_Aint> &Places,
                       const std::vector<Sample> &Members) {
  Sample New;
  std::vector<MPI_Datatype> Handles;
  std::vector<TypeMap::Block> Blocks;
  std::vector<std::string> Recipes;
  for (const auto &[Length, Place, Member] :
       llvm::zip_equal(Lengths, Places, Members)) {
    Handles.push_back(Member.Handle);
    Blocks.push_back({Place, Length, Member.Map});
    Recipes.push_back(Member.Recipe);
  }
  MPI_Type_create_struct(static_cast<int>(Members.size()), Lengths.data(),
                         Places.data(), Handles.data(), &New.Handle);
  New.Map = TypeMap::structure(Blocks);
  New.Recipe = llvm::formatv("struct({0}, {1}, {2})", list(Lengths),
                             list(Places), list(Recipes));
  return New;
}

static std::int64_t alignmentOf(const TypeMap &Map) {
  std::int64_t Alignment = 1;
  Map.forEachRun(0, [&](const TypeMap::Run &Run) {
    Alignment = std::max(Alignment, Run.Basic->Alignment);
    return true;
  });
  return Alignment;
}

Sample Generator::structure(int Depth) {
  std::vector<int> Lengths;
  std::vector<MPI_Aint> Places;
  std::vector<Sample> Members;
  for (int Left = count(); Left > 0; --Left) {
    Lengths.push_back(count());
    Places.push_back(between(-40, 60));
    Members.push_back(member(Depth));
  }
  Sample New = structOf(Lengths, Places, Members);

  std::vector<TypeMap::Block> Blocks;
  bool HasPlainMember = false;
  for (const auto &[Length, Place, Member] :
       llvm::zip_equal(Lengths, Places, Members)) {
    if (Length == 0)
      continue;
    const bool IsAlike =
        Blocks.empty() || New.ElementSize == Member.ElementSize;
    New.ElementSize = IsAlike ? Member.ElementSize : 0;
    (Member.HasMarkers ? New.HasMarkers : HasPlainMember) = true;
    Blocks.push_back({Place, Length, Member.Map});
  }
  if (New.HasMarkers)
    // MPICH forgets a member's markers: the other members move the bounds, and
    // the extent is padded.
    New.SkipBounds =
        HasPlainMember || New.Map->extent() % alignmentOf(*New.Map) != 0;
  else if (New.ElementSize != 0 || Blocks.size() == 1)
    // It does not pad a struct whose members are all alike.
    New.SkipBounds = New.Map->extent() != TypeMap::indexed(Blocks)->extent();
  return New;
}

Sample Generator::marked(const Sample &Old) {
  const int Lower = between(-20, 20);
  Sample New = structOf(
      {1, 1, 1}, {Lower, 0, Lower + between(0, 60)},
      {sampleOf({"MPI_LB", MPI_LB}), Old, sampleOf({"MPI_UB", MPI_UB})});
  New.HasMarkers = true;
  New.ElementSize = Old.ElementSize;
  // MPICH lets the outer markers override the inner ones.
  New.SkipBounds = Old.HasMarkers;
  return New;
}

Sample Generator::resized(const Sample &Old) {
  Sample New{.HasMarkers = true, .ElementSize = Old.ElementSize};
  const int Lower = between(-20, 20);
  const int Extent = between(-20, 60);
  MadeNegativeExtent |= Extent < 0;
  MPI_Type_create_resized(Old.Handle, Lower, Extent, &New.Handle);
  New.Map = TypeMap::resized(Old.Map, Lower, Extent);
  New.Recipe =
      llvm::formatv("resized({0}, {1}, {2})", Old.Recipe, Lower, Extent);
  return New;
}

Sample Generator::subarray(const Sample &Old) {
  Sample New{.HasMarkers = true, .ElementSize = Old.ElementSize};
  const int Count = between(1, 3);
  const bool IsC = between(0, 1);
  std::vector<int> Sizes;
  std::vector<int> SubSizes;
  std::vector<int> Starts;
  std::vector<TypeMap::SubarrayDimension> Dimensions;
  for (int I = 0; I < Count; ++I) {
    Sizes.push_back(between(1, 4));
    SubSizes.push_back(between(1, Sizes[I]));
    Starts.push_back(between(0, Sizes[I] - SubSizes[I]));
    Dimensions.push_back({Sizes[I], SubSizes[I], Starts[I]});
  }
  MPI_Type_create_subarray(Count, Sizes.data(), SubSizes.data(), Starts.data(),
                           IsC ? MPI_ORDER_C : MPI_ORDER_FORTRAN, Old.Handle,
                           &New.Handle);
  New.Map = TypeMap::subarray(
      Dimensions, IsC ? Meaning::OrderC : Meaning::OrderFortran, Old.Map);
  New.Recipe =
      llvm::formatv("subarray({0}, {1}, {2}, {3}, {4})", list(Sizes),
                    list(SubSizes), list(Starts), IsC ? "C" : "F", Old.Recipe);
  return New;
}

Sample Generator::distributed(const Sample &Old) {
  Sample New{.HasMarkers = true, .ElementSize = Old.ElementSize};
  const int Count = between(1, 3);
  const bool IsC = between(0, 1);
  int Processes = 1;
  std::vector<int> Sizes;
  std::vector<int> Kinds;
  std::vector<int> Arguments;
  std::vector<int> Grid;
  std::vector<TypeMap::DistributedDimension> Dimensions;
  for (int I = 0; I < Count; ++I) {
    TypeMap::DistributedDimension Along{.Size = between(1, 11 - 2 * Count)};
    int Kind = MPI_DISTRIBUTE_NONE;
    if (const int Choice = between(0, 4)) {
      const bool IsBlock = Choice <= 2;
      Kind = IsBlock ? MPI_DISTRIBUTE_BLOCK : MPI_DISTRIBUTE_CYCLIC;
      Along.Distribution =
          IsBlock ? Meaning::DistributeBlock : Meaning::DistributeCyclic;
      Along.Processes = between(1, 3);
      const auto Least = IsBlock ? (Along.Size - 1) / Along.Processes + 1 : 1;
      Along.BlockSize = between(0, 1) ? 0 : Least + between(0, 2);
    }
    Dimensions.push_back(Along);
    Sizes.push_back(static_cast<int>(Along.Size));
    Kinds.push_back(Kind);
    Arguments.push_back(Along.BlockSize ? static_cast<int>(Along.BlockSize)
                                        : MPI_DISTRIBUTE_DFLT_DARG);
    Grid.push_back(static_cast<int>(Along.Processes));
    Processes *= Grid.back();
  }
  const int Rank = between(0, Processes - 1);
  int Rest = Rank;
  for (const auto &Along : llvm::reverse(Dimensions)) {
    // If a cyclic share is less than one block, MPICH counts the whole blocks
    // that it lacks as data at offset 0.
    const std::int64_t Coordinate = Rest % Along.Processes;
    New.SkipTrueBounds |= Along.Distribution == Meaning::DistributeCyclic &&
                          (Coordinate + 1) * Along.BlockSize > Along.Size;
    Rest /= static_cast<int>(Along.Processes);
  }
  MPI_Type_create_darray(Processes, Rank, Count, Sizes.data(), Kinds.data(),
                         Arguments.data(), Grid.data(),
                         IsC ? MPI_ORDER_C : MPI_ORDER_FORTRAN, Old.Handle,
                         &New.Handle);
  New.Map = TypeMap::distributed(
      Dimensions, Rank, IsC ? Meaning::OrderC : Meaning::OrderFortran, Old.Map);
  New.Recipe = llvm::formatv("darray({0}, {1}, {2}, {3}, {4}, {5}, {6})", Rank,
                             list(Sizes), list(Kinds), list(Arguments),
                             list(Grid), IsC ? "C" : "F", Old.Recipe);
  return New;
}

/// A datatype to build another from.
Sample Generator::member(int Depth) {
  while (true) {
    // MPICH lets a member that has no entries move the bounds.
    Sample Candidate = any(between(0, Depth - 1));
    if (Candidate.Map->size() != 0 && !Candidate.SkipBounds &&
        !Candidate.SkipTrueBounds)
      return Candidate;
  }
}

Sample Generator::derived(int Depth) {
  const int Choice = between(0, 13);
  if (Choice >= 11)
    return structure(Depth);
  const Sample Old = member(Depth);
  switch (Choice) {
  case 0:
    return contiguous(Old);
  case 1:
  case 2:
    return vector(Old, Choice == 2);
  case 3:
  case 4:
  case 5:
  case 6:
    return indexed(Old, Choice >= 5, Choice % 2 == 0);
  case 7:
    return resized(Old);
  case 8:
    return subarray(Old);
  case 9:
    return distributed(Old);
  default:
    return marked(Old);
  }
}

Sample Generator::any(int Depth) {
  if (Depth == 0)
    return predefined();
  Sample New = derived(Depth);
  Made.push_back(New.Handle);
  return New;
}

void Generator::release() {
  for (MPI_Datatype &Handle : Made)
    MPI_Type_free(&Handle);
  Made.clear();
  MadeNegativeExtent = false;
}

static bool haveSameFigures(const Sample &Both) {
  std::array<MPI_Count, 5> Theirs{};
  auto &[Size, Lower, Extent, TrueLower, TrueExtent] = Theirs;
  MPI_Type_size_x(Both.Handle, &Size);
  MPI_Type_get_extent_x(Both.Handle, &Lower, &Extent);
  MPI_Type_get_true_extent_x(Both.Handle, &TrueLower, &TrueExtent);

  const TypeMap &Map = *Both.Map;
  // MPICH spans the places where an empty datatype's data would have been.
  const bool IsEmpty = Size == 0;
  if (Both.SkipBounds || (IsEmpty && Map.extent() == 0)) {
    Lower = Map.lowerBound();
    Extent = Map.extent();
  }
  if (Both.SkipTrueBounds || IsEmpty) {
    TrueLower = Map.trueBegin();
    TrueExtent = Map.trueEnd() - Map.trueBegin();
  }
  const std::array<MPI_Count, 5> Ours{Map.size(), Map.lowerBound(),
                                      Map.extent(), Map.trueBegin(),
                                      Map.trueEnd() - Map.trueBegin()};
  if (Ours != Theirs)
    llvm::outs() << llvm::formatv(
        "size, bound, extent, true bound and true extent: {0}; MPICH: {1}\n",
        llvm::iterator_range(Ours), llvm::iterator_range(Theirs));
  return Ours == Theirs;
}

static bool packSameBytes(Sample Both) {
  const TypeMap &Map = *Both.Map;
  const std::int64_t Origin = std::max<std::int64_t>(-Map.trueBegin(), 0);
  std::vector<char> Memory(Origin + std::max<std::int64_t>(Map.trueEnd(), 0) +
                           1);
  std::minstd_rand Noise(Memory.size());
  for (char &Byte : Memory)
    Byte = static_cast<char>(Noise());

  std::string Theirs(Map.size(), '\0');
  int Position = 0;
  MPI_Type_commit(&Both.Handle);
  MPI_Pack(&Memory[Origin], 1, Both.Handle, Theirs.data(),
           static_cast<int>(Theirs.size()), &Position, MPI_COMM_SELF);

  llvm::StringRef Packed = Theirs;
  const bool Matched = Map.forEachRun(Origin, [&](const TypeMap::Run &Run) {
    // MPICH copies a `long double` by value, which may leave out its padding.
    const bool IsPadded = Run.Basic->CType.ends_with("long double");
    const std::int64_t Step = IsPadded ? 16 : Run.Basic->Size;
    const std::int64_t End = Run.Offset + Run.Count * Run.Basic->Size;
    for (std::int64_t At = Run.Offset; At < End; At += Step) {
      if (!Packed.starts_with(
              llvm::StringRef(&Memory[At], IsPadded ? 10 : Step)))
        return false;
      Packed = Packed.substr(Step);
    }
    return true;
  });
  if (Matched && Packed.empty())
    return true;
  llvm::outs() << "the packed bytes differ\n";
  return false;
}

static bool agree(const Sample &Both, bool SkipBytes = false) {
  if (Both.Map && haveSameFigures(Both) && (SkipBytes || packSameBytes(Both)))
    return true;
  llvm::outs() << "wrong type map for " << Both.Recipe << '\n';
  return false;
}

int main(int Argc, char **Argv) {
  unsigned Seed = 0;
  int Count = 0;
  if (Argc != 3 || !llvm::to_integer(Argv[1], Seed) ||
      !llvm::to_integer(Argv[2], Count)) {
    llvm::errs() << "usage: mpitidy-compare-datatypes SEED COUNT\n";
    return 2;
  }

  MPI_Init(nullptr, nullptr);
  int Failures = 0;
  for (const Basic &Datatype : Basics)
    Failures += !agree(sampleOf(Datatype));
  Generator Datatypes(Seed);
  for (int I = 0; I < Count; ++I) {
    const int Depth = 1 + I % 4;
    const Sample Both = Datatypes.any(Depth);
    // Two levels above a negative extent, MPICH now and then packs other bytes
    // than its own figures imply.
    Failures += !agree(Both, Depth > 2 && Datatypes.madeNegativeExtent());
    Datatypes.release();
  }
  MPI_Finalize();
  if (Failures == 0)
    llvm::outs() << Count << " datatypes agree\n";
  return Failures == 0 ? 0 : 1;
}
