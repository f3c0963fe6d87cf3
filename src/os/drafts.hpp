#pragma once

#include "os/open_directory.hpp"
