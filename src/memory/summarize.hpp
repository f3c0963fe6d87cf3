#pragma once

#include "automata/memory.hpp"  // transitional
