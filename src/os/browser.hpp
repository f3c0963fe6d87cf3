#pragma once

#include "os/desktop.hpp"
