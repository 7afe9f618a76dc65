/// Takes CUDA Fortran's attributes from Flang's symbols. Flang uses them to
/// resolve generic calls, but could not generate their code.
///
/// Only `Plugin.cpp` includes this, so that Flang's headers are compiled once.
#ifndef GANGWAY_FRONTEND_FLANG_CUDASYMBOLS_H
#define GANGWAY_FRONTEND_FLANG_CUDASYMBOLS_H

#include "frontend/flang/Symbols.h"
#include "frontend/flang/source/Cuda.h"

#include "flang/Evaluate/tools.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

namespace gangway::fortran {

inline bool isOnDevice(const semantics::Symbol *Symbol) {
  const auto *Object =
      Symbol ? Symbol->detailsIf<semantics::ObjectEntityDetails>() : nullptr;
  return Object && Object->cudaDataAttr();
}

/// Whether it is device data, or an associate name for a part of some.
inline bool leadsToDevice(const semantics::Symbol &Symbol) {
  const semantics::Symbol &Named = Symbol.GetUltimate();
  const auto *Name = Named.detailsIf<semantics::AssocEntityDetails>();
  if (!Name || !Name->expr())
    return isOnDevice(&Named);
  return llvm::any_of(Fortran::evaluate::GetSymbolVector(*Name->expr()),
                      leadsToDevice);
}

/// Whether some device data has components or an associate name. Flang would
/// take those for host data, since it looks for the attribute only on an
/// argument's last name.
inline bool hidesDeviceData(const semantics::Scope &Scope) {
  for (const auto &[Name, Symbol] : Scope)
    if (leadsToDevice(*Symbol) &&
        (Symbol->has<semantics::AssocEntityDetails>() ||
         (!Scope.IsModuleFile() && Symbol->GetType() &&
          Symbol->GetType()->AsDerived())))
      return true;
  return llvm::any_of(Scope.children(), hidesDeviceData);
}

/// Returns a procedure's dummy arguments, or none if it has no interface.
inline std::vector<semantics::Symbol *>
dummiesOf(const semantics::Symbol &Specific) {
  const semantics::Symbol *Procedure = semantics::FindSubprogram(Specific);
  if (!Procedure || !Procedure->has<semantics::SubprogramDetails>())
    return {};
  return Procedure->get<semantics::SubprogramDetails>().dummyArgs();
}

/// Whether an argument is passed to both in the same way.
inline bool isPassedAlike(const semantics::Symbol *A,
                          const semantics::Symbol *B) {
  using Fortran::evaluate::DynamicType;
  using semantics::Attr;
  const semantics::Attrs Telling = {Attr::ALLOCATABLE, Attr::CONTIGUOUS,
                                    Attr::OPTIONAL, Attr::POINTER, Attr::VALUE};
  const auto OfA = DynamicType::From(A);
  const auto OfB = DynamicType::From(B);
  return OfA && OfB && OfA->IsTkCompatibleWith(*OfB) &&
         OfA->IsPolymorphic() == OfB->IsPolymorphic() &&
         OfB->IsTkCompatibleWith(*OfA) && A->Rank() == B->Rank() &&
         (A->attrs() & Telling) == (B->attrs() & Telling) &&
         semantics::IsDescriptor(*A) == semantics::IsDescriptor(*B);
}

inline bool areTwins(const semantics::Symbol &A, const semantics::Symbol &B) {
  const semantics::Symbol *Result = semantics::FindFunctionResult(A);
  return llvm::equal(dummiesOf(A), dummiesOf(B), isPassedAlike) &&
         semantics::IsBindCProcedure(A) == semantics::IsBindCProcedure(B) &&
         (!Result || isPassedAlike(Result, semantics::FindFunctionResult(B)));
}

/// Whether one argument may go to both. Null stands for an alternate return.
inline bool mayShareArgument(const semantics::Symbol *A,
                             const semantics::Symbol *B) {
  using Fortran::evaluate::DynamicType;
  const auto OfA = DynamicType::From(A);
  const auto OfB = DynamicType::From(B);
  return !OfA || !OfB ||
         (OfB->IsTkCompatibleWith(*OfA) &&
          (A->Rank() == B->Rank() || semantics::IsAssumedRank(*A) ||
           semantics::IsAssumedRank(*B)));
}

/// Whether `Other` wants more device data, and may take the same arguments.
inline bool isRival(const semantics::Symbol &Procedure,
                    const semantics::Symbol &Other) {
  bool WantsMore = false;
  for (const auto [A, B] : llvm::zip(dummiesOf(Procedure), dummiesOf(Other))) {
    if (!mayShareArgument(A, B))
      return false;
    WantsMore |= isOnDevice(B) && !isOnDevice(A);
  }
  return WantsMore;
}

inline void listOverloads(const semantics::GenericDetails &Generic,
                          std::vector<Overload> &Found) {
  using Fortran::lower::mangle::mangleName;
  const auto IsForDevice = [](const semantics::Symbol &Specific) {
    return llvm::any_of(dummiesOf(Specific), isOnDevice);
  };
  if (llvm::none_of(Generic.specificProcs(), IsForDevice))
    return;
  for (const semantics::Symbol &Specific : Generic.specificProcs()) {
    if (dummiesOf(Specific).empty())
      continue;
    const semantics::Symbol &Procedure = *semantics::FindSubprogram(Specific);
    Overload New{mangleName(Procedure), "", "", {}, {}, {}};
    if (!Generic.specific() || Generic.specific()->name() != Specific.name())
      New.Name = Specific.name().ToString();
    for (const semantics::Symbol *Dummy : dummiesOf(Specific))
      New.IsOnDevice.push_back(isOnDevice(Dummy));
    if (Specific.has<semantics::ProcBindingDetails>())
      New.Binding = Specific.name().ToString();
    for (const semantics::Symbol &Other : Generic.specificProcs())
      if (const semantics::Symbol *Twin = semantics::FindSubprogram(Other);
          Twin && areTwins(Procedure, *Twin))
        New.Twins.push_back(mangleName(*Twin));
      else if (Twin && isRival(Procedure, *Twin))
        New.Rivals.push_back(mangleName(*Twin));
    Found.push_back(std::move(New));
  }
}

/// The generics that choose by where their arguments are.
inline std::vector<Overload> findOverloads(const semantics::Scope &Scope) {
  std::vector<Overload> Found;
  for (const auto &[Name, Symbol] : Scope)
    if (const auto *Generic = Symbol->detailsIf<semantics::GenericDetails>())
      listOverloads(*Generic, Found);
  for (const semantics::Scope &Inner : Scope.children())
    llvm::append_range(Found, findOverloads(Inner));
  return Found;
}

/// Leaves out the numbers of the blocks around it, which only lowering knows.
inline std::string mangleWithoutBlocks(const semantics::Symbol &Symbol) {
  Fortran::lower::mangle::ScopeBlockIdMap Numbers;
  for (const semantics::Scope *At = &Symbol.owner(); !At->IsTopLevel();
       At = &At->parent())
    Numbers[const_cast<semantics::Scope *>(At)] = 0;
  return Fortran::lower::mangle::mangleName(Symbol, Numbers);
}

/// Notes the arguments that are device data, of procedures and of bindings.
inline void listDeviceArguments(const semantics::Scope &Scope,
                                Translation &Steps) {
  for (const auto &[Name, Symbol] : Scope) {
    const auto *Generic = Symbol->detailsIf<semantics::GenericDetails>();
    const semantics::Symbol &Procedure =
        Generic && Generic->specific() ? *Generic->specific() : *Symbol;
    const bool IsBinding = Procedure.has<semantics::ProcBindingDetails>();
    if (!IsBinding && !Procedure.has<semantics::SubprogramDetails>())
      continue;
    for (const auto [Number, Dummy] : llvm::enumerate(dummiesOf(Procedure)))
      if (isOnDevice(Dummy))
        Steps.addDeviceData(
            (IsBinding ? Name.ToString() : mangleWithoutBlocks(Procedure)) +
            "#" + std::to_string(Number));
  }
  for (const semantics::Scope &Inner : Scope.children())
    listDeviceArguments(Inner, Steps);
}

inline void takeDeviceData(semantics::Scope &Scope, Translation &Steps) {
  for (auto &[Name, Symbol] : Scope) {
    if (!isOnDevice(&*Symbol))
      continue;
    Symbol->get<semantics::ObjectEntityDetails>().set_cudaDataAttr({});
    // Kernels have their own copies of named constants.
    if (semantics::IsNamedConstant(*Symbol))
      continue;
    if (Scope.IsDerivedType()) {
      // A component's symbol starts as its type's does, with the scopes.
      const std::string Mangled = mangleWithoutBlocks(*Symbol);
      Steps.addDeviceData(Mangled.substr(0, Mangled.rfind('E')) + "T" +
                          Scope.GetName()->ToString() + "%" + Name.ToString());
    } else if (Scope.kind() == semantics::Scope::Kind::BlockConstruct) {
      if (const auto Place =
              Scope.context().allCookedSources().GetSourcePositionRange(
                  Symbol->name()))
        Steps.addDeviceData(Name.ToString() + ":" +
                            std::to_string(Place->first.line) + ":" +
                            std::to_string(Place->first.column));
    } else if (Scope.kind() != semantics::Scope::Kind::OtherConstruct) {
      // Routines name the variable, and find its memory through a mapping.
      if (takesCudaFortran() && Scope.IsModule() &&
          !semantics::IsAllocatableOrPointer(*Symbol))
        Steps.declare(mangleWithoutBlocks(*Symbol), "link");
      Steps.addDeviceData(mangleWithoutBlocks(*Symbol));
    }
  }
  for (semantics::Scope &Inner : Scope.children())
    takeDeviceData(Inner, Steps);
}

/// The `.mod` files that this source has written.
inline std::vector<std::string>
listModuleFiles(const semantics::SemanticsContext &Context,
                const semantics::Scope &Scope, const std::string &Prefix = "") {
  std::vector<std::string> Paths;
  for (const semantics::Scope &Inner : Scope.children()) {
    if (Inner.kind() != semantics::Scope::Kind::Module)
      continue;
    const std::string Name = Prefix + Inner.GetName()->ToString();
    if (!Inner.IsModuleFile())
      Paths.push_back(Context.moduleDirectory() + "/" + Name +
                      Context.moduleFileSuffix());
    llvm::append_range(
        Paths,
        listModuleFiles(Context, Inner, Prefix.empty() ? Name + "-" : Prefix));
  }
  return Paths;
}

} // namespace gangway::fortran

#endif
