// Models of the C and C++ libraries, in terms of the IR's builtins. They are
// defined in `../models`, in the files that the comments below name.
//
// To model one more function:
// - For a C function that acts like one with a model, add its name to
//   `modelOf` in CLibrary.cpp. For a new behaviour, add a `Model` there too.
// - For one that only writes through its arguments, add its header to
//   `isHarmlessHeader` in Harmless.cpp.
// - For a function of CUDA or HIP, add a row in GpuRuntime.cpp.
// - For a function or a method of `std`, add a case to the `call…` function of
//   its family. A new family gets a file, a declaration here, and an entry in
//   `call` in Utilities.cpp; a new class also gets a `StdClass`.
// - For one of Kokkos, Eigen, Thrust or `mdspan`, see Strided.h.
// Lower each argument at most once, with `Code.Values` or `Code.Places`, and
// make nodes with `Code.Make`. Tests of the IR are in test/frontend.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_LIBRARYMODELS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_LIBRARYMODELS_H

#include "lib/frontend/clang/ast/Containers.h"
#include "lib/frontend/clang/lowering/Calls.h"

/// A model returns null, having lowered nothing, for a call that it does not
/// know. Otherwise its node yields what the call does: the address for a
/// reference, and nothing for an aggregate, which it makes at `Call.Result`.
namespace mpitidy::frontend::library {

// CLibrary.cpp
ir::Node *callC(Body &Code, const Invocation &Call);

// GpuRuntime.cpp
ir::Node *callGpuRuntime(Body &Code, const Invocation &Call);

// GpuKernels.cpp
ir::Node *launchKernel(Body &Code, const clang::CUDAKernelCallExpr *Launch);
/// `threadIdx.x` and its like.
ir::Node *readCoordinate(Body &Code, const clang::Expr *E);
/// `dim3`, atomic operations and fences.
ir::Node *callDeviceLibrary(Body &Code, const Invocation &Call);

// Harmless.cpp
/// Streams, clocks and others that change only what they are given.
ir::Node *callHarmless(Body &Code, const Invocation &Call);
/// Whether a function without a body is a standard library's, and is given no
/// code of the program's to run.
bool isInert(const MpiReach &Reach, const clang::FunctionDecl *Callee);
/// Runs the arguments, applies `Writes` to what the callee may change through
/// them, and gives an unknown result.
ir::Node *changeArguments(Body &Code, const Invocation &Call,
                          ir::Builtin Writes = ir::Builtin::Overwrite);

// Lists.cpp
ir::Node *constructList(Body &Code, Saved Place, clang::QualType T,
                        Arguments From);
ir::Node *callList(Body &Code, const Invocation &Call);
ir::Node *destroyList(Body &Code, Saved Place, clang::QualType T);
/// A `List…` builtin on the list of type `T` that is the first of `From`.
ir::Node *listOperation(Body &Code, ir::Builtin Does, clang::QualType T,
                        Operands From);

// Ranges.cpp
/// Whether `T` is an array or has its elements in one.
bool isContiguous(clang::QualType T);
ir::Node *firstOf(Body &Code, ir::Node *Range, clang::QualType T);
ir::Node *lengthOf(Body &Code, ir::Node *Range, clang::QualType T);
/// The number of elements from `First`, which is not consumed, to `Last`.
ir::Node *countFrom(Body &Code, Saved First, ir::Node *Last,
                    clang::QualType Element);
ir::Node *makeView(Body &Code, Saved Place, clang::QualType T, ir::Node *First,
                   ir::Node *Length);
ir::Node *constructView(Body &Code, Saved Place, clang::QualType T,
                        Arguments From);
/// `data`, `size`, `begin`, `[]` and the like, as methods or free functions.
ir::Node *callRange(Body &Code, const Invocation &Call);

// Pointers.cpp
ir::Node *callIterator(Body &Code, const Invocation &Call);
ir::Node *constructSmartPointer(Body &Code, Saved Place, clang::QualType T,
                                Arguments From);
ir::Node *callSmartPointer(Body &Code, const Invocation &Call);
ir::Node *destroySmartPointer(Body &Code, Saved Place, clang::QualType T);

// Containers.cpp, and the files that Strided.h names
/// The calls of Kokkos, Eigen, Thrust and `mdspan`.
ir::Node *callContainer(Body &Code, const Invocation &Call);
ir::Node *constructContainer(Body &Code, Saved Place, clang::QualType T,
                             Arguments From);
/// Returns null if the array owns no memory.
ir::Node *destroyArray(Body &Code, Saved Place, const ArrayLayout &Layout);
/// The value of `mdspan::data_handle`, which returns a reference.
ir::Node *dataHandle(Body &Code, const clang::CallExpr *E);

// Algorithms.cpp
ir::Node *callAlgorithm(Body &Code, const Invocation &Call);

// OpenMp.cpp
void lowerOpenMp(Body &Code, const clang::OMPExecutableDirective *Directive,
                 Steps &Out);
/// Adds to the lowered body which globals each thread has its own copy of, and
/// whether it has lost directives that let its statements run side by side.
void noteThreadsIn(Unit &TheUnit, ir::Function &Target,
                   const clang::FunctionDecl *Definition);

// Threads.cpp
ir::Node *constructThread(Body &Code, Saved Place, clang::QualType T,
                          Arguments From);
ir::Node *callThreads(Body &Code, const Invocation &Call);
/// Takes the locks that the declared guards hold. `AtEnd` gets what the
/// destructors of guards and of self-joining threads do.
void lowerThreadOwners(Body &Code, const clang::DeclStmt *Declarations,
                       Steps &Out, Steps &AtEnd);
/// Joins the thread of a temporary that the statement `E` makes.
void joinIfDiscarded(Body &Code, const clang::Expr *E, Steps &Out);

// Utilities.cpp
ir::Node *callUtility(Body &Code, const Invocation &Call);
/// The value of `std::min` or `std::max`, which return references.
ir::Node *extremum(Body &Code, const clang::CallExpr *Call);
ir::Node *constructPair(Body &Code, Saved Place, clang::QualType T,
                        Arguments From);
/// Returns null unless `T` is a class that has a model and `From` suits it.
ir::Node *construct(Body &Code, Saved Place, clang::QualType T, Arguments From);
/// Tries the models of `std` and of the C library in turn.
ir::Node *call(Body &Code, const Invocation &Call);

} // namespace mpitidy::frontend::library

#endif
