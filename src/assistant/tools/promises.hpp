#pragma once

#include "assistant/tools/tool_parts.hpp"
