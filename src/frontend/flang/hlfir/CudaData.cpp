#include "frontend/flang/hlfir/CudaData.h"

#include "frontend/flang/hlfir/Layout.h"
#include "frontend/flang/hlfir/Site.h"
#include "frontend/flang/source/Cuda.h"

#include "flang/Optimizer/Support/InternalNames.h"
#include "llvm/ADT/SetVector.h"

namespace gangway::fortran {
namespace {

constexpr llvm::StringLiteral AwaitDevice = "__gw_await_device";

/// `Declaration` gives the place. See `Translation::addDeviceData` for the
/// keys.
bool isDeviceVariable(const Unit &U, llvm::StringRef Symbol,
                      Operation *Declaration) {
  const auto Parts = fir::NameUniquer::deconstruct(Symbol).second;
  if (!Parts.blockId)
    return U.DeviceData.contains(Symbol);
  const Location Where = sourceOf(Declaration);
  return U.DeviceData.contains(Parts.name + ":" + std::to_string(Where.Line) +
                               ":" + std::to_string(Where.Column));
}

bool isDeviceComponent(const Unit &U, fir::RecordType Parent,
                       llvm::StringRef Name) {
  const auto Parts = fir::NameUniquer::deconstruct(Parent.getName()).second;
  const llvm::SmallVector<llvm::StringRef> Modules(Parts.modules.begin(),
                                                   Parts.modules.end());
  const llvm::SmallVector<llvm::StringRef> Procedures(Parts.procs.begin(),
                                                      Parts.procs.end());
  return U.DeviceData.contains(
      fir::NameUniquer::doType(Modules, Procedures, 0, Parts.name, {}) + "%" +
      Name.str());
}

fir::RecordType recordIn(mlir::Type Type) {
  return llvm::dyn_cast<fir::RecordType>(fir::getFortranElementType(Type));
}

bool hasCudaAttribute(const Unit &U, Operation *Op) {
  if (auto Variable = llvm::dyn_cast_or_null<hlfir::DeclareOp>(Op))
    return isDeviceVariable(U, Variable.getUniqName(), Op);
  auto Part = llvm::dyn_cast_or_null<hlfir::DesignateOp>(Op);
  return Part && Part.getComponent() &&
         isDeviceComponent(U, recordIn(Part.getMemref().getType()),
                           Part.getComponentAttr());
}

/// The step before `Op` on the way from a variable to a part of it, or null.
Operation *wholeOf(Operation *Op) {
  const bool ReadsDescriptor = llvm::isa<fir::LoadOp>(Op) &&
                               fir::isBoxAddress(Op->getOperand(0).getType());
  return ReadsDescriptor ||
                 llvm::isa<hlfir::DeclareOp, hlfir::DesignateOp,
                           hlfir::CopyInOp, fir::ConvertOp, fir::EmboxOp,
                           fir::ReboxOp, fir::BoxAddrOp>(Op)
             ? Op->getOperand(0).getDefiningOp()
             : nullptr;
}

/// Whether an object has allocatable components, at any depth, that are device
/// data. All of a device object's are.
bool hasDeviceParts(const Unit &U, mlir::Type Type, bool IsOnDevice) {
  llvm::SetVector<std::pair<mlir::Type, unsigned>> Work;
  Work.insert({Type, IsOnDevice});
  for (size_t N = 0; N < Work.size(); ++N) {
    fir::RecordType Record = recordIn(Work[N].first);
    if (!Record)
      continue;
    for (const auto &[Name, Field] : Record.getTypeList()) {
      const bool Is = Work[N].second || isDeviceComponent(U, Record, Name);
      if (Is && fir::isAllocatableType(Field))
        return true;
      if (!fir::isPointerType(Field))
        Work.insert({Field, Is});
    }
  }
  return false;
}

FuncOp settlerOf(const Unit &U, Builder &Caller, fir::RecordType Record,
                 bool IsOnDevice);

/// Moves those components to managed memory.
void settleParts(const Unit &U, Builder &B, Value Variable, bool IsOnDevice) {
  hlfir::Entity Object(Variable);
  if (!hasDeviceParts(U, Object.getType(), IsOnDevice) ||
      Object.isAssumedRank())
    return;
  FuncOp Settler = settlerOf(U, B, recordIn(Object.getType()), IsOnDevice);
  const auto AddressOf = [&](hlfir::Entity Part) {
    return hlfir::genVariableRawAddress(B.Loc, B, Part);
  };
  Object = hlfir::derefPointersAndAllocatables(B.Loc, B, Object);
  B.ifThen(B.genIsNotNullAddr(B.Loc, AddressOf(Object)), [&] {
    if (!Object.isArray()) {
      B.call(Settler.getName(), AddressOf(Object));
      return;
    }
    B.forEach(Object, [&](mlir::ValueRange At) {
      B.call(Settler.getName(),
             AddressOf(hlfir::getElementAt(B.Loc, B, Object, At)));
    });
  });
}

/// A function does that for one element, since a type may hold itself.
FuncOp settlerOf(const Unit &U, Builder &Caller, fir::RecordType Record,
                 bool IsOnDevice) {
  const std::string Name =
      (IsOnDevice ? "__gw_cuda_settle_all." : "__gw_cuda_settle_parts.") +
      Record.getName().str();
  if (const FuncOp Known = Caller.getNamedFunction(Name))
    return Known;
  FuncOp F = Caller.createFunction(
      Caller.Loc, Name, Caller.getFunctionType(Caller.getRefType(Record), {}));
  fir::factory::setInternalLinkage(F);
  mlir::OpBuilder Empty = mlir::OpBuilder::atBlockEnd(F.addEntryBlock());
  Builder B(mlir::func::ReturnOp::create(Empty, Caller.Loc));
  int32_t Number = 0;
  for (const auto &[Component, Field] : Record.getTypeList()) {
    const fir::IntOrValue Index = B.getI32IntegerAttr(Number++);
    const bool Is = IsOnDevice || isDeviceComponent(U, Record, Component);
    const bool Moves = Is && fir::isAllocatableType(Field);
    if (!Moves && (fir::isPointerType(Field) || !recordIn(Field)))
      continue;
    const Value Part = B.make<fir::CoordinateOp>(
        B.getRefType(Field), F.getArgument(0), llvm::ArrayRef(Index));
    if (Moves)
      B.call("__gw_cuda_settle", {B.address(Part), B.number(true)});
    settleParts(U, B, Part, Is);
  }
  return F;
}

Value untypedBox(Builder &B, Value Variable) {
  return B.cast(fir::BoxType::get(B.getNoneType()),
                hlfir::genVariableBox(B.Loc, B, hlfir::Entity(Variable)));
}

/// The block lasts until `F` returns, or until it declares the variable again.
Value allocateLocal(FuncOp F, Builder &B, Value Bytes) {
  Builder Entry(&F.front().front());
  const Value Slot = Entry.make<fir::AllocaOp>(Entry.getI64Type());
  Entry.make<fir::StoreOp>(Entry.number(0), Slot);
  for (Operation *Return : collect<mlir::func::ReturnOp>(F)) {
    Builder Last(Return);
    Last.call("__gw_cuda_end_local", Last.address(Slot));
  }
  return B.call("__gw_cuda_local", {B.address(Slot), Bytes}, B.addressType());
}

/// Flang will put the caller's memory in place of what a function loads to
/// return it, so a result that is not a number goes back to its old storage.
void returnFromStorage(hlfir::DeclareOp Variable, Value Storage, Value Bytes) {
  for (Operation *User : llvm::to_vector(Variable->getUsers()))
    if (auto Load = llvm::dyn_cast<fir::LoadOp>(User);
        Load && !fir::isa_trivial(Load.getType()) &&
        llvm::any_of(Load->getUsers(), llvm::IsaPred<mlir::func::ReturnOp>)) {
      Builder B(Load);
      B.call("__gw_cuda_fetch",
             {B.address(Storage), B.address(Load.getMemref()), Bytes});
      Load.getMemrefMutable().assign(Storage);
    }
}

/// OpenMP allocates a thread's copy of an array, and gives its descriptor.
bool isPrivateArray(hlfir::DeclareOp Variable) {
  const auto Copy = llvm::dyn_cast<mlir::BlockArgument>(Variable.getMemref());
  return Copy && !llvm::isa<FuncOp>(Copy.getOwner()->getParentOp()) &&
         fir::isBoxAddress(Copy.getType()) && !has(Variable, Flag::pointer);
}

///   d = h   =>   if (.not. transferred(d, h)) d = h
///
/// A transfer waits for the device itself. What remains reallocates, overlaps,
/// or has too many pieces.
void tryTransfer(const Unit &U, hlfir::AssignOp Assign) {
  const hlfir::Entity To(Assign.getLhs());
  const hlfir::Entity From(Assign.getRhs());
  if (!To.isArray() || !fir::isa_trivial(To.getFortranElementType()) ||
      To.getFortranElementType() != From.getFortranElementType() ||
      (From.isArray() && !From.isVariable()) ||
      !(findDeviceData(U, To) || findDeviceData(U, From)))
    return;
  Builder B(Assign);
  Value Source = From;
  if (!From.isVariable()) {
    Source = B.createTemporary(B.Loc, From.getType());
    B.make<fir::StoreOp>(From, Source);
  }
  const Value Target = hlfir::derefPointersAndAllocatables(B.Loc, B, To);
  const Value IsDone =
      B.call("__gw_cuda_assign", {untypedBox(B, Target), untypedBox(B, Source)},
             B.getI64Type());
  B.ifThen(B.compare(mlir::arith::CmpIPredicate::eq, IsDone, B.number(0)), [&] {
    Assign->moveBefore(B.getInsertionBlock(), B.getInsertionPoint());
  });
}

/// Makes the result of a call of Flang's `allocate` tell of the move too.
void settleWithStatus(Builder &B, Operation *Allocation, Value Descriptor,
                      Value KeepsValues) {
  // The flag for `stat=` is followed by the descriptor for `errmsg=`.
  mlir::ValueRange Options = Allocation->getOperands();
  while (!Options.front().getType().isInteger(1))
    Options = Options.drop_front();
  Value Status = Allocation->getResult(0);
  const Value Final = B.call("__gw_cuda_settle_allocation",
                             {B.address(Descriptor), KeepsValues,
                              B.integer(Options[0]), Options[1], Status},
                             Status.getType());
  Status.replaceAllUsesExcept(Final, Final.getDefiningOp());
}

void followDeviceAllocations(const Unit &U, Operation *Change) {
  const llvm::StringRef Callee = calleeOf(Change);
  const bool IsFlangs = Callee.starts_with("_Fortran");
  const bool Allocates = IsFlangs && Callee.ends_with("Allocate");
  const bool Clones = IsFlangs && Callee.ends_with("AllocateSource");
  const auto After = [&] {
    Builder B(Change);
    B.setInsertionPointAfter(Change);
    return B;
  };
  // A copy of an object allocates its components.
  if (Clones || llvm::isa<hlfir::AssignOp>(Change)) {
    const Value Copy = withoutConversions(Change->getOperand(Clones ? 0 : 1));
    Builder B = After();
    if (hlfir::isFortranVariableType(Copy.getType()))
      settleParts(U, B, Copy, findDeviceData(U, Copy));
  }
  for (const Value Descriptor : changedDescriptors(Change)) {
    if (!findDeviceData(U, Descriptor) || Callee.ends_with("SetBounds"))
      continue;
    const bool IsUndefined =
        fir::isa_trivial(hlfir::getFortranElementType(Descriptor.getType())) &&
        (llvm::isa<fir::StoreOp>(Change) || Allocates);
    Builder B = After();
    const Value KeepsValues = B.number(!IsUndefined);
    if ((Allocates || Clones) &&
        Descriptor == unwrapArgument(Change->getOperand(0)))
      settleWithStatus(B, Change, Descriptor, KeepsValues);
    else
      B.call("__gw_cuda_settle", {B.address(Descriptor), KeepsValues});
  }
}

/// Whether the host reads or writes the elements of `Op`'s operand.
bool touchesElements(Operation *Op, Value Operand) {
  if (llvm::isa<hlfir::AssignOp>(Op))
    return true;
  if (fir::isBoxAddress(Operand.getType()) ||
      !hlfir::isFortranVariableType(Operand.getType()))
    return false;
  if (const llvm::StringRef Callee = calleeOf(Op); !Callee.empty())
    return Callee.starts_with("_Fortran") &&
           llvm::none_of(
               std::array{"Pointer", "Size", "Shape", "bound", "IsContiguous"},
               [&](const char *Inquiry) { return Callee.contains(Inquiry); });
  if (auto Store = llvm::dyn_cast<fir::StoreOp>(Op))
    return Operand != Store.getValue();
  return llvm::isa<fir::LoadOp>(Op) ||
         (llvm::isa<hlfir::hlfirDialect>(Op->getDialect()) &&
          !llvm::isa<hlfir::DeclareOp, hlfir::DesignateOp, hlfir::CopyInOp,
                     hlfir::CopyOutOp>(Op));
}

bool mayStartDeviceWork(Operation *Around) {
  return llvm::any_of(collect<mlir::CallOpInterface>(Around),
                      [](Operation *Call) {
                        const llvm::StringRef Callee = calleeOf(Call);
                        return !Callee.starts_with("_Fortran") &&
                               !Callee.starts_with("__gw_cuda_") &&
                               !Callee.starts_with("llvm.");
                      }) ||
         !collect<fir::DispatchOp>(Around).empty();
}

/// One wait serves a whole loop that gives the device no new work.
Operation *placeToWait(Operation *Access) {
  Operation *Place = Access;
  for (Operation *Around = Access->getParentOp(); !llvm::isa<FuncOp>(Around);
       Around = Around->getParentOp())
    if (llvm::isa<hlfir::hlfirDialect>(Around->getDialect()) ||
        !mayStartDeviceWork(Around))
      Place = Around;
  return Place;
}

/// An argument or a pointer may stand for memory that only the device has.
void requireReach(Unit &U, Builder &B, Value Operand, Operation *Data) {
  auto Variable = llvm::dyn_cast<hlfir::DeclareOp>(Data);
  if (!has(llvm::cast<fir::FortranVariableOpInterface>(Data), Flag::pointer) &&
      !(Variable && !has(Variable, Flag::allocatable) &&
        !Variable.getMemref().getDefiningOp<fir::ConvertOp>()) &&
      !(Variable && Variable.getDummyScope()))
    return;
  const Value Reaches = B.call(
      "__gw_cuda_reaches",
      B.address(hlfir::genVariableRawAddress(B.Loc, B, hlfir::Entity(Operand))),
      B.getI64Type());
  require(U, B, sourceOf(Reaches.getDefiningOp()),
          B.compare(mlir::arith::CmpIPredicate::ne, Reaches, B.number(0)),
          "the host cannot compute with this device data, which comes from "
          "'host_data' or a library; first assign it to a host array");
}

/// The host packs a section with gaps for a procedure, and unpacks it
/// afterwards. The copy is device data too.
void followPacking(Unit &U, hlfir::CopyInOp Packing) {
  const Value Section = Packing.getVar();
  Operation *Data = findDeviceData(U, Section);
  if (!Data)
    return;
  Builder B(Packing);
  const Value IsPresent = Packing.getVarIsPresent();
  B.ifThen(IsPresent ? IsPresent : B.createBool(B.Loc, true), [&] {
    const Value IsWhole =
        B.make<fir::IsContiguousBoxOp>(Section, /*innermost=*/false);
    B.ifThen(B.genNot(B.Loc, IsWhole), [&] {
      B.call(AwaitDevice, {});
      requireReach(U, B, Section, Data);
    });
  });
  B.setInsertionPointAfter(Packing);
  Value Packed = Packing.getCopiedIn();
  const Value Holder = Packing.getTempBox();
  auto Choice = B.make<fir::IfOp>(Packed.getType(), Packing.getWasCopied(),
                                  /*withElseRegion=*/true);
  Packed.replaceAllUsesWith(Choice.getResult(0));
  B.setInsertionPointToStart(&Choice.getElseRegion().front());
  B.make<fir::ResultOp>(Packed);
  B.setInsertionPointToStart(&Choice.getThenRegion().front());
  B.call("__gw_cuda_settle", {B.address(Holder), B.number(true)});
  const Value Moved = B.make<fir::ReboxOp>(
      Packed.getType(), B.make<fir::LoadOp>(Holder), Value(), Value());
  B.make<fir::ResultOp>(Moved);
  for (Operation *User : llvm::to_vector(Holder.getUsers()))
    if (auto Unpacking = llvm::dyn_cast<hlfir::CopyOutOp>(User)) {
      B.setInsertionPoint(User);
      B.ifThen(Unpacking.getWasCopied(), [&] { B.call(AwaitDevice, {}); });
    }
}

/// The host has computed an argument's value in a temporary. The procedure gets
/// a copy in managed memory.
void moveTemporary(hlfir::AssociateOp Temporary) {
  const auto Ends = llvm::to_vector(
      llvm::make_filter_range(Temporary.getMustFreeStrorageFlag().getUsers(),
                              llvm::IsaPred<hlfir::EndAssociateOp>));
  const hlfir::Entity Old(Temporary.getBase());
  if (Ends.empty() || Old.isPolymorphic())
    return;
  Builder B(Temporary->getNextNode());
  const Value Slot = B.spill(B.createNullConstant(B.Loc, B.addressType()));
  const Value Bytes = describe(B, Old).Bytes;
  const Value Copy =
      B.call("__gw_cuda_local", {B.address(Slot), Bytes}, B.addressType());
  B.call("__gw_cuda_fetch", {Copy, B.address(Temporary.getFirBase()), Bytes});
  auto New = B.make<hlfir::DeclareOp>(
      B.cast(Temporary.getFirBase().getType(), Copy), ".tmp.device",
      Temporary.getShape(), Temporary.getTypeparams());
  for (const unsigned Result : {0, 1})
    Temporary->getResult(Result).replaceUsesWithIf(
        New->getResult(Result), [&](mlir::OpOperand &Use) {
          Operation *User = Use.getOwner();
          return !llvm::is_contained(Ends, User) &&
                 (User->getBlock() != New->getBlock() ||
                  New->isBeforeInBlock(User));
        });
  for (Operation *End : Ends) {
    Builder Last(End);
    Last.call("__gw_cuda_end_local", Last.address(Slot));
  }
}

void moveDeviceArguments(const Unit &U, Operation *Call) {
  auto Bound = llvm::dyn_cast<fir::DispatchOp>(Call);
  if (!Bound && !llvm::isa<fir::CallOp>(Call))
    return;
  const std::string Callee = (Bound ? Bound.getMethod() : calleeOf(Call)).str();
  for (const auto [Number, Argument] : llvm::enumerate(argumentsOf(Call))) {
    if (!U.DeviceData.contains(Callee + "#" + std::to_string(Number)))
      continue;
    Operation *Origin = Argument.getDefiningOp();
    while (Origin && wholeOf(Origin))
      Origin = wholeOf(Origin);
    if (auto Temporary = llvm::dyn_cast_or_null<hlfir::AssociateOp>(Origin))
      moveTemporary(Temporary);
  }
}

/// Whether the kernel has calls, or reads a descriptor that a routine may name.
bool mayUseDeviceGlobals(const Unit &U, FuncOp Body) {
  return llvm::any_of(collect<Operation *>(Body), [&](Operation *Op) {
    if (auto Variable = llvm::dyn_cast<hlfir::DeclareOp>(Op))
      return U.DeviceGlobals.lookup(Variable.getUniqName());
    return llvm::isa<fir::CallOp>(Op) && !calleeOf(Op).starts_with("__gw_") &&
           !calleeOf(Op).starts_with("_Fortran");
  });
}

} // namespace

Operation *findDeviceData(const Unit &U, Value V) {
  if (U.DeviceData.empty())
    return nullptr;
  Operation *Op = V.getDefiningOp();
  while (Op && !hasCudaAttribute(U, Op))
    Op = wholeOf(Op);
  return Op;
}

bool isHiddenDeviceData(const Unit &U, Value V) {
  Operation *Data = findDeviceData(U, V);
  for (Operation *Op = V.getDefiningOp(); Data && Op != Data; Op = wholeOf(Op))
    if (auto Part = llvm::dyn_cast<hlfir::DesignateOp>(Op);
        Part ? Part.getComponent().has_value()
             : llvm::isa<hlfir::DeclareOp>(Op))
      return true;
  return false;
}

mlir::ValueRange argumentsOf(Operation *Call) {
  auto Bound = llvm::dyn_cast<fir::DispatchOp>(Call);
  const mlir::ValueRange All =
      Bound ? Bound.getArgs() : llvm::cast<fir::CallOp>(Call).getArgs();
  // The address and the length of a character result come first.
  return llvm::any_of(Call->getResultTypes(), llvm::IsaPred<fir::BoxCharType>)
             ? All.drop_front(2)
             : All;
}

void listDeviceGlobals(Unit &U, mlir::ModuleOp Module) {
  if (U.DeviceData.empty())
    return;
  for (fir::GlobalOp Global : Module.getOps<fir::GlobalOp>())
    if (isDeviceVariable(U, Global.getSymName(), Global))
      U.DeviceGlobals[Global.getSymName()] =
          llvm::isa<fir::BaseBoxType>(Global.getType());
}

void publishDeviceGlobals(const Unit &U, FuncOp F) {
  if (U.DeviceData.empty() && !takesCudaFortran())
    return;
  for (const fir::CallOp Call : collect<fir::CallOp>(F))
    if (calleeOf(Call).starts_with("__gw_body")) {
      // The directive's hook must stay next to the call.
      Builder B(Call->getPrevNode());
      if (mayUseDeviceGlobals(U, B.getNamedFunction(calleeOf(Call))))
        B.call("__gw_cuda_publish", {});
    }
}

void placeDeviceData(Unit &U, FuncOp F) {
  if (U.DeviceData.empty())
    return;
  for (hlfir::DesignateOp Part : collect<hlfir::DesignateOp>(F))
    if (hasCudaAttribute(U, Part) && !fir::isBoxAddress(Part.getType()))
      U.error(sourceOf(Part), "the device component '" +
                                  Part.getComponentAttr().getValue() +
                                  "' must be allocatable or a pointer");
  for (hlfir::DeclareOp Variable : collect<hlfir::DeclareOp>(F)) {
    const Value Storage = Variable.getMemref();
    const bool IsStatic = Storage.getDefiningOp<fir::AddrOfOp>();
    if (!hasCudaAttribute(U, Variable))
      continue;
    Builder B(Variable);
    if (isPrivateArray(Variable))
      B.call("__gw_cuda_settle", {B.address(Storage), B.number(true)});
    if (Variable.getDummyScope() || fir::isBoxAddress(Storage.getType()) ||
        !(IsStatic || Storage.getDefiningOp<fir::AllocaOp>()))
      continue;
    Value Bytes = staticElementBytes(B, hlfir::Entity(Variable.getBase()));
    if (!Bytes)
      return U.error(sourceOf(Variable), "the device data '" +
                                             nameOf(Variable) +
                                             "' needs a constant length");
    if (const Value Shape = Variable.getShape())
      for (const Value Extent : hlfir::getExplicitExtentsFromShape(Shape, B))
        Bytes = B.multiply(Bytes, Extent);
    const Value Placed =
        IsStatic ? B.call("__gw_cuda_static", {B.address(Storage), Bytes},
                          B.addressType())
                 : allocateLocal(F, B, Bytes);
    Variable.getMemrefMutable().assign(B.cast(Storage.getType(), Placed));
    returnFromStorage(Variable, Storage, Bytes);
  }
}

void lowerHostAccesses(Unit &U, FuncOp F) {
  if (U.DeviceData.empty())
    return;
  for (const hlfir::AssignOp Assign : collect<hlfir::AssignOp>(F))
    tryTransfer(U, Assign);
  llvm::SetVector<Operation *> Waits;
  llvm::SmallVector<std::tuple<Operation *, Value, Operation *>> Accesses;
  for (Operation *Op : collect<Operation *>(F)) {
    // A namelist's table hides its variables.
    if (calleeOf(Op).starts_with("_Fortran") &&
        calleeOf(Op).ends_with("Namelist"))
      Waits.insert(placeToWait(Op));
    for (const Value Passed : Op->getOperands()) {
      const Value Operand = withoutConversions(Passed);
      Operation *Data = findDeviceData(U, Operand);
      if (!touchesElements(Op, Operand) ||
          !(Data || hasDeviceParts(U, Operand.getType(), false)))
        continue;
      Waits.insert(placeToWait(Op));
      if (Data)
        Accesses.emplace_back(Op, Operand, Data);
    }
    followDeviceAllocations(U, Op);
  }
  for (Operation *Place : Waits)
    Builder(Place).call(AwaitDevice, {});
  for (const auto &[Op, Operand, Data] : Accesses) {
    Builder B(Op);
    requireReach(U, B, Operand, Data);
  }
  for (const hlfir::CopyInOp Packing : collect<hlfir::CopyInOp>(F))
    followPacking(U, Packing);
  for (Operation *Op : collect<Operation *>(F))
    moveDeviceArguments(U, Op);
}

} // namespace gangway::fortran
