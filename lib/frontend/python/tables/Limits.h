// The budgets that bound the work of the Python front end.
//
// A limit counts things, never seconds, so that results repeat. Code and values
// beyond a limit are lowered with less precision.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_TABLES_LIMITS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_TABLES_LIMITS_H

#include <cstddef>
#include <cstdint>

namespace mpitidy::frontend::python::limits {

// Specialization.

/// Each followed call copies its callee, so none is followed once the script
/// has this many nodes.
constexpr std::size_t SpecializedNodesInScript = 120000;
/// A function that is lowered alone gets fewer, since a file has many of them.
constexpr std::size_t SpecializedNodesInFunction = 12000;
/// Calls are followed by recursion, and only to this depth.
constexpr std::size_t CallDepth = 10;
/// A global that is computed on demand may need another. They are computed by
/// recursion, and only to this depth.
constexpr std::size_t GlobalDepth = 200;
/// No call of an imported function is followed once a script, or a function
/// that is lowered alone, has this many nodes.
constexpr std::size_t ImportedNodesInScript = 25000;
constexpr std::size_t ImportedNodesInFunction = 3000;
/// Most of a project is not about MPI. After this many nodes with no MPI call,
/// an imported function is followed only if it is seen to reach one, or has no
/// loop and is called by the file that is checked.
constexpr std::size_t ImportedNodesWithoutMpi = 1200;
/// Imports are followed by recursion, and only to this depth.
constexpr std::size_t ImportDepth = 40;

// Loops.

/// A loop is lowered several times, so loops are stepped over once a root has
/// this many nodes.
constexpr std::size_t NodesBeforeLastLoop = 300000;
/// Each level multiplies that work. Inside this many loops, the iterations of
/// another are not followed.
constexpr unsigned LoopDepth = 4;
/// A loop is lowered again while the types at its head change, up to this many
/// times.
constexpr unsigned FixedPointTries = 4;
/// Unrolling keeps each item known but copies the body, so it is done for at
/// most this many items.
constexpr std::size_t UnrolledItems = 12;
/// Nested unrolled loops multiply their copies, and make at most this many.
constexpr std::size_t UnrolledCopies = 32;
/// The copies have at most this many syntax nodes in all, so a long body is not
/// unrolled.
constexpr std::size_t UnrolledSyntax = 1500;

// Values.

/// A list keeps a value for each item. One that grows longer than this becomes
/// a dynamic list.
constexpr std::int64_t ListItems = 32;
/// Values are copied and joined part by part, so one with more parts than this
/// is not followed.
constexpr std::size_t ValueParts = 1024;
/// The elements of a longer array are not computed: it holds data, and not a
/// count for each rank.
constexpr std::int64_t ComputedElements = 64;
/// A list may hold itself, so an array is made from at most this many levels of
/// lists.
constexpr std::size_t NestedAxes = 8;
/// Each leaf of those lists is visited, so they may have at most this many.
constexpr std::size_t NestedLeaves = 4096;
/// A container may hold itself, so only this many levels count towards the size
/// of its pickle.
constexpr unsigned PickleDepth = 2;
/// No record that a program sends has a longer array in it.
constexpr std::int64_t FieldElements = 1 << 24;
/// No grid of processes has more dimensions.
constexpr std::int64_t GridDimensions = 8;

// Names.

/// A process keeps the trees that it has parsed for its next files, until their
/// sources have this many bytes. A tree is some thirty times as large.
constexpr std::size_t KeptSourceBytes = 8 << 20;
/// Evidence that a name is a communicator is followed by recursion, through at
/// most this many assignments and calls.
constexpr unsigned EvidenceChain = 16;

} // namespace mpitidy::frontend::python::limits

#endif
