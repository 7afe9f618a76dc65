file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(GangwayRegion STATIC ${sources})
target_link_libraries(GangwayRegion PUBLIC GangwayLLVMHeaders)
set_source_files_properties(ClauseRules.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
gangway_lint_as_one(GangwayRegion)
target_precompile_headers(GangwayRegion PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h>
  <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>)
