#pragma once

#include "memory/search/search.hpp"  // transitional
