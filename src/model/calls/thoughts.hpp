#pragma once

#include "model/calls/recovery.hpp"
