#pragma once

#include "assistant/schedule/heartbeat_tasks.hpp"  // transitional
