#pragma once

#include "tools/tools.hpp"
