#pragma once

#include "os/environment.hpp"
