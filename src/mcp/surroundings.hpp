#pragma once

#include "mcp/connect.hpp"
