/// Reads from Flang's symbols what its HLFIR leaves out: the modules' `declare`
/// and `routine` directives, and the types' bindings.
///
/// Only `Plugin.cpp` includes this, so that Flang's headers are compiled once.
#ifndef GANGWAY_FRONTEND_FLANG_SYMBOLS_H
#define GANGWAY_FRONTEND_FLANG_SYMBOLS_H

#include "frontend/flang/Translation.h"

#include "flang/Lower/Mangler.h"
#include "flang/Parser/parse-tree.h"
#include "flang/Semantics/runtime-type-info.h"
#include "flang/Semantics/scope.h"

namespace gangway::fortran {

namespace common = Fortran::common;
namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

inline void takeRoutine(const semantics::Symbol &Symbol, Translation &Steps) {
  const auto *Procedure = Symbol.detailsIf<semantics::SubprogramDetails>();
  if (!Procedure || Procedure->openACCRoutineInfos().empty() ||
      Symbol.attrs().test(semantics::Attr::ABSTRACT))
    return;
  const auto &Clauses = Procedure->openACCRoutineInfos().front();
  if (Clauses.bindName())
    return;
  const char *Level = "seq";
  if (Clauses.isGang())
    Level = "gang";
  else if (Clauses.isWorker())
    Level = "worker";
  else if (Clauses.isVector())
    Level = "vector";
  Steps.addRoutine(Fortran::lower::mangle::mangleName(Symbol), Level);
}

/// Flang has carried modules' `declare` directives through their `.mod` files.
/// Takes them over, so that it does not lower them too.
inline void takeDeclarations(semantics::Scope &Scope, Translation &Steps) {
  using Flag = semantics::Symbol::Flag;
  for (semantics::Scope &Inner : Scope.children()) {
    if (Inner.kind() != semantics::Scope::Kind::Module)
      continue;
    takeDeclarations(Inner, Steps);
    for (auto &[Name, Symbol] : Inner) {
      takeRoutine(*Symbol, Steps);
      if (!Symbol->test(Flag::AccDeclare))
        continue;
      Symbol->set(Flag::AccDeclare, false);
      const semantics::Symbol *Owner = &Symbol->GetUltimate();
      const auto *Object = Owner->detailsIf<semantics::ObjectEntityDetails>();
      if (!Object || Owner->attrs().test(semantics::Attr::PARAMETER))
        continue;
      if (Object->commonBlock())
        Owner = Object->commonBlock();
      const char *Clause = "create";
      if (Symbol->test(Flag::AccCopyIn) ||
          Symbol->test(Flag::AccCopyInReadOnly))
        Clause = "copyin";
      else if (Symbol->test(Flag::AccDeviceResident))
        Clause = "device_resident";
      else if (Symbol->test(Flag::AccLink))
        Clause = "link";
      Steps.declare(Fortran::lower::mangle::mangleName(*Owner), Clause);
    }
  }
}

inline void takeType(const semantics::Scope &Scope, Translation &Steps) {
  using Fortran::lower::mangle::mangleName;
  if (!Scope.runtimeDerivedTypeDescription() ||
      Scope.GetSymbol()->attrs().test(semantics::Attr::ABSTRACT))
    return;
  BoundType Type;
  for (const semantics::Symbol &Binding : semantics::CollectBindings(Scope)) {
    const auto &Details = Binding.get<semantics::ProcBindingDetails>();
    const semantics::Symbol &Procedure = Details.symbol().GetUltimate();
    std::string Name = Binding.name().ToString();
    // Flang adds this number to a binding's name, to tell it from inherited
    // private bindings that it does not override.
    if (const int Hidden = Details.numPrivatesNotOverridden(); Hidden > 0)
      Name += "." + std::to_string(Hidden);
    Type.Bindings.emplace_back(Name, mangleName(Procedure));
  }
  if (Type.Bindings.empty())
    return;
  for (const semantics::Scope *At = &Scope; At; At = At->GetDerivedTypeParent())
    if (const semantics::Symbol *Table = At->runtimeDerivedTypeDescription())
      Type.Lineage.push_back(mangleName(*Table));
  Steps.addType(std::move(Type));
}

/// Leaves out the types of a `block`, whose symbols only Flang's lowering
/// knows.
inline void takeTypes(const semantics::Scope &Scope, Translation &Steps) {
  using Kind = semantics::Scope::Kind;
  for (const semantics::Scope &Inner : Scope.children())
    if (Inner.IsDerivedType())
      takeType(Inner, Steps);
    else if (Inner.kind() == Kind::Module ||
             Inner.kind() == Kind::MainProgram ||
             Inner.kind() == Kind::Subprogram)
      takeTypes(Inner, Steps);
}

inline bool isDeclare(const parser::OpenACCDeclarativeConstruct &Node) {
  return !std::holds_alternative<parser::OpenACCRoutineConstruct>(Node.u);
}

inline void dropDeclarations(parser::SpecificationPart &Part) {
  using Directive = common::Indirection<parser::OpenACCDeclarativeConstruct>;
  const auto HoldsDeclare = [](const auto &Variant) {
    const auto *Found = std::get_if<Directive>(&Variant);
    return Found && isDeclare(Found->value());
  };
  std::get<0>(Part.t).remove_if(isDeclare);
  std::get<parser::ImplicitPart>(Part.t).v.remove_if(
      [&](const auto &Node) { return HoldsDeclare(Node.u); });
  std::get<std::list<parser::DeclarationConstruct>>(Part.t).remove_if(
      [&](const auto &Node) {
        const auto *Inner =
            std::get_if<parser::SpecificationConstruct>(&Node.u);
        return Inner && HoldsDeclare(Inner->u);
      });
}

inline void dropDeclarations(parser::Program &Tree) {
  for (parser::ProgramUnit &Node : Tree.v) {
    if (auto *M = std::get_if<common::Indirection<parser::Module>>(&Node.u))
      dropDeclarations(std::get<1>(M->value().t));
    if (auto *M = std::get_if<common::Indirection<parser::Submodule>>(&Node.u))
      dropDeclarations(std::get<1>(M->value().t));
  }
}

} // namespace gangway::fortran

#endif
