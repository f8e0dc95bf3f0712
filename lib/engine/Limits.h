// The budgets that bound the engine's work.
//
// A limit counts steps or things, never seconds, so that results repeat. What
// lies beyond a limit is unknown, and so is never reported.

#ifndef MPITIDY_LIB_ENGINE_LIMITS_H
#define MPITIDY_LIB_ENGINE_LIMITS_H

#include <cstddef>
#include <cstdint>

namespace mpitidy::engine::limits {

// Steps. A step is about one node executed.

/// The symbolic run is the only one that every function gets, so it has most.
constexpr std::uint64_t SymbolicRunSteps = 400000;
/// One rank of a world has fewer, because there are dozens of such runs.
constexpr std::uint64_t RankRunSteps = 60000;
/// No world starts once a function has used this many.
constexpr std::uint64_t FunctionSteps = 1200000;
/// No scenario starts after this many, which leaves room for its worlds.
constexpr std::uint64_t StepsBeforeLastScenario = FunctionSteps / 3;
/// After this many, a scenario in which nothing is suspect gets only one or two
/// worlds, since further ones seldom show more.
constexpr std::uint64_t StepsBeforeFewWorlds = 40000;
/// A function with more nodes than this gets extra steps for each node, so that
/// length alone does not keep a run from its end.
constexpr std::uint64_t LongFunctionNodes = RankRunSteps / 4;
/// The extra steps stop growing here, so that generated code stays affordable.
constexpr std::uint64_t NodesWithExtraSteps = 150000;
/// The extra steps suffice for the ranks of all guessed worlds.
constexpr std::uint64_t RunsWithExtraSteps = 80;
/// Copying or joining a state costs one step for this many objects.
constexpr std::size_t ObjectsPerStep = 16;
/// A callee that does not reach MPI is summarised after this many steps.
constexpr std::uint64_t NonMpiCallSteps = 3000;
/// It is not followed at all if its own loops are likely to take this many.
constexpr std::uint64_t CostliestCallee = 12000;
/// A run may spend this many on looking for uses of in-flight buffers in code
/// that it otherwise steps over.
constexpr std::uint64_t ProbeSteps = 20000;

// Runs. Each of these multiplies the number of runs of a function.

/// The branches on input, and the early exits, whose arms scenarios choose.
constexpr std::size_t BranchesChosen = 4;
constexpr std::size_t ExitsChosen = 8;
/// The early exits that also get a scenario in which they are taken.
constexpr std::size_t ExitsTaken = 3;
/// The process counts tried beyond the smallest three.
constexpr std::size_t ImpliedCounts = 8;
/// In a larger world only six ranks run, each on its own.
constexpr int ProcessesRunTogether = 16;
/// The orders of arrival tried at wildcard receives.
constexpr unsigned ArrivalOrders = 32;

// Calls into other units. The weights are those of `link::Effects`.

/// A program up to this weight is followed into all its units.
constexpr std::uint32_t WholeProgramWeight = 100000;
/// Any other root follows only light calls into other units. Each function
/// there has runs of its own, and the heavier ones seldom depend on a caller.
constexpr std::uint32_t LightMpiCallWeight = 1500;
constexpr std::uint32_t LightHelperWeight = 200;
/// A run of such a root spends at most this many steps in other units.
constexpr std::uint64_t OtherUnitSteps = 10000;
/// After this many steps in callees, it takes those of its own unit for such
/// too. Otherwise each level of a library would run all the levels below it.
constexpr std::uint64_t CalleeSteps = 20000;
/// A function whose MPI calls are all in other units gets this many steps, and
/// worlds only if it needs few. A library has several such for each other one.
constexpr std::uint64_t CallerRunSteps = 60000;
constexpr std::uint64_t CallerStepsWithWorlds = 5000;
/// The programs that are run to see how they use a suspect function.
constexpr std::size_t CallingPrograms = 3;

// Calls and loops.

/// Keeps the interpreter's recursion within the stack of an ordinary thread.
constexpr unsigned Nesting = 1000;
/// Deeper calls seldom decide an MPI argument.
constexpr unsigned CallDepth = 16;
/// A loop that fills arrays or calls MPI is unrolled far enough for a table of
/// 64 entries.
constexpr std::int64_t Iterations = 66;
constexpr std::uint64_t UnrolledSteps = 12000;
/// Loops over more ranks than this are not unrolled, so a larger world knows
/// little but its ranks.
constexpr int LargestExactWorld = 64;
/// Any other loop yields only a few scalars, so it gets less.
constexpr std::int64_t ScalarIterations = 10;
constexpr std::uint64_t ScalarUnrolledSteps = 1500;
/// The last round forgets all variables, which forces a fixed point.
constexpr unsigned WideningRounds = 5;

// Values. These keep arithmetic, copies and joins cheap.

/// A longer polynomial is lost.
constexpr unsigned Terms = 40;
/// Symbols nest as deep as a loop runs, but only the top levels give bounds.
constexpr unsigned SymbolDepth = 4;
/// An object with more cells is forgotten.
constexpr unsigned Cells = 512;
/// With more resources than this, the older half is forgotten.
constexpr std::size_t Resources = 512;
/// An access is compared with only the newest operations that use its object.
constexpr std::size_t UsersOfObject = 64;
/// A sum or a scan over more elements leaves unknown values.
constexpr std::int64_t AlgorithmElements = 128;
/// Larger offsets count as unknown, so that their sums cannot overflow.
constexpr std::int64_t Offset = std::int64_t{1} << 56;

// Arguments and datatypes. Layouts repeat, so a conflict shows early.

/// A longer argument array is not read.
constexpr std::int64_t ArgumentEntries = 256;
/// The contiguous runs of a type map that are compared with another's.
constexpr std::size_t TypeMapRuns = 256;
/// The scalars of a type, and the elements of a buffer, that are examined.
constexpr int Leaves = 256;
constexpr std::int64_t ElementsExamined = 4;
/// A datatype that reaches further is not laid over memory, so that its
/// products with counts cannot overflow.
constexpr std::int64_t DatatypeOffset = std::int64_t{1} << 48;
/// `MPI_Dims_create` is computed by a search, which these keep short.
constexpr std::int64_t GridDimensions = 16;
constexpr std::int64_t GridProcesses = 1 << 16;

// Messages.

/// Matching is quadratic in the operations pending at one rank, and gives up
/// beyond this.
constexpr std::size_t PendingOperations = 512;
/// Values travel between ranks for the sake of counts and flags, which come in
/// short messages. These bound the contiguous spans of a message, its bytes,
/// and the elements of a reduction.
constexpr std::size_t SpansCarried = 64;
constexpr std::int64_t BytesCarried = std::int64_t{1} << 32;
constexpr std::int64_t ElementsReduced = 64;
/// Only the start of a received record is searched for pointers.
constexpr std::int64_t BytesSearchedForPointers = 1024;

} // namespace mpitidy::engine::limits

#endif
