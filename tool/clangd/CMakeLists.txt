add_executable(mpi-clangd Hooks.cpp Main.cpp MpiCommand.cpp Preamble.cpp)
target_include_directories(mpi-clangd SYSTEM PRIVATE ${PROJECT_BINARY_DIR})

# By path, as these two targets would bring in gRPC and a second, static Clang.
# Nothing refers to the tweaks, which register themselves.
target_link_libraries(mpi-clangd PRIVATE
  mpitidy-module mpitidy-tool
  ${LLVM_LIBRARY_DIR}/libclangdMain.a
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LLVM_LIBRARY_DIR}/libclangDaemonTweaks.a>"
  clangDaemon clangdSupport)

# Sends clangd's calls of one of its own functions to Hooks.cpp, which knows the
# symbol as `macro`. If the function's signature changes, the link fails.
function(hook macro symbol)
  set_property(SOURCE Hooks.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS ${macro}="${symbol}")
  target_link_options(mpi-clangd PRIVATE LINKER:--wrap=${symbol})
endfunction()

hook(TIDY_FILES _ZN5clang6clangd21provideClangTidyFilesERNS0_12ThreadsafeFSE)
hook(PARSE_TIDY_FILE
  _ZN5clang4tidy27parseConfigurationWithDiagsEN4llvm15MemoryBufferRefENS1_12function_refIFvRKNS1_12SMDiagnosticEEEE)
hook(DEFAULT_CHECKS _ZN5clang6clangd20provideDefaultChecksEv)
hook(IS_FAST_CHECK _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
hook(MANGLE_COMMAND
  _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE)
hook(CODE_ACTION _ZN5clang6clangd6toJSONERKNS0_10CodeActionE)
hook(PUBLISH _ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE)
hook(VERSION_STRING _ZN5clang6clangd13versionStringB5cxx11Ev)
