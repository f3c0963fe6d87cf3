#pragma once

#include <functional>
#include <vector>

#include "memory/forget/forget.hpp"
#include "memory/open_memory.hpp"
#include "tools/tools.hpp"

namespace automata::memory {

/// What the tools have done in the turn under way, for a sub-agent too.
struct MemoryCalls {
  std::vector<MemoryRef> refs;
  std::vector<Forgotten> forgotten;
};

/// `remember`, `recall` and `update_memory`. The kit and `calls` must outlive them. `open` is called at each
/// use.
std::vector<Tool> memory_tools(const ToolKit& kit, const std::function<OpenMemory&()>& open,
                               MemoryCalls& calls);

}  // namespace automata::memory
