// Lets checks ask for a language's traits without a qualifier.

#ifndef MPITIDY_CHECKS_SUPPORT_API_LANGUAGETRAITS_H
#define MPITIDY_CHECKS_SUPPORT_API_LANGUAGETRAITS_H

#include "lib/analysis/LanguageTraits.h"

namespace mpitidy::checks {

using analysis::LanguageTraits;
using analysis::traitsOf;

} // namespace mpitidy::checks

#endif
