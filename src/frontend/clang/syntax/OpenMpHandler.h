#ifndef GANGWAY_FRONTEND_CLANG_SYNTAX_OPENMPHANDLER_H
#define GANGWAY_FRONTEND_CLANG_SYNTAX_OPENMPHANDLER_H

#include "frontend/clang/syntax/PragmaHandler.h"
#include "frontend/openmp/Respell.h"

namespace gangway {

/// Translates each `#pragma omp` for a device to OpenACC and hands it to `Acc`.
/// Clang gets the others. If a statement has both kinds of directive, OpenMP's
/// is dropped.
class OpenMpHandler final : public LineHandler {
public:
  OpenMpHandler(clang::Preprocessor &PP, DirectiveHandler &Acc,
                Reporter &Report, const openmp::Mode &How)
      : LineHandler("omp", PP), Acc(Acc), Report(Report), How(How) {}

  /// Refuses `target` in an attribute, which Clang would run on the host. Must
  /// see each token that the parser gets, before `Acc` does.
  void watch(const clang::Token &Tok);

private:
  struct Pragma;

  void handleLine(TokenRange Line, clang::SourceLocation Loc) override;
  void leaveToClang(const Pragma &P);
  void offload(Pragma &P);
  bool readStatement(Pragma &P);
  void expand(const Pragma &P, const openmp::Respelling &Twin);

  DirectiveHandler &Acc;
  Reporter &Report;
  openmp::Mode How;
  /// The innermost pragma for a device whose statement is being read.
  Pragma *Open = nullptr;
  enum class Attribute : uint8_t { None, Any, OpenMp, Directive };
  Attribute Inside = Attribute::None;
  bool HasRemarked = false;
};

/// For a file whose OpenMP is all left to Clang. Tells the user at the first
/// `#pragma omp target` that it runs on the host.
void watchForTargetOnHost(clang::Preprocessor &PP);

} // namespace gangway

#endif
