#pragma once

#include "media/document.hpp"
