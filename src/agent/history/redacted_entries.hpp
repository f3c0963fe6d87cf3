#pragma once

#include "agent/history/stored_entries.hpp"
