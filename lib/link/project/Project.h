// Links the summaries of a project's units by their symbols.
//
// Nothing here needs a body, so it is built once and serves every unit's check.

#ifndef MPITIDY_LIB_LINK_PROJECT_PROJECT_H
#define MPITIDY_LIB_LINK_PROJECT_PROJECT_H

#include "lib/link/project/Contributions.h"
#include "lib/link/project/Effects.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace mpitidy::link {

/// One unit of a project.
struct Member {
  /// Tells it from the other units, in this run and the next.
  std::string Name;
  /// Hashes of what it may share with units that are linked with it, from the
  /// strongest evidence to the weakest: its target, its flags, its folder.
  std::vector<std::uint64_t> Affinities;
  UnitSummary Summary;
  /// Its module as `ir::write` gave it. Empty if the module is only live.
  llvm::StringRef Stored;
  /// Changes whenever its module or its files do.
  std::uint64_t Digest = 0;
};

/// How much of the program the units are known to be.
enum class Extent : std::uint8_t {
  /// A unit failed, or did not compile.
  Damaged,
  /// The user named them.
  Named,
  /// They are all that a compile database lists.
  Database,
};

struct Definition;

/// What a call may run.
struct Resolution {
  enum class Kind : std::uint8_t {
    /// One of `Targets`.
    Defined,
    /// A function of a system header, which does only what it is asked to.
    Library,
    /// Anything. `Targets` may hold some of the possibilities.
    Unknown,
    /// Nothing beyond what the caller's own summary has.
    Nothing,
  };

  Kind Is = Kind::Unknown;
  llvm::SmallVector<Definition *, 1> Targets;

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  /// Null unless the call certainly runs that definition.
  [[nodiscard]] const Definition *only() const {
    return is(Kind::Defined) && Targets.size() == 1 ? Targets.front() : nullptr;
  }
};

struct Caller {
  Definition *From = nullptr;
  const CallSummary *Call = nullptr;
};

/// A function with a body. Equal copies in several units are one definition.
struct Definition {
  const FunctionSummary &Own;
  unsigned Unit = 0;
  /// Other units have it too.
  bool IsShared = false;
  /// An entry function reaches it.
  bool IsInProgram = false;
  /// It may run in one of several tasks.
  bool IsUnderTasks = false;
  /// A table of functions has its address.
  bool IsInTable = false;
  /// The traits of the programs that reach it.
  Trait Around = Trait::None;
  Effects Does;
  /// One for each of `Own.Calls`.
  std::vector<Resolution> Callees;
  /// With those that only take its address.
  std::vector<Caller> Callers;

  [[nodiscard]] bool isWorthChecking() const {
    return Own.IsChecked || Does.has(Trait::Communicates);
  }
};

/// A place that may change a holder: an assignment, or else a call that is
/// given its address.
struct Writer {
  const Definition *In = nullptr;
  const Assignment *Assigns = nullptr;
  unsigned Call = 0;
  unsigned Argument = 0;
};

class Project {
public:
  Project(std::vector<Member> All, Extent Known);
  Project(const Project &) = delete;

  [[nodiscard]] llvm::ArrayRef<Member> units() const { return Units; }
  [[nodiscard]] const Terms &termsOf(const Definition &Of) const {
    return Units[Of.Unit].Summary.Table;
  }
  /// The unit whose name has that `idOf`.
  [[nodiscard]] std::optional<unsigned> findUnit(std::uint64_t Name) const;
  [[nodiscard]] llvm::ArrayRef<Definition *>
  definitionsIn(unsigned Unit) const {
    return Indexes[Unit].Definitions;
  }
  /// Null unless the unit has an entry function.
  [[nodiscard]] const Definition *entryOf(unsigned Unit) const {
    return Indexes[Unit].Entry;
  }
  /// Whether one program could hold both units.
  [[nodiscard]] bool mayBeLinked(unsigned One, unsigned Other) const {
    return One == Other || !entryOf(One) || !entryOf(Other);
  }
  /// Whether the unit has anything for the checks to look at.
  [[nodiscard]] bool needsCheck(unsigned Unit) const;
  /// Whether no code out of view can call the project's functions, override
  /// them or name its globals, as far as the project shows.
  [[nodiscard]] bool isClosed() const { return IsClosed; }

  /// What a call in the unit `From` runs.
  [[nodiscard]] Resolution resolve(ir::SymbolId Callee, CallSummary::Kind Is,
                                   unsigned From) const;
  /// Null if the unit does not define the function.
  [[nodiscard]] Definition *definedIn(unsigned Unit,
                                      ir::SymbolId Symbol) const {
    return Indexes[Unit].BySymbol.lookup(Symbol);
  }
  /// Whether the unit calls the function, or takes its address.
  [[nodiscard]] bool isUsedIn(unsigned Unit, const Definition &Defined) const;
  /// The unit that initialises the global which `From` means, if just one does.
  [[nodiscard]] std::optional<std::pair<unsigned, const GlobalSummary *>>
  resolveGlobal(HolderId Global, unsigned From) const;

