// Draws the picture of a fault with characters.

#ifndef MPITIDY_TOOL_OUTPUT_TEXTPICTURES_H
#define MPITIDY_TOOL_OUTPUT_TEXTPICTURES_H

#include "checks/support/api/Drawing.h"

namespace mpitidy::tool {

/// Each line has a `|` or begins with "legend: ". There are none for an empty
/// picture.
std::vector<std::string> drawAsText(const checks::Drawing &Picture);

} // namespace mpitidy::tool

#endif
