// Lowers OpenMP's directives, and the threads and locks of C and C++.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_THREADS_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_THREADS_H

#include "lib/frontend/clang/lowering/Calls.h"

namespace mpitidy::frontend {

// OpenMp.cpp
void lowerOpenMp(Body &Code, const clang::OMPExecutableDirective *Directive,
                 Steps &Out);
/// Adds to the lowered body which globals each thread has its own copy of, and
/// whether it has lost directives that let its statements run side by side.
void noteThreadsIn(Unit &TheUnit, ir::Function &Target,
                   const clang::FunctionDecl *Definition);

// ../models/Threads.cpp
/// Takes the locks that the declared guards hold. `AtEnd` gets what the
/// destructors of guards and of self-joining threads do.
void lowerThreadOwners(Body &Code, const clang::DeclStmt *Declarations,
                       Steps &Out, Steps &AtEnd);
/// Joins the thread of a temporary that the statement `E` makes.
void joinIfDiscarded(Body &Code, const clang::Expr *E, Steps &Out);

namespace library {
ir::Node *constructThread(Body &Code, Saved Place, clang::QualType T,
                          Arguments From);
ir::Node *callThreads(Body &Code, const Invocation &Call);
} // namespace library

} // namespace mpitidy::frontend

#endif