  /// With the writes that may come through pointers to exposed holders.
  [[nodiscard]] Effects effectsOf(const Resolution &Called) const;
  /// The traits of the programs, or else the library, that it is a part of.
  [[nodiscard]] Trait traitsAround(const Definition &Inside) const;
  [[nodiscard]] llvm::ArrayRef<Writer> writersOf(HolderId Holder) const;
  [[nodiscard]] Contribution contributionOf(Slot Wanted) const {
    return Contributed.of(Wanted);
  }
  [[nodiscard]] bool isExposed(HolderId Holder) const {
    return Exposed.contains(Holder);
  }
  /// Whether some unit that may be linked with `From` does that to the slot.
  /// A question about a handle's value covers its copies, and one about what
  /// the slot gets covers the functions that are lent it. Code out of view may
  /// settle, free and keep. `Finalizes` asks about the calls that the entry
  /// function of `From` makes, and takes no slot.
  [[nodiscard]] bool mayUseHandle(HandleUse::Kind How, Slot At,
                                  unsigned From) const;

  [[nodiscard]] llvm::ArrayRef<Definition *> entries() const { return Entries; }
  [[nodiscard]] llvm::ArrayRef<Definition *> startupCode() const {
    return Startup;
  }

private:
  struct UnitIndex {
    std::vector<Definition *> Definitions;
    llvm::DenseMap<ir::SymbolId, Definition *> BySymbol;
    Definition *Entry = nullptr;
    /// The traits of all its own code.
    Trait Traits = Trait::None;
  };

  // Project.cpp: symbols.
  void addDefinitions(unsigned Unit);
  void findPrograms();
  void addCalls(Definition &From);
  [[nodiscard]] llvm::SmallVector<unsigned, 2>
  nearest(llvm::SmallVector<unsigned, 2> Candidates, unsigned From) const;
  [[nodiscard]] bool lacksDefinitions() const;

  // Propagation.cpp: effects.
  [[nodiscard]] std::vector<Definition *> calleesFirst();
  void propagateEffects();
  bool updateEffects(Definition &Of) const;
  void propagateContexts();
  void indexWriters(const Definition &Of);
  void expose(Exposure Kept);

  // HandleFlow.cpp: the graph of handles.
  [[nodiscard]] llvm::SmallVector<const HandleUse *>
  usesOf(Slot At, unsigned From) const;
  [[nodiscard]] bool hasUse(HandleUse::Kind How, Slot At, unsigned From) const;
  [[nodiscard]] bool mayFinalizeInCalls(unsigned Unit) const;

  std::vector<Member> Units;
  bool IsClosed = false;
  std::vector<UnitIndex> Indexes;
  std::deque<Definition> Definitions;
  llvm::DenseMap<std::uint64_t, unsigned> UnitsByName;
  /// The units that define each function.
  llvm::DenseMap<ir::SymbolId, llvm::SmallVector<unsigned, 1>> Definers;
  llvm::DenseMap<ir::SymbolId, llvm::SmallVector<Definition *, 1>> Implementers;
  llvm::DenseMap<HolderId, llvm::SmallVector<
                               std::pair<unsigned, const GlobalSummary *>, 1>>
      Globals;
  /// The virtual functions that have an overrider outside the project.
  llvm::DenseSet<ir::SymbolId> OverriddenElsewhere;
  std::vector<Definition *> Entries;
  std::vector<Definition *> Startup;
  /// The functions that are handed to libraries, which may call them at any
  /// later time, and all that a call of a library may therefore do.
  std::vector<Definition *> Callbacks;
  Effects OfLibrary;
  /// A library is given a pointer to a function that the call does not name.
  bool LendsAnyFunction = false;
  /// The records that are given to code out of view.
  llvm::DenseSet<HolderId> Lent;
  /// The records that are given to a function which frees them.
  llvm::DenseSet<HolderId> Discarded;
  /// The traits of the functions that no entry function reaches.
  Trait OutsidePrograms = Trait::None;
  llvm::DenseMap<HolderId, std::vector<Writer>> Writers;
  llvm::DenseSet<HolderId> Exposed;
  Contributions Contributed;
  llvm::DenseMap<HolderId,
                 llvm::SmallVector<std::pair<unsigned, const HandleUse *>, 1>>
      HandleUses;
  /// By `AnyInteger` and its like.
  std::array<HolderSet, AnyHandle + 1> ExposedAs;
};

/// The definitions that it calls or takes the address of, directly or not, with
/// itself first.
std::vector<const Definition *> reachableFrom(const Definition &Root);
/// Those that lead to any of the `Callees`, with those first.
std::vector<const Definition *>
reaching(llvm::ArrayRef<const Definition *> Callees);

} // namespace mpitidy::link

#endif
