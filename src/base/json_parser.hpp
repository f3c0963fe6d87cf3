#pragma once

#include "base/json.hpp"
