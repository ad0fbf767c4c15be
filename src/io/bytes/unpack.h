// From a file as it was published to the plain files within it. Its first bytes tell how it is packed.
#pragma once

#include <functional>
#include <string>

#include "io/bytes/source.h"

namespace pr_gpu {

bool is_packed(Source& source);

// Visits the source itself, or what it decodes to, or the members that a MemberChoice takes from it.
void unpack(Source& source, const std::string& members, const std::function<void(Source&)>& visit);

}  // namespace pr_gpu
