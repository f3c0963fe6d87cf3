#pragma once

#include "memory/record.hpp"  // transitional
