#pragma once

#include "media/images.hpp"
