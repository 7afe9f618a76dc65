/// The exported functions, which all call the process's first runtime.
///
/// The executable and each shared library may hold a copy of the runtime.
/// Symbol lookup cannot unite them: an executable exports nothing, and a
/// library may be opened with `RTLD_LOCAL` or hide its symbols. So each copy
/// has an ELF note that leads to its table of functions, and all use the table
/// of the copy that was loaded first. That copy's constructors may not have run
/// yet, so the runtime has none.
#pragma GCC visibility push(default)
#include "abi/ManagedHeap.h"
#include "abi/MpiStub.h"
#include "abi/Overlap.h"
#include "abi/Primitives.h"
#include "abi/Tune.h"
#include "acc_prof.h"
#pragma GCC visibility pop

#include "runtime/Address.h"
#include "runtime/Errors.h"
#include "runtime/entry/Entries.h"

#include <atomic>
#include <cstddef>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
// NOLINTBEGIN(readability-identifier-naming)
namespace gangway::runtime {

struct EntryTable {
  uint64_t TableBytes;
#define GANGWAY_ENTRY(Result, Name, Parameters, Arguments)                     \
  Result(*Name) Parameters;
#define GANGWAY_NORETURN_ENTRY GANGWAY_ENTRY
#include "runtime/entry/Entries.def"
};

static_assert(offsetof(EntryTable, __gw_heap_size) == 106 * sizeof(void *),
              "released libraries index this table, so add only at its end");

extern "C" [[gnu::used,
             gnu::visibility(
                 "hidden")]] constinit const EntryTable GangwayEntryTable = {
    sizeof(EntryTable),
#define GANGWAY_ENTRY(Result, Name, Parameters, Arguments) entry::Name,
#define GANGWAY_NORETURN_ENTRY GANGWAY_ENTRY
#include "runtime/entry/Entries.def"
};

asm(R"(
  .pushsection .note.gangway, "a", @note
  .balign 4
  .long 8, 4, 1
  .asciz "Gangway"
  .long GangwayEntryTable - .
  .popsection
)");

namespace {

constexpr char NoteName[] = "Gangway";
constexpr uint32_t NoteType = 1;

struct Copy {
  const EntryTable *Table = &GangwayEntryTable;
  const char *Library = "";
};

const EntryTable *findTable(Range Notes, uint64_t Alignment) {
  while (Notes.Begin + sizeof(ElfW(Nhdr)) <= Notes.End) {
    const auto &Note = *toPointer<const ElfW(Nhdr)>(Notes.Begin);
    const Address Name = Notes.Begin + sizeof Note;
    const Address Body = roundUp(Name + Note.n_namesz, Alignment);
    if (Note.n_type == NoteType && Note.n_namesz == sizeof NoteName &&
        std::memcmp(toPointer(Name), NoteName, sizeof NoteName) == 0)
      return toPointer<const EntryTable>(Body + *toPointer<int32_t>(Body));
    Notes.Begin = roundUp(Body + Note.n_descsz, Alignment);
  }
  return nullptr;
}

int searchObject(dl_phdr_info *Info, size_t, void *First) {
  for (const auto &Header : std::span(Info->dlpi_phdr, Info->dlpi_phnum)) {
    if (Header.p_type != PT_NOTE)
      continue;
    if (const EntryTable *Table = findTable(
            Range::at(Info->dlpi_addr + Header.p_vaddr, Header.p_memsz),
            Header.p_align == 8 ? 8 : 4)) {
      *static_cast<Copy *>(First) = {Table, Info->dlpi_name};
      return 1;
    }
  }
  return 0;
}

constinit std::atomic<const EntryTable *> Chosen;

[[gnu::cold, gnu::noinline]] const EntryTable &choose() {
  Copy First;
  dl_iterate_phdr(searchObject, &First);
  const bool IsLibrary = *First.Library != '\0';
  if (First.Table->TableBytes < sizeof(EntryTable))
    fail(nullptr, format("%s holds an older Gangway runtime than a library "
                         "needs; link it again with the newer Gangway",
                         IsLibrary ? First.Library : "the program"));
  // First, since `dlopen` calls `free`, which may come here.
  Chosen = First.Table;
  // Its threads and tables must outlast a `dlclose`.
  if (IsLibrary)
    dlopen(First.Library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return *First.Table;
}

const EntryTable &table() {
  const EntryTable *Table = Chosen.load(std::memory_order_relaxed);
  return Table ? *Table : choose();
}

} // namespace
} // namespace gangway::runtime

namespace abi = gangway::abi;

#define GANGWAY_ENTRY(Result, Name, Parameters, Arguments)                     \
  Result Name Parameters { return gangway::runtime::table().Name Arguments; }
#define GANGWAY_NORETURN_ENTRY(Result, Name, Parameters, Arguments)            \
  Result Name Parameters {                                                     \
    gangway::runtime::table().Name Arguments;                                  \
    __builtin_unreachable();                                                   \
  }
#include "runtime/entry/Entries.def"
// NOLINTEND(readability-identifier-naming)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)
