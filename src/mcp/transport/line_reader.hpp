#pragma once

#include "mcp/transport/transport.hpp"
