// Texts that stand in for files on disk.

#ifndef MPITIDY_LIB_FRONTEND_OVERLAY_H
#define MPITIDY_LIB_FRONTEND_OVERLAY_H

#include <map>
#include <optional>
#include <string>

namespace mpitidy::frontend {

/// The text that each file is taken to have, by its real path. The file need
/// not be on disk. A file with no text is taken to be absent.
using Overlay = std::map<std::string, std::optional<std::string>>;

} // namespace mpitidy::frontend

#endif
