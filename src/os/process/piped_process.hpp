#pragma once

#include "os/process/process.hpp"
