#pragma once

#include "media/pixels.hpp"
