#pragma once

#include "base/crypto.hpp"
