#pragma once

#include "os/clock.hpp"
