#pragma once

#include "memory/forget/forget.hpp"  // transitional
