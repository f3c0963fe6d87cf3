#pragma once

#include "assistant/time/time_phrase.hpp"  // transitional
