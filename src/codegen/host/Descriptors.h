/// The constants of `abi/Abi.h` that describe a file to the runtime.
#ifndef GANGWAY_CODEGEN_HOST_DESCRIPTORS_H
#define GANGWAY_CODEGEN_HOST_DESCRIPTORS_H

#include "abi/Abi.h"
#include "region/Directive.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace gangway {

struct KernelEntries {
  llvm::StringRef Name;
  llvm::Function *Cpu;
  llvm::Function *Emulated;
  uint32_t ArgumentBytes;
  uint32_t Flags;
  llvm::StringRef Notes;
};

class Descriptors {
public:
  explicit Descriptors(llvm::Module &M);

  /// The same for the same source and options, and otherwise different.
  [[nodiscard]] llvm::StringRef moduleId() const { return Id; }

  llvm::Constant *string(llvm::StringRef Text);
  llvm::Constant *site(const Location &Where, llvm::StringRef Function,
                       abi::Construct Kind);
  llvm::Constant *kernel(const KernelEntries &Entries, const Location &Where,
                         llvm::StringRef Function, abi::Construct Kind);
  llvm::Constant *siteValue(const Location &Where, llvm::StringRef Function,
                            abi::Construct Kind);
  llvm::GlobalVariable *define(llvm::Constant *Value);

  /// Defines the file's `abi::Module`, and registers it while it is loaded.
  void registerModule(
      llvm::StringRef Image, uint32_t Targets, llvm::StringRef ReportText,
      const llvm::MapVector<llvm::GlobalVariable *, std::string> &Slots);

private:
  llvm::Constant *number(uint32_t N);
  llvm::Constant *embed(llvm::StringRef Image);
  llvm::Function *callWithModule(llvm::StringRef Callee);

  llvm::Module &M;
  std::string Id;
  llvm::GlobalVariable *Self;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> Defined;
};

abi::Construct constructOf(DirectiveKind Kind);

/// A local of the host function for one of the ABI's structs, or for several.
class HostRecord {
public:
  HostRecord(llvm::IRBuilderBase &B, size_t Bytes);
  void set(llvm::IRBuilderBase &B, size_t Offset, llvm::Value *V) const;
  llvm::Value *at(llvm::IRBuilderBase &B, size_t Offset) const;

private:
  llvm::Value *Address;
};

} // namespace gangway

#endif
