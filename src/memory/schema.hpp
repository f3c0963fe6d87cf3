#pragma once

#include "memory/memory_store.hpp"  // transitional
