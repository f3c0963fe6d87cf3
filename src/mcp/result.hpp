#pragma once

#include "mcp/tools.hpp"
