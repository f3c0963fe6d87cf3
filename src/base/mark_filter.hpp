#pragma once

#include "base/emotion.hpp"
