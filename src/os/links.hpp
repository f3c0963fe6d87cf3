#pragma once

#include "os/files.hpp"
