#pragma once

#include "tools/sub_agent.hpp"
