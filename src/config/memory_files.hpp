#pragma once

#include "config/files.hpp"
