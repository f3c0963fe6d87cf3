#pragma once

#include "assistant/notify/reports.hpp"  // transitional
